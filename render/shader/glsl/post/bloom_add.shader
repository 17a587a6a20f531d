version: 1
draws: screen
defines: ADD
modules: [screen.glsl, bloom.glsl]
