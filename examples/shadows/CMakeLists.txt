vela_add_example(avenue USES Vela::vela)
target_compile_definitions(example_avenue PRIVATE FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
