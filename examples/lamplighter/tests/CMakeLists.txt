vela_add_game_tool(lamplighter_autopilot GAME lamplighter SOURCES autopilot.c routes.c)

# Build this after changing the level or the rules, and it makes the recordings again.
set(record --headless --size 960x540 --record)
add_custom_target(lamplighter_record WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM
    COMMAND lamplighter_autopilot win ${record} win.input
    COMMAND lamplighter_autopilot lose ${record} lose.input)

# Plays the shipped program from NAME.input, and checks what it prints.
function(add_replay name expected)
    add_test(NAME lamplighter/${name} COMMAND lamplighter_shipped --headless
             --replay ${CMAKE_CURRENT_SOURCE_DIR}/${name}.input)
    set_tests_properties(lamplighter/${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}"
                         FAIL_REGULAR_EXPRESSION "warning|error|Sanitizer" TIMEOUT 300)
endfunction()

add_replay(win
    "^Saved: embers 4,.*Loaded: embers 4,.*Loaded: [^\n]* to light 3.*Loaded: [^\n]* to light 0.*Won")
add_replay(lose "^Lost")
add_replay(rebind "^Saved: embers 0,.*Saved: embers 1,")
