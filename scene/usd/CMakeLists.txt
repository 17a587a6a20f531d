vela_extend_layer(scene SOURCES components.c live.c load.c opinions.c overrides.c refresh.c reset.c
                  save.c tree.c)
