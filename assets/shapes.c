#include <vela/shapes.h>

#include "assets/shapes.h"
#include "base/memory.h"

#include <math.h>

enum {
    SLICES = VELA_SHAPE_SLICES,
    QUARTER_STEPS = VELA_SHAPE_STEPS,
    MOST_RINGS = VELA_SHAPE_RINGS,
};

/* A point of the outline that is turned about Y. Outlines run from top to bottom. */
typedef struct ring {
    float radius, y;
    vela_vec2 normal; /* Outwards, and up. */
    float v;
} ring;

static void add_vertex(vela_shape *out, vela_vec3 position, vela_vec3 normal, vela_vec2 uv)
{
    out->positions[out->vertex_count] = position;
    out->normals[out->vertex_count] = normal;
    out->uvs[out->vertex_count++] = uv;
}

static void add_triangle(vela_shape *out, uint32_t a, uint32_t b, uint32_t c)
{
    out->indices[out->index_count++] = a;
    out->indices[out->index_count++] = b;
    out->indices[out->index_count++] = c;
}

/* A rectangle that reaches `right` and `up` from its centre. */
static void add_face(vela_shape *out, vela_vec3 centre, vela_vec3 right, vela_vec3 up)
{
    vela_vec3 normal = vela_vec3_cross(vela_vec3_normalize(right), vela_vec3_normalize(up));
    uint32_t first = out->vertex_count;
    for (int corner = 0; corner < 4; corner++) {
        vela_vec2 uv = {(float)(corner & 1), (float)(corner >> 1)};
        vela_vec3 offset =
            vela_vec3_add(vela_vec3_scale(right, 2 * uv.x - 1), vela_vec3_scale(up, 1 - 2 * uv.y));
        add_vertex(out, vela_vec3_add(centre, offset), normal, uv);
    }
    add_triangle(out, first, first + 2, first + 3);
    add_triangle(out, first, first + 3, first + 1);
}

/* A flat outline is a cap, and gets its picture as a disc; the others wrap theirs around. */
static void add_turned(vela_shape *out, const ring *rings, uint32_t count)
{
    uint32_t first = out->vertex_count;
    bool cap = count == 2 && rings[0].y == rings[1].y;
    for (const ring *at = rings; at < rings + count; at++) {
        for (int slice = 0; slice <= SLICES; slice++) {
            /* The seam is at the back, and its two sides meet exactly. */
            float angle = 2 * VELA_PI * (float)(slice % SLICES) / SLICES;
            float x = -sinf(angle), z = -cosf(angle), reach = at->radius > 0 ? 0.5f : 0;
            vela_vec2 disc = {0.5f + x * reach, 0.5f + z * reach * at->normal.y};
            add_vertex(out, (vela_vec3){x * at->radius, at->y, z * at->radius},
                       (vela_vec3){x * at->normal.x, at->normal.y, z * at->normal.x},
                       cap ? disc : (vela_vec2){(float)slice / SLICES, at->v});
        }
    }
    for (uint32_t i = 0; i + 1 < count; i++) {
        if (rings[i].radius == rings[i + 1].radius && rings[i].y == rings[i + 1].y)
            continue;
        for (uint32_t slice = 0; slice < SLICES; slice++) {
            uint32_t top = first + i * (SLICES + 1) + slice, bottom = top + SLICES + 1;
            if (rings[i + 1].radius > 0)
                add_triangle(out, top, bottom, bottom + 1);
            if (rings[i].radius > 0)
                add_triangle(out, top, bottom + 1, top + 1);
        }
    }
}

static void add_bottom(vela_shape *out, float radius, float y)
{
    add_turned(out, (ring[]){{radius, y, {0, -1}}, {0, y, {0, -1}}}, 2);
}

static void add_box(vela_shape *out, float x, float y, float z)
{
    for (int side = -1; side <= 1; side += 2) {
        float sign = (float)side;
        add_face(out, (vela_vec3){sign * x, 0, 0}, (vela_vec3){0, 0, -sign * z},
                 (vela_vec3){0, y, 0});
        add_face(out, (vela_vec3){0, sign * y, 0}, (vela_vec3){x, 0, 0},
                 (vela_vec3){0, 0, -sign * z});
        add_face(out, (vela_vec3){0, 0, sign * z}, (vela_vec3){sign * x, 0, 0},
                 (vela_vec3){0, y, 0});
    }
}

static void add_cylinder(vela_shape *out, float radius, float top)
{
    add_turned(out, (ring[]){{0, top, {0, 1}}, {radius, top, {0, 1}}}, 2);
    add_turned(out, (ring[]){{radius, top, {1, 0}, 0}, {radius, -top, {1, 0}, 1}}, 2);
    add_bottom(out, radius, -top);
}

static void add_cone(vela_shape *out, float radius, float height)
{
    float slant = hypotf(radius, height);
    vela_vec2 normal = {height / slant, radius / slant};
    add_turned(out, (ring[]){{0, height / 2, normal, 0}, {radius, -height / 2, normal, 1}}, 2);
    add_bottom(out, radius, -height / 2);
}

/* Two half spheres with `straight` metres of tube between them. */
static void add_rounded(vela_shape *out, float radius, float straight)
{
    ring rings[MOST_RINGS];
    for (int i = 0; i <= QUARTER_STEPS; i++) {
        float angle = VELA_PI / 2 * (float)i / QUARTER_STEPS;
        float away = sinf(angle), up = i == QUARTER_STEPS ? 0 : cosf(angle);
        float y = straight / 2 + radius * up, v = radius * angle / (radius * VELA_PI + straight);
        rings[i] = (ring){radius * away, y, {away, up}, v};
        rings[MOST_RINGS - 1 - i] = (ring){radius * away, -y, {away, -up}, 1 - v};
    }
    add_turned(out, rings, MOST_RINGS);
}

static void add_torus(vela_shape *out, float radius, float tube_radius)
{
    enum {
        STEPS = 2 * QUARTER_STEPS
    };
    ring rings[STEPS + 1];
    for (int i = 0; i <= STEPS; i++) { /* From the inside, over the top. */
        float angle = 2 * VELA_PI * (float)(i % STEPS) / STEPS;
        vela_vec2 normal = {-cosf(angle), sinf(angle)};
        rings[i] = (ring){radius + tube_radius * normal.x, tube_radius * normal.y, normal,
                          (float)i / STEPS};
    }
    add_turned(out, rings, STEPS + 1);
}

bool vela_shape_make(vela_shape *out, vela_shape_kind kind, const float sizes[3], vela_error *error)
{
    static const char *const names[] = {"box",  "plane",   "sphere", "cylinder",
                                        "cone", "capsule", "torus"};
    float a = sizes[0], b = sizes[1], c = sizes[2];
    if (!(a > 0 && b > 0 && c > 0 && isfinite(a + b + c)))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "the sizes of a %s must be positive and finite", names[kind]);
    if (kind == VELA_SHAPE_CAPSULE && b < 2 * a)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "a capsule's height is at least twice its radius");
    if (kind == VELA_SHAPE_TORUS && b > a)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "a torus's radius is at least that of its tube");
    if (kind == VELA_SHAPE_BOX)
        add_box(out, a / 2, b / 2, c / 2);
    else if (kind == VELA_SHAPE_PLANE)
        add_face(out, (vela_vec3){0}, (vela_vec3){a / 2, 0, 0}, (vela_vec3){0, 0, -b / 2});
    else if (kind == VELA_SHAPE_CYLINDER)
        add_cylinder(out, a, b / 2);
    else if (kind == VELA_SHAPE_CONE)
        add_cone(out, a, b);
    else if (kind == VELA_SHAPE_TORUS)
        add_torus(out, a, b);
    else
        add_rounded(out, a, kind == VELA_SHAPE_CAPSULE ? b - 2 * a : 0);
    return true;
}

vela_primitive vela_shape_primitive(const vela_shape *made)
{
    return (vela_primitive){
        .vertex_count = made->vertex_count,
        .index_count = made->index_count,
        .indices = made->indices,
        .positions = made->positions,
        .normals = made->normals,
        .uvs = {made->uvs},
    };
}

static vela_asset create(vela_assets *assets, vela_shape_kind kind, float a, float b, float c,
                         vela_error *error)
{
    vela_shape made = {0};
    if (!vela_shape_make(&made, kind, (float[]){a, b, c}, error))
        return (vela_asset){0};
    vela_primitive primitive = vela_shape_primitive(&made);
    return vela_mesh_create(assets, &(vela_mesh){&primitive, 1}, error);
}

vela_asset vela_mesh_box(vela_assets *assets, float width, float height, float depth,
                         vela_error *error)
{
    return create(assets, VELA_SHAPE_BOX, width, height, depth, error);
}

vela_asset vela_mesh_plane(vela_assets *assets, float width, float depth, vela_error *error)
{
    return create(assets, VELA_SHAPE_PLANE, width, depth, 1, error);
}

vela_asset vela_mesh_sphere(vela_assets *assets, float radius, vela_error *error)
{
    return create(assets, VELA_SHAPE_SPHERE, radius, 1, 1, error);
}

vela_asset vela_mesh_cylinder(vela_assets *assets, float radius, float height, vela_error *error)
{
    return create(assets, VELA_SHAPE_CYLINDER, radius, height, 1, error);
}

vela_asset vela_mesh_cone(vela_assets *assets, float radius, float height, vela_error *error)
{
    return create(assets, VELA_SHAPE_CONE, radius, height, 1, error);
}

vela_asset vela_mesh_capsule(vela_assets *assets, float radius, float height, vela_error *error)
{
    return create(assets, VELA_SHAPE_CAPSULE, radius, height, 1, error);
}

vela_asset vela_mesh_torus(vela_assets *assets, float radius, float tube_radius, vela_error *error)
{
    return create(assets, VELA_SHAPE_TORUS, radius, tube_radius, 1, error);
}
