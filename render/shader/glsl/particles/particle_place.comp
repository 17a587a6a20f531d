// Works out each particle: where it is, its shape, and its colour after light and fog. Doing that
// here rather than for each vertex or fragment leaves those stages almost nothing to compute.
#include "fog.glsl"
#include "lights.glsl"
#include "particle_motion.glsl"

layout(local_size_x = 256) in;

// How many particles there are, how many of them are sorted, how many puffs; the picture's height.
layout(location = 0) uniform uvec4 counts;

layout(std430) restrict writeonly buffer Particles {
    Particle particles[];
};

layout(std430) restrict writeonly buffer ParticleOrder {
    uvec2 order[];
};

const float BRIGHTEST = 60000.0; // That a half float holds.

// By flock, then farthest first, then by number: 19, 24 and 21 bits.
uvec2 sort_key(uint flock, float depth, uint number)
{
    uint bits = floatBitsToUint(-depth);
    bits = (bits >> 31u != 0u ? ~bits : bits | 0x80000000u) >> 8u;
    return uvec2(flock << 13u | bits >> 11u, bits << 21u | number);
}

void add_light(vec3 light, vec3 to_light, inout vec3 sum, inout vec4 towards)
{
    sum += light;
    towards += vec4(to_light, 1.0) * (light.r + light.g + light.b);
}

// What a white surface that faced them would give back, and their mean direction.
vec3 gather_lights(vec3 middle, out vec3 direction)
{
    vec3 sum = vec3(0.0);
    vec4 towards = vec4(0.0);
    for (uint i = 0u; i < vela_directional_light_count; i++)
        add_light(directional_light(i, middle, vela_lights[i].back), vela_lights[i].back, sum, towards);
#ifdef LOCAL_LIGHTS
    LightWalk walk = walk_lights(middle, vec3(0.0));
    while (next_light(walk))
        add_light(walk.light, walk.to_light, sum, towards);
#endif
    direction = towards.xyz / max(towards.w, 1e-20);
    return sum * (2.0 / TURN);
}

float fade(float share, float over)
{
    return over > 0.0 ? smoothstep(0.0, over, share) : 1.0;
}

void turn_pages(Style style, float age, float share, float chance, out uint frames, out float next)
{
    uint columns = style.grid & 0xffffu, count = columns * (style.grid >> 16u);
    bool loops = style.frame_rate > 0.0;
    float at = loops ? age * style.frame_rate + floor(chance * float(count))
                     : max(share * float(count) - 0.5, 0.0);
    uvec2 pair = uint(at) + uvec2(0u, 1u);
    pair = loops ? pair % count : min(pair, uvec2(count - 1u));
    uvec2 places = pair % columns | pair / columns << 8u;
    frames = places.x | places.y << 16u;
    next = pair.x == pair.y ? 0.0 : fract(at);
}

void main()
{
    uint number = gl_GlobalInvocationID.x;
    if (number >= counts.x)
        return;
    uint puff_number = puff_of(number, counts.z), place = number - starts[puff_number];
    Puff puff = puffs[puff_number];
    Style style = styles[puff.style];
    dice = scramble(scramble(puff.serial + place) ^ puff.seed);

    float age = max(puff.age - float(place) * puff.interval, 0.0);
    float share = age / (style.lifetime * (1.0 - style.lifetime_variation * roll()));
    vec4 last = dot(puff.rotation, puff.last_rotation) < 0.0 ? -puff.last_rotation : puff.last_rotation;
    vec4 rotation = normalize(mix(puff.rotation, last, float(place) / float(max(puff.count, 2u) - 1u)));
    Path path = roll_path(style, puff, float(place), rotation);
    vec3 middle = position_at(style, path, age);
    float depth = -dot(middle, vela_back);
    if (number < counts.y)
        order[number] = sort_key(style.flock, depth, number);
    if (share >= 1.0) {
        particles[number] = Particle(middle, 0u, uvec3(0u), 0u, uvec4(0u), uvec2(0u), 0u, 0u);
        return;
    }

    float early = min(2.0 * share, 1.0), late = max(2.0 * share - 1.0, 0.0);
    float size = mix(mix(style.sizes.x, style.sizes.y, early), style.sizes.z, late) * puff.scale *
                 (1.0 - style.size_variation * roll());
    vec4 color = mix(mix(style.colors[0], style.colors[1], early), style.colors[2], late);
    color.rgb *= 1.0 - style.brightness_variation * roll();
    color.a = min(color.a, 1.0) * fade(share, style.fade_in) * fade(1.0 - share, style.fade_out);
    float softness = style.softness == 0.0 ? 0.5 * size : max(style.softness, 0.0);
    vec3 chances = roll_three();
    float angle = style.spin == 0.0 ? 0.0 : TURN * chances.x + style.spin * (2.0 * chances.y - 1.0) * age;

    vec3 across, up;
    if ((style.flags & MESH) != 0u) {
        vec3 pole = roll_direction(vec3(0.0, 1.0, 0.0), -1.0);
        vec4 tumble = vec4(pole * sin(0.5 * angle), cos(0.5 * angle));
        across = rotate(rotation, rotate(tumble, vec3(size, 0.0, 0.0)));
        up = rotate(rotation, rotate(tumble, vec3(0.0, size, 0.0)));
    } else {
        bool lies = (style.flags & FLAT) != 0u;
        mat3 camera = transpose(mat3(vela_view));
        vec3 x = lies ? rotate(rotation, vec3(1.0, 0.0, 0.0)) : camera[0];
        vec3 y = lies ? rotate(rotation, vec3(0.0, 0.0, -1.0)) : camera[1];
        // One that is under a pixel and a half would twinkle, so it is made that large, and fainter.
        float pixel = 2.0 * (vela_orthographic ? 1.0 : max(depth, 0.0)) /
                      (abs(vela_projection[1].y) * float(counts.w));
        float width = max(size, 1.5 * pixel), tail_length = 0.0;
        across = (x * cos(angle) + y * sin(angle)) * (0.5 * width);
        up = (y * cos(angle) - x * sin(angle)) * (0.5 * width);
        if (style.stretch > 0.0) {
            vec3 tail = middle - position_at(style, path, max(age - style.stretch, 0.0));
            vec3 normal = lies || vela_orthographic ? cross(x, y) : -normalize(middle + 1e-9);
            vec3 side = cross(tail, normal);
            tail_length = length(side);
            if (tail_length > 1e-6) {
                side /= tail_length;
                across = side * (0.5 * width);
                up = 0.5 * (cross(normal, side) * width + tail);
                middle -= 0.5 * tail;
            }
        }
        color.a *= size * (size + tail_length) / max(width * (width + tail_length), 1e-20);
        // Nor does a large one pop as the camera goes through it.
        if (!vela_orthographic && softness > 0.0)
            color.a *= clamp(depth / softness - 0.5, 0.0, 1.0);
    }

    vec3 direct = vec3(0.0), to_light = vec3(0.0), haze = vec3(0.0);
    if ((style.flags & LIT) != 0u) {
        direct = color.rgb * gather_lights(middle, to_light);
        if ((style.flags & MESH) == 0u) {
            vec3 x = normalize(across + 1e-12), y = normalize(up + 1e-12);
            to_light = to_light * mat3(x, y, cross(x, y));
            color.rgb *= 0.5 * (diffuse_surroundings(vec3(0.0, 1.0, 0.0)) + diffuse_surroundings(vela_back));
        }
    }
#ifdef FOG
    float clearness = fog_clearness(middle);
    color.rgb *= clearness;
    direct *= clearness;
    if ((style.flags & ADDITIVE) == 0u)
        haze = fog_light(middle) * (1.0 - clearness);
#endif

    Particle particle;
    float next;
    turn_pages(style, age, share, chances.z, particle.frames, next);
    particle.middle = middle;
    particle.flags = (style.flags & 0xffu) | uint(style.billow * 255.0) << 8u | scramble(dice) << 16u;
    particle.axes = color.a > 0.0 ? uvec3(pack_halves(across, up.x), packHalf2x16(up.yz)) : uvec3(0u);
    particle.light = packSnorm4x8(vec4(to_light, share));
    particle.tones = uvec4(pack_halves(min(color.rgb, BRIGHTEST), color.a),
                           pack_halves(min(direct, BRIGHTEST), softness));
    particle.haze = pack_halves(min(haze, BRIGHTEST), next);
    particle.cell = style.cell;
    particles[number] = particle;
}
