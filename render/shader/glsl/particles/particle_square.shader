# Particles that are squares. Only the renderer can use it.
version: 1
vertex: particle_square.vert
fragment: particle_square.frag
draws: screen
