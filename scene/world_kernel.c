/* Local matrices do not depend on one another, so a whole vector of nodes is done at once, with a
 * node in each lane. The product with the parent is done a node at a time, as the parent may be the
 * node just before. */
#define VELA_KERNEL_FILE
#include "scene/world_kernel.h"

#include "base/bitset.h"

enum {
    BATCH = VELA_LANES,
    AHEAD = 32,     /* Rows between asking for memory and using it. */
    GATHERED = 512, /* Rows listed at a time. */
};

/* Row `r` of the local matrix of node `n` is rows[r][n % 4], quad n / 4. */
typedef struct local_batch {
    vela_floats rows[3][4];
} local_batch;

/* Four floats of each node, from float `offset` of its transform, as four vectors. */
VELA_ALWAYS_INLINE void load_fields(const vela_transform *transforms, const uint32_t *rows,
                                    size_t offset, vela_floats fields[4])
{
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const float *quads[VELA_QUADS];
#pragma GCC unroll 4
        for (int quad = 0; quad < VELA_QUADS; quad++)
            quads[quad] = (const float *)&transforms[rows[quad * 4 + i]] + offset;
        fields[i] = vela_floats_join(quads);
    }
    vela_floats_transpose(fields);
}

VELA_ALWAYS_INLINE void compute_locals(const vela_transform *transforms, const uint32_t *rows,
                                       local_batch *batch)
{
    vela_floats position[4], rotation[4], scale[4];
    load_fields(transforms, rows, 0, position);
    load_fields(transforms, rows, 3, rotation);
    load_fields(transforms, rows, 6, scale); /* From one float early, to stay inside the struct. */

    vela_floats x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    vela_floats sx = scale[1], sy = scale[2], sz = scale[3];
    vela_floats twice = 2.0f / (x * x + y * y + z * z + w * w + 1e-30f); /* Normalises it too. */
    vela_floats x2 = x * twice, y2 = y * twice, z2 = z * twice;
    *batch = (local_batch){{
        {(1 - y * y2 - z * z2) * sx, (x * y2 - w * z2) * sy, (x * z2 + w * y2) * sz, position[0]},
        {(x * y2 + w * z2) * sx, (1 - x * x2 - z * z2) * sy, (y * z2 - w * x2) * sz, position[1]},
        {(x * z2 - w * y2) * sx, (y * z2 + w * x2) * sy, (1 - x * x2 - y * y2) * sz, position[2]},
    }};
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++)
        vela_floats_transpose(batch->rows[row]);
}

VELA_ALWAYS_INLINE float *local_row(local_batch *batch, int row, uint32_t node)
{
    return (float *)&batch->rows[row][node % 4] + node / 4 * 4;
}

VELA_ALWAYS_INLINE void multiply(const vela_affine *parent, local_batch *batch, uint32_t node,
                                 vela_affine *world)
{
    const vela_floats x = vela_floats_repeat(local_row(batch, 0, node));
    const vela_floats y = vela_floats_repeat(local_row(batch, 1, node));
    const vela_floats z = vela_floats_repeat(local_row(batch, 2, node));
#pragma GCC unroll 3
    for (int row = 0; row < 3; row += VELA_QUADS) {
        int count = VELA_MIN(VELA_QUADS, 3 - row);
        vela_floats above = vela_floats_load_quads(parent->m[row], count);
        vela_floats sum =
            vela_floats_keep_last(above) + VELA_SHUFFLE(above, above, 0, 0, 0, 0) * x +
            VELA_SHUFFLE(above, above, 1, 1, 1, 1) * y + VELA_SHUFFLE(above, above, 2, 2, 2, 2) * z;
        vela_floats_store_quads(world->m[row], sum, count);
    }
}

/* Corrects the locals of a batch for rows that have a form, and lists whose space each is in. */
static void apply_forms(const vela_world_columns *columns, const uint32_t *rows, uint32_t count,
                        local_batch *batch, uint32_t *spaces)
{
    for (uint32_t node = 0; node < count; node++) {
        uint8_t form = columns->forms[rows[node]];
        spaces[node] = form & VELA_FORM_IGNORES_PARENT ? 0 : columns->parents[rows[node]];
        if (form & VELA_FORM_SHEARED) {
            vela_affine local = columns->sheared(columns->scene, rows[node]);
            for (int row = 0; row < 3; row++)
                memcpy(local_row(batch, row, node), local.m[row], sizeof local.m[row]);
        }
    }
}

/* `rows` goes on for BATCH + 2 * AHEAD more items, which are at least valid rows. */
VELA_ALWAYS_INLINE void compute_batch(const vela_world_columns *columns, const uint32_t *rows,
                                      uint32_t count)
{
    const vela_transform *transforms = columns->transforms;
    const uint32_t *parents = columns->parents;
    vela_affine *worlds = columns->worlds;
    local_batch batch;
    uint32_t spaces[BATCH];
    compute_locals(transforms, rows, &batch);
    bool has_forms = columns->forms;
    if (VELA_UNLIKELY(has_forms))
        apply_forms(columns, rows, count, &batch, spaces);
#pragma GCC unroll 16
    for (uint32_t node = 0; node < count; node++) {
        uint32_t soon = rows[node + AHEAD];
        __builtin_prefetch(&transforms[soon]);
        __builtin_prefetch(&worlds[soon], 1);
        uint32_t space = has_forms ? spaces[node] : parents[rows[node]];
        multiply(&worlds[space], &batch, node, &worlds[rows[node]]);
    }
}

void VELA_KERNEL(vela_compute_worlds)(const vela_world_columns *columns, const uint64_t *rows,
                                      uint32_t first, uint32_t end)
{
    uint32_t list[GATHERED + 64 + BATCH + AHEAD], count = 0;
    for (uint32_t word = first; word < end || count;) {
        for (; word < end && count < GATHERED; word++) {
            uint64_t bits = rows[word];
            if (bits == UINT64_MAX) {
                for (uint32_t i = 0; i < 64; i++)
                    list[count + i] = word * 64 + i;
                count += 64;
            } else {
                while (bits)
                    list[count++] = word * 64 + vela_bits_pop(&bits);
            }
        }
        memset(list + count, 0, (BATCH + AHEAD) * sizeof *list);
        uint32_t done = 0, ready = word < end ? (count - AHEAD) / BATCH * BATCH : count;
        for (; done < ready; done += BATCH)
            compute_batch(columns, list + done, VELA_MIN(ready - done, BATCH));
        count -= ready;
        memmove(list, list + ready, count * sizeof *list);
    }
}
