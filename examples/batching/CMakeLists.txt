vela_add_example(village USES Vela::vela)
target_compile_definitions(example_village PRIVATE FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
