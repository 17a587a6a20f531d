vela_extend_layer(render SOURCES picking.c shots.c)
vela_extend_layer(render SOURCES ../gl/view/deliver.c)
