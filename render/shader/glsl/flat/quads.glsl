// What the two stages of quads.shader share. The flags are vela_quad_flag.
const uint GLYPH = 1u, LINE = 2u, ON_TOP = 4u, PIXELATED = 8u, ADDITIVE = 16u, LIT = 32u,
           BILLBOARD = 64u, TRIANGLE = 128u;

#ifdef VELA_VERTEX
#define VARYING out
#else
#define VARYING in
#endif

VARYING vec2 share;  // Of the quad, from its top left corner; for a line, pixels across it.
flat VARYING vec4 color;
flat VARYING vec4 source;
flat VARYING uint traits; // The flags, and from bit 24 the textures, as in an order's entry.

#if defined(QUAD_DETAILS) || defined(QUAD_LIGHTS)
VARYING vec2 place; // In the list's space.
#endif
#ifdef QUAD_LIGHTS
flat VARYING vec4 normal_axes; // Where a normal map's X and Y point.
#endif
#ifdef QUAD_DETAILS
flat VARYING vec4 clip, round_clip, radii, border_color, slices;
flat VARYING vec4 extent; // Its size, margin and border.
flat VARYING vec3 finish; // Its blur, slice scale and clip radius.
#endif
