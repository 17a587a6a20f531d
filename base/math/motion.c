#include <vela/motion.h>

#include <math.h>

vela_vec3 vela_vec3_lerp(vela_vec3 from, vela_vec3 to, float amount)
{
    return vela_vec3_add(vela_vec3_scale(from, 1 - amount), vela_vec3_scale(to, amount));
}

float vela_vec3_distance(vela_vec3 a, vela_vec3 b)
{
    return vela_vec3_length(vela_vec3_subtract(a, b));
}

float vela_move_towards(float from, float goal, float step)
{
    return vela_clamp(goal, from - step, from + step);
}

vela_vec3 vela_vec3_move_towards(vela_vec3 from, vela_vec3 goal, float step)
{
    float distance = vela_vec3_distance(from, goal);
    return distance <= step ? goal : vela_vec3_lerp(from, goal, step / distance);
}

float vela_turn_towards(float from, float goal, float step)
{
    float gap = remainderf(goal - from, 2 * VELA_PI);
    return remainderf(fabsf(gap) <= step ? goal : from + copysignf(step, gap), 2 * VELA_PI);
}

float vela_smoothing(float half_life, float dt)
{
    return half_life > 0 ? 1 - exp2f(-dt / half_life) : 1;
}
