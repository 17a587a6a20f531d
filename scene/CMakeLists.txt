vela_add_layer(scene
    SOURCES measure.c node.c propagate.c scene.c spawn.c system.c transform.c visibility.c
    KERNELS world_kernel.c
    USES assets jobs)
