#include "scene/space/shape.h"

#include "assets/twins.h"
#include "base/containers/hash.h"

#include <stdatomic.h>
#include <vela/jobs.h>

static uint32_t count_triangles(const vela_primitive *primitive)
{
    uint32_t corners = primitive->indices ? primitive->index_count : primitive->vertex_count;
    return primitive->topology == VELA_TRIANGLES ? corners / 3 : 0;
}

static void copy_triangles(vela_shape *shape, const vela_mesh *mesh, uint32_t primitive,
                           vela_bounds_item *items)
{
    const vela_primitive *source = &mesh->primitives[primitive];
    for (uint32_t number = 0, count = count_triangles(source); number < count; number++) {
        vela_shape_triangle triangle = {.primitive = primitive, .number = number};
        for (uint32_t corner = 0, at = 3 * number; corner < 3; corner++, at++)
            triangle.corners[corner] =
                source->positions[source->indices ? source->indices[at] : at];
        vela_box box = {triangle.corners[0], triangle.corners[0]};
        box = vela_box_add_point(vela_box_add_point(box, triangle.corners[1]), triangle.corners[2]);
        items[shape->triangle_count] = (vela_bounds_item){box, UINT32_MAX, shape->triangle_count};
        shape->triangles[shape->triangle_count++] = triangle;
    }
}

static void empty(const vela_allocator *allocator, vela_shape *shape)
{
    vela_bounds_free(allocator, &shape->tree);
    vela_free(allocator, shape->triangles);
    shape->triangles = NULL;
    shape->triangle_count = 0;
    shape->bounds = vela_box_empty();
}

/* False, leaving it empty, if memory is short. */
static bool build(const vela_allocator *allocator, vela_shape *shape, const vela_mesh *mesh)
{
    size_t count = 0;
    for (uint32_t i = 0; i < mesh->primitive_count; i++)
        count += count_triangles(&mesh->primitives[i]);
    if (count > UINT32_MAX)
        return false;
    vela_bounds_item *items = vela_allocate(allocator, count, sizeof *items);
    shape->triangles = vela_allocate(allocator, count, sizeof *shape->triangles);
    bool built = items && shape->triangles;
    for (uint32_t i = 0; built && i < mesh->primitive_count; i++) {
        copy_triangles(shape, mesh, i, items);
        /* The mesh's own bounds hold its coarse levels too. */
        shape->bounds = vela_box_union(shape->bounds, mesh->primitives[i].bounds);
    }
    built = built && vela_bounds_build(allocator, &shape->tree, items, shape->triangle_count);
    vela_free(allocator, items);
    if (!built)
        empty(allocator, shape);
    return built;
}

bool vela_shapes_start(const vela_allocator *allocator, vela_shapes *shapes)
{
    shapes->first_vacant = 1;
    return vela_array_push(allocator, &shapes->all, (vela_shape){.bounds = vela_box_empty()});
}

uint32_t vela_shapes_find(const vela_allocator *allocator, vela_shapes *shapes,
                          const vela_assets *assets, vela_asset mesh)
{
    mesh = vela_asset_original(assets, mesh, VELA_ASSET_MESH);
    uint32_t hash = vela_hash_integer(mesh.id), number;
    vela_hash_probe probe = vela_hash_index_probe(&shapes->by_mesh, hash);
    while ((number = vela_hash_index_next(&shapes->by_mesh, &probe)))
        if (shapes->all.items[number].mesh.id == mesh.id)
            return number;

    number = shapes->first_vacant;
    while (number < shapes->all.count && shapes->all.items[number].mesh.id)
        number++;
    if (!vela_hash_index_reserve(allocator, &shapes->by_mesh, 1) ||
        !vela_array_reserve(allocator, &shapes->all, number + 1))
        return 0;
    shapes->all.items[number] = (vela_shape){mesh, .is_new = true, .bounds = vela_box_empty()};
    shapes->all.count = VELA_MAX(shapes->all.count, number + 1);
    shapes->first_vacant = number + 1;
    shapes->has_new = true;
    vela_hash_index_insert(&shapes->by_mesh, hash, number);
    return number;
}

typedef struct shape_work {
    const vela_allocator *allocator;
    vela_shapes *shapes;
    const vela_assets *assets;
    atomic_bool failed;
} shape_work;

static void build_shapes(void *user, uint32_t first, uint32_t end)
{
    shape_work *work = user;
    const vela_assets *assets = work->assets;
    for (uint32_t number = first; number < end; number++) {
        vela_shape *shape = &work->shapes->all.items[number];
        uint64_t revision = shape->mesh.id ? vela_asset_revision(assets, shape->mesh) : 0;
        shape->replaced = revision != shape->revision;
        if (!shape->replaced)
            continue;
        empty(work->allocator, shape);
        const vela_mesh *mesh = vela_asset_mesh(assets, shape->mesh);
        bool built = !mesh || vela_asset_is_twin(assets, shape->mesh, VELA_ASSET_MESH) ||
                     build(work->allocator, shape, mesh);
        shape->revision = built ? revision : 0;
        if (!built)
            work->failed = true;
    }
}

/* A shape stays until its mesh is freed, so that a mesh which comes and goes is built once. */
static void forget_shape(vela_shapes *shapes, uint32_t number)
{
    vela_shape *shape = &shapes->all.items[number];
    vela_hash_index_remove(&shapes->by_mesh, vela_hash_integer(shape->mesh.id), number);
    shape->mesh = (vela_asset){0};
    shapes->first_vacant = VELA_MIN(shapes->first_vacant, number);
}

bool vela_shapes_follow(const vela_allocator *allocator, vela_shapes *shapes,
                        const vela_assets *assets, vela_jobs *jobs, bool *any_replaced)
{
    *any_replaced = false;
    uint64_t revision = assets ? vela_assets_revision(assets) : 0;
    if (!shapes->has_new && revision == shapes->assets_revision)
        return true;
    shape_work work = {allocator, shapes, assets};
    vela_parallel_for(jobs, shapes->all.count, 0, build_shapes, &work);
    if (work.failed)
        return false;
    for (uint32_t number = 1; number < shapes->all.count; number++) {
        vela_shape *shape = &shapes->all.items[number];
        *any_replaced |= shape->replaced && shape->users && !shape->is_new;
        shape->is_new = false;
        if (shape->mesh.id && !shape->users && !shape->revision)
            forget_shape(shapes, number);
    }
    shapes->assets_revision = revision;
    shapes->has_new = false;
    return true;
}

void vela_shapes_free(const vela_allocator *allocator, vela_shapes *shapes)
{
    for (uint32_t number = 0; number < shapes->all.count; number++)
        empty(allocator, &shapes->all.items[number]);
    vela_array_free(allocator, &shapes->all);
    vela_hash_index_free(allocator, &shapes->by_mesh);
}
