# The lights of the deferred pipeline.
version: 1
draws: screen
modules: [screen.glsl, lighting.glsl]
