vela_extend_layer(render SOURCES mirror.c poses.c reach.c ../gl/poses.c)
