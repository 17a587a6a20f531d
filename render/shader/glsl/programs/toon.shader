# Flat bands of light.
version: 1
modules: [surface.shader, finish.glsl, toon.glsl, output.glsl]
