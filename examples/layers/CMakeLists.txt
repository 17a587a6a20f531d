vela_add_example(farm USES Vela::vela)
target_compile_definitions(example_farm PRIVATE FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/assets")
