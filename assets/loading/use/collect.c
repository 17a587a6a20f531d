/* Freeing what nothing uses. Only references are counted; who else uses a unit is read from the
 * graph, so files that link to one another are freed like any others. */
#include "assets/identity/tree.h"
#include "assets/loading/loader.h"

/* Looked at in each collection: enough to notice soon, and too few to be felt. */
#define WITNESSES_CHECKED 16
/* However short the time, so that freeing keeps up with any likely rate of releases. */
#define LEAST_FREED 64

void vela_suspect(vela_assets *assets, vela_vertex vertex)
{
    vela_vertex unit = vela_unit_of(assets, vertex);
    vela_status *status = vela_status_of(assets, unit);
    if (!status || status->suspect || status->references)
        return;
    status->suspect = true;
    assets->loader->suspects.items[assets->loader->suspects.count++] = unit;
}

static vela_status *status_of_asset(const vela_assets *assets, vela_asset asset)
{
    return vela_status_of(assets, vela_unit_of(assets, vela_vertex_of(asset)));
}

static void check_witnesses(vela_assets *assets, uint32_t most)
{
    vela_loader *loader = assets->loader;
    for (uint32_t left = VELA_MIN(most, loader->held.count); left; left--) {
        loader->next_held %= loader->held.count;
        vela_witness *witness = &loader->held.items[loader->next_held];
        vela_status *status = status_of_asset(assets, witness->asset);
        if (status && !status->references && vela_witness_holds(witness)) {
            loader->next_held++;
            continue;
        }
        if (status)
            status->held = false;
        vela_suspect(assets, vela_vertex_of(witness->asset));
        *witness = loader->held.items[--loader->held.count];
    }
}

static void hold(vela_assets *assets, const vela_witness *witness, void *user)
{
    (void)user;
    vela_status *status = status_of_asset(assets, witness->asset);
    if (!status || status->held || status->references)
        return;
    status->held = true;
    assets->loader->held.items[assets->loader->held.count++] = *witness;
}

static bool is_wanted(const vela_status *status)
{
    return status->references || status->pins || status->held || status->kept_for_fix;
}

/* Walks to all that use the unit, however indirectly, until one of them is wanted for itself. */
static bool is_needed(vela_assets *assets, vela_vertex unit)
{
    bool needed = is_wanted(vela_status_of(assets, unit));
    vela_walk_begin(assets, unit);
    for (uint32_t i = 0; !needed && i < assets->loader->steps.count; i++)
        needed = vela_walk_spread(assets, i, VELA_IN, is_wanted);
    return needed;
}

static void evict(vela_assets *assets, vela_vertex unit)
{
    vela_status *status = vela_status_of(assets, unit);
    if (status->load) {
        vela_load_cancel(assets, status->load);
        vela_loader_announce(assets);
    }
    vela_status_set_failure(assets, status, NULL);
    vela_text_free(&status->missed);
    vela_assets_unload(assets, unit);
    if (vela_tree_role(assets, unit) == VELA_ROLE_MADE)
        vela_vertex_remove(assets->graph, unit, NULL);
    else
        vela_forget_later(assets, unit);
}

void vela_collect(vela_assets *assets, uint64_t budget)
{
    vela_loader *loader = assets->loader;
    bool searched = !loader->clients.count;
    check_witnesses(assets, searched ? UINT32_MAX : WITNESSES_CHECKED);
    uint64_t freed = 0, start = 0;
    while (loader->suspects.count && (freed < LEAST_FREED || uv_hrtime() - start < budget)) {
        vela_vertex unit = loader->suspects.items[--loader->suspects.count];
        vela_status *status = vela_status_of(assets, unit);
        if (!status)
            continue;
        status->suspect = false;
        if (vela_asset_state(assets, vela_asset_of(unit)) == VELA_UNLOADED ||
            is_needed(assets, unit))
            continue;
        if (!searched) {
            searched = true;
            vela_clients_list(assets, hold, NULL);
            vela_suspect(assets, unit);
            continue;
        }
        start = freed ? start : uv_hrtime();
        freed += loader->steps.count;
        for (uint32_t i = 0; i < loader->steps.count; i++)
            evict(assets, loader->steps.items[i].unit);
    }
}

/* Searching a scene for each release would cost too much, and it may be in use just now. */
static void collect_unless_shared(vela_assets *assets)
{
    if (!assets->loader->clients.count)
        vela_collect(assets, UINT64_MAX);
}

bool vela_asset_release(vela_assets *assets, vela_asset asset, vela_error *error)
{
    if (!vela_assets_require(assets, asset, error))
        return false;
    vela_status *status = status_of_asset(assets, asset);
    if (!status || !status->references)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the asset has no reference to release");
    status->references--;
    vela_suspect(assets, vela_vertex_of(asset));
    collect_unless_shared(assets);
    return true;
}

typedef struct node_search {
    vela_vertex unit;
    const char *name; /* Of a node that uses it. */
} node_search;

static void note_node(vela_assets *assets, const vela_witness *witness, void *user)
{
    node_search *search = user;
    if (vela_unit_of(assets, vela_vertex_of(witness->asset)).id == search->unit.id)
        search->name = vela_vertex_name(witness->graph, witness->vertex);
}

static bool require_unused(vela_assets *assets, vela_vertex unit, vela_error *error)
{
    vela_walk_begin(assets, unit);
    vela_walk_spread(assets, 0, VELA_IN, NULL);
    if (assets->loader->steps.count > 1) {
        vela_asset user = vela_asset_of(assets->loader->steps.items[1].unit);
        char path[sizeof error->message];
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the asset is still used by a %s, %s",
                         assets->types.items[vela_asset_type_of(assets, user)].name,
                         vela_asset_path(assets, user, path, sizeof path) ? path
                                                                          : "made at run time");
    }
    if (vela_status_of(assets, unit)->pins)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "a file that is loading needs the asset");
    node_search search = {unit};
    vela_clients_list(assets, note_node, &search);
    return !search.name || vela_fail(error, VELA_ERROR_ARGUMENT,
                                     "the asset is still used by the node '%s'", search.name);
}

bool vela_asset_unload(vela_assets *assets, vela_asset asset, vela_error *error)
{
    vela_vertex unit = vela_vertex_of(asset);
    if (!vela_assets_require(assets, asset, error))
        return false;
    vela_role role = vela_tree_role(assets, unit);
    if (role != VELA_ROLE_FILE && role != VELA_ROLE_MADE)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "only a whole file, or an asset made at run time, can be unloaded");
    vela_status *status = vela_status_of(assets, unit);
    if (!status)
        return true;
    if (!require_unused(assets, unit, error))
        return false;
    status->references = 0;
    status->kept_for_fix = false;
    evict(assets, unit);
    collect_unless_shared(assets);
    return true;
}
