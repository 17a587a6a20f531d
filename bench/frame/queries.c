/*     space-ray           rays from the camera, each to a random point of the ground
 *     space-ray-level     rays from random points among the objects, in random level directions
 *     space-sphere        the nodes within 5 m of random points
 *     space-update        catching up, transforms included, with the 10% that spin
 *     space-update-jumps  the same when 1% of the trees jump to random places
 *     space-build         the first call
 */
#include "bench/frame/queries.h"

#include <math.h>
#include <stdlib.h>
#include <vela/space.h>

#include "bench/frame/trees.h"

enum {
    QUERIES = 20000,
    MOST_FOUND = 256,
};

typedef struct trial {
    vela_scene *scene;
    const vela_space *space;
    frame_trees *trees;
    vela_vec3 eye;
    float reach, angle; /* `reach` is from the centre of the grid to its side. */
    uint64_t random;
    vela_ray rays[QUERIES];
} trial;

static vela_vec3 random_place(trial *self)
{
    float x = random_between(&self->random, -self->reach, self->reach);
    return (vela_vec3){x, 0, random_between(&self->random, -self->reach, self->reach)};
}

static void aim_from_camera(void *state)
{
    trial *self = state;
    for (int i = 0; i < QUERIES; i++)
        self->rays[i] = (vela_ray){self->eye, vela_vec3_subtract(random_place(self), self->eye)};
}

static void aim_level(void *state)
{
    trial *self = state;
    for (int i = 0; i < QUERIES; i++) {
        float angle = random_between(&self->random, 0, 2 * VELA_PI);
        self->rays[i] = (vela_ray){random_place(self), {cosf(angle), 0, sinf(angle)}};
    }
}

static void cast_rays(void *state)
{
    trial *self = state;
    uint32_t hits = 0;
    for (int i = 0; i < QUERIES; i++)
        hits += vela_space_cast(self->space, &self->rays[i]).node.id != 0;
    bench_require(hits > QUERIES / 20,
                  &(vela_error){VELA_ERROR_ARGUMENT, "the rays hit too little"});
}

static void find_in_spheres(void *state)
{
    trial *self = state;
    vela_node found[MOST_FOUND];
    uint32_t count = 0;
    for (int i = 0; i < QUERIES; i++) {
        vela_region sphere = {.center = self->rays[i].origin, .radius = 5};
        count += vela_space_find(self->space, &sphere, found, MOST_FOUND);
    }
    bench_require(count > QUERIES,
                  &(vela_error){VELA_ERROR_ARGUMENT, "the spheres hold too little"});
}

static void spin(void *state)
{
    trial *self = state;
    frame_trees_spin(self->trees, self->scene, self->angle += 0.05f);
}

static void jump(void *state)
{
    trial *self = state;
    for (uint32_t i = 0; i < self->trees->count; i += 100) {
        vela_node branch = self->trees->spinning[random_below(&self->random, self->trees->count)];
        vela_node root = vela_vertex_parent(vela_scene_graph(self->scene), branch);
        vela_node_set_position(self->scene, root, random_place(self));
    }
}

static void catch_up(void *state)
{
    trial *self = state;
    vela_error error;
    self->space = vela_scene_space(self->scene, NULL, &error);
    bench_require(self->space, &error);
}

void frame_time_queries(bench_suite *suite, uint32_t size)
{
    static const struct {
        const char *id;
        bool per_query;
        void (*prepare)(void *state), (*run)(void *state);
    } rows[] = {
        {"space-ray", true, aim_from_camera, cast_rays},
        {"space-ray-level", true, aim_level, cast_rays},
        {"space-sphere", true, aim_level, find_in_spheres},
        {"space-update", false, spin, catch_up},
        {"space-update-jumps", false, jump, catch_up},
        {"space-ray-after-jumps", true, aim_level, cast_rays},
    };
    bool wanted = bench_wants(suite, "space-build");
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        wanted |= bench_wants(suite, rows[i].id);
    if (!wanted)
        return;

    vela_error error;
    vela_app *app = vela_app_create_bare(&(vela_app_desc){.headless = true}, &error);
    bench_require(app, &error);
    frame_workload *workload = frame_workload_create(size);
    trial *self = bench_allocate(1, sizeof *self);
    self->scene = vela_app_scene(app);
    self->trees = frame_trees_create(app, workload);
    self->eye = workload->eye;
    self->reach = 8 * sqrtf((float)workload->tree_count);
    bench_require(vela_scene_update(self->scene, NULL, &error), &error);

    double start = bench_seconds();
    catch_up(self);
    bench_report(suite, "space-build", size, "ms",
                 &(bench_figure){"vela", (bench_seconds() - start) * 1e3}, 1);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        bench_measure(suite, &(bench_row){.id = rows[i].id,
                                          .size = size,
                                          .unit = rows[i].per_query ? "us" : "ms",
                                          .per = rows[i].per_query ? QUERIES : 1,
                                          .rounds = rows[i].per_query ? 7 : 101,
                                          .input = self,
                                          .contenders = {{"vela", .prepare = rows[i].prepare,
                                                          .run = rows[i].run}}});
    free(self->trees);
    free(self);
    free(workload);
    vela_app_destroy(app);
}
