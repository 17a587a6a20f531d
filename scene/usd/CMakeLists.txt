vela_extend_layer(scene SOURCES components.c live.c load.c overrides.c refresh.c save.c)
