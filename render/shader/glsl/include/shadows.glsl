// How much of a light reaches a point, from zero to one. `normal` is best that of the geometry,
// without a normal map. Each gives one unless the stage reads that kind of light's atlas.

// As vela_shadow_map.
struct ShadowMap {
    mat4 projection;
    vec4 tile;    // Its middle, half of its side, and one over the atlas's side.
    vec4 cascade; // Its offset, its scale and its texel.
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
    vec4 tile = vela_shadow_maps[map].tile;
    vec2 at = tile.xy - 0.5 + clamp(place.xy * tile.z, 2.0 - tile.z, tile.z - 2.0);
    vec2 base = floor(at), t = at - base, square = t * t;
    vec2 high = 1.0 / 6.0 + t * (0.5 + t * (0.5 - t * (1.0 / 3.0))), low = 1.0 - high;
    vec2 second = 2.0 / 3.0 + square * (0.5 * t - 1.0), last = square * t * (1.0 / 6.0);
    vec2 a = (base - 0.5 + second / low) * tile.w, b = (base + 1.5 + last / high) * tile.w;
    float depth = max(place.z, 0.0);
    return low.y * (low.x * textureLod(atlas, vec3(a.x, a.y, depth), 0.0) +
                    high.x * textureLod(atlas, vec3(b.x, a.y, depth), 0.0)) +
           high.y * (low.x * textureLod(atlas, vec3(a.x, b.y, depth), 0.0) +
                     high.x * textureLod(atlas, vec3(b.x, b.y, depth), 0.0));
}

// The share that a map has of a point, which is `edge` of the way from its middle to its edge.
float shadow_share(float edge)
{
    return clamp(12.25 - 12.5 * edge, 0.0, 1.0);
}

// `maps` is the light's `shadow`. The finest cascade that holds the point is used, and towards its
// edge gives way to the next, or after the last to full light.
float sun_shadow(uint maps, vec3 to_light, vec3 eye_offset, vec3 normal)
{
#if defined(SUN_SHADOWS) && !defined(UNSHADOWED)
    uint map = maps & 0xffffu, end = map + (maps >> 16u);
    if (map == end)
        return 1.0;
    mat4x3 first = mat4x3(vela_shadow_maps[map].projection);
    vec3 point = first * vec4(eye_offset, 1.0), lift = mat3(first) * shadow_lift(normal, to_light);
    float left = shadow_share(abs(2.0 * point.z - 1.0)), lit = 1.0 - left;
    for (; map < end && left > 0.0; map++) {
        vec4 cascade = vela_shadow_maps[map].cascade;
        vec3 place = point + lift * cascade.w;
        place.xy = place.xy * cascade.z + cascade.xy;
        float share = left * shadow_share(max(abs(place.x), abs(place.y)));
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
    place += projection * vec4(lift * (vela_shadow_maps[map].cascade.w * place.w), 0.0);
    return place.w > 0.0 ? shadow_filter(vela_local_shadows, map, place.xyz / place.w) : 1.0;
#else
    return 1.0;
#endif
}
