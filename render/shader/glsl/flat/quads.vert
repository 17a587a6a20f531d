// Six vertices for each entry of an order.
#include "quads.glsl"

layout(location = 0) uniform mat4 to_clip; // From the list's space less the eye.
// Its columns: the eye and pixels to a point; the camera's right; its up; half the picture's size.
layout(location = 4) uniform mat4 viewer;

// As vela_flat_quad and vela_quad_detail.
struct Quad {
    vec3 origin;
    uint red_green;
    vec3 across;
    uint blue_alpha;
    vec3 down;
    uint flags;
    vec4 source;
};

struct Detail {
    vec4 clip, round_clip, radii, border_color, slices, extent, finish;
};

layout(std430) restrict readonly buffer Quads {
    Quad quads[];
};

layout(std430) restrict readonly buffer QuadOrder {
    uint entries[];
};

layout(std430) restrict readonly buffer QuadDetails {
    Detail details[];
};

vec4 project(vec3 point)
{
    return to_clip * vec4(point - viewer[0].xyz, 1.0);
}

#ifdef QUAD_DETAILS
// A line is widened on the screen, so what lies before the near plane is cut off first.
void widen(Quad line, vec2 corner)
{
    vec4 from = project(line.origin), to = project(line.across);
    float from_inside = from.w - from.z, to_inside = to.w - to.z;
    vec4 crossing = mix(from, to, from_inside / (from_inside - to_inside));
    from = from_inside < 0.0 ? crossing : from;
    to = to_inside < 0.0 ? crossing : to;

    vec2 along = (to.xy / to.w - from.xy / from.w) * viewer[3].xy;
    along = dot(along, along) > 1e-12 ? normalize(along) : vec2(1.0, 0.0);
    float half_width = 0.5 * line.down.x * viewer[0].w;
    float side = (2.0 * corner.y - 1.0) * (half_width + 0.5);
    vec4 end = corner.x > 0.5 ? to : from;
    end.xy += vec2(-along.y, along.x) * side / viewer[3].xy * end.w;
    // A little nearer, so that it shows on the surface that it lies on.
    end.z = (line.flags & ON_TOP) != 0u ? end.w : min(end.z * 1.0001, end.w);
    gl_Position = max(from_inside, to_inside) < 0.0 ? vec4(2.0, 2.0, 2.0, 1.0) : end;
    share = vec2(side, 1.0) * end.w; // Their ratio is free of perspective.
    source = vec4(half_width);
}
#endif

void main()
{
    uint entry = entries[gl_VertexID / 6];
    Quad quad = quads[entry & 0xffffffu];
    int vertex = min(gl_VertexID % 6, (quad.flags & TRIANGLE) != 0u ? 2 : 5);
    vec2 corner = vec2((0x32 >> vertex) & 1, (0x2c >> vertex) & 1);
    if ((quad.flags & BILLBOARD) != 0u) {
        vec3 right = viewer[1].xyz, down = -viewer[2].xyz;
        quad.origin += right * quad.across.y + down * quad.down.y;
        quad.across = right * quad.across.x;
        quad.down = down * quad.down.x;
    }
    vec3 point = quad.origin + quad.across * corner.x + quad.down * corner.y;
    gl_Position = project(point);
    share = corner;
    color = vec4(unpackHalf2x16(quad.red_green), unpackHalf2x16(quad.blue_alpha));
    source = quad.source;
    traits = (entry & 0xff000000u) | (quad.flags & 0xffu);

#if defined(QUAD_DETAILS) || defined(QUAD_LIGHTS)
    place = point.xy;
#endif
#ifdef QUAD_LIGHTS
    normal_axes = vec4(normalize(quad.across).xy * sign(quad.source.z),
                       -normalize(quad.down).xy * sign(quad.source.w));
#endif
#ifdef QUAD_DETAILS
    clip = vec4(-1e30, -1e30, 1e30, 1e30);
    round_clip = radii = border_color = slices = extent = vec4(0.0);
    finish = vec3(0.0);
    if (quad.flags >= 256u) {
        Detail detail = details[(quad.flags >> 8) - 1u];
        clip = detail.clip;
        round_clip = detail.round_clip;
        radii = detail.radii;
        border_color = detail.border_color;
        slices = detail.slices;
        extent = detail.extent;
        finish = detail.finish.xyz;
    }
    if ((quad.flags & LINE) != 0u)
        widen(quad, corner);
#endif
}
