# glTF's metallic-roughness model.
version: 1
modules: [surface.shader, finish.glsl, pbr.glsl, output.glsl, defer.glsl]
