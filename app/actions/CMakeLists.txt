vela_extend_layer(app SOURCES actions.c bindings.c controls.c listening.c)
