vela_extend_layer(script SOURCES importer.c module.c)
target_link_libraries(vela_script PUBLIC Vela::trigger)
