/* One prim as one node. */
#include "assets/usd/schema/read/reader.h"

static bool is_among(const char *word, const char *const *words)
{
    while (*words && (**words != *word || strcmp(*words, word) != 0))
        words++;
    return *words;
}

bool vela_usd_is_node(const vela_prim_info *info)
{
    static const char *const others[] = {"Material", "Shader", "NodeGraph", "GeomSubset", NULL};
    return info->is_present && !is_among(info->type_name, others) &&
           strcmp(info->name, VELA_USD_LIBRARY) != 0;
}

int32_t vela_usd_model_position(const vela_usd_reader *reader, vela_prim top, vela_prim prim)
{
    vela_property position = vela_prim_property(reader->stage, prim, VELA_USD_MODEL_NODE);
    vela_property size = vela_prim_property(reader->stage, top, VELA_USD_MODEL_SIZE);
    double number = vela_usd_number(position.value, 0, -1);
    return position.source.layer == size.source.layer && number >= 0 &&
                   number < fmin(vela_usd_number(size.value, 0, 0), INT32_MAX)
               ? (int32_t)number
               : -1;
}

static const char *read_name(vela_usd_reader *reader, const char *identifier)
{
    if (!strchr(identifier, '_'))
        return identifier;
    vela_text *name = &reader->text;
    vela_text_restart(name);
    vela_name_decode(name, identifier, strlen(identifier));
    char *copy =
        vela_usd_need(reader, !name->failed) ? vela_usd_scratch(reader, name->length + 1, 1) : NULL;
    return copy ? memcpy(copy, name->bytes, name->length) : "";
}

static bool hides(vela_usd_reader *reader, vela_prim prim, const char *attribute)
{
    static const char *const hidden[] = {"invisible", "guide", "proxy", NULL};
    return (strcmp(attribute, "visibility") == 0 || strcmp(attribute, "purpose") == 0) &&
           is_among(vela_usd_token(reader, prim, attribute, ""), hidden);
}

/* Returns whether it is hidden. */
static bool read_attributes(vela_usd_reader *reader, vela_prim prim, vela_usd_node *node)
{
    vela_usd_value names = {0};
    vela_prim_properties(reader->stage, prim, &names, vela_usd_error(reader));
    const char **wanted = vela_usd_scratch(reader, names.count, sizeof *wanted);
    uint32_t count = 0;
    for (uint32_t i = 0; wanted && i < names.count; i++) /* Reading a value may list others. */
        if (strchr("puv", names.texts[i][0]))
            wanted[count++] = names.texts[i];
    bool hidden = false;
    for (uint32_t i = 0; i < count; i++) {
        hidden |= hides(reader, prim, wanted[i]);
        node->is_model |= strcmp(wanted[i], VELA_USD_MODEL) == 0;
        node->is_model_node |= strcmp(wanted[i], VELA_USD_MODEL_NODE) == 0;
        if (wanted[i][0] != 'p')
            vela_usd_read_attribute(reader, prim, wanted[i]);
    }
    return hidden;
}

/* The place among the values of a link with this name, or their count. */
static uint32_t find_link(const vela_usd_reader *reader, const char *name)
{
    uint32_t at = 0;
    while (at < reader->values.count && (reader->values.items[at].type != VELA_FIELD_ASSET ||
                                         strcmp(reader->values.items[at].name, name) != 0))
        at++;
    return at;
}

/* A mesh that is named takes the place of the prim's own geometry. */
static vela_usd_drawing read_drawing(vela_usd_reader *reader, vela_prim prim, const char *type,
                                     vela_usd_node *node)
{
    static const char *const undrawn[] = {"BasisCurves", "NurbsCurves", "NurbsPatch",
                                          "Points",      "TetMesh",     "Volume",
                                          "Capsule_1",   "Cylinder_1",  NULL};
    uint32_t named = find_link(reader, VELA_VALUE_MESH);
    bool is_named = named < reader->values.count, is_mesh = strcmp(type, "Mesh") == 0;
    if (is_among(type, undrawn))
        vela_usd_warn(reader, prim, "a %s is not drawn", type);
    if (!is_named && !is_mesh && !vela_usd_is_shape(type))
        return (vela_usd_drawing){0};
    vela_usd_origin origin;
    vela_usd_drawing drawing = {0};
    vela_usd_origin_begin(reader, &origin, prim);
    node->material = vela_usd_bound_material(reader, prim);
    if (is_named) {
        drawing.mesh = *(const vela_asset *)reader->values.items[named].value;
        vela_array_remove(&reader->values, named);
        /* What a save binds is for other tools: the mesh and the values say the same. */
        if (node->material.id && !vela_usd_is_saved(reader, node->material))
            drawing.material = vela_usd_read_look(reader, prim, node->material, false).asset;
    } else {
        drawing = is_mesh ? vela_usd_read_mesh(reader, prim, node->material)
                          : vela_usd_read_shape(reader, prim, type, node->material);
    }
    vela_usd_origin_end(reader);
    return drawing;
}

static void read_content(vela_usd_reader *reader, vela_prim prim, const char *type,
                         vela_usd_node *node)
{
    vela_usd_drawing drawing = read_drawing(reader, prim, type, node);
    node->content.mesh = drawing.mesh;
    if (drawing.mesh.id && drawing.material.id &&
        find_link(reader, VELA_VALUE_MATERIAL) == reader->values.count)
        vela_usd_add_value(reader, (vela_prefab_value){VELA_VALUE_MATERIAL, VELA_FIELD_ASSET, 0, 1,
                                                       &drawing.material});
    vela_light light;
    if (strcmp(type, "Camera") == 0) {
        vela_camera camera = vela_usd_read_camera(reader, prim);
        node->content.camera = vela_usd_keep(reader, &camera, 1, sizeof camera);
    } else if (vela_usd_read_light(reader, prim, type, &light)) {
        node->content.light = vela_usd_keep(reader, &light, 1, sizeof light);
    }
}

static bool is_instancer(const vela_prim_info *info)
{
    return info->name && strcmp(info->type_name, "PointInstancer") == 0;
}

vela_usd_node vela_usd_read_node(vela_usd_reader *reader, vela_prim prim, bool is_prototype)
{
    const vela_stage *stage = reader->stage;
    vela_prim parent = vela_prim_parent(stage, prim);
    vela_prim_info info = vela_prim_describe(stage, prim),
                   above = vela_prim_describe(stage, parent);
    vela_arena_reset(&reader->scratch);
    reader->values.count = 0;
    vela_usd_node node = {
        read_name(reader, info.name),
        vela_usd_read_pose(reader, prim, reader->time,
                           !is_prototype && parent.id == vela_stage_root(stage).id),
        .is_instancer = is_instancer(&info),
    };
    node.content.ignores_parent = node.pose.ignores_parent && !is_prototype;
    vela_usd_read_dome(reader, prim, info.type_name); /* First, so that `vela:` attributes win. */
    bool hidden = read_attributes(reader, prim, &node) || (!is_prototype && is_instancer(&above));
    read_content(reader, prim, info.type_name, &node);
    if (hidden)
        vela_usd_add_value(
            reader, (vela_prefab_value){VELA_VALUE_DISABLED, VELA_FIELD_BOOL, 0, 1, &hidden});
    node.values = reader->values.items;
    node.value_count = reader->values.count;
    return node;
}
