// How much of a light reaches a point, from zero to one. `normal` is best that of the geometry,
// without a normal map. Each gives one unless the stage reads that kind of light's atlas.

// As vela_shadow_map.
struct ShadowMap {
    mat4 projection;
    vec2 middle;
    float half_side;
    float texel;
};

frame layout(std140) uniform VelaShadows {
    ShadowMap vela_shadow_maps[112];
};

pass uniform sampler2DShadow vela_sun_shadows;
pass uniform sampler2DShadow vela_local_shadows;

// The filter reaches two texels, over which a slanted surface would shade itself. Half of the way
// out is to lift the point off the surface, by texels; the other half is the casters' depth bias.
vec3 shadow_lift(vec3 normal, vec3 to_light)
{
    float cosine = dot(normal, to_light);
    float sine = sqrt(max(1.0 - cosine * cosine, 0.0));
    return normal * (cosine < 0.0 ? -1.25 * sine : 1.25 * sine) + to_light * 0.5;
}

// A cubic B-spline over sixteen texels, from four filtered comparisons.
float shadow_filter(sampler2DShadow atlas, uint map, vec3 place)
{
    float size = float(textureSize(atlas, 0).x), half_side = vela_shadow_maps[map].half_side * size;
    vec2 at = vela_shadow_maps[map].middle * size - 0.5 +
              clamp(place.xy * half_side, 2.0 - half_side, half_side - 2.0);
    vec2 base = floor(at), t = at - base, u = 1.0 - t;
    vec2 first = u * u * u / 6.0, second = 2.0 / 3.0 - t * t * (1.0 - 0.5 * t), last = t * t * t / 6.0;
    vec2 low = first + second, high = 1.0 - low;
    vec2 a = (base - 0.5 + second / low) / size, b = (base + 1.5 + last / high) / size;
    float depth = max(place.z, 0.0);
    return low.y * (low.x * textureLod(atlas, vec3(a.x, a.y, depth), 0.0) +
                    high.x * textureLod(atlas, vec3(b.x, a.y, depth), 0.0)) +
           high.y * (low.x * textureLod(atlas, vec3(a.x, b.y, depth), 0.0) +
                     high.x * textureLod(atlas, vec3(b.x, b.y, depth), 0.0));
}

// `maps` is the light's `shadow`. The finest cascade that holds the point is used, and towards its
// edge gives way to the next, or after the last to full light.
float sun_shadow(uint maps, vec3 to_light, vec3 eye_offset, vec3 normal)
{
#if defined(SUN_SHADOWS) && !defined(UNSHADOWED)
    vec3 lift = shadow_lift(normal, to_light);
    float lit = 0.0, left = 1.0;
    uint map = maps & 0xffffu, end = map + (maps >> 16u);
    for (; map < end && left > 0.0; map++) {
        vec3 point = eye_offset + lift * vela_shadow_maps[map].texel;
        vec3 place = (vela_shadow_maps[map].projection * vec4(point, 1.0)).xyz;
        float edge = max(max(abs(place.x), abs(place.y)), abs(2.0 * place.z - 1.0));
        float share = left * clamp((0.98 - edge) / 0.08, 0.0, 1.0);
        if (share > 0.0)
            lit += share * shadow_filter(vela_sun_shadows, map, place);
        left -= share;
    }
    return lit + left;
#else
    return 1.0;
#endif
}

// `position` is the light's, from the eye.
float local_shadow(uint maps, vec3 position, vec3 eye_offset, vec3 normal)
{
#if defined(LOCAL_SHADOWS) && !defined(UNSHADOWED)
    uint map = maps & 0xffffu, count = maps >> 16u;
    if (count == 0u)
        return 1.0;
    vec3 ray = eye_offset - position, size = abs(ray);
    if (count > 1u)
        map += size.x >= max(size.y, size.z) ? (ray.x < 0.0 ? 1u : 0u)
               : size.y >= size.z            ? (ray.y < 0.0 ? 3u : 2u)
                                             : (ray.z < 0.0 ? 5u : 4u);
    mat4 projection = vela_shadow_maps[map].projection;
    vec4 place = projection * vec4(eye_offset, 1.0);
    vec3 lift = shadow_lift(normal, -ray / max(length(ray), 1e-20));
    place += projection * vec4(lift * (vela_shadow_maps[map].texel * place.w), 0.0);
    return place.w > 0.0 ? shadow_filter(vela_local_shadows, map, place.xyz / place.w) : 1.0;
#else
    return 1.0;
#endif
}
