/* Asking how an asset is getting on, and what to show for it meanwhile. */
#include "assets/identity/tree.h"
#include "assets/loading/loader.h"

vela_load_state vela_asset_state(const vela_assets *assets, vela_asset asset)
{
    if (vela_has_content(assets, vela_vertex_of(asset)))
        return VELA_READY;
    vela_vertex unit = vela_unit_of(assets, vela_vertex_of(asset));
    const vela_status *status = vela_status_of(assets, unit);
    if (!status)
        return VELA_UNLOADED;
    if (status->load)
        return VELA_LOADING;
    return status->failure || vela_has_content(assets, unit) ? VELA_FAILED : VELA_UNLOADED;
}

bool vela_asset_failure(const vela_assets *assets, vela_asset asset, vela_error *error)
{
    const vela_status *status = vela_status_of(assets, vela_unit_of(assets, vela_vertex_of(asset)));
    if (status && status->failure)
        return !vela_fail(error, status->failure, "%s",
                          status->message ? status->message : "out of memory");
    if (vela_asset_state(assets, asset) != VELA_FAILED)
        return false;
    vela_path path;
    vela_asset_path(assets, asset, path.text, sizeof path.text);
    return !vela_fail(error, VELA_ERROR_NOT_FOUND, "%s: the file has no such part",
                      vela_path_shown(path.text));
}

float vela_asset_progress(const vela_assets *assets, vela_asset asset)
{
    vela_load_state state = vela_asset_state(assets, asset);
    if (state != VELA_LOADING)
        return state != VELA_UNLOADED;
    const vela_load *load =
        vela_status_of(assets, vela_unit_of(assets, vela_vertex_of(asset)))->load;
    uint32_t finished = load->followed;
    for (uint32_t i = 0; i < load->links.count; i++)
        finished += vela_asset_state(assets, vela_asset_of(load->links.items[i])) != VELA_LOADING;
    return (float)finished / (float)(load->links.count + 2);
}

vela_load_progress vela_assets_progress(const vela_assets *assets)
{
    return assets->loader->progress;
}

vela_asset_type vela_asset_expected_type(const vela_assets *assets, vela_asset asset)
{
    vela_vertex vertex = vela_vertex_of(asset);
    vela_asset_type type = vela_asset_type_of(assets, asset);
    if (type)
        return type;
    if (vela_tree_role(assets, vertex) == VELA_ROLE_PART) {
        const char *name = vela_vertex_name(assets->graph, vertex);
        return vela_type_named(&assets->types, name, strcspn(name, "/"));
    }
    const vela_status *status = vela_status_of(assets, vertex);
    return status ? status->expected : VELA_ASSET_NONE;
}

bool vela_asset_can_be(const vela_assets *assets, vela_asset asset, vela_asset_type type)
{
    if (vela_asset_content(assets, asset, type))
        return true;
    vela_asset_type expected = vela_asset_expected_type(assets, asset);
    return vela_asset_state(assets, asset) != VELA_UNLOADED && (!expected || expected == type);
}

/* What has failed looks like nothing that an artist would make: a magenta diamond or chequer. */

static const vela_vec3 DIAMOND_CORNERS[] = {{0.5f, 0, 0},  {-0.5f, 0, 0}, {0, 0.5f, 0},
                                            {0, -0.5f, 0}, {0, 0, 0.5f},  {0, 0, -0.5f}};
static const vela_vec4 DIAMOND_COLORS[] = {{1, 0, 1, 1}, {1, 0, 1, 1}, {1, 0, 1, 1},
                                           {1, 0, 1, 1}, {1, 0, 1, 1}, {1, 0, 1, 1}};
static const uint32_t DIAMOND_FACES[] = {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4,
                                         2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};
static const vela_primitive DIAMOND = {.vertex_count = VELA_COUNT_OF(DIAMOND_CORNERS),
                                       .index_count = VELA_COUNT_OF(DIAMOND_FACES),
                                       .indices = DIAMOND_FACES,
                                       .positions = DIAMOND_CORNERS,
                                       .colors = DIAMOND_COLORS,
                                       .bounds = {{-0.5f, -0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}}};
static const vela_mesh FAILED_MESH = {&DIAMOND, 1,
                                      .bounds = {{-0.5f, -0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}}};

static const uint8_t CHEQUER[2][2][4] = {{{255, 0, 255, 255}, {96, 0, 96, 255}},
                                         {{96, 0, 96, 255}, {255, 0, 255, 255}}};
static const vela_texture FAILED_TEXTURE = {2, 2, VELA_PIXELS_RGBA8, CHEQUER};

static const void *built_in_placeholder(const vela_assets *assets, vela_asset_type type)
{
    switch (type) {
    case VELA_ASSET_MESH:
        return &FAILED_MESH;
    case VELA_ASSET_MATERIAL:
        return &assets->loader->failed_material;
    case VELA_ASSET_TEXTURE:
        return &FAILED_TEXTURE;
    default:
        return NULL;
    }
}

static vela_shown own_content(const vela_assets *assets, vela_asset asset, vela_asset_type type)
{
    const vela_record *record =
        vela_component_get(assets->graph, vela_vertex_of(asset), assets->kinds[type]);
    return record ? (vela_shown){record->content, record->revision} : (vela_shown){0};
}

vela_shown vela_asset_shown(const vela_assets *assets, vela_asset asset, vela_asset_type type)
{
    if (!asset.id || !vela_type_has_content(&assets->types, type))
        return (vela_shown){0};
    vela_shown shown = own_content(assets, asset, type);
    vela_load_state state = shown.content ? VELA_READY : vela_asset_state(assets, asset);
    if (state == VELA_READY || state == VELA_UNLOADED)
        return shown;
    shown = own_content(assets, assets->loader->placeholders[state == VELA_FAILED][type], type);
    if (shown.content || state == VELA_LOADING)
        return shown;
    const void *content = built_in_placeholder(assets, type);
    return (vela_shown){content, content ? UINT64_MAX : 0};
}

bool vela_assets_set_placeholder(vela_assets *assets, vela_load_state state, vela_asset placeholder,
                                 vela_error *error)
{
    if (state != VELA_LOADING && state != VELA_FAILED)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "a placeholder is for VELA_LOADING or VELA_FAILED");
    if (vela_asset_state(assets, placeholder) != VELA_READY)
        return vela_fail(error, VELA_ERROR_HANDLE, "the placeholder is not an asset that is ready");
    if (!vela_asset_acquire(assets, placeholder, 0, error))
        return false;
    vela_asset_type type = vela_asset_type_of(assets, placeholder);
    vela_asset *slot = &assets->loader->placeholders[state == VELA_FAILED][type];
    vela_asset_release(assets, *slot, NULL);
    *slot = placeholder;
    vela_loader_announce(assets);
    return true;
}
