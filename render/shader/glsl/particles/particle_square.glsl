// What the two stages of particle_square.shader share.
#include "frame.glsl"
#include "particle.glsl"

#ifdef VELA_VERTEX
#define VARYING out
#else
#define VARYING in
#endif

VARYING vec3 spot;         // From -1 to 1 across it and up it, and how far before the camera.
flat VARYING uvec4 tones;  // As in Particle.
flat VARYING uvec4 traits; // Its haze, its flags, and its light in its own axes.
#ifdef BASE_COLOR_MAP
flat VARYING uvec2 pages; // Its frames and its cell.
#endif
