vela_extend_layer(assets SOURCES sound.c)
