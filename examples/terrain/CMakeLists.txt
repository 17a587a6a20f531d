vela_add_example(mountains USES Vela::vela)
target_compile_definitions(example_mountains PRIVATE FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
