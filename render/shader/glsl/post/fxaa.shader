# Smooths the edges of the finished picture.
version: 1
draws: screen
modules: [screen.glsl, fxaa.glsl]
