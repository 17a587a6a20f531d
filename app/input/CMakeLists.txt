vela_extend_layer(app SOURCES gamepads.c input.c key_names.c reading.c)
