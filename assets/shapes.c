#include <vela/shapes.h>

#include "base/memory.h"

#include <math.h>

enum {
    SLICES = 48,        /* Around the axis. */
    QUARTER_STEPS = 12, /* Along a quarter circle of a profile. */
    MOST_RINGS = 2 * (QUARTER_STEPS + 1),
    MOST_VERTICES = MOST_RINGS * (SLICES + 1),
};

typedef struct shape {
    vela_vec3 positions[MOST_VERTICES], normals[MOST_VERTICES];
    vela_vec2 uvs[MOST_VERTICES];
    uint32_t indices[MOST_VERTICES * 6];
    uint32_t vertex_count, index_count;
} shape;

/* A point of the outline that is turned about Y. Outlines run from top to bottom. */
typedef struct ring {
    float radius, y;
    vela_vec2 normal; /* Outwards, and up. */
    float v;
} ring;

static bool check_sizes(const char *name, float a, float b, float c, vela_error *error)
{
    return (a > 0 && b > 0 && c > 0 && isfinite(a + b + c)) ||
           vela_fail(error, VELA_ERROR_ARGUMENT, "the sizes of a %s must be positive and finite",
                     name);
}

static void add_vertex(shape *out, vela_vec3 position, vela_vec3 normal, vela_vec2 uv)
{
    out->positions[out->vertex_count] = position;
    out->normals[out->vertex_count] = normal;
    out->uvs[out->vertex_count++] = uv;
}

static void add_triangle(shape *out, uint32_t a, uint32_t b, uint32_t c)
{
    out->indices[out->index_count++] = a;
    out->indices[out->index_count++] = b;
    out->indices[out->index_count++] = c;
}

/* A rectangle that reaches `right` and `up` from its centre. */
static void add_face(shape *out, vela_vec3 centre, vela_vec3 right, vela_vec3 up)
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
static void add_turned(shape *out, const ring *rings, uint32_t count)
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

static void add_bottom(shape *out, float radius, float y)
{
    add_turned(out, (ring[]){{radius, y, {0, -1}}, {0, y, {0, -1}}}, 2);
}

static vela_asset finish(vela_assets *assets, const shape *made, vela_error *error)
{
    vela_primitive primitive = {
        .vertex_count = made->vertex_count,
        .index_count = made->index_count,
        .indices = made->indices,
        .positions = made->positions,
        .normals = made->normals,
        .uvs = {made->uvs},
    };
    return vela_mesh_create(assets, &(vela_mesh){&primitive, 1}, error);
}

vela_asset vela_mesh_box(vela_assets *assets, float width, float height, float depth,
                         vela_error *error)
{
    if (!check_sizes("box", width, height, depth, error))
        return (vela_asset){0};
    shape box = {0};
    for (int side = -1; side <= 1; side += 2) {
        float x = width / 2, y = height / 2, z = depth / 2, sign = (float)side;
        add_face(&box, (vela_vec3){sign * x, 0, 0}, (vela_vec3){0, 0, -sign * z},
                 (vela_vec3){0, y, 0});
        add_face(&box, (vela_vec3){0, sign * y, 0}, (vela_vec3){x, 0, 0},
                 (vela_vec3){0, 0, -sign * z});
        add_face(&box, (vela_vec3){0, 0, sign * z}, (vela_vec3){sign * x, 0, 0},
                 (vela_vec3){0, y, 0});
    }
    return finish(assets, &box, error);
}

vela_asset vela_mesh_plane(vela_assets *assets, float width, float depth, vela_error *error)
{
    if (!check_sizes("plane", width, depth, 1, error))
        return (vela_asset){0};
    shape plane = {0};
    add_face(&plane, (vela_vec3){0}, (vela_vec3){width / 2, 0, 0}, (vela_vec3){0, 0, -depth / 2});
    return finish(assets, &plane, error);
}

vela_asset vela_mesh_cylinder(vela_assets *assets, float radius, float height, vela_error *error)
{
    if (!check_sizes("cylinder", radius, height, 1, error))
        return (vela_asset){0};
    shape cylinder = {0};
    float top = height / 2;
    add_turned(&cylinder, (ring[]){{0, top, {0, 1}}, {radius, top, {0, 1}}}, 2);
    add_turned(&cylinder, (ring[]){{radius, top, {1, 0}, 0}, {radius, -top, {1, 0}, 1}}, 2);
    add_bottom(&cylinder, radius, -top);
    return finish(assets, &cylinder, error);
}

vela_asset vela_mesh_cone(vela_assets *assets, float radius, float height, vela_error *error)
{
    if (!check_sizes("cone", radius, height, 1, error))
        return (vela_asset){0};
    shape cone = {0};
    float slant = hypotf(radius, height);
    vela_vec2 normal = {height / slant, radius / slant};
    add_turned(&cone, (ring[]){{0, height / 2, normal, 0}, {radius, -height / 2, normal, 1}}, 2);
    add_bottom(&cone, radius, -height / 2);
    return finish(assets, &cone, error);
}

/* Two half spheres with `straight` metres of tube between them. */
static vela_asset make_rounded(vela_assets *assets, float radius, float straight, vela_error *error)
{
    ring rings[MOST_RINGS];
    for (int i = 0; i <= QUARTER_STEPS; i++) {
        float angle = VELA_PI / 2 * (float)i / QUARTER_STEPS;
        float out = sinf(angle), up = i == QUARTER_STEPS ? 0 : cosf(angle);
        float y = straight / 2 + radius * up, v = radius * angle / (radius * VELA_PI + straight);
        rings[i] = (ring){radius * out, y, {out, up}, v};
        rings[MOST_RINGS - 1 - i] = (ring){radius * out, -y, {out, -up}, 1 - v};
    }
    shape rounded = {0};
    add_turned(&rounded, rings, MOST_RINGS);
    return finish(assets, &rounded, error);
}

vela_asset vela_mesh_sphere(vela_assets *assets, float radius, vela_error *error)
{
    return check_sizes("sphere", radius, 1, 1, error) ? make_rounded(assets, radius, 0, error)
                                                      : (vela_asset){0};
}

vela_asset vela_mesh_capsule(vela_assets *assets, float radius, float height, vela_error *error)
{
    if (!check_sizes("capsule", radius, height, 1, error))
        return (vela_asset){0};
    if (height >= 2 * radius)
        return make_rounded(assets, radius, height - 2 * radius, error);
    vela_error_set(error, VELA_ERROR_ARGUMENT, "a capsule's height is at least twice its radius");
    return (vela_asset){0};
}

vela_asset vela_mesh_torus(vela_assets *assets, float radius, float tube_radius, vela_error *error)
{
    if (!check_sizes("torus", radius, tube_radius, 1, error))
        return (vela_asset){0};
    if (tube_radius > radius) {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "a torus's radius is at least that of its tube");
        return (vela_asset){0};
    }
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
    shape torus = {0};
    add_turned(&torus, rings, STEPS + 1);
    return finish(assets, &torus, error);
}
