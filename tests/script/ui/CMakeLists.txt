# These bundle React and Yoga, which `./dev test` installs.
foreach(name suites example)
    vela_add_test(${name} SOURCES ui_game.c USES vela_script_test_support)
    target_compile_definitions(test_script_ui_${name} PRIVATE SOURCE_FOLDER="${Vela_SOURCE_DIR}")
    vela_link_packages(test_script_ui_${name} libuv)
endforeach()
target_compile_definitions(test_script_ui_suites PRIVATE CHINESE_FONT="${VELA_TEST_CHINESE_FONT}")
