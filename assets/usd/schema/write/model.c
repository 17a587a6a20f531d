/* Any model as a layer, so that a reference can point at it and override its nodes. The prims only
 * name its meshes, which stay the model's own. */
#include "assets/usd/schema/write/writer.h"

typedef struct modelling {
    vela_usd_writer writer;
    const vela_usd_model *model;
    vela_usd_spec *specs;
    vela_node_properties properties;
    bool is_rigged;
} modelling;

static void put_asset(modelling *work, const char *name, uint32_t first, vela_asset asset)
{
    vela_path path;
    if (!asset.id)
        return;
    work->model->name(work->model->user, asset, &path);
    vela_usd_put_file(&work->writer, vela_usd_attribute_for(&work->writer, name, first),
                      work->model->path, path.text, (vela_uuid){0});
}

/* JSON lets an object have a key twice, and the first counts. */
static void put_value(modelling *work, const vela_prefab_value *value)
{
    vela_usd_writer *writer = &work->writer;
    if (vela_usd_spec_child(writer->layer, writer->spec, VELA_USD_ATTRIBUTE,
                            vela_usd_attribute_for(writer, value->name, value->first)))
        return;
    for (uint32_t i = 0; i < value->length && value->type == VELA_FIELD_ASSET; i++)
        put_asset(work, value->name, value->first + i, ((const vela_asset *)value->value)[i]);
    for (uint32_t i = 0; i < value->length && value->type == VELA_FIELD_VERTEX; i++) {
        int32_t target = ((const int32_t *)value->value)[i];
        vela_usd_put_target(writer, vela_usd_attribute_for(writer, value->name, value->first + i),
                            target < 0 ? NULL : vela_usd_path_of(writer, work->specs[target]));
    }
    if (value->type != VELA_FIELD_ASSET && value->type != VELA_FIELD_VERTEX)
        vela_usd_put_value(writer, value);
}

static void put_light(modelling *work, const vela_light *light, bool is_prim)
{
    const vela_prefab_value values[] = {
        {"vela.light.range", VELA_FIELD_FLOAT, 0, 1, &light->range},
        {"vela.light.type", VELA_FIELD_INT32, 0, 1, &light->type},
        {"vela.light.color", VELA_FIELD_VEC3, 0, 1, &light->color},
        {"vela.light.intensity", VELA_FIELD_FLOAT, 0, 1, &light->intensity},
        {"vela.light.inner_cone", VELA_FIELD_FLOAT, 0, 1, &light->inner_cone},
        {"vela.light.outer_cone", VELA_FIELD_FLOAT, 0, 1, &light->outer_cone},
    };
    if (is_prim)
        vela_usd_put_light(&work->writer, light);
    for (size_t i = 0; i < (is_prim ? light->range > 0 : VELA_COUNT_OF(values)); i++)
        put_value(work, &values[i]);
}

/* All three ops are there, so that an override need only give one a value. */
static void put_node(modelling *work, uint32_t position)
{
    vela_usd_writer *writer = &work->writer;
    const vela_prefab *prefab = work->model->prefab;
    const vela_prefab_node *node = &prefab->nodes[position];
    writer->spec = work->specs[position];
    vela_usd_put_transform(writer, &prefab->transforms[position], VELA_USD_ALL_OPS, node->shear,
                           node->ignores_parent);
    put_asset(work, VELA_VALUE_MESH, 0, node->mesh);
    if (node->camera)
        vela_usd_put_camera(writer, node->camera);
    if (node->light)
        put_light(work, node->light, !node->camera);
    if (work->is_rigged)
        vela_usd_put(writer, VELA_USD_MODEL_NODE, vela_usd_single(VELA_USD_UINT, &position));
    for (size_t i = work->properties.starts[position]; i < work->properties.starts[position + 1];
         i++)
        put_value(work, &work->properties.items[i]);
}

static void put_model(modelling *work)
{
    vela_usd_writer *writer = &work->writer;
    const vela_prefab *prefab = work->model->prefab;
    const char *name = "Model";
    vela_usd_put_header(writer);
    vela_usd_put_field(writer, VELA_USD_ROOT, "defaultPrim", VELA_USD_EXPLICIT,
                       vela_usd_single(VELA_USD_TOKEN, &name));
    vela_usd_spec top = vela_usd_define(writer, VELA_USD_ROOT, name, "Xform", VELA_USD_DEF);
    work->is_rigged = prefab->clip_count;
    for (uint32_t i = 0; i < prefab->node_count; i++)
        work->is_rigged |= prefab->nodes[i].skin.id || prefab->nodes[i].weights;
    if (work->is_rigged) {
        vela_usd_put_file(writer, VELA_USD_MODEL, work->model->path, work->model->path,
                          (vela_uuid){0});
        vela_usd_put(writer, VELA_USD_MODEL_SIZE,
                     vela_usd_single(VELA_USD_UINT, &prefab->node_count));
    }
    for (uint32_t i = 0; i < prefab->node_count; i++)
        work->specs[i] = vela_usd_define_node(
            writer, prefab->parents[i] < 0 ? top : work->specs[prefab->parents[i]],
            prefab->names[i], vela_usd_type_for(prefab->nodes[i].camera, prefab->nodes[i].light));
    for (uint32_t i = 0; i < prefab->node_count && vela_usd_writing(writer); i++)
        put_node(work, i);
}

vela_usd_layer *vela_usd_model_layer(const vela_usd_model *model, const vela_usd_layer_desc *desc,
                                     const vela_allocator *allocator, vela_error *error)
{
    vela_usd_layer_desc named = *desc;
    named.name = vela_path_shown(model->path);
    vela_usd_layer *layer = vela_usd_layer_create(&named, error);
    if (!layer)
        return NULL;
    vela_arena arena = {*allocator};
    modelling work = {vela_usd_writer_start(allocator, layer), model,
                      vela_arena_allocate(&arena, model->prefab->node_count, sizeof *work.specs)};
    if (vela_usd_writer_need(&work.writer,
                             work.specs &&
                                 vela_properties_by_node(&arena, model->prefab, &work.properties)))
        put_model(&work);
    vela_arena_free(&arena);
    if (vela_usd_writer_end(&work.writer, error))
        return layer;
    vela_error_prefix(error, "%s", named.name);
    vela_usd_layer_destroy(layer);
    return NULL;
}
