vela_extend_layer(assets SOURCES properties.c)
