vela_extend_layer(scene
    SOURCES build.c cast.c find.c flight.c placement.c shape.c space.c tree.c
    KERNELS search.c)
