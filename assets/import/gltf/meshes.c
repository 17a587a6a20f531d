/* Meshes: attributes, modes, morph targets, skinning data and KHR_draco_mesh_compression. */
#include "assets/import/gltf/draco.h"
#include "assets/import/gltf/gltf.h"

enum {
    MOST_JOINT_SETS = 8,
    /* About what the Draco decoder takes for each vertex and each triangle. */
    DRACO_BYTES_PER_ITEM = 100,
};

typedef enum primitive_mode {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN,
} primitive_mode;

typedef struct primitive_reader {
    vela_gltf *gltf;
    const vela_json *json, *attributes;
    vela_primitive *out;
    vela_gltf_mesh *mesh;
    const vela_json *draco_ids; /* Of the attributes that are compressed. */
    vela_draco *draco;
    vela_draco_size draco_size;
} primitive_reader;

/* An accessor like `declared`, for what Draco has decoded. */
static vela_gltf_accessor *unpack_attribute(primitive_reader *reader, const char *name,
                                            const vela_gltf_accessor *declared)
{
    vela_gltf *gltf = reader->gltf;
    const vela_json *place = vela_json_member(reader->draco_ids, name);
    uint32_t id = vela_gltf_integer(gltf, reader->draco_ids, name, VELA_GLTF_REQUIRED);
    vela_draco_layout layout;
    if (!vela_draco_describe(reader->draco, id, &layout)) {
        (void)vela_gltf_fail(gltf, place, "the Draco data has no such attribute of a glTF type");
        return NULL;
    }
    size_t count = reader->draco_size.vertices;
    size_t size = layout.width * vela_gltf_component_size(layout.component_type);
    /* Floats are used as they are, so they must last; the rest is converted first. */
    bool lasting = layout.component_type == VELA_GLTF_FLOAT;
    uint8_t *bytes = (lasting ? vela_gltf_allocate : vela_gltf_scratch)(gltf, place, count, size);
    vela_gltf_view *view = vela_gltf_scratch(gltf, place, 1, sizeof *view);
    vela_gltf_accessor *accessor = vela_gltf_scratch(gltf, place, 1, sizeof *accessor);
    if (!bytes || !view || !accessor ||
        !(vela_draco_copy_attribute(reader->draco, id, bytes) ||
          vela_gltf_fail(gltf, place, "the Draco data is damaged")))
        return NULL;
    view->data = (vela_gltf_bytes){bytes, count * size};
    *accessor = (vela_gltf_accessor){
        .json = place,
        .component = layout.component_type,
        .normalized = declared->normalized,
        .count = (uint32_t)count,
        .rows = layout.width,
        .columns = 1,
        .span.view = view,
    };
    return accessor;
}

static vela_gltf_accessor *find_attribute(primitive_reader *reader, const vela_json *attributes,
                                          const char *name)
{
    vela_gltf_accessor *accessor = vela_gltf_accessor_of(reader->gltf, attributes, name);
    if (accessor && attributes == reader->attributes && vela_json_member(reader->draco_ids, name))
        accessor = unpack_attribute(reader, name, accessor);
    uint32_t count = reader->out->vertex_count;
    if (!accessor || !count || accessor->count == count)
        return accessor;
    (void)vela_gltf_fail(reader->gltf, vela_json_member(attributes, name),
                         "it has %u elements, but there are %u positions", accessor->count, count);
    return NULL;
}

static const void *read_attribute(primitive_reader *reader, const vela_json *attributes,
                                  const char *name, uint32_t width)
{
    return vela_gltf_floats(reader->gltf, find_attribute(reader, attributes, name), width);
}

static const vela_vec4 *read_colors(vela_gltf *gltf, vela_gltf_accessor *accessor)
{
    if (!accessor || accessor->rows != 3)
        return (const vela_vec4 *)vela_gltf_floats(gltf, accessor, 4);
    if (accessor->colors)
        return accessor->colors;
    const float *rgb = vela_gltf_scratch_floats(gltf, accessor, 3);
    vela_vec4 *colors = vela_gltf_allocate(gltf, accessor->json, accessor->count, sizeof *colors);
    for (size_t i = 0; rgb && colors && i < accessor->count; i++)
        colors[i] = (vela_vec4){rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2], 1};
    return accessor->colors = colors;
}

/* Joints without weight become joint zero: exporters leave anything there. */
static bool read_joints(vela_gltf *gltf, vela_gltf_accessor *accessor, const float *weights)
{
    if (accessor->skinning.weights == weights)
        return true;
    if (accessor->component == VELA_GLTF_UINT32)
        return vela_gltf_fail(gltf, accessor->json, "joints must be of 8 or 16 bits");
    size_t count = (size_t)accessor->count * 4;
    const uint32_t *wide = vela_gltf_scratch_integers(gltf, accessor, 4);
    uint16_t *joints = vela_gltf_allocate(gltf, accessor->json, count, sizeof *joints);
    if (!wide || !joints)
        return false;
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        joints[i] = weights[i] != 0 ? (uint16_t)wide[i] : 0;
        highest = VELA_MAX(highest, joints[i]);
    }
    accessor->skinning.weights = weights;
    accessor->skinning.joints = joints;
    accessor->skinning.joint_limit = highest + 1;
    return true;
}

/* Puts each vertex's `size` bytes from every set side by side. */
static const void *interleave(primitive_reader *reader, const void *const *sets, uint32_t set_count,
                              size_t size)
{
    if (set_count <= 1)
        return sets[0];
    size_t count = reader->out->vertex_count;
    char *all = vela_gltf_allocate(reader->gltf, reader->json, count * set_count, size);
    for (size_t i = 0; all && i < count * set_count; i++)
        memcpy(all + i * size, (const char *)sets[i % set_count] + i / set_count * size, size);
    return all;
}

static void read_influences(primitive_reader *reader)
{
    vela_gltf *gltf = reader->gltf;
    const void *joints[MOST_JOINT_SETS] = {0}, *weights[MOST_JOINT_SETS] = {0};
    uint32_t set = 0;
    for (;; set++) {
        char joints_name[] = "JOINTS_0", weights_name[] = "WEIGHTS_0";
        joints_name[sizeof joints_name - 2] = weights_name[sizeof weights_name - 2] = '0' + set;
        vela_gltf_accessor *accessor = find_attribute(reader, reader->attributes, joints_name);
        if (!accessor)
            break;
        if (set == MOST_JOINT_SETS) {
            (void)vela_gltf_fail_as(gltf, reader->attributes, VELA_ERROR_LIMIT,
                                    "the limit is %d joints for a vertex", MOST_JOINT_SETS * 4);
            return;
        }
        vela_gltf_require(gltf, reader->attributes, weights_name, VELA_JSON_NUMBER);
        weights[set] = read_attribute(reader, reader->attributes, weights_name, 4);
        if (!weights[set] || !read_joints(gltf, accessor, weights[set]))
            return;
        joints[set] = accessor->skinning.joints;
        reader->mesh->joint_limit =
            VELA_MAX(reader->mesh->joint_limit, accessor->skinning.joint_limit);
    }
    reader->out->influence_count = set * 4;
    reader->out->joints = interleave(reader, joints, set, 4 * sizeof(uint16_t));
    reader->out->weights = interleave(reader, weights, set, 4 * sizeof(float));
}

static void read_targets(primitive_reader *reader)
{
    vela_gltf_list list = vela_gltf_array(reader->gltf, reader->json, "targets", VELA_JSON_OBJECT);
    uint32_t count = reader->mesh->target_count;
    vela_morph_target *targets =
        count ? vela_gltf_allocate(reader->gltf, reader->json, count, sizeof *targets) : NULL;
    for (uint32_t i = 0; targets && i < count; i++) {
        const vela_json *json = i < list.count ? &list.items[i] : NULL;
        targets[i].positions = read_attribute(reader, json, "POSITION", 3);
        targets[i].normals =
            reader->out->normals ? read_attribute(reader, json, "NORMAL", 3) : NULL;
        targets[i].tangents =
            reader->out->tangents ? read_attribute(reader, json, "TANGENT", 3) : NULL;
    }
    reader->out->targets = targets;
}

static void read_vertices(primitive_reader *reader, vela_gltf_accessor *positions)
{
    static const char *const uv_names[VELA_UV_SETS] = {"TEXCOORD_0", "TEXCOORD_1", "TEXCOORD_2",
                                                       "TEXCOORD_3"};
    vela_primitive *out = reader->out;
    const vela_json *attributes = reader->attributes;
    out->vertex_count = positions->count;
    out->positions = (const vela_vec3 *)vela_gltf_floats(reader->gltf, positions, 3);
    out->normals = read_attribute(reader, attributes, "NORMAL", 3);
    if (out->normals) /* Without them, the specification has tangents ignored. */
        out->tangents = read_attribute(reader, attributes, "TANGENT", 4);
    for (int set = 0; set < VELA_UV_SETS; set++)
        out->uvs[set] = read_attribute(reader, attributes, uv_names[set], 2);
    out->colors = read_colors(reader->gltf, find_attribute(reader, attributes, "COLOR_0"));
    read_influences(reader);
    read_targets(reader);
}

/* Which of a strip's, fan's or loop's `count` vertices is item `i` of the equal list. */
static uint32_t list_item(primitive_mode mode, size_t i, uint32_t count)
{
    uint32_t triangle = (uint32_t)(i / 3), corner = i % 3;
    if (mode == MODE_TRIANGLE_FAN)
        return corner == 2 ? 0 : triangle + 1 + corner;
    if (mode == MODE_TRIANGLE_STRIP) /* Every other one is turned, to keep the winding. */
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    return (uint32_t)((i + 1) / 2 % count);
}

/* Sets the topology and the indices, dropping those at the end that make nothing whole. */
static void make_list(primitive_reader *reader, primitive_mode mode, const uint32_t *indices,
                      uint32_t count)
{
    vela_primitive *out = reader->out;
    uint32_t corners = mode == MODE_POINTS ? 1 : mode < MODE_TRIANGLES ? 2 : 3;
    out->topology = corners == 1 ? VELA_POINTS : corners == 2 ? VELA_LINES : VELA_TRIANGLES;
    if (count < corners)
        return;
    if (mode == MODE_POINTS || mode == MODE_LINES || mode == MODE_TRIANGLES) {
        out->indices = indices;
        out->index_count = count - count % corners;
        out->vertex_count = indices ? out->vertex_count : out->index_count;
        return;
    }
    size_t length = (size_t)(mode == MODE_LINE_LOOP ? count : count - corners + 1) * corners;
    /* The budget keeps `length` within 32 bits. */
    uint32_t *list = vela_gltf_allocate(reader->gltf, reader->json, length, sizeof *list);
    for (size_t i = 0; list && i < length; i++) {
        uint32_t item = list_item(mode, i, count);
        list[i] = indices ? indices[item] : item;
    }
    out->indices = list;
    out->index_count = (uint32_t)length;
}

static void read_indices(primitive_reader *reader)
{
    vela_gltf *gltf = reader->gltf;
    uint32_t mode = vela_gltf_integer(gltf, reader->json, "mode", MODE_TRIANGLES);
    vela_gltf_accessor *accessor = vela_gltf_accessor_of(gltf, reader->json, "indices");
    if (mode > MODE_TRIANGLE_FAN) {
        (void)vela_gltf_fail(gltf, reader->json, "%u is not a mode", mode);
    } else if (reader->draco) { /* It always gives a list of triangles. */
        size_t count = (size_t)reader->draco_size.triangles * 3;
        uint32_t *indices = vela_gltf_allocate(gltf, reader->json, count, sizeof *indices);
        if (indices)
            vela_draco_copy_indices(reader->draco, indices);
        make_list(reader, MODE_TRIANGLES, indices, (uint32_t)count);
    } else {
        make_list(reader, mode, vela_gltf_indices(gltf, accessor),
                  accessor ? accessor->count : reader->out->vertex_count);
    }
}

static void open_draco(primitive_reader *reader, const vela_json *json)
{
    vela_gltf *gltf = reader->gltf;
    const vela_json *ids = vela_gltf_require(gltf, json, "attributes", VELA_JSON_OBJECT);
    vela_gltf_bytes data = vela_gltf_view_data(gltf, vela_gltf_view_of(gltf, json));
    vela_draco_size claimed;
    if (data.bytes && vela_gltf_spend(gltf, json, data.size, 1) &&
        vela_draco_measure(data.bytes, data.size, &claimed, &gltf->cause) &&
        vela_gltf_spend(gltf, json, (size_t)claimed.vertices + claimed.triangles,
                        DRACO_BYTES_PER_ITEM))
        reader->draco = vela_draco_decode(data.bytes, data.size, &reader->draco_size, &gltf->cause);
    if (reader->draco)
        reader->draco_ids = ids;
    else
        vela_gltf_blame(gltf, json);
}

/* False also for a primitive with nothing to draw, which is left out. */
static bool read_primitive(vela_gltf *gltf, const vela_json *json, vela_gltf_mesh *mesh,
                           vela_primitive *out)
{
    primitive_reader reader = {
        gltf, json, vela_gltf_require(gltf, json, "attributes", VELA_JSON_OBJECT), out, mesh};
    uint32_t material = vela_gltf_index(gltf, json, "material", gltf->materials.count);
    *out =
        (vela_primitive){.material = material == VELA_GLTF_NONE ? vela_gltf_default_material(gltf)
                                                                : gltf->materials.items[material]};
    const vela_json *draco = vela_gltf_extension(gltf, json, "KHR_draco_mesh_compression");
    if (draco)
        open_draco(&reader, draco);
    vela_gltf_accessor *positions = find_attribute(&reader, reader.attributes, "POSITION");
    if (positions && positions->count) {
        read_vertices(&reader, positions);
        read_indices(&reader);
    }
    vela_draco_free(reader.draco);
    /* Primitives may share arrays, but each is checked, and uploaded, by itself. */
    return vela_gltf_spend(gltf, json, (size_t)out->index_count * 4 + out->vertex_count, 1) &&
           out->index_count;
}

static void read_mesh(vela_gltf *gltf, const vela_json *json, vela_gltf_mesh *mesh)
{
    vela_gltf_require(gltf, json, "primitives", VELA_JSON_ARRAY);
    vela_gltf_list list = vela_gltf_array(gltf, json, "primitives", VELA_JSON_OBJECT);
    for (uint32_t i = 0; i < list.count; i++) {
        uint32_t count = vela_gltf_array(gltf, &list.items[i], "targets", VELA_JSON_OBJECT).count;
        mesh->target_count = VELA_MAX(mesh->target_count, count);
    }
    vela_primitive *primitives = vela_gltf_allocate(gltf, json, list.count, sizeof *primitives);
    vela_mesh content = {primitives, .target_count = mesh->target_count};
    for (uint32_t i = 0; primitives && i < list.count && !gltf->failed; i++)
        content.primitive_count +=
            read_primitive(gltf, &list.items[i], mesh, &primitives[content.primitive_count]);
    content.weights = vela_gltf_weights(gltf, json, mesh->target_count);
    mesh->content = content;
    mesh->asset = vela_gltf_add(gltf, json, VELA_ASSET_MESH, vela_gltf_name(gltf, json), &content,
                                sizeof content);
}

const float *vela_gltf_weights(vela_gltf *gltf, const vela_json *object, uint32_t target_count)
{
    if (!target_count || !vela_json_member(object, "weights"))
        return NULL;
    float *weights = vela_gltf_allocate(gltf, object, target_count, sizeof *weights);
    return weights && vela_gltf_numbers(gltf, object, "weights", weights, target_count) ? weights
                                                                                        : NULL;
}

void vela_gltf_read_meshes(vela_gltf *gltf)
{
    vela_gltf_list list = vela_gltf_array(gltf, gltf->root, "meshes", VELA_JSON_OBJECT);
    vela_gltf_make_table(gltf, &gltf->meshes, list);
    for (uint32_t i = 0; i < gltf->meshes.count && !gltf->failed; i++)
        read_mesh(gltf, &list.items[i], &gltf->meshes.items[i]);
}
