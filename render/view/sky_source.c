#include "render/view/sky_source.h"

#include "base/containers/hash.h"
#include "base/memory.h"
#include "render/content/sky.h"
#include "scene/scene.h"

#include <math.h>
#include <vela/loading.h>

/* The brightest directional light. */
static vela_vec4 find_sun(vela_query *lights, bool default_sun)
{
    vela_vec3 towards = vela_sun_direction();
    float brightest = -1;
    for (vela_run run = vela_query_begin(lights); vela_run_next(&run);) {
        const vela_light *light = run.columns[0];
        const vela_affine *world = run.columns[1];
        for (uint32_t i = 0; i < run.count; i++) {
            if (light[i].type != VELA_LIGHT_DIRECTIONAL || !(light[i].intensity > brightest))
                continue;
            vela_vec3 back = vela_vec3_normalize(vela_affine_column(&world[i], 2));
            if (vela_vec3_length(back) > 0.5f) {
                towards = back;
                brightest = light[i].intensity;
            }
        }
    }
    return (vela_vec4){towards.x, towards.y, towards.z,
                       brightest < 0 ? default_sun : brightest > 0};
}

static float brightness(vela_vec3 color)
{
    return color.x + color.y + color.z;
}

/* Takes the tint and the turn of the brightest, and returns it or NULL. */
static const vela_dome *find_dome(vela_sky_source *source, const vela_scene *scene)
{
    const vela_graph *graph = scene->graph;
    const vela_store *domes = vela_store_of(&graph->components, scene->builtins.dome);
    const vela_dome *found = NULL;
    for (uint32_t position = 1; position < domes->end; position++) {
        vela_node node = domes->owners[position];
        const vela_dome *dome = vela_component_get(graph, node, domes->id);
        const vela_affine *world = vela_component_get(graph, node, scene->builtins.world);
        if (!dome || !world || vela_component_get(graph, node, scene->builtins.disabled) ||
            (found && !(brightness(dome->color) > brightness(found->color))))
            continue;
        vela_transform placed;
        vela_affine_to_transform(world, &placed);
        found = dome;
        source->tint = dome->color;
        source->turn = vela_quat_multiply(placed.rotation, dome->turn);
    }
    return found;
}

static uint64_t version_of_look(const vela_sky_source *source)
{
    struct {
        vela_vec3 tint;
        vela_quat turn;
    } look = {source->tint, source->turn};
    return vela_hash_bytes(&look, sizeof look) | 1;
}

/* Fails with VELA_ERROR_CANCELLED while it is loading. */
static bool fail_unready(const vela_assets *assets, vela_asset asset, const char *fault,
                         vela_error *error)
{
    if (assets && vela_asset_state(assets, asset) == VELA_LOADING)
        return vela_fail(error, VELA_ERROR_CANCELLED, "it is loading");
    return vela_fail(error, VELA_ERROR_HANDLE, "%s", fault);
}

static bool find_images(vela_sky_source *source, const vela_assets *assets, vela_asset asset,
                        uint32_t largest_side, vela_error *error)
{
    vela_sky bare = {.panorama = asset, .intensity = 1};
    const vela_sky *sky = !assets                             ? NULL
                          : vela_asset_texture(assets, asset) ? &bare
                                                              : vela_asset_sky(assets, asset);
    if (!sky)
        return fail_unready(assets, asset, "it is not a loaded sky or texture", error);
    source->image_count = sky->panorama.id ? 1 : VELA_SKY_FACES;
    source->tint = vela_vec3_scale(source->tint, sky->intensity);
    source->version = version_of_look(source);
    for (uint32_t i = 0; i < source->image_count; i++) {
        vela_asset named = sky->panorama.id ? sky->panorama : sky->faces[i];
        const vela_texture *image = source->images[i] = vela_asset_texture(assets, named);
        if (!image)
            return fail_unready(assets, named, "one of its images has not loaded", error);
        if (VELA_MAX(image->width, image->height) > largest_side)
            return vela_fail(error, VELA_ERROR_LIMIT,
                             "an image of %ux%u passes this device's limit of %u on each side",
                             image->width, image->height, largest_side);
        uint32_t side = source->images[0]->width;
        if (!sky->panorama.id && (image->width != side || image->height != side))
            return vela_fail(error, VELA_ERROR_FORMAT,
                             "the face %c%c is %ux%u, not %ux%u; faces must be square and equal",
                             "+-"[i % 2], "xyz"[i / 2], image -> width, image -> height, side,
                             side);
        uint64_t facts[] = {source->version, named.id, vela_asset_revision(assets, named)};
        source->version = vela_hash_bytes(facts, sizeof facts) | 1;
    }
    return true;
}

void vela_sky_source_follow(vela_sky_source *source, const vela_scene *scene, vela_query *lights,
                            const vela_view *view, uint32_t largest_side, const vela_logger *logger)
{
    const vela_assets *assets = vela_scene_assets(scene);
    uint64_t logged = source->complaint;
    vela_error fault;
    *source = (vela_sky_source){.sun = find_sun(lights, !view->no_default_sun),
                                .tint = {1, 1, 1},
                                .turn = vela_quat_identity()};
    const vela_dome *dome = view->sky.id ? NULL : find_dome(source, scene);
    vela_asset asset = dome ? dome->panorama : view->sky;
    if (dome && !asset.id) {
        static const vela_texture white = {1, 1, .pixels = "\xff\xff\xff\xff"};
        source->images[source->image_count++] = &white;
        source->turn = vela_quat_identity();
        source->version = version_of_look(source);
    }
    if (!asset.id || find_images(source, assets, asset, largest_side, &fault))
        return;
    *source = (vela_sky_source){.sun = source->sun, .stays = true};
    if (fault.code == VELA_ERROR_CANCELLED)
        return;
    source->complaint = vela_hash_bytes(fault.message, strlen(fault.message)) ^ asset.id;
    if (source->complaint == logged)
        return;
    char name[256] = "the sky";
    if (assets && vela_asset_path(assets, asset, NULL, 0))
        vela_asset_path(assets, asset, name, sizeof name);
    vela_log(logger, VELA_LOG_WARNING, "%s is not shown: %s", name, fault.message);
}
