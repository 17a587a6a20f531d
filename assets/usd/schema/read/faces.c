/* From polygons, with values by face, point or corner, to triangles with values by vertex. */
#include "assets/usd/schema/read/faces.h"

#include "assets/usd/schema/polygon/polygon.h"

enum {
    /* Vertices of one point that a corner is compared with. The tip of a cone has very many. */
    MOST_COMPARED = 16,
    NO_SUBSET = -1,
};

#define CUTTING_STEPS (UINT64_C(1) << 28)

/* A vertex, as the element that it takes of each primvar. */
typedef struct vertex {
    uint32_t point, namesake; /* One more than the last vertex of the same point, or zero. */
    uint32_t elements[VELA_USD_PRIMVARS];
} vertex;

typedef struct cutting {
    vela_usd_reader *reader;
    vela_prim prim;
    const vela_usd_faces *faces;
    const vela_vec3 *points;
    uint32_t *starts;     /* The first corner of each face. */
    uint32_t *next_faces; /* One more than the next face of the same subset, or zero. */
    uint32_t *latest;     /* For each point, as `namesake`. */
    vertex *vertices;
    uint32_t vertex_count;
    vela_polygon_corner *corners;
    uint64_t budget;
} cutting;

static bool all_below(vela_usd_value indices, uint32_t limit)
{
    bool below = !indices.count || indices.type == VELA_USD_INT;
    for (uint32_t i = 0, count = below ? indices.count : 0; i < count; i++)
        below &= indices.uints[i] < limit;
    return below;
}

static bool check_topology(cutting *work)
{
    const vela_usd_faces *faces = work->faces;
    const char *problem = NULL;
    uint64_t corners = 0;
    uint32_t most = 0;
    if (!all_below(faces->counts, INT32_MAX) ||
        vela_usd_type_describe(faces->points.type)->components != 3)
        problem =
            "its points or faceVertexCounts are not of the right type, or a count is negative";
    for (uint32_t i = 0; !problem && i < faces->counts.count; i++) {
        work->starts[i] = (uint32_t)corners;
        corners += faces->counts.uints[i];
        most = VELA_MAX(most, faces->counts.uints[i]);
    }
    if (!problem && corners != faces->indices.count)
        problem = "faceVertexCounts does not add up to the length of faceVertexIndices";
    if (!problem && !all_below(faces->indices, faces->points.count))
        problem = "one of faceVertexIndices is not that of a point";
    if (problem)
        vela_usd_warn(work->reader, work->prim, "its mesh is left out: %s", problem);
    return !problem &&
           (work->corners = vela_usd_scratch(work->reader, most, sizeof *work->corners));
}

static void check_primvar(const cutting *work, vela_usd_primvar *primvar)
{
    const vela_usd_faces *faces = work->faces;
    const uint32_t wanted[] = {1, faces->counts.count, faces->points.count, faces->indices.count};
    uint32_t count = primvar->indices.type ? primvar->indices.count : primvar->values.count;
    if (!primvar->values.count ||
        (count >= wanted[primvar->rate] && all_below(primvar->indices, primvar->values.count)))
        return;
    vela_usd_warn(work->reader, work->prim,
                  "%s is left out: it has %u values where %u are needed, or an index out of range",
                  primvar->name, count, wanted[primvar->rate]);
    primvar->values = (vela_usd_value){0};
}

static const vela_vec3 *read_points(const cutting *work)
{
    vela_usd_value points = work->faces->points;
    if (vela_usd_type_describe(points.type)->scalar == VELA_USD_FLOAT)
        return points.data;
    vela_vec3 *narrow = vela_usd_scratch(work->reader, points.count, sizeof *narrow);
    for (uint32_t i = 0; narrow && i < points.count; i++)
        narrow[i] = vela_usd_vec3(points, i, (vela_vec3){0});
    return narrow;
}

static vela_polygon polygon_of(const cutting *work, uint32_t face)
{
    return (vela_polygon){work->points, work->faces->indices.ints + work->starts[face],
                          work->faces->counts.uints[face], work->corners};
}

/* A subdivision surface is drawn as its cage, shaded smooth. */
static vela_usd_primvar smooth_normals(const cutting *work)
{
    const vela_usd_faces *faces = work->faces;
    vela_vec3 *normals = vela_usd_scratch(work->reader, faces->points.count, sizeof *normals);
    for (uint32_t face = 0; normals && face < faces->counts.count; face++) {
        vela_polygon polygon = polygon_of(work, face);
        if (polygon.count < 3)
            continue;
        vela_vec3 normal =
            vela_vec3_scale(vela_polygon_normal(&polygon), faces->is_left_handed ? -1 : 1);
        for (uint32_t i = 0; i < polygon.count; i++)
            normals[polygon.indices[i]] = vela_vec3_add(normals[polygon.indices[i]], normal);
    }
    for (uint32_t i = 0; normals && i < faces->points.count; i++)
        normals[i] = vela_vec3_normalize(normals[i]);
    return (vela_usd_primvar){
        "normals", vela_usd_array(VELA_USD_NORMAL3F, normals, normals ? faces->points.count : 0),
        .rate = VELA_USD_PER_POINT};
}

static uint32_t element_of(const vela_usd_primvar *primvar, uint32_t face, uint32_t point,
                           uint32_t corner)
{
    const uint32_t places[] = {0, face, point, corner};
    return primvar->indices.type ? primvar->indices.uints[places[primvar->rate]]
                                 : places[primvar->rate];
}

static bool same_vertex(const vela_usd_subset *subset, const vertex *a, const vertex *b)
{
    for (int i = 0; i < VELA_USD_PRIMVARS; i++) {
        if (a->elements[i] == b->elements[i])
            continue;
        const vela_usd_value *values = &subset->primvars[i].values;
        size_t size = vela_usd_type_describe(values->type)->size;
        if (memcmp(values->uchars + a->elements[i] * size, values->uchars + b->elements[i] * size,
                   size) != 0)
            return false;
    }
    return true;
}

static vertex vertex_at(const vela_usd_subset *subset, uint32_t face, uint32_t point,
                        uint32_t corner)
{
    vertex made = {point};
    for (int i = 0; i < VELA_USD_PRIMVARS; i++)
        if (subset->primvars[i].values.count)
            made.elements[i] = element_of(&subset->primvars[i], face, point, corner);
    return made;
}

/* Corners that agree in all their values share a vertex. Those from `first` on are the subset's. */
static uint32_t weld(cutting *work, const vela_usd_subset *subset, uint32_t first, uint32_t face,
                     uint32_t corner)
{
    vertex made = vertex_at(subset, face, work->faces->indices.uints[corner], corner);
    made.namesake = work->latest[made.point];
    uint32_t after = made.namesake;
    for (int tries = 0; after > first && tries < MOST_COMPARED; tries++) {
        if (same_vertex(subset, &made, &work->vertices[after - 1]))
            return after - 1 - first;
        after = work->vertices[after - 1].namesake;
    }
    work->vertices[work->vertex_count++] = made;
    work->latest[made.point] = work->vertex_count;
    return work->vertex_count - 1 - first;
}

static double component(const vela_usd_primvar *primvar, uint32_t element, uint32_t index)
{
    const vela_usd_type_info *type = vela_usd_type_describe(primvar->values.type);
    size_t at = (size_t)element * type->components + index;
    return index >= type->components        ? 1
           : type->scalar == VELA_USD_FLOAT ? primvar->values.floats[at]
                                            : vela_usd_number(primvar->values, at, 1);
}

static void *array_for(const cutting *work, bool wanted, uint32_t count, size_t size)
{
    return wanted ? vela_usd_keep(work->reader, NULL, count, size) : NULL;
}

static void fill_vertices(const cutting *work, const vela_usd_subset *subset,
                          const vertex *vertices, vela_primitive *primitive)
{
    const vela_usd_primvar *primvars = subset->primvars;
    uint32_t count = primitive->vertex_count;
    bool has_opacities = primvars[VELA_USD_OPACITIES].values.count;
    vela_vec3 *positions = array_for(work, true, count, sizeof *positions);
    vela_vec3 *normals =
        array_for(work, primvars[VELA_USD_NORMALS].values.count, count, sizeof *normals);
    vela_vec4 *colors = array_for(work, primvars[VELA_USD_COLORS].values.count || has_opacities,
                                  count, sizeof *colors);
    for (uint32_t i = 0; positions && i < count; i++)
        positions[i] = work->points[vertices[i].point];
    for (uint32_t i = 0; normals && i < count; i++)
        normals[i] = vela_usd_vec3(primvars[VELA_USD_NORMALS].values,
                                   vertices[i].elements[VELA_USD_NORMALS], (vela_vec3){0, 1, 0});
    for (uint32_t i = 0; colors && i < count; i++) {
        const uint32_t *elements = vertices[i].elements;
        vela_vec3 color = vela_usd_vec3(primvars[VELA_USD_COLORS].values, elements[VELA_USD_COLORS],
                                        (vela_vec3){1, 1, 1});
        double alpha = has_opacities ? component(&primvars[VELA_USD_OPACITIES],
                                                 elements[VELA_USD_OPACITIES], 0)
                                     : 1;
        colors[i] = (vela_vec4){color.x, color.y, color.z, (float)alpha};
    }
    primitive->positions = positions;
    primitive->normals = normals;
    primitive->colors = colors;
    for (int set = 0; set < VELA_UV_SETS; set++) {
        const vela_usd_primvar *primvar = &primvars[VELA_USD_UVS + set];
        vela_vec2 *uvs = array_for(work, primvar->values.count, count, sizeof *uvs);
        for (uint32_t i = 0; uvs && i < count; i++) { /* USD's V runs upwards. */
            uint32_t element = vertices[i].elements[VELA_USD_UVS + set];
            uvs[i] = (vela_vec2){(float)component(primvar, element, 0),
                                 (float)(1 - component(primvar, element, 1))};
        }
        primitive->uvs[set] = uvs;
    }
}

/* Its points are then its vertices, in their order. */
static bool needs_no_welding(const cutting *work, const vela_usd_subset *subset)
{
    for (int i = 0; i < VELA_USD_PRIMVARS; i++) {
        vela_usd_rate rate = subset->primvars[i].rate;
        if (subset->primvars[i].values.count && rate != VELA_USD_PER_MESH &&
            rate != VELA_USD_PER_POINT)
            return false;
    }
    return work->faces->subset_count == 1;
}

static bool cut_face(cutting *work, uint32_t face, uint32_t *triangles)
{
    vela_polygon polygon = polygon_of(work, face);
    if (vela_polygon_cut(&polygon, triangles, &work->budget))
        return true;
    return vela_fail(vela_usd_error(work->reader), VELA_ERROR_LIMIT,
                     "the concave polygons of the mesh %s have too many corners; one has %u",
                     vela_prim_describe(work->reader->stage, work->prim).name, polygon.count);
}

/* `list` is one more than the subset's first face. */
static vela_primitive make_primitive(cutting *work, const vela_usd_subset *subset, uint32_t list)
{
    const vela_usd_faces *faces = work->faces;
    uint64_t total = 0;
    for (uint32_t after = list; after; after = work->next_faces[after - 1])
        total += 3 * (uint64_t)(faces->counts.uints[after - 1] - 2);
    uint32_t *indices = vela_usd_keep(work->reader, NULL, total, sizeof *indices), *out = indices;
    uint32_t first = work->vertex_count;
    bool direct = needs_no_welding(work, subset);
    for (uint32_t point = 0; direct && point < faces->points.count; point++)
        work->vertices[work->vertex_count++] = vertex_at(subset, 0, point, 0);
    for (uint32_t after = list; out && after && cut_face(work, after - 1, out);
         after = work->next_faces[after - 1]) {
        uint32_t face = after - 1, start = work->starts[face], count = faces->counts.uints[face];
        for (uint32_t i = 0; i < count; i++) /* Cutting is over, so its links are free to use. */
            work->corners[i].next = direct ? faces->indices.uints[start + i]
                                           : weld(work, subset, first, face, start + i);
        for (uint32_t i = 2; i < count; i++, out += 3) {
            uint32_t second = out[faces->is_left_handed ? 2 : 1],
                     third = out[faces->is_left_handed ? 1 : 2];
            out[0] = work->corners[out[0]].next;
            out[1] = work->corners[second].next;
            out[2] = work->corners[third].next;
        }
    }
    vela_primitive primitive = {.material = subset->material,
                                .vertex_count = work->vertex_count - first,
                                .index_count = (uint32_t)total,
                                .indices = indices};
    fill_vertices(work, subset, work->vertices + first, &primitive);
    return primitive;
}

static void mark_faces(const cutting *work, vela_usd_value list, int32_t *owners, int32_t owner)
{
    if (!all_below(list, work->faces->counts.count))
        vela_usd_warn(work->reader, work->prim,
                      "a subset or its holeIndices name a face that it lacks");
    for (uint32_t i = 0; list.type == VELA_USD_INT && i < list.count; i++)
        if (list.uints[i] < work->faces->counts.count)
            owners[list.uints[i]] = owner;
}

/* Chains the faces of each subset, and returns the heads. */
static uint32_t *list_faces(cutting *work)
{
    const vela_usd_faces *faces = work->faces;
    uint32_t *lists = vela_usd_scratch(work->reader, faces->subset_count, sizeof *lists);
    int32_t *owners = vela_usd_scratch(work->reader, faces->counts.count, sizeof *owners);
    if (!lists || !owners)
        return NULL;
    for (uint32_t i = 1; i < faces->subset_count; i++)
        mark_faces(work, faces->subsets[i].faces, owners, (int32_t)i);
    mark_faces(work, faces->holes, owners, NO_SUBSET);
    work->next_faces = (uint32_t *)owners;
    for (uint32_t face = faces->counts.count; face--;) {
        int32_t owner = owners[face];
        if (owner != NO_SUBSET && faces->counts.uints[face] >= 3) {
            work->next_faces[face] = lists[owner];
            lists[owner] = face + 1;
        }
    }
    return lists;
}

vela_mesh *vela_usd_triangulate(vela_usd_reader *reader, vela_prim prim, vela_usd_faces *faces)
{
    cutting work = {reader, prim, faces, .budget = CUTTING_STEPS};
    if (!faces->points.count || !faces->counts.count ||
        !(work.starts = vela_usd_scratch(reader, faces->counts.count, sizeof *work.starts)) ||
        !check_topology(&work) || !faces->indices.count || !(work.points = read_points(&work)))
        return NULL;
    const uint32_t *lists = list_faces(&work);
    work.latest = vela_usd_scratch(reader, faces->points.count, sizeof *work.latest);
    /* Not zeroed, so that what welding saves is never touched. */
    work.vertices =
        vela_arena_allocate(&reader->scratch, VELA_MAX(faces->points.count, faces->indices.count),
                            sizeof *work.vertices);
    vela_primitive *primitives =
        vela_usd_keep(reader, NULL, faces->subset_count, sizeof *primitives);
    if (!vela_usd_need(reader, lists && work.latest && work.vertices && primitives))
        return NULL;
    vela_mesh mesh = {primitives};
    vela_usd_primvar smooth = {0};
    for (uint32_t i = 0; i < faces->subset_count && !vela_usd_failed(reader); i++) {
        vela_usd_primvar *primvars = faces->subsets[i].primvars;
        for (int kind = 0; lists[i] && kind < VELA_USD_PRIMVARS; kind++)
            check_primvar(&work, &primvars[kind]);
        if (faces->is_smooth && !primvars[VELA_USD_NORMALS].values.count)
            primvars[VELA_USD_NORMALS] = smooth = smooth.name ? smooth : smooth_normals(&work);
        faces->subsets[i].is_drawn = lists[i];
        if (lists[i])
            primitives[mesh.primitive_count++] =
                make_primitive(&work, &faces->subsets[i], lists[i]);
    }
    return mesh.primitive_count ? vela_usd_keep(reader, &mesh, 1, sizeof mesh) : NULL;
}
