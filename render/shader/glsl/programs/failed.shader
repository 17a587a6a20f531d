# Stands in for an effect that cannot draw.
version: 1
modules: [vertices.glsl, failed.glsl]
