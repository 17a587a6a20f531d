vela_add_example(layers USES Vela::vela)
target_compile_definitions(example_layers PRIVATE FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/assets")
