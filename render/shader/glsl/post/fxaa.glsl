// After Lottes's FXAA: finds the edge that a pixel lies on, walks to both ends of that step, and
// samples across the edge by as much as a straight line through the step would cover.

#pragma module fragment
uniform sampler2D picture;
// As a constant it would have the walk unrolled, and software would take every step at every pixel.
uniform int steps = 10;

float brightness(vec4 color)
{
    return dot(color.rgb, vec3(0.3, 0.59, 0.11));
}

vec4 neighbour(int x, int y)
{
    ivec2 last = textureSize(picture, 0) - 1;
    return texelFetch(picture, clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), last), 0);
}

// How many pixels away the step ends, and how the brightness between its two sides differs there.
vec2 walk(vec2 start, vec2 stride, float level, float contrast)
{
    vec2 end = vec2(0.0);
    for (int i = 0; i < steps && abs(end.y) < 0.25 * contrast; i++) {
        end.x += i < 5 ? 1.0 : float(i - 3);
        end.y = brightness(textureLod(picture, start + stride * end.x, 0.0)) - level;
    }
    return end;
}

void smooth_edges(in vec2 uv, out vec4 fragment_color)
{
    vec2 texel = 1.0 / vec2(textureSize(picture, 0)), x = vec2(texel.x, 0.0), y = vec2(0.0, texel.y);
    vec4 own = neighbour(0, 0), beside = own;
    mat4 around = mat4(neighbour(-1, 0), neighbour(1, 0), neighbour(0, -1), neighbour(0, 1));
    float middle = brightness(own), share = 0.0;
    vec4 sides = vec4(brightness(around[0]), brightness(around[1]), brightness(around[2]),
                      brightness(around[3]));
    // The threshold is of brightness as it is seen, which is near the root of the light.
    float high = sqrt(max(middle, max(max(sides.x, sides.y), max(sides.z, sides.w))));
    float low = sqrt(min(middle, min(min(sides.x, sides.y), min(sides.z, sides.w))));
    if (high - low > max(0.04, 0.125 * high)) {
        vec4 corners = vec4(brightness(neighbour(-1, -1)), brightness(neighbour(1, -1)),
                            brightness(neighbour(-1, 1)), brightness(neighbour(1, 1)));
        vec3 columns = vec3(corners.x + corners.z - 2.0 * sides.x, sides.z + sides.w - 2.0 * middle,
                            corners.y + corners.w - 2.0 * sides.y);
        vec3 rows = vec3(corners.x + corners.y - 2.0 * sides.z, sides.x + sides.y - 2.0 * middle,
                         corners.z + corners.w - 2.0 * sides.w);
        bool level_edge = dot(abs(columns) - abs(rows), vec3(1.0, 2.0, 1.0)) >= 0.0;
        vec2 rises = (level_edge ? sides.zw : sides.xy) - middle, along = level_edge ? x : y;
        bool after = abs(rises.y) > abs(rises.x);
        float rise = after ? rises.y : rises.x;
        vec2 across = (level_edge ? y : x) * (after ? 1.0 : -1.0), start = uv + 0.5 * across;

        vec2 one = walk(start, along, middle + 0.5 * rise, abs(rise));
        vec2 other = walk(start, -along, middle + 0.5 * rise, abs(rise));
        vec2 nearer = one.x < other.x ? one : other;
        if (nearer.y * rise > 0.0)
            share = 0.5 - (nearer.x - 0.5) / (one.x + other.x - 1.0);
        beside = level_edge ? (after ? around[3] : around[2]) : (after ? around[1] : around[0]);
    }
    fragment_color = mix(own, beside, share);
}
