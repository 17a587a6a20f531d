vela_extend_layer(render SOURCES swarm.c ../gl/particles/draw.c ../gl/particles/prepare.c)
