vela_extend_layer(scene SOURCES columns.c destination.c extras.c rigs.c state.c)
