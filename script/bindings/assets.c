/* Assets: all that a script can read, and the meshes and materials that it can make. */
#include <vela/loading.h>
#include <vela/shapes.h>

#include "script/bindings/bindings.h"

#define ASSET ARGUMENT(0, asset)

/* "file:" paths lead outside what is mounted, to whatever the game has loaded from there. */
BINDING(request)
{
    const char *path = ARGUMENT(0, text);
    if (path[0] != '/' && strncmp(path, "uuid:", 5) != 0)
        return script_fail(error, VELA_ERROR_ARGUMENT,
                           "'%s' is not an asset's path, which starts with '/' or 'uuid:'", path);
    call->result.asset = vela_asset_request(ASSETS, path, 0, error);
    return call->result.asset.id;
}

BINDING(wait_for)
{
    return vela_asset_wait(ASSETS, ASSET, error);
}

BINDING(release)
{
    return vela_asset_release(ASSETS, ASSET, error);
}

BINDING(state)
{
    call->result.number = vela_asset_state(ASSETS, ASSET);
    return true;
}

BINDING(revision)
{
    call->result.number = (double)vela_asset_revision(ASSETS, ASSET);
    return true;
}

BINDING(failure)
{
    vela_error cause;
    return !vela_asset_failure(ASSETS, ASSET, &cause) ||
           vela_binding_return_text(call, cause.message, error);
}

BINDING(progress)
{
    call->result.number = vela_asset_progress(ASSETS, ASSET);
    return true;
}

BINDING(get_path)
{
    RETURN_WRITTEN(vela_asset_path, ASSETS, ASSET);
}

BINDING(get_type)
{
    const vela_asset_type_desc *type =
        vela_asset_type_describe(ASSETS, vela_asset_expected_type(ASSETS, ASSET));
    call->result.text = type ? type->name : NULL;
    return true;
}

/* Also serves as a text, since a zero follows the bytes. */
BINDING(get_bytes)
{
    const vela_raw *raw = vela_asset_raw(ASSETS, ASSET);
    if (!raw)
        return script_fail(error, VELA_ERROR_ARGUMENT,
                           "the asset is not a raw file that has loaded");
    call->result.bytes.data = (void *)raw->bytes;
    call->result.bytes.size = raw->size;
    return true;
}

BINDING(make_shape)
{
    const char *name = ARGUMENT(0, text);
    vela_vec3 size = ARGUMENT(1, vec3);
    static const struct {
        const char *name;
        vela_asset (*make)(vela_assets *, float, float, vela_error *);
    } shapes[] = {{"plane", vela_mesh_plane},
                  {"cylinder", vela_mesh_cylinder},
                  {"cone", vela_mesh_cone},
                  {"capsule", vela_mesh_capsule},
                  {"torus", vela_mesh_torus}};
    vela_asset *mesh = &call->result.asset;
    if (strcmp(name, "box") == 0)
        *mesh = vela_mesh_box(ASSETS, size.x, size.y, size.z, error);
    if (strcmp(name, "sphere") == 0)
        *mesh = vela_mesh_sphere(ASSETS, size.x, error);
    for (size_t i = 0; i < SCRIPT_COUNT_OF(shapes); i++)
        if (strcmp(name, shapes[i].name) == 0)
            *mesh = shapes[i].make(ASSETS, size.x, size.y, error);
    return mesh->id;
}

BINDING(make_material)
{
    vela_material material = vela_material_default();
    material.base_color = ARGUMENT(0, vec4);
    material.alpha_mode = material.base_color.w < 1 ? VELA_ALPHA_BLEND : VELA_ALPHA_OPAQUE;
    material.metallic = (float)ARGUMENT(1, number);
    material.roughness = (float)ARGUMENT(2, number);
    material.emissive = ARGUMENT(3, vec3);
    material.unlit = ARGUMENT(4, boolean);
    material.slots[VELA_SLOT_BASE_COLOR].texture = ARGUMENT(5, asset);
    call->result.asset = vela_material_create(ASSETS, &material, error);
    return call->result.asset.id;
}

static const vela_script_function FUNCTIONS[] = {
    {"load(text): asset", request},
    {"loadNow(asset)", wait_for},
    {"release(asset)", release},
    {"state(asset): number", state, VELA_CALL_IN_PLACE},
    {"revision(asset): number", revision, VELA_CALL_IN_PLACE},
    {"failure(asset): text", failure, VELA_CALL_IN_PLACE},
    {"progress(asset): number", progress, VELA_CALL_IN_PLACE},
    {"path(asset): text", get_path, VELA_CALL_IN_PLACE},
    {"type(asset): text", get_type, VELA_CALL_IN_PLACE},
    {"bytes(asset): bytes", get_bytes, VELA_CALL_IN_PLACE},
    {"text(asset): text", get_bytes, VELA_CALL_IN_PLACE},
    {"shape(text, vec3): asset", make_shape},
    {"material(vec4, number, number, vec3, boolean, asset): asset", make_material},
};

const vela_script_module vela_asset_bindings = MODULE("vela/assets", FUNCTIONS);
