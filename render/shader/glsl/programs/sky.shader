# The sky, behind everything.
version: 1
draws: screen
modules: [screen.glsl, background.glsl]
