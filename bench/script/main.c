/* Suite `script`: one step of the scripts, the trip to their lane included, beside the same work in
 * C. The scene's own update is not timed. */
#include <stdlib.h>
#include <vela/vela.h>

#include "bench/harness/harness.h"
#include "bench/script/ui/ui.h"

#define DT 0.015625f
#define WARM_STEPS 200 /* JavaScriptCore optimises what it has seen to be hot. */

typedef struct workload {
    const char *script;
    uint32_t count;
    uint32_t moving_percent; /* One script moves these. With zero, each node has the script. */
} workload;

typedef struct world {
    vela_jobs *jobs;
    vela_assets *assets;
    vela_scene *scene;
    vela_scripts *scripts;
    vela_query *moving;
    vela_error error;
} world;

static void step_scripts(void *state)
{
    world *self = state;
    bench_require(vela_scripts_step(self->scripts, DT, &self->error), &self->error);
}

static void move_in_c(void *state)
{
    for (vela_run run = vela_query_begin(((world *)state)->moving); vela_run_next(&run);) {
        vela_transform *transforms = run.columns[0];
        const vela_vec3 *velocities = run.columns[1];
        for (uint32_t i = 0; i < run.count; i++)
            transforms[i].position =
                vela_vec3_add(transforms[i].position, vela_vec3_scale(velocities[i], DT));
    }
}

static void update_scene(void *state)
{
    world *self = state;
    bench_require(vela_scene_update(self->scene, NULL, &self->error), &self->error);
}

static world *create_world(const workload *load, bool scripted)
{
    world *self = bench_allocate(1, sizeof *self);
    vela_error *error = &self->error;
    self->jobs = vela_jobs_create(NULL, error);
    self->assets = vela_assets_create(&(vela_assets_desc){SCRIPTS, self->jobs}, error);
    self->scene = vela_scene_create(&(vela_scene_desc){self->assets}, error);
    vela_graph *graph = vela_scene_graph(self->scene);
    vela_component_desc desc = {"velocity", sizeof(vela_vec3),
                                .fields = &(vela_field){"value", VELA_FIELD_VEC3},
                                .field_count = 1};
    vela_component velocity = vela_component_register(graph, &desc, error);
    vela_asset script = {0};
    if (scripted) {
        self->scripts =
            vela_scripts_create(&(vela_scripts_desc){NULL, self->scene, self->jobs}, error);
        script = vela_asset_load(self->assets, load->script, error);
    } else {
        vela_query_desc query = {
            {{vela_scene_builtins(self->scene)->transform, VELA_WRITE}, {velocity}}};
        self->moving = vela_query_create(graph, &query, error);
    }
    bench_require(!error->code, error);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < load->count; i++) {
        vela_node node = vela_node_create(self->scene, NULL, error);
        vela_vec3 value = {(float)random_below(&seed, 8), 1, 2};
        if (random_below(&seed, 100) < load->moving_percent)
            vela_component_set(graph, node, velocity, &value, error);
        if (scripted && (!i || !load->moving_percent))
            vela_scripts_attach(self->scripts, node, script, error);
    }
    bench_require(!error->code, error);
    for (int i = 0; i < WARM_STEPS; i++) {
        (scripted ? step_scripts : move_in_c)(self);
        update_scene(self);
    }
    return self;
}

static void *create_scripted(const void *load)
{
    return create_world(load, true);
}

static void *create_plain(const void *load)
{
    return create_world(load, false);
}

static double checksum(void *state)
{
    world *self = state;
    const vela_graph *graph = vela_scene_graph(self->scene);
    double sum = 0;
    for (uint32_t i = 0; i < vela_graph_vertex_count(graph); i++)
        sum += vela_node_transform(self->scene, vela_graph_vertices(graph)[i]).position.x;
    return sum;
}

static void destroy(void *state)
{
    world *self = state;
    const char *errors = self->scripts ? vela_scripts_errors(self->scripts) : "";
    bench_require(!errors[0] || vela_error_set(&self->error, VELA_ERROR_FORMAT, "%s", errors),
                  &self->error);
    vela_scripts_destroy(self->scripts);
    vela_scene_destroy(self->scene);
    vela_assets_destroy(self->assets);
    vela_jobs_destroy(self->jobs);
    free(self);
}

static void measure(bench_suite *suite, const char *id, workload load)
{
    if (!bench_wants(suite, id))
        return;
    load.count = suite->size ? suite->size : load.count;
    bench_row row = {
        id,
        load.count,
        load.moving_percent ? "ms" : "ns",
        load.moving_percent ? 1 : load.count,
        .rounds = 101,
        .input = &load,
        .contenders = {{"vela", create_scripted, update_scene, step_scripts, checksum, destroy}}};
    if (load.moving_percent)
        row.contenders[1] =
            (bench_contender){"c", create_plain, update_scene, move_in_c, checksum, destroy};
    bench_measure(suite, &row);
}

int main(int argc, char **argv)
{
    bench_suite suite = bench_begin(argc, argv);
    for (uint32_t count = 1000; count <= (suite.size ? 1000 : 100000); count *= 100) {
        measure(&suite, "script-move", (workload){"/move.ts", count, 100});
        measure(&suite, "script-plain", (workload){"/move_plain.ts", count, 100});
        measure(&suite, "script-scattered", (workload){"/move.ts", count, 30});
    }
    measure(&suite, "script-step", (workload){"/update.ts", 1});
    measure(&suite, "script-update", (workload){"/update.ts", 10000});
    measure(&suite, "script-translate", (workload){"/translate.ts", 2000});
    measure(&suite, "script-position", (workload){"/position.ts", 2000});
    measure(&suite, "script-component", (workload){"/component.ts", 2000});
    bench_ui(&suite);
    return bench_end(&suite);
}
