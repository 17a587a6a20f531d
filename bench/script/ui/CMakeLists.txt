add_library(bench_script_ui STATIC ui.c)
target_link_libraries(bench_script_ui PUBLIC bench_harness Vela::script Vela::vela)
target_compile_definitions(bench_script_ui PRIVATE UI_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
