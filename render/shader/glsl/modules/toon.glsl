// Shades a surface in flat bands, with a crisp highlight and a bright rim.
#include "brdf.glsl"
#include "lights.glsl"

material uniform float toon_bands = 3.0; // Counting the one in shade.
material uniform float toon_rim = 0.25;

#pragma module fragment !UNLIT
// An edge that is a pixel wide, so that it needs no more samples than the rest.
float toon_step(float edge, float value, float width)
{
    return clamp((value - edge) / max(width, 1e-5) + 0.5, 0.0, 1.0);
}

// `width` is how far the normal turns across a pixel.
vec3 toon_scatter(Surface surface, vec3 to_light, float width)
{
    float steps = max(toon_bands - 1.0, 1.0), level = dot(surface.normal, to_light) * steps;
    float nearest = round(level);
    float lit = clamp((nearest + toon_step(nearest + 0.02, level, width * steps)) / steps, 0.0, 1.0);
    float off = distance(surface.normal, normalize(to_light + surface.view + 1e-7));
    float spot = toon_step(off, 0.5 * surface.roughness, width);
    float shine = spot * surface.specular * (1.0 - surface.roughness);
    return (surface.color + shine) * (lit / PI);
}

void shade_in_bands(in Surface surface, in vec3 eye_offset, in vec3 mesh_normal, out vec3 radiance)
{
    float width = length(fwidth(surface.normal));
    float rim = toon_step(facing(surface), 0.3, width) * toon_rim;
    radiance = (surface.color + rim) * vela_ambient;
    for (uint i = 0u; i < vela_directional_light_count; i++)
        radiance += directional_light(i, eye_offset, mesh_normal) *
                    toon_scatter(surface, vela_lights[i].back, width);
#ifdef LOCAL_LIGHTS
    LightWalk walk = walk_lights(eye_offset, mesh_normal);
    while (next_light(walk))
        radiance += walk.light * toon_scatter(surface, walk.to_light, width);
#endif
}

#pragma module fragment OCCLUSION_MAP !UNLIT
void occlude_bands(in float occlusion, inout vec3 radiance)
{
    radiance *= occlusion;
}
