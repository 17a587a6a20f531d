foreach(name sprites hud)
    vela_add_example(${name} USES Vela::vela)
    target_compile_definitions(example_${name} PRIVATE FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()
