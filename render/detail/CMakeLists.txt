vela_extend_layer(render SOURCES choose.c levels.c looks.c)
