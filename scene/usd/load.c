/* A layer straight into a scene. */
#include <vela/usd_scene.h>

#include "assets/store.h"
#include "assets/usd/links/links.h"
#include "assets/usd/schema/read/reader.h"
#include "scene/scene.h"

static bool make_nodes(vela_scene *scene, vela_stage *stage, const char *path, vela_node parent,
                       vela_error *error)
{
    uint32_t count;
    const vela_stage_fault *fault = vela_stage_faults(stage, &count);
    if (count)
        return vela_fail(error, fault->code, "%s", fault->message);
    vela_usd_session session;
    bool ok = vela_usd_session_start(&session, scene->assets, stage, path, error);
    const vela_prefab *prefab = ok ? vela_usd_read_prefab(&session.reader) : NULL;
    ok = ok && vela_usd_reader_verdict(&session.reader, error) &&
         vela_scene_copy_prefab(scene, prefab, parent, error);
    vela_usd_session_free(&session);
    return ok || vela_error_prefix(error, "%s", vela_path_shown(path));
}

bool vela_scene_load(vela_scene *scene, const char *file, vela_node parent, vela_error *error)
{
    vela_path path;
    if (!scene->assets || !file)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "loading needs a file, and a scene with assets");
    if (!vela_usd_path_of_file(scene->assets, file, &path, error))
        return vela_error_prefix(error, "%s", file);
    vela_stage *stage =
        vela_assets_open_stage(scene->assets, &(vela_stage_desc){.path = path.text}, error);
    bool ok = stage && make_nodes(scene, stage, path.text, parent, error);
    vela_stage_destroy(stage);
    /* So that a game can stand things on the ground at once. An update makes up for a failure. */
    if (ok)
        vela_terrains_update(scene, scene->assets->jobs, NULL);
    return ok;
}
