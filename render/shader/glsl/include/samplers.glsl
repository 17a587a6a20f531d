// What each stage of a surface in plain GLSL starts with.
#include "frame.glsl"

material uniform sampler2D vela_texture0;
material uniform sampler2D vela_texture1;
material uniform sampler2D vela_texture2;
material uniform sampler2D vela_texture3;
