version: 1
draws: screen
modules: [screen.glsl, bloom.glsl]
