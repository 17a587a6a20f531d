#include "scene/space/shape.h"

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

bool vela_shape_build(const vela_allocator *allocator, vela_shape *shape, const vela_mesh *mesh)
{
    size_t count = 0;
    for (uint32_t i = 0; i < mesh->primitive_count; i++)
        count += count_triangles(&mesh->primitives[i]);
    if (count > UINT32_MAX)
        return false;
    vela_bounds_item *items = vela_allocate(allocator, count, sizeof *items);
    shape->triangles = vela_allocate(allocator, count, sizeof *shape->triangles);
    bool built = items && shape->triangles;
    for (uint32_t i = 0; built && i < mesh->primitive_count; i++)
        copy_triangles(shape, mesh, i, items);
    built = built && vela_bounds_build(allocator, &shape->tree, items, shape->triangle_count);
    vela_free(allocator, items);
    shape->bounds = mesh->bounds;
    if (!built)
        vela_shape_empty(allocator, shape);
    return built;
}

void vela_shape_empty(const vela_allocator *allocator, vela_shape *shape)
{
    vela_bounds_free(allocator, &shape->tree);
    vela_free(allocator, shape->triangles);
    shape->triangles = NULL;
    shape->triangle_count = 0;
    shape->bounds = vela_box_empty();
}
