vela_extend_layer(render SOURCES outline.c)
