# The usual shading, with one more module in the middle.
version: 1
modules:
  - vela/surface.shader
  - snow.glsl
  - vela/finish.glsl
  - vela/pbr.glsl
  - vela/output.glsl
