# vela_add_example(NAME [SOURCES more...] USES target...)
#
# Builds NAME.c as the program examples/NAME.
function(vela_add_example name)
    cmake_parse_arguments(arg "" "" "SOURCES;USES" ${ARGN})
    add_executable(example_${name} ${name}.c ${arg_SOURCES})
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name}
                          RUNTIME_OUTPUT_DIRECTORY ${Vela_BINARY_DIR}/examples)
    target_include_directories(example_${name} PRIVATE ${Vela_SOURCE_DIR})
    target_link_libraries(example_${name} PRIVATE ${arg_USES})
endfunction()

vela_add_example(jobs USES Vela::jobs)
vela_add_example(first_game USES Vela::vela)
vela_add_example(demo SOURCES demo/heart.c demo/making.c demo/sea.c demo/sky.c USES Vela::vela)
vela_add_example(graph USES Vela::graph)
vela_add_example(scene USES Vela::scene)
vela_add_example(loading USES Vela::vela)
foreach(name bake compute_texture own_pass)
    vela_add_example(${name} USES Vela::vela)
    target_compile_definitions(example_${name} PRIVATE FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/pipelines")
endforeach()
vela_add_example(shaders USES Vela::vela)
target_compile_definitions(example_shaders
    PRIVATE SHADERS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/shaders")

vela_add_subfolders()
