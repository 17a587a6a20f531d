add_executable(vela_cli command.c main.c model.c motion.c studio.c
               commands/assets.c commands/compose.c commands/cook.c commands/graph.c commands/inspect.c
               commands/new.c commands/render.c commands/trigger.c commands/view.c)
set_target_properties(vela_cli PROPERTIES OUTPUT_NAME vela EXPORT_NAME cli
                                          RUNTIME_OUTPUT_DIRECTORY ${Vela_BINARY_DIR})
target_include_directories(vela_cli PRIVATE ${Vela_SOURCE_DIR})
target_link_libraries(vela_cli PRIVATE Vela::vela Vela::trigger)
add_executable(Vela::cli ALIAS vela_cli)
install(TARGETS vela_cli EXPORT VelaTargets)

# Puts templates/NAME in the program, for `vela new`.
function(vela_embed_template name)
    set(template ${CMAKE_CURRENT_SOURCE_DIR}/templates/${name})
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${template}/*)
    add_custom_command(OUTPUT ${name}_template.c
        COMMAND ${CMAKE_COMMAND} -DNAME=${name}_template -DBASE=${template} "-DFILES=${files}"
                -P ${Vela_SOURCE_DIR}/cmake/Embed.cmake
        DEPENDS ${files} ${Vela_SOURCE_DIR}/cmake/Embed.cmake VERBATIM)
    target_sources(vela_cli PRIVATE ${name}_template.c)
endfunction()

vela_embed_template(c)
if(VELA_TESTS) # So that it is held to the tree's warnings and lint.
    add_library(vela_c_template OBJECT templates/c/main.c)
    target_link_libraries(vela_c_template PRIVATE Vela::app)
endif()
if(TARGET vela_script)
    vela_embed_template(script)
    target_sources(vela_cli PRIVATE commands/run.c)
    target_compile_definitions(vela_cli PRIVATE CLI_HAS_SCRIPTS)
    target_link_libraries(vela_cli PRIVATE Vela::script)
endif()

if(TARGET vela_editor)
    target_sources(vela_cli PRIVATE commands/edit.c)
    target_compile_definitions(vela_cli PRIVATE CLI_HAS_EDITOR)
    target_link_libraries(vela_cli PRIVATE Vela::editor)
endif()
