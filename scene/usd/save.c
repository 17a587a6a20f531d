/* A scene as one layer that needs no other. */
#include <vela/edge.h>
#include <vela/usd_scene.h>

#include "assets/usd/links/links.h"
#include "graph/identity/label.h"
#include "scene/usd/components.h"

#include <stdio.h>

typedef struct saving {
    vela_node_writer out; /* First, so that it leads back here. */
    vela_node top;
    vela_node sole;       /* The one node at the top, if there is no other. */
    vela_usd_spec *specs; /* By a node's index. Null for those that are not saved. */
    VELA_ARRAY(const vela_store *) stores;
} saving;

static const char *path_of(vela_node_writer *out, vela_node node)
{
    const saving *work = (const saving *)out;
    vela_usd_spec spec =
        vela_vertex_exists(out->scene->graph, node) ? work->specs[vela_vertex_index(node)] : 0;
    return spec ? vela_usd_path_of(&out->writer, spec) : NULL;
}

static const void *builtin(const saving *work, vela_node node, vela_component component)
{
    return vela_component_get(work->out.scene->graph, node, component);
}

/* A prim has one type. What that does not cover is saved as any other component is. The
 * sole node holds the assets, and no prim may reference what lies below itself. */
static const char *type_of(const saving *work, vela_node node)
{
    const vela_scene *scene = work->out.scene;
    const vela_mesh_instance *drawn = builtin(work, node, scene->builtins.mesh);
    return drawn && node.id != work->sole.id && vela_usd_is_made(scene->assets, drawn->mesh) &&
                   vela_asset_mesh(scene->assets, drawn->mesh)
               ? "Mesh"
               : vela_usd_type_for(builtin(work, node, scene->builtins.camera),
                                   builtin(work, node, scene->builtins.light));
}

/* For other tools, which know nothing of the links that Vela reads. */
static void show_mesh(saving *work, const vela_mesh_instance *drawn)
{
    vela_usd_writer *writer = &work->out.writer;
    vela_usd_spec mesh = vela_usd_shelve(writer, &work->out.library, drawn->mesh);
    vela_usd_put_field(
        writer, writer->spec, "references", VELA_USD_PREPEND,
        vela_usd_array(VELA_USD_ARC, &(vela_usd_arc){"", vela_usd_path_of(writer, mesh), 0, 1}, 1));
    vela_usd_bind_material(writer, vela_usd_shelve(writer, &work->out.library, drawn->material));
}

/* A game's fields are all written, so that a save holds even if their initial values change. */
static void put_component(saving *work, const vela_store *store, const void *value,
                          const char *type)
{
    vela_node_writer *out = &work->out;
    const vela_scene_components *builtins = &out->scene->builtins;
    if (store->id.id == builtins->camera.id && strcmp(type, "Camera") == 0) {
        vela_camera read = vela_usd_put_camera(&out->writer, value);
        vela_put_fields(out, store, value, &read);
    } else if (store->id.id == builtins->light.id && strstr(type, "Light")) {
        vela_light read = vela_usd_put_light(&out->writer, value);
        vela_put_fields(out, store, value, &read);
    } else {
        bool is_engines = strncmp(store->desc.name, "vela.", strlen("vela.")) == 0;
        if (!vela_put_fields(out, store, value, is_engines ? store->desc.initial : NULL))
            vela_put_presence(out, store, true);
    }
    if (store->id.id == builtins->mesh.id && strcmp(type, "Mesh") == 0)
        show_mesh(work, value);
}

static void put_edges(saving *work, vela_node node)
{
    const vela_graph *graph = work->out.scene->graph;
    uint32_t count = 0;
    for (vela_edge edge = vela_edges(graph, node, VELA_OUT); vela_edge_next(&edge);) {
        char name[48];
        snprintf(name, sizeof name, VELA_VALUE_EDGE "%u", edge.kind);
        if (work->specs[vela_vertex_index(edge.to)])
            vela_put_node_link(&work->out, name, count++, edge.to);
    }
}

static void put_rigging(saving *work, vela_node node)
{
    vela_node_writer *out = &work->out;
    const vela_animation_stores *stores = &out->scene->animation;
    const vela_rig *rig = builtin(work, node, stores->rigs->id);
    const vela_node_skin *skin = builtin(work, node, stores->skins->id);
    const vela_morph_weights *weights = builtin(work, node, stores->weights->id);
    if (rig) {
        vela_put_asset_link(out, VELA_VALUE_RIG_PREFAB, 0, rig->prefab);
        vela_usd_put_value(
            &out->writer,
            &(vela_prefab_value){VELA_VALUE_RIG_SIZE, VELA_FIELD_UINT32, 0, 1, &rig->count});
    }
    for (uint32_t i = 0; rig && i < rig->count; i++)
        vela_put_node_link(out, VELA_VALUE_RIG_NODES, i, rig->bones[i].node);
    if (skin)
        vela_put_asset_link(out, VELA_VALUE_SKIN, 0, skin->skin);
    for (uint32_t i = 0; skin && i < skin->count; i++)
        vela_put_node_link(out, VELA_VALUE_SKIN_JOINTS, i, skin->joints[i]);
    if (weights)
        vela_usd_put_value(&out->writer, &(vela_prefab_value){VELA_VALUE_WEIGHTS, VELA_FIELD_FLOAT,
                                                              0, weights->count, weights->values});
}

/* One that a field has taken the name of since is out of date. */
static void put_extras(saving *work, vela_node node)
{
    vela_usd_writer *writer = &work->out.writer;
    const vela_text *extras = builtin(work, node, work->out.scene->extras->id);
    vela_prefab_value value;
    for (size_t offset = 0; vela_extras_next(extras, &offset, &value);)
        if (!vela_usd_spec_child(writer->layer, writer->spec, VELA_USD_ATTRIBUTE,
                                 vela_usd_attribute_for(writer, value.name, value.first)))
            vela_usd_put_value(writer, &value);
}

static void put_node(saving *work, vela_node node)
{
    const vela_scene *scene = work->out.scene;
    vela_usd_writer *writer = &work->out.writer;
    if (vela_scene_awaits_prefab(scene, node)) {
        vela_error_set(&writer->failure, VELA_ERROR_ARGUMENT,
                       "its prefab is still loading, or has failed to");
        return;
    }
    writer->spec = work->specs[vela_vertex_index(node)];
    vela_transform transform = vela_node_transform(scene, node),
                   identity = vela_transform_identity();
    vela_affine matrix;
    vela_usd_put_transform(writer, &transform, vela_usd_ops_between(&transform, &identity),
                           vela_node_shear(scene, node, &matrix),
                           vela_node_has_form(scene, node, VELA_FORM_IGNORES_PARENT));
    vela_uuid uuid = vela_vertex_uuid(scene->graph, node);
    if (!vela_uuid_is_null(uuid))
        vela_usd_put_value(writer,
                           &(vela_prefab_value){VELA_VALUE_UUID, VELA_FIELD_UUID, 0, 1, &uuid});
    const char *type = type_of(work, node);
    for (uint32_t i = 0; i < work->stores.count; i++) {
        const void *value = builtin(work, node, work->stores.items[i]->id);
        if (value)
            put_component(work, work->stores.items[i], value, type);
    }
    put_edges(work, node);
    put_rigging(work, node);
    put_extras(work, node);
}

/* The engine makes generated nodes again, so they are left out, with all below them. A parent must
 * have its prim by now. */
static vela_node next_to_save(const saving *work, vela_node node)
{
    const vela_scene *scene = work->out.scene;
    while ((node = vela_vertex_next_within(scene->graph, work->top, node)).id) {
        vela_node parent = vela_vertex_parent(scene->graph, node);
        if (!builtin(work, node, scene->builtins.generated) &&
            (parent.id == work->top.id || work->specs[vela_vertex_index(parent)]))
            break;
    }
    return node;
}

static bool is_sole(const saving *work, vela_node first)
{
    const vela_scene *scene = work->out.scene;
    for (vela_node other = first; (other = vela_vertex_next_sibling(scene->graph, other)).id;)
        if (!builtin(work, other, scene->builtins.generated))
            return false;
    return true;
}

/* With one node at the top, other layers can reference the save, and its assets come along. */
static void choose_default_prim(saving *work)
{
    vela_usd_writer *writer = &work->out.writer;
    work->out.library.parent = VELA_USD_ROOT;
    if (!work->sole.id || !vela_usd_writing(writer))
        return;
    work->out.library.parent = work->specs[vela_vertex_index(work->sole)];
    const char *name = vela_usd_spec_describe(writer->layer, work->out.library.parent).name;
    vela_usd_put_field(writer, VELA_USD_ROOT, "defaultPrim", VELA_USD_EXPLICIT,
                       vela_usd_single(VELA_USD_TOKEN, &name));
}

static void put_scene(saving *work)
{
    const vela_scene *scene = work->out.scene;
    const vela_graph *graph = scene->graph;
    vela_usd_writer *writer = &work->out.writer;
    for (uint32_t i = 0; i < graph->components.all.count; i++) {
        const vela_store *store = graph->components.all.items[i];
        if (store->end != 1 && vela_scene_stores_component(scene, store))
            vela_usd_writer_need(writer, vela_array_push(&writer->allocator, &work->stores, store));
    }
    vela_usd_put_header(writer);
    vela_node first = next_to_save(work, work->top);
    if (is_sole(work, first))
        work->sole = first;
    /* All prims come first, as a link may point ahead. */
    for (int pass = 0; pass < 2; pass++) {
        for (vela_node node = first; node.id && vela_usd_writing(writer);
             node = next_to_save(work, node)) {
            vela_usd_spec parent = work->specs[vela_vertex_index(vela_vertex_parent(graph, node))];
            if (pass)
                put_node(work, node);
            else
                work->specs[vela_vertex_index(node)] =
                    vela_usd_define_node(writer, parent ? parent : VELA_USD_ROOT,
                                         vela_vertex_name(graph, node), type_of(work, node));
            if (!vela_usd_writing(writer))
                vela_error_prefix(&writer->failure, "%s", vela_label_of(graph, node).text);
        }
        if (!pass)
            choose_default_prim(work);
    }
}

bool vela_scene_save(const vela_scene *scene, vela_node top, const char *file, vela_error *error)
{
    const vela_allocator *allocator = &scene->graph->allocator;
    vela_path path;
    if (!scene->assets || !file)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "saving needs a file, and a scene with assets");
    if ((top.id && !vela_require_row(scene->graph, top, error)) ||
        !vela_usd_path_of_file(scene->assets, file, &path, error))
        return vela_error_prefix(error, "cannot save %s", file);
    vela_usd_layer *layer =
        vela_usd_layer_create(&(vela_usd_layer_desc){*allocator, .name = file}, error);
    if (!layer)
        return false;
    saving work = {{vela_usd_writer_start(allocator, layer),
                    {scene->assets, path.text},
                    scene,
                    path_of,
                    .name.allocator = *allocator},
                   top,
                   .specs = vela_allocate_zeroed(allocator, vela_graph_index_limit(scene->graph),
                                                 sizeof *work.specs)};
    if (vela_usd_writer_need(&work.out.writer, work.specs))
        put_scene(&work);
    vela_free(allocator, work.specs);
    vela_array_free(allocator, &work.stores);
    bool ok = (vela_node_writer_end(&work.out, error) ||
               vela_error_prefix(error, "cannot save %s", file)) &&
              vela_usd_layer_save(layer, &(vela_usd_save_desc){file, .overwrite = true}, error);
    vela_usd_layer_destroy(layer);
    return ok;
}
