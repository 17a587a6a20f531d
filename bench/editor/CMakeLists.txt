if(TARGET vela_editor)
    add_executable(bench_editor main.c)
    target_link_libraries(bench_editor PRIVATE bench_harness Vela::editor)
endif()
