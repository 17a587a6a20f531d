// Where a particle is at any age, in closed form. scene/particles/cloud.c bounds it.
#include "particle.glsl"
#include "particle_tables.glsl"

const float TURN = 6.28318531;
const uint SPHERE = 0u, RING = 2u, BOX = 3u;

uint dice;

uint scramble(uint bits)
{
    bits = (bits ^ bits >> 16u) * 0x7feb352du;
    bits = (bits ^ bits >> 15u) * 0x846ca68bu;
    return bits ^ bits >> 16u;
}

// From zero to just under one.
float roll()
{
    dice += 0x9e3779b9u;
    return float(scramble(dice) >> 8u) / 16777216.0;
}

vec3 roll_three()
{
    float x = roll(), y = roll();
    return vec3(x, y, roll());
}

// Evenly within a cone about a direction of length one.
vec3 roll_direction(vec3 axis, float cosine)
{
    float along = mix(1.0, cosine, roll()), angle = TURN * roll();
    vec3 side = normalize(cross(axis, abs(axis.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
    return axis * along +
           (side * cos(angle) + cross(axis, side) * sin(angle)) * sqrt(max(1.0 - along * along, 0.0));
}

vec3 rotate(vec4 by, vec3 point)
{
    return point + 2.0 * cross(by.xyz, cross(by.xyz, point) + by.w * point);
}

struct Path {
    vec3 start, velocity;
    vec3 phases, paces; // Of its wandering.
    float wander;
};

Path roll_path(Style style, Puff puff, float place, vec4 rotation)
{
    uint shape = style.flags >> SHAPE_SHIFT;
    vec3 within = roll_three(), away = roll_direction(vec3(0.0, 1.0, 0.0), -1.0), born;
    if (shape == SPHERE) {
        born = away * pow(max(within.x, 1e-9), 1.0 / 3.0) * style.extent;
    } else if (shape == BOX) {
        born = (2.0 * within - 1.0) * style.extent;
        away = dot(born, born) > 1e-12 ? normalize(born) : away;
    } else {
        away = vec3(cos(TURN * within.y), 0.0, sin(TURN * within.y));
        born = away * (shape == RING ? 1.0 : sqrt(within.x)) * style.extent;
    }
    bool aimed = dot(style.direction, style.direction) > 0.5;
    vec3 heading = roll_direction(aimed ? style.direction : away, style.spread_cosine);
    float speed = style.speed * (1.0 - style.speed_variation * roll());

    Path path;
    path.start = puff.position + puff.stride * place + rotate(rotation, born) * puff.scale;
    path.velocity = rotate(rotation, heading) * (speed * puff.scale) + puff.inherited;
    path.phases = TURN * roll_three();
    path.paces = 1.5 + 2.5 * roll_three();
    path.wander = style.turbulence * puff.scale;
    return path;
}

vec3 position_at(Style style, Path path, float age)
{
    float slowing = style.drag * age;
    float coasted = age * (1.0 - slowing / 2.0), fallen = age * age * (0.5 - slowing / 6.0);
    if (slowing >= 0.02) {
        coasted = (1.0 - exp(-slowing)) / style.drag;
        fallen = (age - coasted) / style.drag;
    }
    vec3 angles = path.phases + path.paces * age;
    vec3 sway = 0.7 * sin(angles) + 0.3 * sin(2.3 * angles.yzx);
    return path.start + path.velocity * coasted + style.gravity * fallen +
           sway * (path.wander * (1.0 - exp(-2.0 * age)));
}
