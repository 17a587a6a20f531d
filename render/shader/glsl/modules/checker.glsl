// Darkens every other square.

material uniform vec3 checker_color = vec3(0.1, 0.1, 0.1);
material uniform float checker_count = 8.0;

#pragma module fragment
void apply_checker(in vec2 uv0, inout vec4 base_color)
{
    vec2 square = floor(uv0 * checker_count);
    base_color.rgb *= mix(vec3(1.0), checker_color, mod(square.x + square.y, 2.0));
}
