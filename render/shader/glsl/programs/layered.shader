# glTF's metallic-roughness model, with its extensions.
version: 1
modules: [surface.shader, finish.glsl, layers.glsl, pbr.glsl, output.glsl]
