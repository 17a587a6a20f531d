/* The edits. One of a value changes the node, and has the live stage write the difference. */
#include "editor_stub/document/state.h"

#include <math.h>

static bool begin_at(vela_document *document, vela_node node, vela_error *error)
{
    return vela_document_begin_edit(document, error) &&
           (vela_live_stage_prim(document->live, node).id ||
            vela_error_set(error, VELA_ERROR_HANDLE, "that node is not one of the document's"));
}

static vela_node end_with(vela_document *document, vela_node node, bool done, const char *label,
                          vela_error *error)
{
    return vela_document_end_edit(document, done && node.id, label, true, error) ? node
                                                                                 : (vela_node){0};
}

static vela_node end_with_new(vela_document *document, vela_node node, bool done, const char *label,
                              vela_error *error)
{
    node = end_with(document, node, done, label, error);
    if (node.id)
        document->newest = node;
    return node;
}

/* Ends an edit that has changed the node, and puts the node back if the layer will not have it. */
static bool write_node(vela_document *document, vela_node node, bool done, const char *label,
                       vela_error *error)
{
    done = done && vela_live_stage_write(document->live, node, error);
    if (vela_document_end_edit(document, done, label, false, error))
        return vela_live_stage_discard(document->live, node, error);
    vela_live_stage_discard(document->live, node, NULL);
    return false;
}

/* An edit that changed nothing on the screen, and yet changed a file, would only mislead. */
static bool require_visible(const vela_document *document, vela_node node, vela_component component,
                            const char *field, vela_error *error)
{
    vela_opinion said = vela_live_stage_opinion(document->live, node, component, field, NULL);
    const vela_usd_layer *layer, *target = vela_stage_target(document->stage);
    for (uint32_t i = 0; (layer = vela_stage_local_layer(document->stage, i)) && layer != target;
         i++)
        if (layer == said.layer && said.arc == VELA_ARC_LOCAL)
            return vela_error_set(error, VELA_ERROR_ARGUMENT,
                                  "%s sets %s, and is stronger than the layer that takes edits",
                                  vela_usd_layer_name(layer), field ? field : "that component");
    return true;
}

static bool require_finite(const float *numbers, size_t count, vela_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(numbers[i]))
            return vela_error_set(error, VELA_ERROR_ARGUMENT, "a transform must be finite");
    return true;
}

static bool differs(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) != 0;
}

static bool require_movable(const vela_document *document, vela_node node,
                            const vela_transform *transform, vela_error *error)
{
    vela_component component = vela_scene_builtins(document->desc.scene)->transform;
    const vela_component_desc *desc = vela_component_describe(document->graph, component);
    vela_transform old = vela_node_transform(document->desc.scene, node);
    for (const vela_field *field = desc->fields; field < desc->fields + desc->field_count;
         field++) {
        size_t size = vela_field_type_size(field->type);
        const void *value = (const char *)transform + field->offset;
        if (!require_finite(value, size / sizeof(float), error) ||
            (differs(value, (const char *)&old + field->offset, size) &&
             !require_visible(document, node, component, field->name, error)))
            return false;
    }
    return true;
}

vela_node vela_document_create_node(vela_document *document, vela_node parent, const char *name,
                                    vela_error *error)
{
    if (!vela_document_begin_edit(document, error))
        return (vela_node){0};
    vela_node node =
        vela_live_stage_create(document->live, parent, name ? name : "Node", NULL, error);
    return end_with_new(document, node, true, "Create", error);
}

vela_node vela_document_place(vela_document *document, vela_node parent, const char *path,
                              vela_vec3 position, vela_error *error)
{
    vela_document_path name;
    path = path ? path : "";
    const char *slash = strrchr(path, '/');
    if (!vela_document_join(&name, slash ? slash + 1 : path, "", error) ||
        !require_finite((const float[]){position.x, position.y, position.z}, 3, error) ||
        !vela_document_begin_edit(document, error))
        return (vela_node){0};
    char *dot = strrchr(name.text, '.');
    if (dot && dot != name.text)
        *dot = 0;
    vela_node node = vela_live_stage_create(document->live, parent, name.text, path, error);
    bool done = node.id && vela_node_set_position(document->desc.scene, node, position) &&
                vela_live_stage_write(document->live, node, error);
    return end_with_new(document, node, done, "Place", error);
}

vela_node vela_document_newest(const vela_document *document)
{
    return vela_vertex_exists(document->graph, document->newest) ? document->newest
                                                                 : (vela_node){0};
}

vela_node vela_document_duplicate(vela_document *document, vela_node node, vela_error *error)
{
    if (!begin_at(document, node, error))
        return (vela_node){0};
    node = vela_live_stage_duplicate(document->live, node, error);
    return end_with_new(document, node, true, "Duplicate", error);
}

vela_node vela_document_rename(vela_document *document, vela_node node, const char *name,
                               vela_error *error)
{
    if (!begin_at(document, node, error))
        return (vela_node){0};
    if (!name || strcmp(name, vela_vertex_name(document->graph, node)) != 0)
        node = vela_live_stage_move(document->live, node, vela_vertex_parent(document->graph, node),
                                    name, error);
    return end_with(document, node, true, "Rename", error);
}

/* Gives a node that has a new parent the place in the world that it had. */
static bool put_back(vela_document *document, vela_node node, const vela_affine *world,
                     vela_error *error)
{
    vela_scene *scene = document->desc.scene;
    vela_node parent = vela_vertex_parent(document->graph, node);
    vela_affine now = vela_node_world(scene, node), inverse;
    vela_affine above = parent.id ? vela_node_world(scene, parent) : vela_affine_identity();
    vela_prim prim = vela_live_stage_prim(document->live, node);
    if (!differs(&now, world, sizeof now) ||
        !vela_prim_describe(document->stage, prim).is_xformable)
        return true;
    if (!vela_affine_invert(&above, &inverse))
        return vela_error_set(error, VELA_ERROR_ARGUMENT, "the new parent is scaled to nothing");
    vela_affine local = vela_affine_multiply(&inverse, world);
    return require_visible(document, node, vela_scene_builtins(scene)->transform, NULL, error) &&
           vela_node_set_matrix(scene, node, &local, error) &&
           vela_live_stage_write(document->live, node, error);
}

vela_node vela_document_reparent(vela_document *document, vela_node node, vela_node parent,
                                 vela_error *error)
{
    if (!begin_at(document, node, error))
        return (vela_node){0};
    if (vela_vertex_parent(document->graph, node).id == parent.id)
        return node;
    vela_affine world = vela_node_world(document->desc.scene, node);
    const char *name = vela_vertex_name(document->graph, node);
    node = vela_live_stage_move(document->live, node, parent, *name ? name : "Node", error);
    return end_with(document, node, node.id && put_back(document, node, &world, error), "Reparent",
                    error);
}

bool vela_document_delete(vela_document *document, vela_node node, vela_error *error)
{
    return begin_at(document, node, error) &&
           vela_document_end_edit(document, vela_live_stage_remove(document->live, node, error),
                                  "Delete", true, error);
}

bool vela_document_set_transform(vela_document *document, vela_node node,
                                 const vela_transform *transform, vela_error *error)
{
    if (!begin_at(document, node, error) || !require_movable(document, node, transform, error))
        return false;
    /* Part by part, as setting the whole would drop a shear. */
    vela_node_set_position(document->desc.scene, node, transform->position);
    vela_node_set_rotation(document->desc.scene, node, transform->rotation);
    vela_node_set_scale(document->desc.scene, node, transform->scale);
    return write_node(document, node, true, "Transform", error);
}

bool vela_document_set_enabled(vela_document *document, vela_node node, bool enabled,
                               vela_error *error)
{
    vela_component visibility = vela_component_find(document->graph, "vela.visibility");
    if (!begin_at(document, node, error) ||
        !require_visible(document, node, visibility, "disabled", error))
        return false;
    bool had = vela_component_get(document->graph, node, visibility);
    if (write_node(document, node,
                   vela_node_set_enabled(document->desc.scene, node, enabled, error),
                   enabled ? "Enable" : "Disable", error))
        return true;
    if (!had)
        vela_component_remove(document->graph, node, visibility, NULL);
    return false;
}

static const vela_component_desc *require_storable(const vela_document *document,
                                                   vela_component component, vela_error *error)
{
    const vela_scene_components *builtins = vela_scene_builtins(document->desc.scene);
    const vela_component_desc *desc = vela_component_describe(document->graph, component);
    if (!desc)
        vela_error_set(error, VELA_ERROR_HANDLE, "there is no such component");
    else if ((desc->size && !desc->field_count) || component.id == builtins->disabled.id ||
             component.id == builtins->generated.id)
        vela_error_set(error, VELA_ERROR_UNSUPPORTED, "%s cannot be saved in a scene", desc->name);
    else
        return desc;
    return NULL;
}

static const vela_field *find_field(const vela_component_desc *desc, const char *name)
{
    for (uint32_t i = 0; name && i < desc->field_count; i++)
        if (strcmp(desc->fields[i].name, name) == 0)
            return &desc->fields[i];
    return NULL;
}

bool vela_document_set_field(vela_document *document, vela_node node, vela_component component,
                             const char *name, const void *value, vela_error *error)
{
    const vela_component_desc *desc = require_storable(document, component, error);
    if (!desc || !begin_at(document, node, error))
        return false;
    const vela_field *field = find_field(desc, name);
    if (!field || !vela_component_get(document->graph, node, component))
        return vela_error_set(error, VELA_ERROR_NOT_FOUND, "the node has no %s.%s", desc->name,
                              name ? name : "");
    size_t room = vela_field_type_size(field->type) * field->count;
    size_t size = field->type == VELA_FIELD_TEXT ? strlen(value) + 1 : room;
    if (size > room)
        return vela_error_set(error, VELA_ERROR_LIMIT, "%s.%s holds %zu bytes at most", desc->name,
                              name, room - 1);
    if (component.id == vela_scene_builtins(document->desc.scene)->transform.id) {
        vela_transform transform = vela_node_transform(document->desc.scene, node);
        memcpy((char *)&transform + field->offset, value, size);
        return vela_document_set_transform(document, node, &transform, error);
    }
    if (!require_visible(document, node, component, name, error))
        return false;
    memmove((char *)vela_component_edit(document->graph, node, component) + field->offset, value,
            size);
    return write_node(document, node, true, "Set a value", error);
}

bool vela_document_add_component(vela_document *document, vela_node node, vela_component component,
                                 const void *value, vela_error *error)
{
    const vela_component_desc *desc = require_storable(document, component, error);
    if (!desc || !begin_at(document, node, error) ||
        !require_visible(document, node, component, NULL, error))
        return false;
    if (vela_component_get(document->graph, node, component))
        return vela_error_set(error, VELA_ERROR_EXISTS, "the node has %s already", desc->name);
    if (write_node(document, node,
                   vela_component_set(document->graph, node, component, value, error),
                   "Add a component", error))
        return true;
    vela_component_remove(document->graph, node, component, NULL);
    return false;
}

bool vela_document_remove_component(vela_document *document, vela_node node,
                                    vela_component component, vela_error *error)
{
    const vela_component_desc *desc = require_storable(document, component, error);
    if (!desc || !begin_at(document, node, error) ||
        !require_visible(document, node, component, NULL, error))
        return false;
    if (desc->storage == VELA_STORAGE_DENSE)
        return vela_error_set(error, VELA_ERROR_ARGUMENT, "every node has %s", desc->name);
    /* What only the target gave then leaves no trace; the rest is withheld. */
    bool done = vela_live_stage_revert(document->live, node, component, NULL, error) &&
                vela_component_remove(document->graph, node, component, error);
    return write_node(document, node, done, "Remove a component", error);
}

bool vela_document_revert(vela_document *document, vela_node node, vela_component component,
                          const char *field, vela_error *error)
{
    return begin_at(document, node, error) &&
           vela_document_end_edit(
               document, vela_live_stage_revert(document->live, node, component, field, error),
               "Revert", false, error);
}

bool vela_document_select_variant(vela_document *document, vela_node node, const char *set,
                                  const char *variant, vela_error *error)
{
    if (!begin_at(document, node, error))
        return false;
    vela_prim prim = vela_live_stage_prim(document->live, node);
    vela_usd_value chosen;
    bool done = vela_prim_select(document->stage, prim, set, variant, error) &&
                vela_prim_variant_sets(document->stage, prim, &chosen, error);
    if (done && variant && strcmp(vela_usd_text(vela_usd_lookup(chosen, set), 0, ""), variant) != 0)
        done = vela_error_set(error, VELA_ERROR_ARGUMENT, "a stronger layer chooses %s", set);
    return vela_document_end_edit(document, done, "Switch a variant", true, error);
}

bool vela_document_set_default(vela_document *document, vela_node node, vela_error *error)
{
    if (!(node.id ? begin_at(document, node, error) : vela_document_begin_edit(document, error)))
        return false;
    if (vela_vertex_parent(document->graph, node).id)
        return vela_error_set(error, VELA_ERROR_ARGUMENT, "a default prim is at the top");
    const char *name =
        node.id
            ? vela_prim_describe(document->stage, vela_live_stage_prim(document->live, node)).name
            : NULL;
    bool done = vela_usd_spec_set(
        vela_stage_layer_at(document->stage, 0).layer, VELA_USD_ROOT, "defaultPrim",
        VELA_USD_EXPLICIT, name ? vela_usd_single(VELA_USD_TOKEN, &name) : (vela_usd_value){0},
        error);
    return vela_document_end_edit(document, done, "Choose the default prim", true, error);
}

vela_provenance vela_document_provenance(const vela_document *document, vela_node node,
                                         vela_component component, const char *field)
{
    if (!document->live)
        return (vela_provenance){0};
    const vela_usd_layer *target = vela_stage_target(document->stage);
    vela_opinion said = vela_live_stage_opinion(document->live, node, component, field, NULL);
    vela_opinion own = vela_live_stage_opinion(document->live, node, component, field, target);
    return (vela_provenance){vela_stage_layer_path(document->stage, said.layer), said.arc,
                             own.layer && own.arc == VELA_ARC_LOCAL};
}
