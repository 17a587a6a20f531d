# Sprites, shapes, text and debug lines. Only a stage's "draw" can use it.
version: 1
vertex: quads.vert
fragment: quads.frag
draws: screen
