vela_add_game_tool(lamplighter_autopilot GAME lamplighter SOURCES autopilot.c routes.c)

# Build this after changing the level or the rules, and it makes the recordings again.
add_custom_target(lamplighter_record)

# Plays the shipped program from NAME.input, and checks what it prints.
function(add_replay name expected)
    set(recording ${CMAKE_CURRENT_SOURCE_DIR}/${name}.input)
    add_test(NAME lamplighter/${name} COMMAND lamplighter_shipped --headless --replay ${recording})
    set_tests_properties(lamplighter/${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}"
                         FAIL_REGULAR_EXPRESSION "warning|error|Sanitizer" TIMEOUT 300)
    add_custom_command(TARGET lamplighter_record POST_BUILD VERBATIM
        COMMAND lamplighter_autopilot ${name} --headless --size 480x270 --record ${recording})
endfunction()

add_replay(win "Saved with 4 embers and 3.*Loaded with 4 embers and 3.*Loaded with [0-9]+ embers and 1.*Won")
add_replay(lose "^Lost")
