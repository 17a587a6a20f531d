vela_extend_layer(scene SOURCES cloud.c emitter.c particles.c)
