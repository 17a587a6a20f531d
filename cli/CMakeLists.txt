add_executable(vela_cli assets.c command.c compose.c cook.c graph.c inspect.c main.c model.c motion.c
               render.c studio.c trigger.c view.c)
set_target_properties(vela_cli PROPERTIES OUTPUT_NAME vela EXPORT_NAME cli
                                          RUNTIME_OUTPUT_DIRECTORY ${Vela_BINARY_DIR})
target_include_directories(vela_cli PRIVATE ${Vela_SOURCE_DIR})
target_link_libraries(vela_cli PRIVATE Vela::vela Vela::trigger)
add_executable(Vela::cli ALIAS vela_cli)
install(TARGETS vela_cli EXPORT VelaTargets)
