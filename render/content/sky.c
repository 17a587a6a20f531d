#include "render/content/sky.h"

#include "base/memory.h"

#include <math.h>

enum {
    MOST_SAMPLES = 256
};

vela_vec3 vela_sun_direction(void)
{
    return (vela_vec3){-0.36f, 0.8f, 0.48f};
}

vela_vec3 vela_sun_light(void)
{
    return (vela_vec3){2.1f, 1.98f, 1.8f};
}

static vela_vec3 add_scaled(vela_vec3 sum, vela_vec3 v, float factor)
{
    return vela_vec3_add(sum, vela_vec3_scale(v, factor));
}

/* `from` until `x` reaches `start`, and `to` once it reaches `end`. */
static vela_vec3 fade(vela_vec3 from, vela_vec3 to, float start, float end, float x)
{
    float t = (x - start) / (end - start);
    t = VELA_MIN(VELA_MAX(t, 0), 1);
    return add_scaled(from, vela_vec3_subtract(to, from), t * t * (3 - 2 * t));
}

/* A hazy day over pale ground, with too little colour to tint a model. The sun's disc is left to a
 * light. Bright patches give mirrors something to show; those on the ground are for upright ones,
 * seen from above. */
static vela_vec3 radiance(vela_vec3 direction)
{
    static const struct {
        vela_vec3 direction;
        float edge, brightness;
    } patches[] = {{{0.72f, 0.5f, 0.48f}, 0.93f, 1.6f},    {{-0.86f, 0.42f, -0.29f}, 0.94f, 1.4f},
                   {{0.3f, 0.72f, -0.626f}, 0.95f, 1.5f},  {{-0.1f, 0.3f, 0.949f}, 0.96f, 1.3f},
                   {{-0.6f, -0.33f, 0.729f}, 0.93f, 1.2f}, {{0.93f, -0.3f, 0.212f}, 0.96f, 0.9f}};
    const vela_vec3 zenith = {0.2f, 0.34f, 0.64f}, haze = {0.74f, 0.79f, 0.86f};
    const vela_vec3 ground = {0.17f, 0.175f, 0.19f};
    float height = direction.y;
    vela_vec3 light = fade(haze, height < 0 ? ground : zenith, 0, 1, sqrtf(fabsf(height)));
    for (size_t i = 0; i < VELA_COUNT_OF(patches); i++) {
        float nearness = vela_vec3_dot(direction, patches[i].direction);
        if (nearness > patches[i].edge)
            light = fade(light, vela_vec3_scale((vela_vec3){1, 0.96f, 0.9f}, patches[i].brightness),
                         patches[i].edge, 1, nearness);
    }
    return fade(light, (vela_vec3){2.2f, 2.05f, 1.8f}, 0.88f, 1.02f,
                vela_vec3_dot(direction, vela_sun_direction()));
}

static vela_vec3 texel_direction(uint32_t texel, uint32_t size)
{
    uint32_t column = texel % size, row = texel / size % size;
    float s = (2 * (float)column + 1) / (float)size - 1, t = (2 * (float)row + 1) / (float)size - 1;
    vela_vec3 faces[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                         {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
    return vela_vec3_normalize(faces[texel / size / size]);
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
    return add_scaled(vela_vec3_scale(view, -1), facet, 2 * vela_vec3_dot(view, facet));
}

static vela_vec3 blurred(vela_vec3 normal, const vela_vec3 *facets, uint32_t count)
{
    /* No texel lies on an axis, so this is never zero. */
    vela_vec3 across = vela_vec3_normalize(vela_vec3_cross((vela_vec3){0, 1, 0}, normal));
    vela_vec3 along = vela_vec3_cross(normal, across), sum = {0};
    float weight = 0;
    for (uint32_t i = 0; i < count; i++) {
        vela_vec3 ray = reflect((vela_vec3){0, 0, 1}, facets[i]);
        if (ray.z <= 0)
            continue;
        vela_vec3 direction = add_scaled(vela_vec3_scale(normal, ray.z), across, ray.x);
        sum = add_scaled(sum, radiance(add_scaled(direction, along, ray.y)), ray.z);
        weight += ray.z;
    }
    return vela_vec3_scale(sum, 1 / weight);
}

void vela_sky_level(uint32_t level, vela_vec3 *texels)
{
    uint32_t size = VELA_SKY_SIZE >> level, count = VELA_MIN(1u << 2 * level, MOST_SAMPLES);
    vela_vec3 facets[MOST_SAMPLES];
    spread_facets((float)level / (VELA_SKY_LEVELS - 1), count, facets);
    for (uint32_t texel = 0; texel < 6 * size * size; texel++) {
        vela_vec3 direction = texel_direction(texel, size);
        texels[texel] = level ? blurred(direction, facets, count) : radiance(direction);
    }
}

void vela_sky_harmonics(vela_vec4 factors[VELA_HARMONICS])
{
    /* One over the mean square of each term, times what a cosine lobe leaves of its band. */
    static const float scales[VELA_HARMONICS] = {1, 2, 2, 2, 3.75f, 3.75f, 3.75f, 0.9375f, 0.3125f};
    const uint32_t count = 2048;
    vela_vec3 sums[VELA_HARMONICS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        float y = 1 - (2 * (float)i + 1) / (float)count, angle = 2.39996323f * (float)i;
        float x = sqrtf(1 - y * y) * cosf(angle), z = sqrtf(1 - y * y) * sinf(angle);
        float terms[] = {1, x, y, z, x * y, y * z, z * x, x * x - y * y, 3 * z * z - 1};
        vela_vec3 light = radiance((vela_vec3){x, y, z});
        for (int term = 0; term < VELA_HARMONICS; term++)
            sums[term] = add_scaled(sums[term], light, terms[term] * scales[term] / (float)count);
    }
    for (int term = 0; term < VELA_HARMONICS; term++)
        factors[term] = (vela_vec4){sums[term].x, sums[term].y, sums[term].z, 0};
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
    vela_vec3 facets[MOST_SAMPLES];
    for (uint32_t row = 0; row < VELA_RESPONSE_SIZE; row++) {
        float roughness = ((float)row + 0.5f) / VELA_RESPONSE_SIZE;
        spread_facets(roughness, MOST_SAMPLES, facets);
        for (uint32_t column = 0; column < VELA_RESPONSE_SIZE; column++)
            *texels++ = response(((float)column + 0.5f) / VELA_RESPONSE_SIZE, roughness, facets,
                                 MOST_SAMPLES);
    }
}
