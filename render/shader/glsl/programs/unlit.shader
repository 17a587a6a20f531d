# The base colour, whatever the light.
version: 1
modules: [surface.shader, output.glsl]
defines: [UNLIT]
