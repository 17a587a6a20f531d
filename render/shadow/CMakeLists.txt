vela_extend_layer(render SOURCES side_views.c KERNELS extent.c)
