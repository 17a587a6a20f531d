version: 1
modules:
  - wind.glsl
  - vela/surface.shader
  - blades.glsl
  - vela/finish.glsl
  - vela/pbr.glsl
  - vela/output.glsl
