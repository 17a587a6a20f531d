vela_find_package(cmocka)

add_library(vela_test_support STATIC support/test_allocator.c)
target_include_directories(vela_test_support PUBLIC ${Vela_SOURCE_DIR})
target_link_libraries(vela_test_support PUBLIC Vela::base PkgConfig::vela_cmocka)

# Everything that the ThreadSanitizer run builds.
add_custom_target(threaded_tests)

# vela_add_test(NAME [THREADED] [SOURCES more...] USES target...)
#
# Builds NAME_test.c of the current folder as the test FOLDER/NAME. THREADED tests also run under
# ThreadSanitizer.
function(vela_add_test name)
    cmake_parse_arguments(arg "THREADED" "" "SOURCES;USES" ${ARGN})
    file(RELATIVE_PATH folder ${Vela_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER test_${folder}_${name} target)
    add_executable(${target} ${name}_test.c ${arg_SOURCES})
    target_link_libraries(${target} PRIVATE vela_test_support ${arg_USES})
    add_test(NAME ${folder}/${name} COMMAND ${target})
    set_tests_properties(${folder}/${name} PROPERTIES TIMEOUT 300)
    if(arg_THREADED)
        set_tests_properties(${folder}/${name} PROPERTIES LABELS threaded)
        add_dependencies(threaded_tests ${target})
    endif()
endfunction()

# Cooked when the format was new. Every release must read it, so it is never cooked again.
set(first_pack ${CMAKE_CURRENT_SOURCE_DIR}/assets/cook/version1.pack)

foreach(folder base graph jobs assets scene render app trigger script editor fuzz soak cli install)
    add_subdirectory(${folder})
endforeach()
