/* Enabling, layers and shadowing. A node's own settings are one component; what it inherits is
 * derived into two more, at each update, so that queries can use it. A scene that sets neither pays
 * nothing. */
#include "scene/scene.h"

static vela_visibility own_settings(const vela_scene *scene, vela_node node)
{
    const vela_visibility *own = vela_component_get(scene->graph, node, scene->visibilities->id);
    return own ? *own : (vela_visibility){0};
}

/* What the last update derived. */
static vela_visibility derived_settings(const vela_scene *scene, vela_node node)
{
    const vela_visibility *held = vela_component_get(scene->graph, node, scene->layers->id);
    vela_visibility settings = held ? *held : (vela_visibility){0};
    settings.disabled = vela_component_get(scene->graph, node, scene->builtins.disabled);
    return settings;
}

static vela_visibility combine(vela_visibility own, vela_visibility above)
{
    return (vela_visibility){own.layers ? own.layers : above.layers, own.disabled || above.disabled,
                             own.casts_no_shadow || above.casts_no_shadow,
                             own.unshadowed || above.unshadowed};
}

static vela_visibility current_settings(const vela_scene *scene, vela_node node)
{
    vela_visibility settings = {0};
    if (!scene->moved)
        return settings;
    if (!vela_watch_any(scene->moved))
        return derived_settings(scene, node);
    for (; node.id; node = vela_vertex_parent(scene->graph, node))
        settings = combine(settings, own_settings(scene, node));
    return settings;
}

uint32_t vela_node_visible_layers(const vela_scene *scene, vela_node node)
{
    if (!vela_row_of(scene->graph, node))
        return 0;
    vela_visibility settings = current_settings(scene, node);
    return settings.disabled ? 0 : settings.layers ? settings.layers : VELA_LAYER_DEFAULT;
}

vela_shadowing vela_node_shadowing(const vela_scene *scene, vela_node node)
{
    vela_visibility settings = current_settings(scene, node);
    return (vela_shadowing){!settings.casts_no_shadow, !settings.unshadowed};
}

bool vela_node_is_enabled(const vela_scene *scene, vela_node node)
{
    return vela_node_visible_layers(scene, node) != 0;
}

static bool start_watching(vela_scene *scene, vela_error *error)
{
    if (!scene->moved)
        scene->moved = vela_watch_create(scene->graph, scene->visibilities, true);
    return scene->moved || vela_fail_memory(error);
}

bool vela_scene_watch_visibility(vela_scene *scene, vela_error *error)
{
    return scene->visibilities->end == 1 || start_watching(scene, error);
}

static bool set_own(vela_scene *scene, vela_node node, vela_visibility settings, vela_error *error)
{
    vela_graph *graph = scene->graph;
    if (!vela_require_row(graph, node, error))
        return false;
    return start_watching(scene, error) &&
           vela_component_set(graph, node, scene->visibilities->id, &settings, error);
}

bool vela_node_set_enabled(vela_scene *scene, vela_node node, bool enabled, vela_error *error)
{
    vela_visibility settings = own_settings(scene, node);
    settings.disabled = !enabled;
    return set_own(scene, node, settings, error);
}

bool vela_node_set_layers(vela_scene *scene, vela_node node, uint32_t layers, vela_error *error)
{
    vela_visibility settings = own_settings(scene, node);
    settings.layers = layers;
    return set_own(scene, node, settings, error);
}

bool vela_node_set_shadowing(vela_scene *scene, vela_node node, vela_shadowing shadowing,
                             vela_error *error)
{
    vela_visibility settings = own_settings(scene, node);
    settings.casts_no_shadow = !shadowing.casts;
    settings.unshadowed = !shadowing.receives;
    return set_own(scene, node, settings, error);
}

static bool set_or_remove(vela_scene *scene, vela_node node, vela_component component, bool wanted,
                          const void *value, vela_error *error)
{
    return wanted ? vela_component_set(scene->graph, node, component, value, error) != NULL
                  : vela_component_remove(scene->graph, node, component, error);
}

/* Derives a subtree again, as far down as anything differs. */
static bool derive_below(vela_scene *scene, uint32_t top, vela_error *error)
{
    vela_graph *graph = scene->graph;
    for (uint32_t row = top; row;) {
        vela_node node = graph->vertices[row], parent = graph->vertices[graph->tree.parents[row]];
        vela_visibility old = derived_settings(scene, node);
        vela_visibility now = combine(own_settings(scene, node), derived_settings(scene, parent));
        if (old.layers == now.layers && old.disabled == now.disabled &&
            old.casts_no_shadow == now.casts_no_shadow && old.unshadowed == now.unshadowed) {
            row = vela_tree_skip(&graph->tree, top, row);
            continue;
        }
        vela_component_edit(graph, node, scene->builtins.mesh);
        if (!set_or_remove(scene, node, scene->layers->id,
                           now.layers || now.casts_no_shadow || now.unshadowed, &now, error) ||
            !set_or_remove(scene, node, scene->builtins.disabled, now.disabled, NULL, error))
            return false;
        row = vela_tree_next(&graph->tree, top, row);
    }
    return true;
}

bool vela_scene_inherit(vela_scene *scene, vela_error *error)
{
    vela_graph *graph = scene->graph;
    uint64_t *rows = scene->spread.seeds; /* Clear between updates, and left so. */
    if (!vela_scene_watch_visibility(scene, error))
        return false;
    if (!scene->moved || !vela_watch_collect(graph, scene->moved, rows))
        return true;
    bool ok = true;
    for (uint32_t word = 0; word < vela_bits_words(graph->row_count); word++)
        while (rows[word])
            ok = derive_below(scene, word * 64 + vela_bits_pop(&rows[word]), error) && ok;
    if (!ok) /* Any subtree may be half done. */
        vela_watch_mark_range(scene->moved, 1, graph->row_count);
    return ok;
}
