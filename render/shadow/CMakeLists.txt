vela_extend_layer(render SOURCES cascades.c footprint.c local.c shadows.c side_views.c survey.c KERNELS extent.c)
