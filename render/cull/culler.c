#include "render/cull/culler.h"

enum {
    /* The CPU culls fewer objects and clusters than this in less time than it takes to dispatch. */
    LEAST_WORK = 2048,
    TRIANGLES_TO_AN_OBJECT = 256, /* A few heavy objects are worth it too, as some may be hidden. */
    /* A pyramid and a second phase cost about as much as drawing this many triangles. */
    LEAST_HIDDEN_TRIANGLES = 200000,
    LEAST_HIDDEN_SHARE = 16,
    RESTING_FRAMES = 90,
};

static uint64_t weigh_meshes(vela_culler *culler, const vela_objects *objects)
{
    const vela_catalog *catalog = objects->catalog;
    if (culler->weighed_revision != catalog->revision + objects->revision) {
        culler->weighed_revision = catalog->revision + objects->revision;
        uint64_t clusters = 0, triangles = 0;
        for (uint32_t number = 0; (number = vela_table_next(&catalog->batches, number));) {
            const vela_batch *batch = vela_catalog_batch(catalog, number);
            clusters += batch->cluster_count;
            triangles +=
                (uint64_t)(batch->key.mesh ? batch->users : 1) * batch->part.index_count / 3;
        }
        culler->weight = clusters + triangles / TRIANGLES_TO_AN_OBJECT;
    }
    return culler->weight;
}

/* It stops at half of where it starts, so that a scene of about that size does not go to and fro.
 */
static bool suits_gpu(vela_culler *culler, const vela_objects *objects)
{
    uint32_t least = objects->roster.active ? LEAST_WORK / 2 : LEAST_WORK;
    return objects->count >= least || objects->count + weigh_meshes(culler, objects) >= least;
}

/* A complete picture must not depend on when totals happened to come back. */
static bool wants_occlusion(vela_culler *culler, const vela_view *view)
{
    culler->rest -= culler->rest > 0;
    if (view->no_culling || view->occlusion)
        return !view->no_culling && view->occlusion == VELA_OCCLUSION_ALWAYS;
    return !view->complete && !culler->rest &&
           culler->totals.triangles + culler->totals.hidden_triangles >= LEAST_HIDDEN_TRIANGLES;
}

bool vela_culler_follow(vela_culler *culler, vela_objects *objects, vela_queues *queues,
                        const vela_view *view, vela_cull_device device, vela_error *error)
{
    if (view->culling == VELA_CULLING_GPU && !device.able)
        return vela_fail(error, VELA_ERROR_UNSUPPORTED,
                         "culling on the GPU needs GL_ARB_indirect_parameters, which this device "
                         "lacks");
    bool on_gpu = view->culling ? view->culling == VELA_CULLING_GPU
                                : device.able && device.suited && suits_gpu(culler, objects);
    culler->occludes = on_gpu && wants_occlusion(culler, view);
    if (on_gpu)
        return vela_queues_assign(queues, objects->catalog, error) &&
               vela_roster_follow(objects, queues, error) &&
               vela_menu_follow(&culler->menu, objects, queues, error);
    if (objects->roster.active)
        vela_roster_free(&queues->allocator, &objects->roster);
    culler->totals = (vela_cull_totals){0};
    return true;
}

void vela_culler_learn(vela_culler *culler, const vela_cull_totals *totals, bool occluded)
{
    culler->totals = *totals;
    if (occluded && (totals->hidden_triangles < LEAST_HIDDEN_TRIANGLES ||
                     totals->hidden_triangles < totals->triangles / LEAST_HIDDEN_SHARE))
        culler->rest = RESTING_FRAMES;
}

static bool draws_menu(const vela_queues *queues, const vela_pass_desc *pass, vela_vertex top)
{
    for (uint32_t i = 0; pass->queue && !pass->from && i < queues->by_number.count; i++)
        if (vela_queues_at(queues, i)->built.count && vela_queues_hold(queues, top, i))
            return true;
    return false;
}

/* Whether a step could leave a depth farther than it found it. */
static bool may_uncover(const vela_step *step, vela_step_links links, const vela_resource *depth)
{
    const vela_pass_desc *pass = &step->work->pass;
    for (uint32_t port = VELA_PORT_WRITES; port < VELA_PORT_COUNT; port++)
        if (links.resources[port] == depth)
            return true;
    return links.resources[VELA_PORT_DEPTH] == depth &&
           (pass->run || pass->depth_test > VELA_DEPTH_TEST_EQUAL ||
            step->uses[VELA_PORT_DEPTH].load != VELA_LOAD_KEEP);
}

static bool tests_against(const vela_step *step, vela_step_links links, const vela_resource *depth)
{
    const vela_pass_desc *pass = &step->work->pass;
    return depth && links.resources[VELA_PORT_DEPTH] == depth && !pass->run &&
           pass->depth_test <= VELA_DEPTH_TEST_EQUAL &&
           pass->depth_write != VELA_DEPTH_WRITE_ALWAYS && !step->uses[VELA_PORT_DEPTH].level &&
           !depth->shape.cube && !depth->shape.layers;
}

bool vela_passes_allow_occlusion(const vela_render_graph *graph, uint32_t camera)
{
    vela_vertex top = graph->cameras.items[camera].vertex;
    const vela_resource *depth = NULL;
    bool uncovered = false;
    for (vela_vertex at = top; at.id; at = vela_vertex_next_within(graph->graph, top, at)) {
        const vela_bound_step *bound = vela_render_graph_step(graph, at);
        if (!bound)
            continue;
        vela_step_links links = vela_render_graph_links(graph, at);
        uncovered |= depth && may_uncover(bound->step, links, depth);
        if (!draws_menu(graph->queues, &bound->step->work->pass, links.queue))
            continue;
        depth = depth ? depth : links.resources[VELA_PORT_DEPTH];
        if (uncovered || bound->step->flow->cadence != VELA_EACH_CAMERA ||
            !tests_against(bound->step, links, depth))
            return false;
    }
    return depth;
}
