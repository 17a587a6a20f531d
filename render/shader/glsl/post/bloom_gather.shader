version: 1
draws: screen
defines: GATHER
modules: [screen.glsl, bloom.glsl]
