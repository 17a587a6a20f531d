#include "scene/terrain/relief.h"

#include <math.h>

typedef struct building {
    vela_relief *relief;
    const vela_texture *texture;
    uint32_t tier;
} building;

static void read_rows(void *user, uint32_t first, uint32_t end)
{
    const building *self = user;
    const vela_texture *texture = self->texture;
    for (size_t at = (size_t)first * texture->width; at < (size_t)end * texture->width; at++)
        self->relief->heights[at] = texture->format == VELA_PIXELS_RGBA8
                                        ? ((const uint8_t *)texture->pixels)[4 * at] / 255.0f
                                    : texture->format == VELA_PIXELS_RGBA16
                                        ? ((const uint16_t *)texture->pixels)[4 * at] / 65535.0f
                                        : ((const float *)texture->pixels)[4 * at];
}

/* Each range ends with its last sample. */
typedef struct samples {
    uint32_t left, top, right, bottom;
} samples;

static samples samples_from(const vela_relief *relief, uint32_t x, uint32_t z, uint32_t cells)
{
    return (samples){x, z, VELA_MIN(x + cells, relief->columns), VELA_MIN(z + cells, relief->rows)};
}

static samples samples_of(const vela_relief *relief, vela_square square)
{
    return samples_from(relief, square.x << square.tier, square.z << square.tier,
                        1u << square.tier);
}

/* A height that is not finite makes `high` infinite. */
static vela_square_facts measure_samples(const vela_relief *relief, samples in)
{
    vela_square_facts facts = {INFINITY, -INFINITY};
    for (uint32_t z = in.top; z <= in.bottom; z++)
        for (uint32_t x = in.left; x <= in.right; x++) {
            float height = vela_relief_sample(relief, x, z);
            facts.low = VELA_MIN(facts.low, height);
            facts.high = isfinite(height) ? VELA_MAX(facts.high, height) : INFINITY;
        }
    return facts;
}

static vela_square_facts measure_square(const vela_relief *relief, vela_square square)
{
    if (square.tier == VELA_FIRST_TIER)
        return measure_samples(relief, samples_of(relief, square));
    vela_square_facts facts = {INFINITY, -INFINITY};
    for (uint32_t corner = 0; corner < 4; corner++) {
        vela_square child = vela_square_child(square, corner);
        if (!vela_relief_has(relief, child))
            continue;
        vela_square_facts within = relief->facts[vela_relief_index(relief, child)];
        facts =
            (vela_square_facts){VELA_MIN(facts.low, within.low), VELA_MAX(facts.high, within.high)};
    }
    return facts;
}

static void measure_squares(void *user, uint32_t first, uint32_t end)
{
    const building *self = user;
    vela_relief *relief = self->relief;
    uint32_t across = vela_squares_along(relief->columns, self->tier);
    for (uint32_t i = first; i < end; i++)
        relief->facts[relief->starts[self->tier] + i] =
            measure_square(relief, (vela_square){self->tier, i % across, i / across});
}

bool vela_relief_build(const vela_allocator *allocator, vela_jobs *jobs,
                       const vela_texture *texture, vela_relief *relief, vela_error *error)
{
    *relief = (vela_relief){0};
    if (texture->width < 2 || texture->height < 2)
        return vela_fail(error, VELA_ERROR_FORMAT, "a height map of %ux%u has no area",
                         texture->width, texture->height);
    if (vela_pixels_are_blocks(texture->format))
        return vela_fail(
            error, VELA_ERROR_FORMAT,
            "a height map cannot be block-compressed: give it the import setting 'use: data'");

    *relief = (vela_relief){texture->width - 1, texture->height - 1, .top = VELA_CHUNK_TIER};
    while (VELA_MAX(relief->columns, relief->rows) > 1u << relief->top)
        relief->top++;
    uint32_t *starts = relief->starts;
    for (uint32_t tier = VELA_FIRST_TIER; tier <= relief->top; tier++)
        starts[tier + 1] = starts[tier] + vela_squares_along(relief->columns, tier) *
                                              vela_squares_along(relief->rows, tier);
    relief->heights =
        vela_allocate(allocator, (size_t)texture->width * texture->height, sizeof *relief->heights);
    relief->facts = vela_allocate(allocator, starts[relief->top + 1], sizeof *relief->facts);
    if (!relief->heights || !relief->facts) {
        vela_relief_free(allocator, relief);
        return vela_fail_memory(error);
    }

    building self = {relief, texture, VELA_FIRST_TIER};
    vela_parallel_for(jobs, texture->height, 0, read_rows, &self);
    for (; self.tier <= relief->top; self.tier++)
        vela_parallel_for(jobs, starts[self.tier + 1] - starts[self.tier], 0, measure_squares,
                          &self);
    if (isfinite(relief->facts[starts[relief->top]].high))
        return true;
    vela_relief_free(allocator, relief);
    return vela_fail(error, VELA_ERROR_FORMAT, "a height map has a height that is not finite");
}

void vela_relief_free(const vela_allocator *allocator, vela_relief *relief)
{
    vela_free(allocator, relief->heights);
    vela_free(allocator, relief->facts);
    *relief = (vela_relief){0};
}

vela_box vela_relief_box(const vela_relief *relief, vela_square square)
{
    samples in = samples_of(relief, square);
    vela_square_facts facts = square.tier < VELA_FIRST_TIER
                                  ? measure_samples(relief, in)
                                  : relief->facts[vela_relief_index(relief, square)];
    return (vela_box){{(float)in.left, facts.low, (float)in.top},
                      {(float)in.right, facts.high, (float)in.bottom}};
}
