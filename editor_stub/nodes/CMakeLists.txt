vela_extend_layer(editor SOURCES arrange.c diagram.c draft.c live.c paint.c panel.c preview.c
                  shaders.c triggers.c view.c)
target_link_libraries(vela_editor PUBLIC vela_trigger)
