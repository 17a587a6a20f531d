/* Loading an input as a game would, and using what that gives. */
#include "tests/fuzz/targets/targets.h"

#include "assets/sound/sound.h"
#include "base/containers/hash.h"
#include "tests/support/health.h"

#include <limits.h>
#include <vela/vela.h>

enum {
    MOST_NODES = 2000, /* Of a prefab that is spawned. */
    MOST_CLIPS = 4,
};

bool fuzz_mount(fuzz_run *run, const char *folder)
{
    vela_error *error = &run->error;
    vela_assets_destroy(run->assets);
    vela_assets *assets = run->assets =
        vela_assets_create(&(vela_assets_desc){folder, NULL, run->allocator, run->logger}, error);
    return fuzz_check(run, assets && vela_default_importers_register(assets, error) &&
                               vela_pipeline_importer_register(assets, error) &&
                               vela_executors_importer_register(assets, error) &&
                               vela_2d_importers_register(assets, error));
}

static void write_files(const char *folder, const fuzz_files *files)
{
    for (const fuzz_file *file = files->items; file < files->items + files->count; file++)
        fuzz_write(folder, file->name, file->bytes, file->size);
}

bool fuzz_mount_files(fuzz_run *run)
{
    write_files(run->folder, run->stock);
    write_files(run->folder, &run->files);
    return fuzz_mount(run, run->folder);
}

bool fuzz_may_scan_to_write(const fuzz_run *run)
{
    for (uint32_t i = 0; i < run->files.count; i++)
        if (strstr(run->files.items[i].name, ".vela"))
            return false;
    return true;
}

fuzz_path fuzz_first_path(const fuzz_run *run)
{
    fuzz_path path;
    snprintf(path.text, sizeof path.text, "/%s", run->files.items[0].name);
    return path;
}

uint64_t fuzz_hash(const fuzz_run *run)
{
    return vela_hash_bytes(run->files.items[0].bytes, run->files.items[0].size);
}

vela_asset fuzz_load(fuzz_run *run)
{
    vela_asset asset = {0};
    if (fuzz_mount_files(run))
        asset = vela_asset_load(run->assets, fuzz_first_path(run).text, &run->error);
    fuzz_check(run, asset.id);
    return asset;
}

/* A copy, as the sanitizer checks one at a stroke. */
static void read_array(fuzz_run *run, const void *items, size_t count, size_t size)
{
    if (items)
        fuzz_require(fwrite(items, size, count, run->sink) == count || !size);
}

static void read_primitive(fuzz_run *run, const vela_primitive *primitive)
{
    size_t count = primitive->vertex_count;
    for (uint32_t i = 0; primitive->indices && i < primitive->index_count; i++)
        fuzz_require(primitive->indices[i] < count);
    read_array(run, primitive->positions, count, sizeof(vela_vec3));
    read_array(run, primitive->normals, count, sizeof(vela_vec3));
    read_array(run, primitive->tangents, count, sizeof(vela_vec4));
    read_array(run, primitive->colors, count, sizeof(vela_vec4));
    read_array(run, primitive->joints, count * primitive->influence_count, sizeof(uint16_t));
    read_array(run, primitive->weights, count * primitive->influence_count, sizeof(float));
    for (uint32_t set = 0; set < VELA_UV_SETS; set++)
        read_array(run, primitive->uvs[set], count, sizeof(vela_vec2));
}

void fuzz_read_content(fuzz_run *run)
{
    const vela_graph *graph = vela_assets_graph(run->assets);
    for (vela_vertex at = vela_vertex_first_child(graph, (vela_vertex){0}); at.id;
         at = vela_vertex_next_within(graph, (vela_vertex){0}, at)) {
        const vela_mesh *mesh = vela_asset_mesh(run->assets, (vela_asset){at.id});
        for (uint32_t i = 0; mesh && i < mesh->primitive_count + mesh->coarse_count; i++)
            read_primitive(run, &mesh->primitives[i]);
        const vela_texture *texture = vela_asset_texture(run->assets, (vela_asset){at.id});
        if (texture)
            read_array(run, texture->pixels, vela_texture_size(texture), 1);
        const vela_sound *sound = vela_asset_sound(run->assets, (vela_asset){at.id});
        if (sound)
            read_array(run, vela_sound_bytes(sound), vela_sound_size(sound), 1);
    }
}

vela_scene *fuzz_create_scene(fuzz_run *run)
{
    vela_scene *scene =
        vela_scene_create(&(vela_scene_desc){run->assets, run->allocator}, &run->error);
    if (scene && (register_health(scene).id || vela_fail_memory(&run->error)))
        return scene;
    vela_scene_destroy(scene);
    return NULL;
}

void fuzz_spawn(fuzz_run *run, vela_asset prefab)
{
    const vela_prefab *content = vela_asset_prefab(run->assets, prefab);
    vela_scene *scene =
        content && content->node_count <= MOST_NODES ? fuzz_create_scene(run) : NULL;
    if (!scene)
        return;
    vela_node node = vela_node_create(scene, &(vela_node_desc){.prefab = prefab}, &run->error);
    if (fuzz_check(run, node.id)) {
        uint32_t count = 0;
        const vela_asset *clips = vela_animation_clips(scene, node, &count);
        for (uint32_t i = 0; i < VELA_MIN(count, MOST_CLIPS); i++) {
            vela_play_desc play = {.clip = clips[i], .loop = i % 2, .mix = true};
            fuzz_check(run, vela_animation_play(scene, node, &play, &run->error));
            vela_scene_animate(scene, NULL, 0.4f);
        }
        fuzz_expect(run, vela_scene_update(scene, NULL, &run->error), "a scene updates");
        vela_node_measure_posed(scene, node);
    }
    vela_scene_destroy(scene);
}

bool fuzz_cook(fuzz_run *run)
{
    char pack[PATH_MAX];
    snprintf(pack, sizeof pack, "%s/" FUZZ_PACK, run->folder);
    fuzz_write(run->folder, FUZZ_PACK, "", 0);
    return fuzz_check(run, vela_cook(run->assets, &(vela_cook_desc){pack}, NULL, &run->error));
}

bool fuzz_asset(fuzz_run *run)
{
    vela_asset asset = fuzz_load(run);
    if (asset.id) {
        fuzz_read_content(run);
        fuzz_spawn(run, asset);
    }
    return asset.id;
}
