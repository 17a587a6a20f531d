vela_extend_layer(app SOURCES gamepads.c input.c reading.c)
