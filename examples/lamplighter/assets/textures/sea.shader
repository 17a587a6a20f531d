version: 1
modules: [vela/vertices.glsl, sea.glsl, vela/output.glsl]
