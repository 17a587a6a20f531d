#include "bench/core/contenders.h"

#include <stdlib.h>
#include <vela/cull.h>

typedef struct culling {
    const boxes_input *input;
    vela_box_block *blocks;
    uint32_t *visible, visible_count;
} culling;

static void *create_blocks(const void *input)
{
    culling *s = bench_allocate(1, sizeof *s);
    s->input = input;
    s->blocks = bench_allocate(vela_box_block_count(s->input->count), sizeof *s->blocks);
    s->visible = bench_allocate(s->input->count, sizeof *s->visible);
    for (uint32_t i = 0; i < s->input->count; i++)
        vela_box_blocks_set(s->blocks, i, s->input->boxes[i]);
    return s;
}

static void cull(void *state)
{
    culling *s = state;
    vela_frustum frustum =
        vela_frustum_from_matrix(&s->input->view_projection, VELA_DEPTH_MINUS_ONE_TO_ONE);
    s->visible_count = vela_cull_boxes(&frustum, s->blocks, 0, s->input->count, s->visible);
}

static double sum_visible(void *state)
{
    const culling *s = state;
    return sum_numbers(s->visible, s->visible_count);
}

static void destroy_blocks(void *state)
{
    culling *s = state;
    free(s->blocks);
    free(s->visible);
    free(s);
}

static void sort(void *state)
{
    sorting *s = state;
    vela_sort(s->items, s->scratch, s->count);
}

const bench_contender with_vela_cull = {"vela", create_blocks, NULL,
                                        cull,   sum_visible,   destroy_blocks};
const bench_contender with_vela_sort = {"vela", sorting_create,   sorting_refill,
                                        sort,   sorting_checksum, sorting_destroy};
