version: 1
draws: screen
defines: MIX
modules: [screen.glsl, bloom.glsl]
