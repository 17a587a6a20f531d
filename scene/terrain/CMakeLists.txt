vela_extend_layer(scene SOURCES relief.c relief_ray.c terrain.c)
