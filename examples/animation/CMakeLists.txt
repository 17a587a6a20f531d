vela_add_example(tentacles USES Vela::vela m)
target_compile_definitions(example_tentacles PRIVATE FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
