version: 1
modules: [vela/vertices.glsl, beam.glsl]
blend: add
cull: none
