# The chunks of a terrain.
version: 1
modules: [terrain_shape.glsl, vertices.glsl, terrain_layers.glsl, finish.glsl, pbr.glsl, output.glsl, defer.glsl]
