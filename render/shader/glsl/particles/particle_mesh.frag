uniform sampler2D particle_map;

in vec4 radiance;
in vec2 uv;
flat in vec3 haze;
flat in vec2 covers;

layout(location = 0) out vec4 fragment_color;

void main()
{
    vec4 color = radiance;
#ifdef BASE_COLOR_MAP
    vec4 texel = texture(particle_map, uv);
    color *= vec4(texel.rgb, mix(1.0, texel.a, covers.y));
    if (color.a < 0.004) // Or the holes of a leaf would hide those behind it.
        discard;
#endif
    fragment_color = color.a * vec4(min(color.rgb + haze, 60000.0), covers.x);
}
