/* frame-crowd: knights on a grid, all in view, with the default shadows, MSAA and post. Each plays
 * its own clip at its own speed, and fades to another every four seconds. frame-crowd-plain has the
 * suite's plain view. */
#include <math.h>
#include <vela/vela.h>

#include "bench/frame/feature.h"
#include "bench/frame/trees.h"
#include "bench/harness/corpus.h"
#include "tests/support/random.h"

#define SPACING 2.5f

enum {
    FRAMES_PER_CLIP = 240
};

typedef struct crowd {
    uint64_t random;
    uint32_t size, clip_count;
    vela_asset clips[128];
    vela_node knights[];
} crowd;

static void play_any(crowd *self, vela_scene *scene, vela_node knight, float fade)
{
    vela_error error;
    vela_play_desc play = {.loop = true, .fade = fade};
    play.clip = self->clips[random_below(&self->random, self->clip_count)];
    play.speed = random_between(&self->random, 0.7f, 1.3f);
    play.time = random_between(&self->random, 0, 2);
    bench_require(vela_animation_play(scene, knight, &play, &error), &error);
}

static void add_surroundings(vela_app *app, float width, float depth)
{
    vela_error error = {0};
    vela_scene *scene = vela_app_scene(app);
    vela_node_desc ground = {.mesh = vela_mesh_plane(vela_app_assets(app), width, depth, &error)};
    vela_node_desc camera = {.position = {0, 0.55f * width + 3, 0.75f * width + 3},
                             .camera = &(vela_camera){0}};
    vela_node_create(scene, &ground, &error);
    vela_node_look_at(scene, vela_node_create(scene, &camera, &error), (vela_vec3){0});
    bench_require(!error.code, &error);
}

/* The CPU counts at once, and counts what is hidden behind something too. */
static void require_all_in_view(vela_app *app)
{
    vela_error error;
    vela_app_view(app)->culling = VELA_CULLING_CPU;
    bench_require(vela_app_step(app, NULL, NULL, &error), &error);
    vela_render_statistics counts = vela_renderer_statistics(vela_app_renderer(app));
    bench_require(counts.visible_objects == counts.objects,
                  &(vela_error){VELA_ERROR_ARGUMENT, "some of the crowd is out of view"});
    vela_app_view(app)->culling = VELA_CULLING_AUTOMATIC;
}

static void *create(vela_app *app, uint32_t size)
{
    vela_error error;
    vela_assets *assets = vela_app_assets(app);
    bench_path path;
    if (!bench_corpus_file("gltf/cases/KayKit_Knight/Knight.glb", &path))
        return NULL;
    vela_asset model = vela_asset_load_file(assets, path.text, &error);
    const vela_prefab *prefab = vela_asset_prefab(assets, model);
    bench_require(prefab, &error);
    crowd *self = bench_allocate(1, sizeof *self + size * sizeof *self->knights);
    *self = (crowd){.size = size};
    /* A clip of one key is a still pose, which would cost nothing. */
    for (uint32_t i = 0; i < prefab->clip_count; i++)
        if (vela_asset_clip(assets, prefab->clips[i])->duration > 0.1f &&
            self->clip_count < sizeof self->clips / sizeof *self->clips)
            self->clips[self->clip_count++] = prefab->clips[i];
    bench_require(self->clip_count, &(vela_error){VELA_ERROR_FORMAT, "the model has no clips"});

    uint32_t columns = (uint32_t)ceilf(sqrtf((float)size * 1.6f));
    uint32_t rows = (size + columns - 1) / columns;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t column = i % columns, row = i / columns;
        vela_node_desc desc = {.position = {SPACING * ((float)column - (float)(columns - 1) / 2), 0,
                                            SPACING * ((float)row - (float)(rows - 1) / 2)},
                               .prefab = model};
        bench_require((self->knights[i] = vela_node_create(vela_app_scene(app), &desc, &error)).id,
                      &error);
        play_any(self, vela_app_scene(app), self->knights[i], 0);
    }
    add_surroundings(app, SPACING * (float)columns, SPACING * (float)rows);
    require_all_in_view(app);
    return self;
}

static void *create_plain(vela_app *app, uint32_t size)
{
    frame_use_plain_view(app, 0.3f);
    return create(app, size);
}

static void update(const vela_frame *frame, void *user)
{
    crowd *self = user;
    for (uint32_t i = frame->index % FRAMES_PER_CLIP; i < self->size; i += FRAMES_PER_CLIP)
        play_any(self, frame->scene, self->knights[i], 0.25f);
}

const frame_feature frame_crowd = {"frame-crowd", 1000, create, update};
const frame_feature frame_crowd_plain = {"frame-crowd-plain", 1000, create_plain, update};
