vela_extend_layer(app SOURCES recorder.c replay.c)
