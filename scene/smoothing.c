/* Showing nodes between where the last two fixed steps left them.
 *
 * The transforms themselves hold what is shown, so cameras, queries and the renderer need know
 * nothing of this. A step begins by putting back what the last one left. */
#include "base/containers/bitset.h"
#include "scene/particles/particles.h"
#include "scene/scene.h"

#include <math.h>

enum {
    MOTIONS_PER_TASK = 4096,
    WORDS_PER_TASK = 256,
};

/* A row as it was last seen here, which is how a write by somebody else is known. */
typedef struct sighting {
    vela_node node; /* Another's, or null, if the row's node is new or has been teleported. */
    vela_transform transform;
    uint32_t parent_slot;
} sighting;

typedef struct motion {
    vela_node node; /* Null if it turned out not to move. */
    vela_transform from, to;
} motion;

struct vela_smoothing {
    vela_watch *written;
    uint64_t *rows;      /* Clear between calls. */
    sighting *sightings; /* By row. */
    VELA_ARRAY(motion) motions;
    float amount; /* Of the way from `from` to `to` that the transforms hold. */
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
    vela_array_free(&graph->allocator, &smoothing->motions);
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

static void look_at_row(const vela_scene *scene, uint32_t row)
{
    scene->smoothing->sightings[row] =
        (sighting){scene->graph->vertices[row], *vela_scene_transform_at(scene, row),
                   vela_parent_slot(scene->graph, row)};
}

static void look_at_words(void *user, uint32_t first, uint32_t end)
{
    const vela_scene *scene = user;
    for (uint32_t word = first; word < end; word++)
        while (scene->smoothing->rows[word])
            look_at_row(scene, word * 64 + vela_bits_pop(&scene->smoothing->rows[word]));
}

static vela_vec3 mix_vectors(vela_vec3 from, vela_vec3 to, float amount)
{
    return vela_vec3_add(from, vela_vec3_scale(vela_vec3_subtract(to, from), amount));
}

/* Along the chord: over the turn of one step, that cannot be told from the arc. */
static vela_quat mix_rotations(vela_quat from, vela_quat to, float amount)
{
    float near = copysignf(amount, from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w);
    float rest = 1 - amount;
    return vela_quat_normalize((vela_quat){from.x * rest + to.x * near, from.y * rest + to.y * near,
                                           from.z * rest + to.z * near,
                                           from.w * rest + to.w * near});
}

static vela_transform mix(const vela_transform *from, const vela_transform *to, float amount)
{
    return (vela_transform){mix_vectors(from->position, to->position, amount),
                            DIFFER(from->rotation, to->rotation)
                                ? mix_rotations(from->rotation, to->rotation, amount)
                                : to->rotation,
                            mix_vectors(from->scale, to->scale, amount)};
}

/* Each part that was set outside a step stays as it was set, while the others go on moving. */
static void respect_writes(motion *moving, const vela_transform *now, const vela_transform *seen)
{
    if (DIFFER(now->position, seen->position))
        moving->from.position = moving->to.position = now->position;
    if (DIFFER(now->rotation, seen->rotation))
        moving->from.rotation = moving->to.rotation = now->rotation;
    if (DIFFER(now->scale, seen->scale))
        moving->from.scale = moving->to.scale = now->scale;
}

static void show_motions(void *user, uint32_t first, uint32_t end)
{
    const vela_scene *scene = user;
    vela_smoothing *smoothing = scene->smoothing;
    for (uint32_t i = first; i < end; i++) {
        motion *moving = &smoothing->motions.items[i];
        uint32_t row = vela_row_of(scene->graph, moving->node);
        if (!row)
            continue;
        vela_transform *local = vela_scene_transform_at(scene, row);
        sighting *seen = &smoothing->sightings[row];
        respect_writes(moving, local, &seen->transform);
        if (!seen->node.id) /* Teleported, perhaps to the very place where it was shown. */
            moving->from.position = moving->to.position = local->position;
        *local =
            smoothing->amount < 1 ? mix(&moving->from, &moving->to, smoothing->amount) : moving->to;
        seen->transform = *local;
        vela_store_changed(scene->transforms, row);
    }
}

void vela_scene_interpolate(vela_scene *scene, vela_jobs *jobs, float amount)
{
    vela_smoothing *smoothing = scene->smoothing;
    amount = fminf(fmaxf(amount, 0), 1);
    if (!smoothing || smoothing->amount == amount)
        return;
    smoothing->amount = amount;
    vela_parallel_for(jobs, smoothing->motions.count, MOTIONS_PER_TASK, show_motions, scene);
}

bool vela_smoothing_begin_step(vela_scene *scene, vela_jobs *jobs, vela_error *error)
{
    if (!scene->smoothing && !start(scene, error))
        return false;
    vela_smoothing *smoothing = scene->smoothing;
    vela_scene_interpolate(scene, jobs, 1);
    smoothing->motions.count = 0;
    if (vela_watch_collect(scene->graph, smoothing->written, smoothing->rows))
        vela_parallel_for(jobs, (uint32_t)vela_bits_words(scene->graph->row_count), WORDS_PER_TASK,
                          look_at_words, scene);
    return true;
}

static void measure_motions(void *user, uint32_t first, uint32_t end)
{
    const vela_scene *scene = user;
    for (uint32_t i = first; i < end; i++) {
        motion *moving = &scene->smoothing->motions.items[i];
        uint32_t row = vela_row_of(scene->graph, moving->node);
        const sighting *seen = &scene->smoothing->sightings[row];
        moving->from = seen->transform;
        moving->to = *vela_scene_transform_at(scene, row);
        /* Under a new parent, the two are in different spaces. */
        if (seen->node.id != moving->node.id || !DIFFER(moving->from, moving->to) ||
            seen->parent_slot != vela_parent_slot(scene->graph, row))
            moving->node.id = 0;
        look_at_row(scene, row);
    }
}

bool vela_smoothing_end_step(vela_scene *scene, vela_jobs *jobs, vela_error *error)
{
    vela_graph *graph = scene->graph;
    vela_smoothing *smoothing = scene->smoothing;
    if (!vela_watch_collect(graph, smoothing->written, smoothing->rows))
        return true;
    uint32_t words = (uint32_t)vela_bits_words(graph->row_count);
    for (uint32_t word = 0; word < words; word++) {
        uint64_t *rows = &smoothing->rows[word];
        if (*rows && !vela_array_reserve(&graph->allocator, &smoothing->motions,
                                         smoothing->motions.count + 64)) {
            smoothing->motions.count = 0;
            vela_watch_mark_range(smoothing->written, 1, graph->row_count);
            memset(smoothing->rows, 0, words * sizeof *rows);
            return vela_fail_memory(error);
        }
        while (*rows)
            smoothing->motions.items[smoothing->motions.count++].node =
                graph->vertices[word * 64 + vela_bits_pop(rows)];
    }
    vela_parallel_for(jobs, smoothing->motions.count, MOTIONS_PER_TASK, measure_motions, scene);
    return true;
}

bool vela_node_teleport(vela_scene *scene, vela_node node, vela_vec3 position)
{
    if (!vela_node_set_position(scene, node, position))
        return false;
    if (scene->smoothing)
        scene->smoothing->sightings[vela_row_of(scene->graph, node)].node.id = 0;
    vela_particles_teleport(scene, node);
    return true;
}
