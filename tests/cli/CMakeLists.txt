# These run the program itself, as a user would.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(names assets compose usage cook inspect render graph trigger view)
if(TARGET vela_script)
    list(APPEND names run)
endif()
if(TARGET vela_script AND TARGET vela_editor)
    list(APPEND names edit)
endif()
foreach(name ${names})
    add_test(NAME cli/${name} COMMAND Python3::Interpreter -B ${name}_test.py
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(cli/${name} PROPERTIES TIMEOUT 300
                                                ENVIRONMENT VELA=$<TARGET_FILE:vela_cli>)
endforeach()

if(VELA_SANITIZE)
    target_sources(vela_cli PRIVATE ${Vela_SOURCE_DIR}/tests/app/outside_leaks.c)
endif()
