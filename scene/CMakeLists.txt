vela_add_layer(scene
    SOURCES instance.c measure.c merge.c node.c propagate.c scene.c smoothing.c spawn.c
            system.c transform.c visibility.c worlds.c
    KERNELS world_kernel.c
    USES assets jobs)

vela_add_subfolders()
