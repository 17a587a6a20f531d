# Particles that are meshes. Only the renderer can use it.
version: 1
vertex: particle_mesh.vert
fragment: particle_mesh.frag
draws: screen
