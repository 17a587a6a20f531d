# Places a vertex, and finds a surface's colour, finish and normal.
version: 1
modules: [vertices.glsl, uvs.glsl, textures.glsl, normals.glsl]
