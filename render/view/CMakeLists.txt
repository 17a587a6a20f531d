vela_extend_layer(render
    SOURCES picking.c shots.c sky_source.c ../gl/view/deliver.c ../gl/view/sky.c)
