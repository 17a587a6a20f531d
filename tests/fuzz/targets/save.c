/* Saved scenes: loading one, and saving and loading what that gave. */
#include "tests/fuzz/targets/targets.h"

#include <limits.h>
#include <vela/prefab.h>
#include <vela/shapes.h>
#include <vela/usd_scene.h>

enum {
    MOST_NODES = 2000 /* Of a scene that is saved again. */
};

#define SAVED "saved.usda"

static vela_scene *load(fuzz_run *run, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", run->folder, name);
    vela_scene *scene = fuzz_create_scene(run);
    if (scene && vela_scene_load(scene, path, (vela_node){0}, &run->error))
        return scene;
    vela_scene_destroy(scene);
    return NULL;
}

static bool save(fuzz_run *run, const vela_scene *scene, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", run->folder, name);
    return vela_scene_save(scene, (vela_node){0}, path, &run->error);
}

static uint32_t count_nodes(vela_scene *scene)
{
    return vela_graph_vertex_count(vela_scene_graph(scene));
}

bool fuzz_save(fuzz_run *run)
{
    vela_scene *scene = fuzz_mount_files(run) ? load(run, run->files.items[0].name) : NULL;
    if (!fuzz_check(run, scene))
        return false;
    fuzz_read_content(run);
    /* No input has a capital in its name, so this replaces nothing that the scene uses. */
    if (count_nodes(scene) <= MOST_NODES && fuzz_check(run, save(run, scene, "Again.usda"))) {
        vela_scene *again = load(run, "Again.usda");
        if (fuzz_expect(run, again, "a scene that was saved loads"))
            fuzz_require(count_nodes(again) == count_nodes(scene));
        vela_scene_destroy(again);
    }
    vela_scene_destroy(scene);
    return true;
}

/* With a model's instance, and a mesh that was made at run time. */
void fuzz_make_save(fuzz_run *run, vela_text *input)
{
    vela_error *error = &run->error;
    vela_scene *scene = fuzz_mount_files(run) ? load(run, run->files.items[0].name) : NULL;
    fuzz_expect(run, scene, "a seed loads");
    vela_node_desc ship = {"Ship", .prefab = vela_asset_load(run->assets, "/ship.gltf", error)};
    vela_node_desc floor = {"Floor", .mesh = vela_mesh_plane(run->assets, 1, 1, error)};
    fuzz_expect(run,
                vela_node_create(scene, &ship, error).id &&
                    vela_node_create(scene, &floor, error).id && save(run, scene, SAVED),
                "a seed saves");
    vela_scene_destroy(scene);
    fuzz_append_file(run->folder, SAVED, input);
}
