/* Cube, Sphere, Cylinder, Cone, Capsule and Plane, with the sizes that their schemas default to. */
#include "assets/shapes.h"
#include "assets/usd/schema/read/reader.h"

static const struct {
    const char *type;
    struct {
        const char *name;
        float usual;
    } sizes[2];
} SHAPES[] = {
    [VELA_SHAPE_BOX] = {"Cube", {{"size", 2}}},
    [VELA_SHAPE_PLANE] = {"Plane", {{"width", 2}, {"length", 2}}},
    [VELA_SHAPE_SPHERE] = {"Sphere", {{"radius", 1}}},
    [VELA_SHAPE_CYLINDER] = {"Cylinder", {{"radius", 1}, {"height", 2}}},
    [VELA_SHAPE_CONE] = {"Cone", {{"radius", 1}, {"height", 2}}},
    [VELA_SHAPE_CAPSULE] = {"Capsule", {{"radius", 0.5f}, {"height", 1}}},
};

static uint32_t kind_of(const char *type)
{
    uint32_t kind = 0;
    while (kind < VELA_COUNT_OF(SHAPES) && strcmp(SHAPES[kind].type, type) != 0)
        kind++;
    return kind;
}

bool vela_usd_is_shape(const char *type)
{
    return kind_of(type) < VELA_COUNT_OF(SHAPES);
}

/* From Y to another axis. A plane's width then lies along X, or along Z if it faces X. */
static void turn(vela_vec3 *vectors, uint32_t count, int axis)
{
    for (vela_vec3 *v = vectors; axis != 'Y' && v < vectors + count; v++)
        *v = axis == 'X' ? (vela_vec3){v->y, -v->z, -v->x} : (vela_vec3){v->x, -v->z, v->y};
}

typedef struct recipe {
    uint32_t kind;
    int axis;
    float sizes[3];
} recipe;

static vela_asset make(vela_usd_reader *reader, vela_prim prim, const recipe *wanted,
                       vela_asset material)
{
    vela_shape *shape = vela_usd_scratch(reader, 1, sizeof *shape);
    vela_error cause;
    if (!shape)
        return (vela_asset){0};
    if (!vela_shape_make(shape, wanted->kind, wanted->sizes, &cause)) {
        vela_usd_blame(reader, prim, "its shape", &cause);
        return (vela_asset){0};
    }
    turn(shape->positions, shape->vertex_count, wanted->axis);
    turn(shape->normals, shape->vertex_count, wanted->axis);
    vela_primitive primitive = vela_shape_primitive(shape);
    primitive.material = material;
    vela_mesh *mesh = vela_mesh_copy(&reader->import->memory.arena, &(vela_mesh){&primitive, 1});
    size_t size = shape->vertex_count * (2 * sizeof(vela_vec3) + sizeof(vela_vec2)) +
                  shape->index_count * sizeof(uint32_t);
    vela_usd_need(reader, mesh);
    vela_import_spend(reader->import, size, 1, vela_usd_error(reader));
    return vela_usd_add(reader, VELA_ASSET_MESH, prim, vela_usd_part_name(reader, NULL), mesh);
}

vela_usd_drawing vela_usd_read_shape(vela_usd_reader *reader, vela_prim prim, const char *type,
                                     vela_prim material)
{
    recipe wanted = {kind_of(type), 'Y'};
    for (int i = 0; i < 3; i++)
        wanted.sizes[i] = i < 2 && SHAPES[wanted.kind].sizes[i].name
                              ? vela_usd_float(reader, prim, SHAPES[wanted.kind].sizes[i].name,
                                               SHAPES[wanted.kind].sizes[i].usual)
                              : wanted.sizes[0];
    if (SHAPES[wanted.kind].sizes[1].name)
        wanted.axis = *vela_usd_token(reader, prim, "axis", "Z");
    if (wanted.kind == VELA_SHAPE_CAPSULE) /* USD's height leaves out the caps. */
        wanted.sizes[1] += 2 * wanted.sizes[0];
    bool double_sided =
        vela_usd_float(reader, prim, "doubleSided", wanted.kind == VELA_SHAPE_PLANE) != 0;
    vela_asset look = vela_usd_read_look(reader, prim, material, double_sided).asset;
    vela_usd_memory memory = {vela_usd_key((vela_uuid){0}, &wanted, sizeof wanted),
                              .mesh.material = look};
    const vela_usd_memory *known = vela_usd_recall_asset(reader, memory.key);
    if (known) {
        memory = *known;
    } else {
        memory.mesh.asset = make(reader, prim, &wanted, look);
        vela_usd_remember(reader, &reader->made, memory);
    }
    return vela_usd_draw_with(reader, &memory, &look);
}
