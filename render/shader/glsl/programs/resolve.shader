# From the light of each sample to the picture.
version: 1
draws: screen
modules: [screen.glsl, resolve.glsl]
