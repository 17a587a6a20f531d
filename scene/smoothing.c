/* Showing nodes between where the last two fixed steps left them.
 *
 * The transforms themselves hold what is shown, so cameras, queries and the renderer need know
 * nothing of this. A step begins by putting back what the last one left.
 *
 * The time goes in waiting for memory, so showing touches only the parts of transforms that move,
 * in the order of their rows, and reads a transform only if somebody else has written to it. */
#include "base/containers/bitset.h"
#include "scene/particles/particles.h"
#include "scene/scene.h"

#include <math.h>

enum {
    BLOCK_WORDS = 64,
    BLOCK_ROWS = BLOCK_WORDS * 64,
    ROWS_PER_TASK = 4096,
    FETCHED_AHEAD = 8,
};

/* A row as the last step left it, or as the present one found it. */
typedef struct sighting {
    vela_transform transform;
    uint32_t stamp; /* Of the node and its parent. Zero once it has been teleported. */
} sighting;

typedef enum part {
    POSITION,
    ROTATION,
    SCALE,
    STOPPED,
} part;

typedef union value {
    vela_vec3 vector;
    vela_quat rotation;
} value;

typedef struct motion {
    vela_node node;
    uint32_t row; /* When it was last seen. */
    part moves;
    value from, to;
} motion;

/* Those of the nodes that were in one block of rows. */
typedef VELA_ARRAY(motion) motions;

struct vela_smoothing {
    vela_watch *written; /* By anybody but this file. */
    uint64_t *rows;      /* Clear between calls. */
    sighting *sightings; /* By row. */
    VELA_ARRAY(motions) blocks;
    uint32_t motion_count;
    float amount, last_amount; /* Of the way from `from` to `to` that the transforms hold. */
    bool lacked_memory;
};

static bool differ(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) != 0;
}

#define DIFFER(a, b) differ(&(a), &(b), sizeof(a))

void vela_smoothing_destroy(vela_scene *scene)
{
    vela_smoothing *smoothing = scene->smoothing;
    if (!smoothing)
        return;
    vela_graph *graph = scene->graph;
    vela_watch_destroy(graph, smoothing->written);
    vela_graph_detach(graph, &smoothing->rows);
    vela_graph_detach(graph, &smoothing->sightings);
    for (uint32_t i = 0; i < smoothing->blocks.count; i++)
        vela_array_free(&graph->allocator, &smoothing->blocks.items[i]);
    vela_array_free(&graph->allocator, &smoothing->blocks);
    vela_free(&graph->allocator, smoothing);
    scene->smoothing = NULL;
}

static bool start(vela_scene *scene, vela_error *error)
{
    vela_graph *graph = scene->graph;
    vela_smoothing *smoothing = vela_allocate_zeroed(&graph->allocator, 1, sizeof *smoothing);
    scene->smoothing = smoothing;
    if (smoothing && (smoothing->written = vela_watch_create(graph, scene->transforms, true)) &&
        vela_graph_attach(graph, VELA_BITS_TABLE(smoothing->rows)) &&
        vela_graph_attach(graph,
                          VELA_TABLE(smoothing->sightings, VELA_TABLE_ZEROED | VELA_TABLE_BY_ROW)))
        return true;
    vela_smoothing_destroy(scene);
    return vela_fail_memory(error);
}

/* `work` is how many rows they hold between them. */
static void for_blocks(vela_scene *scene, vela_jobs *jobs, uint32_t blocks, uint32_t work,
                       void (*function)(void *, uint32_t, uint32_t))
{
    if (work)
        vela_parallel_for(jobs, blocks, (uint32_t)((uint64_t)blocks * ROWS_PER_TASK / work) + 1,
                          function, scene);
}

VELA_ALWAYS_INLINE vela_vec3 mix_vectors(const motion *moving, float amount)
{
    vela_vec3 from = moving->from.vector, to = moving->to.vector;
    return amount < 1 ? vela_vec3_add(from, vela_vec3_scale(vela_vec3_subtract(to, from), amount))
                      : to;
}

/* Along the chord: over the turn of one step, that cannot be told from the arc. */
static vela_quat mix_rotations(const motion *moving, float amount)
{
    vela_quat from = moving->from.rotation, to = moving->to.rotation;
    if (amount >= 1)
        return to;
    float near = copysignf(amount, from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w);
    float rest = 1 - amount;
    return vela_quat_normalize((vela_quat){from.x * rest + to.x * near, from.y * rest + to.y * near,
                                           from.z * rest + to.z * near,
                                           from.w * rest + to.w * near});
}

/* Never inlined, so that the same amount gives the same bits to both of its callers. */
static __attribute__((noinline)) void show(const motion *moving, float amount,
                                           vela_transform *local)
{
    if (moving->moves == ROTATION)
        local->rotation = mix_rotations(moving, amount);
    else
        *(moving->moves == POSITION ? &local->position : &local->scale) =
            mix_vectors(moving, amount);
}

/* A part that was set outside a step stays as it was set, while the others go on moving. */
static bool was_set(const vela_scene *scene, const motion *moving)
{
    const vela_smoothing *smoothing = scene->smoothing;
    vela_transform now = *vela_scene_transform_at(scene, moving->row), shown = now;
    show(moving, smoothing->last_amount, &shown);
    /* It may have been teleported to the very place where it was shown. */
    return DIFFER(now, shown) ||
           (moving->moves == POSITION && !smoothing->sightings[moving->row].stamp);
}

static void show_motion(const vela_scene *scene, motion *moving)
{
    const vela_smoothing *smoothing = scene->smoothing;
    const vela_graph *graph = scene->graph;
    if (VELA_UNLIKELY(moving->row >= graph->row_count ||
                      graph->vertices[moving->row].id != moving->node.id))
        moving->row = vela_row_of(graph, moving->node);
    uint32_t row = moving->row;
    if (VELA_UNLIKELY(!row || moving->moves == STOPPED ||
                      (smoothing->written->marks[row] && was_set(scene, moving)))) {
        moving->moves = STOPPED;
        return;
    }
    show(moving, smoothing->amount, vela_scene_transform_at(scene, row));
    for (uint32_t i = 0; i < scene->transforms->watches.count; i++)
        if (scene->transforms->watches.items[i] != smoothing->written)
            vela_watch_mark(scene->transforms->watches.items[i], row);
}

static void show_blocks(void *user, uint32_t first, uint32_t end)
{
    const vela_scene *scene = user;
    for (uint32_t block = first; block < end; block++) {
        motions list = scene->smoothing->blocks.items[block];
        for (uint32_t i = 0; i < list.count + FETCHED_AHEAD; i++) {
            if (i < list.count) {
                __builtin_prefetch(vela_scene_transform_at(scene, list.items[i].row), 1);
                __builtin_prefetch(&scene->graph->vertices[list.items[i].row]);
            }
            if (i >= FETCHED_AHEAD)
                show_motion(scene, &list.items[i - FETCHED_AHEAD]);
        }
    }
}

void vela_scene_interpolate(vela_scene *scene, vela_jobs *jobs, float amount)
{
    vela_smoothing *smoothing = scene->smoothing;
    amount = fminf(fmaxf(amount, 0), 1);
    if (!smoothing || smoothing->amount == amount)
        return;
    smoothing->last_amount = smoothing->amount;
    smoothing->amount = amount;
    for_blocks(scene, jobs, smoothing->blocks.count, smoothing->motion_count, show_blocks);
}

/* Two that differ are taken for the same once in 2^31 times, which blurs one jump. */
static uint32_t stamp_of(const vela_graph *graph, uint32_t row)
{
    uint64_t parent = vela_parent_slot(graph, row) * UINT64_C(0xbf58476d1ce4e5b9);
    return vela_hash_integer(graph->vertices[row].id + parent) | 1;
}

static void look_at_row(const vela_scene *scene, uint32_t row)
{
    scene->smoothing->sightings[row] =
        (sighting){*vela_scene_transform_at(scene, row), stamp_of(scene->graph, row)};
}

VELA_ALWAYS_INLINE void add_motion(const vela_scene *scene, uint32_t row, part moves, value from,
                                   value to)
{
    motion added = {scene->graph->vertices[row], row, moves, from, to};
    if (!vela_array_push(&scene->graph->allocator,
                         &scene->smoothing->blocks.items[row / BLOCK_ROWS], added))
        __atomic_store_n(&scene->smoothing->lacked_memory, true, __ATOMIC_RELAXED);
}

static void measure_row(const vela_scene *scene, uint32_t row)
{
    sighting *seen = &scene->smoothing->sightings[row];
    const vela_transform *from = &seen->transform, *to = vela_scene_transform_at(scene, row);
    uint32_t stamp = stamp_of(scene->graph, row);
    if (stamp == seen->stamp) { /* Under a new parent, the two are in different spaces. */
        if (DIFFER(from->position, to->position))
            add_motion(scene, row, POSITION, (value){from->position}, (value){to->position});
        if (DIFFER(from->rotation, to->rotation))
            add_motion(scene, row, ROTATION, (value){.rotation = from->rotation},
                       (value){.rotation = to->rotation});
        if (DIFFER(from->scale, to->scale))
            add_motion(scene, row, SCALE, (value){from->scale}, (value){to->scale});
    }
    *seen = (sighting){*to, stamp};
}

/* Visits the written rows of a block, and forgets them. */
VELA_ALWAYS_INLINE void for_rows(const vela_scene *scene, uint32_t block,
                                 void (*visit)(const vela_scene *, uint32_t))
{
    vela_smoothing *smoothing = scene->smoothing;
    uint32_t waiting[FETCHED_AHEAD], count = 0;
    size_t end = VELA_MIN((block + 1) * BLOCK_WORDS, vela_bits_words(scene->graph->row_count));
    for (uint32_t word = block * BLOCK_WORDS; word < end; word++) {
        for (; smoothing->rows[word]; count++) {
            uint32_t row = word * 64 + vela_bits_pop(&smoothing->rows[word]);
            __builtin_prefetch(vela_scene_transform_at(scene, row));
            __builtin_prefetch(&vela_scene_transform_at(scene, row)->scale.z);
            __builtin_prefetch(&smoothing->sightings[row], 1);
            __builtin_prefetch(&smoothing->sightings[row].stamp, 1);
            __builtin_prefetch(&scene->graph->vertices[row]);
            __builtin_prefetch(&scene->graph->tree.parents[row]);
            if (count >= FETCHED_AHEAD)
                visit(scene, waiting[count % FETCHED_AHEAD]);
            waiting[count % FETCHED_AHEAD] = row;
        }
    }
    for (uint32_t i = count - VELA_MIN(count, FETCHED_AHEAD); i < count; i++)
        visit(scene, waiting[i % FETCHED_AHEAD]);
}

static void look_at_blocks(void *scene, uint32_t first, uint32_t end)
{
    for (uint32_t block = first; block < end; block++)
        for_rows(scene, block, look_at_row);
}

static void measure_blocks(void *scene, uint32_t first, uint32_t end)
{
    for (uint32_t block = first; block < end; block++)
        for_rows(scene, block, measure_row);
}

static uint32_t block_count(const vela_scene *scene)
{
    return (scene->graph->row_count + BLOCK_ROWS - 1) / BLOCK_ROWS;
}

static void for_written_blocks(vela_scene *scene, vela_jobs *jobs,
                               void (*function)(void *, uint32_t, uint32_t))
{
    const vela_smoothing *smoothing = scene->smoothing;
    if (!vela_watch_collect(scene->graph, smoothing->written, smoothing->rows))
        return;
    uint32_t count = 0;
    for (size_t word = 0, words = vela_bits_words(scene->graph->row_count); word < words; word++)
        if (smoothing->rows[word])
            count += (uint32_t)__builtin_popcountll(smoothing->rows[word]);
    for_blocks(scene, jobs, block_count(scene), count, function);
}

bool vela_smoothing_begin_step(vela_scene *scene, vela_jobs *jobs, vela_error *error)
{
    if (!scene->smoothing && !start(scene, error))
        return false;
    vela_smoothing *smoothing = scene->smoothing;
    vela_scene_interpolate(scene, jobs, 1);
    for (uint32_t i = 0; i < smoothing->blocks.count; i++)
        smoothing->blocks.items[i].count = 0;
    smoothing->motion_count = 0;
    for_written_blocks(scene, jobs, look_at_blocks);
    return true;
}

bool vela_smoothing_end_step(vela_scene *scene, vela_jobs *jobs, vela_error *error)
{
    vela_smoothing *smoothing = scene->smoothing;
    while (smoothing->blocks.count < block_count(scene))
        if (!vela_array_push(&scene->graph->allocator, &smoothing->blocks, (motions){0}))
            return vela_fail_memory(error);
    smoothing->lacked_memory = false;
    for_written_blocks(scene, jobs, measure_blocks);
    for (uint32_t i = 0; i < smoothing->blocks.count; i++)
        smoothing->motion_count += smoothing->blocks.items[i].count;
    return !smoothing->lacked_memory || vela_fail_memory(error);
}

bool vela_node_teleport(vela_scene *scene, vela_node node, vela_vec3 position)
{
    if (!vela_node_set_position(scene, node, position))
        return false;
    if (scene->smoothing)
        scene->smoothing->sightings[vela_row_of(scene->graph, node)].stamp = 0;
    vela_particles_teleport(scene, node);
    return true;
}
