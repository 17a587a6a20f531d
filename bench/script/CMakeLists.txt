if(NOT TARGET vela_script)
    return()
endif()

add_subdirectory(ui)

add_executable(bench_script main.c)
target_link_libraries(bench_script PRIVATE bench_harness bench_script_ui Vela::script)
target_compile_definitions(bench_script PRIVATE SCRIPTS="${CMAKE_CURRENT_SOURCE_DIR}/scripts")
