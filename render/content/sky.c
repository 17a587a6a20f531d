#include "render/content/sky.h"

#include "base/memory.h"

#include <math.h>

enum {
    FACETS = 256
};

vela_vec3 vela_sun_direction(void)
{
    return (vela_vec3){-0.36f, 0.8f, 0.48f};
}

vela_vec3 vela_sun_light(void)
{
    return (vela_vec3){2.1f, 1.98f, 1.8f};
}

/* Facet normals about +Z, spread as GGX spreads them, along a golden-angle spiral. */
static void spread_facets(float roughness, uint32_t count, vela_vec3 *facets)
{
    float alpha = roughness * roughness;
    for (uint32_t i = 0; i < count; i++) {
        float share = ((float)i + 0.5f) / (float)count, angle = 2.39996323f * (float)i;
        float cosine_squared = (1 - share) / (1 + (alpha * alpha - 1) * share);
        float sine = sqrtf(VELA_MAX(1 - cosine_squared, 0));
        facets[i] = (vela_vec3){sine * cosf(angle), sine * sinf(angle), sqrtf(cosine_squared)};
    }
}

static vela_vec3 reflect(vela_vec3 view, vela_vec3 facet)
{
    return vela_vec3_subtract(vela_vec3_scale(facet, 2 * vela_vec3_dot(view, facet)), view);
}

static vela_vec2 response(float n_dot_v, float roughness, const vela_vec3 *facets, uint32_t count)
{
    vela_vec3 view = {sqrtf(1 - n_dot_v * n_dot_v), 0, n_dot_v};
    float alpha_squared = powf(roughness, 4);
    vela_vec2 sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        float n_dot_l = reflect(view, facets[i]).z, v_dot_h = vela_vec3_dot(view, facets[i]);
        if (n_dot_l <= 0)
            continue;
        float masking = n_dot_l * sqrtf(n_dot_v * n_dot_v * (1 - alpha_squared) + alpha_squared) +
                        n_dot_v * sqrtf(n_dot_l * n_dot_l * (1 - alpha_squared) + alpha_squared);
        float weight = 2 * n_dot_l * v_dot_h / (masking * facets[i].z * (float)count);
        float away = 1 - v_dot_h, grazing = away * away * away * away * away;
        sum = (vela_vec2){sum.x + weight * (1 - grazing), sum.y + weight * grazing};
    }
    return sum;
}

void vela_specular_response(vela_vec2 *texels)
{
    vela_vec3 facets[FACETS];
    for (uint32_t row = 0; row < VELA_RESPONSE_SIZE; row++) {
        float roughness = ((float)row + 0.5f) / VELA_RESPONSE_SIZE;
        spread_facets(roughness, FACETS, facets);
        for (uint32_t column = 0; column < VELA_RESPONSE_SIZE; column++)
            *texels++ =
                response(((float)column + 0.5f) / VELA_RESPONSE_SIZE, roughness, facets, FACETS);
    }
}
