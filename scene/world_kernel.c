/* Local matrices do not depend on one another, so a whole vector of nodes is done at once, with a
 * node in each lane. The product with the parent is done a node at a time, as the parent may be the
 * node just before. */
#define VELA_KERNEL_FILE
#include "scene/world_kernel.h"

#include "base/containers/bitset.h"

enum {
    BATCH = VELA_LANES,
    AHEAD = 64,     /* Rows between asking for memory and using it. */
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

/* The matrix that was computed last, in as many vectors as three quads take. */
typedef struct last_world {
    uint32_t row;
    vela_floats parts[(2 + VELA_QUADS) / VELA_QUADS];
} last_world;

/* In a chain each node waits for the one before, and a trip through memory would take longer than
 * the arithmetic; so with `in_chain`, that one is taken from registers. */
VELA_ALWAYS_INLINE void multiply(vela_affine *worlds, uint32_t space, uint32_t row,
                                 local_batch *batch, uint32_t node, bool in_chain, last_world *last)
{
    const vela_floats x = vela_floats_repeat(local_row(batch, 0, node));
    const vela_floats y = vela_floats_repeat(local_row(batch, 1, node));
    const vela_floats z = vela_floats_repeat(local_row(batch, 2, node));
    const bool follows = in_chain && VELA_LIKELY(space == last->row);
#pragma GCC unroll 3
    for (int first = 0; first < 3; first += VELA_QUADS) {
        int count = VELA_MIN(VELA_QUADS, 3 - first);
        vela_floats *part = &last->parts[first / VELA_QUADS];
        vela_floats above = follows ? *part : vela_floats_load_quads(worlds[space].m[first], count);
        *part = (vela_floats_keep_last(above) + VELA_SHUFFLE(above, above, 0, 0, 0, 0) * x) +
                (VELA_SHUFFLE(above, above, 1, 1, 1, 1) * y +
                 VELA_SHUFFLE(above, above, 2, 2, 2, 2) * z);
        vela_floats_store_quads(worlds[row].m[first], *part, count);
    }
    last->row = row;
}

/* Corrects a node's local matrix for its form, and returns the row whose space it is in. */
VELA_ALWAYS_INLINE uint32_t apply_form(const vela_world_columns *columns, uint32_t row,
                                       local_batch *batch, uint32_t node)
{
    uint8_t form = columns->forms ? columns->forms[row] : 0;
    if (VELA_UNLIKELY(form & VELA_FORM_SHEARED)) {
        vela_affine local = columns->sheared(columns->scene, row);
        for (int i = 0; i < 3; i++)
            memcpy(local_row(batch, i, node), local.m[i], sizeof local.m[i]);
    }
    return form & VELA_FORM_IGNORES_PARENT ? 0 : columns->parents[row];
}

/* A bit for each row of a batch that does not directly follow the one listed before it. */
VELA_ALWAYS_INLINE uint64_t stretch_starts(const uint32_t *rows)
{
    vela_ints these, before;
    memcpy(&these, rows, sizeof these);
    memcpy(&before, rows - 1, sizeof before);
    return vela_ints_signs(these != before + 1);
}

/* Asks for the memory of a later batch. Within a stretch of neighbouring rows, each starts where
 * the one before ended, and its parent is at hand; only a row that starts a stretch needs more. */
VELA_ALWAYS_INLINE void prefetch_batch(const vela_world_columns *columns, const uint32_t *rows)
{
    const uint32_t *far = rows + AHEAD, *near = rows + AHEAD / 2;
#pragma GCC unroll 16
    for (uint32_t i = 0; i < BATCH; i++) {
        __builtin_prefetch(&columns->transforms[far[i]].scale.z);
        __builtin_prefetch(&columns->worlds[far[i]].m[2][3], 1);
    }
    __builtin_prefetch(&columns->parents[far[BATCH - 1]]);
    for (uint64_t starts = stretch_starts(far); starts;) {
        uint32_t row = far[vela_bits_pop(&starts)];
        __builtin_prefetch(&columns->parents[row]);
        __builtin_prefetch(&columns->transforms[row]);
        __builtin_prefetch(&columns->worlds[row], 1);
    }
    for (uint64_t starts = stretch_starts(near); starts;) {
        const vela_affine *parent =
            &columns->worlds[columns->parents[near[vela_bits_pop(&starts)]]];
        __builtin_prefetch(&parent->m[0][0]);
        __builtin_prefetch(&parent->m[2][3]);
    }
}

/* `rows` goes on for BATCH + AHEAD items, which are at least valid rows. */
VELA_ALWAYS_INLINE void compute_batch(const vela_world_columns *columns, const uint32_t *rows,
                                      uint32_t count, last_world *last)
{
    local_batch batch;
    prefetch_batch(columns, rows);
    compute_locals(columns->transforms, rows, &batch);
    const uint32_t *parents = columns->parents;
    if (VELA_UNLIKELY(columns->forms || count < BATCH)) {
        for (uint32_t node = 0; node < count; node++)
            multiply(columns->worlds, apply_form(columns, rows[node], &batch, node), rows[node],
                     &batch, node, false, last);
    } else if ((parents[rows[1]] == rows[0]) + (parents[rows[2]] == rows[1]) +
                   (parents[rows[3]] == rows[2]) + (parents[rows[0]] == last->row) >=
               3) {
#pragma GCC unroll 16
        for (uint32_t node = 0; node < BATCH; node++)
            multiply(columns->worlds, parents[rows[node]], rows[node], &batch, node, true, last);
    } else {
#pragma GCC unroll 16
        for (uint32_t node = 0; node < BATCH; node++)
            multiply(columns->worlds, parents[rows[node]], rows[node], &batch, node, false, last);
    }
}

void VELA_KERNEL(vela_compute_worlds)(const vela_world_columns *columns, const uint64_t *rows,
                                      uint32_t first, uint32_t end)
{
    const vela_world_columns own = *columns; /* A copy that no store can alias. */
    last_world last = {.row = UINT32_MAX};
    uint32_t list[GATHERED + 64 + BATCH + AHEAD], count = 0;
    for (uint32_t word = first; word < end || count;) {
        for (; word < end && count < GATHERED; word++)
            count += vela_list_bits(rows[word], word * 64, list + count);
        memset(list + count, 0, (BATCH + AHEAD) * sizeof *list);
        uint32_t done = 0, ready = word < end ? (count - AHEAD) / BATCH * BATCH : count;
        for (; done < ready; done += BATCH)
            compute_batch(&own, list + done, VELA_MIN(ready - done, BATCH), &last);
        count -= ready;
        memmove(list, list + ready, count * sizeof *list);
    }
}
