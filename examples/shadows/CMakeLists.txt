vela_add_example(shadows USES Vela::vela)
target_compile_definitions(example_shadows PRIVATE FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
