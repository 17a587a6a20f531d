#include "render/flat/scene/sprites.h"

#include "render/flat/image/image.h"

#include <math.h>

/* What may have changed an order. Depth along an axis matters only to cameras that look along it,
 * so a game whose sprites move in a plane never sorts them again. */
typedef enum change {
    CHANGE_X = 1 << 0, /* Then Y and Z. */
    CHANGE_LOOKS = 1 << 3,
    CHANGE_SLICES = 1 << 4,
} change;

enum {
    GRAIN = 2048
};

static uint32_t seat_number(const vela_sprites *sprites, vela_node node)
{
    uint32_t index = vela_vertex_index(node);
    return index < sprites->seat_of.count ? sprites->seat_of.items[index] : 0;
}

static void make_stale(vela_sprites *sprites, uint32_t seat)
{
    if (!sprites->seats.items[seat].stale)
        sprites->stale.items[sprites->stale.count++] = seat;
    sprites->seats.items[seat].stale = true;
}

static void sign_changed(void *user, vela_vertex node, const void *value)
{
    (void)value;
    uint32_t number = seat_number(user, node);
    if (number)
        make_stale(user, number - 1);
}

static void sprite_removed(void *user, vela_vertex node, const void *value)
{
    (void)value;
    vela_sprites *sprites = user;
    uint32_t number = seat_number(sprites, node);
    if (!number)
        return;
    sprites->seat_of.items[vela_vertex_index(node)] = 0;
    sprites->seats.items[number - 1].node = (vela_node){0};
    sprites->seats.items[number - 1].sliced = false;
    sprites->list.looks.items[number - 1].layers = 0;
    sprites->vacant++;
    sprites->changes |= CHANGE_LOOKS;
}

/* Placing */

static uint32_t place(const vela_sprites *sprites, uint32_t position, const vela_affine *world)
{
    const vela_sprite_seat *seat = &sprites->seats.items[position];
    vela_flat_quad *quad = &sprites->list.quads.items[position];
    vela_vec3 before = vela_quad_middle(quad), origin = vela_affine_column(world, 3), across, down;
    vela_vec3 right = vela_affine_column(world, 0), up = vela_affine_column(world, 1);
    if (quad->flags & VELA_QUAD_BILLBOARD) {
        float wide = vela_vec3_length(right), tall = vela_vec3_length(up);
        across = (vela_vec3){seat->size.x * wide, seat->corner.x * wide};
        down = (vela_vec3){seat->size.y * tall, -seat->corner.y * tall};
    } else {
        origin = vela_vec3_add(origin, vela_vec3_add(vela_vec3_scale(right, seat->corner.x),
                                                     vela_vec3_scale(up, seat->corner.y)));
        across = vela_vec3_scale(right, seat->size.x);
        down = vela_vec3_scale(up, -seat->size.y);
    }
    vela_vec3 sum = vela_vec3_add(origin, vela_vec3_add(across, down));
    if (!isfinite(sum.x + sum.y + sum.z))
        origin = across = down = (vela_vec3){0};
    quad->origin = origin;
    quad->across = across;
    quad->down = down;
    vela_quads_mark(&sprites->list, position);
    vela_vec3 after = vela_quad_middle(quad);
    return (after.x != before.x) | (after.y != before.y) << 1 | (after.z != before.z) << 2;
}

static void report(vela_sprites *sprites, uint32_t changes)
{
    if (changes & ~__atomic_load_n(&sprites->changes, __ATOMIC_RELAXED))
        __atomic_fetch_or(&sprites->changes, changes, __ATOMIC_RELAXED);
}

static void move_run(void *user, const vela_run *run)
{
    vela_sprites *sprites = user;
    const vela_affine *worlds = run->columns[0];
    uint32_t changes = 0;
    for (uint32_t i = 0; i < run->count; i++) {
        uint32_t number = seat_number(sprites, run->vertices[i]);
        if (number && !sprites->seats.items[number - 1].stale)
            changes |= place(sprites, number - 1, &worlds[i]);
    }
    report(sprites, changes);
}

/* Reading components */

static float metres_per_pixel(const vela_sprite *sprite)
{
    return 1 / (sprite->pixels_per_metre > 0 ? sprite->pixels_per_metre : 100);
}

static const vela_sprite *sprite_of(const vela_sprites *sprites, vela_node node)
{
    return vela_component_get(vela_scene_graph(sprites->scene), node, sprites->component);
}

static uint32_t read_seat(const vela_sprites *sprites, uint32_t position, vela_image_finder *finder)
{
    vela_sprite_seat *seat = &sprites->seats.items[position];
    const vela_sprite *sprite = sprite_of(sprites, seat->node);
    seat->stale = false;
    if (!sprite)
        return 0;
    vela_found_image image;
    bool shown = vela_image_find(finder, &sprite->image, &image);
    vela_vec2 size = vela_image_fit(image.size, sprite->size,
                                    sprite->image.asset.id ? metres_per_pixel(sprite) : 1);
    vela_quad_look look = {image.texture, sprite->lit ? image.normals : (vela_asset){0},
                           sprite->order,
                           shown ? vela_node_visible_layers(sprites->scene, seat->node) : 0};
    vela_flat_quad *quad = &sprites->list.quads.items[position];
    uint32_t flags = image.flags | (sprite->lit ? VELA_QUAD_LIT : 0) |
                     (sprite->billboard ? VELA_QUAD_BILLBOARD : 0);
    bool sliced = vela_vec4_any(image.borders);
    bool differs = memcmp(&look, &sprites->list.looks.items[position], sizeof look) != 0 ||
                   flags != quad->flags % VELA_QUAD_DETAIL || sliced != seat->sliced;

    *seat =
        (vela_sprite_seat){seat->node,
                           {-(0.5f + sprite->pivot.x) * size.x, (0.5f - sprite->pivot.y) * size.y},
                           size,
                           sliced};
    sprites->list.looks.items[position] = look;
    quad->flags = flags;
    quad->source = image.source;
    vela_quad_set_color(quad, vela_color_or_white(sprite->color));
    const vela_affine *world = vela_component_get(vela_scene_graph(sprites->scene), seat->node,
                                                  vela_scene_builtins(sprites->scene)->world);
    return place(sprites, position, world) | (differs ? CHANGE_LOOKS : 0) |
           (sliced ? CHANGE_SLICES : 0);
}

static void read_range(void *user, uint32_t first, uint32_t end)
{
    vela_sprites *sprites = user;
    vela_image_finder finder = vela_image_finder_start(vela_scene_assets(sprites->scene));
    uint32_t changes = 0;
    for (uint32_t i = first; i < end; i++)
        changes |= read_seat(sprites, sprites->stale.items[i], &finder);
    report(sprites, changes);
}

/* Its units are the image's pixels, so that the shader's edges are as soft as on a canvas. */
static bool list_slices(vela_sprites *sprites)
{
    vela_image_finder finder = vela_image_finder_start(vela_scene_assets(sprites->scene));
    sprites->list.details.count = 0;
    for (uint32_t i = 0; i < sprites->seats.count; i++) {
        const vela_sprite_seat *seat = &sprites->seats.items[i];
        if (!seat->sliced)
            continue;
        const vela_sprite *sprite = sprite_of(sprites, seat->node);
        vela_found_image image;
        vela_image_find(&finder, &sprite->image, &image);
        float pixel = metres_per_pixel(sprite);
        vela_quad_detail detail = {VELA_UNCLIPPED, .slices = image.borders,
                                   .size = {seat->size.x / pixel, seat->size.y / pixel},
                                   .slice_scale = 1};
        uint32_t *flags = &sprites->list.quads.items[i].flags;
        uint32_t added = vela_quads_add_detail(&sprites->allocator, &sprites->list, &detail);
        if (!added)
            return false;
        *flags = *flags % VELA_QUAD_DETAIL | added;
        vela_quads_mark(&sprites->list, i);
    }
    return true;
}

/* Seats */

static void close_gaps(vela_sprites *sprites)
{
    vela_quads *list = &sprites->list;
    uint32_t count = sprites->seats.count;
    sprites->seats.count = sprites->stale.count = sprites->vacant = 0;
    list->quads.count = list->looks.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        vela_sprite_seat seat = sprites->seats.items[i];
        if (!seat.node.id)
            continue;
        if (seat.stale)
            sprites->stale.items[sprites->stale.count++] = sprites->seats.count;
        sprites->seats.items[sprites->seats.count++] = seat;
        sprites->seat_of.items[vela_vertex_index(seat.node)] = sprites->seats.count;
        vela_quads_add(list, &list->quads.items[i], list->looks.items[i]);
    }
    sprites->changes |= CHANGE_LOOKS;
}

static bool make_room(vela_sprites *sprites, vela_error *error)
{
    const vela_graph *graph = vela_scene_graph(sprites->scene);
    const vela_allocator *allocator = &sprites->allocator;
    uint32_t live = vela_component_count(graph, sprites->component);
    if (sprites->vacant > live || (sprites->vacant && sprites->vacant + live > VELA_MAX_QUADS))
        close_gaps(sprites);
    uint32_t total = sprites->vacant + live, indices = vela_graph_index_limit(graph);
    if (!vela_quads_reserve(allocator, &sprites->list, total - sprites->seats.count, error))
        return false;
    if (!vela_array_reserve(allocator, &sprites->seats, total) ||
        !vela_array_reserve(allocator, &sprites->stale, total) ||
        !vela_array_reserve(allocator, &sprites->seat_of, indices))
        return vela_fail_memory(error);
    while (sprites->seat_of.count < indices)
        sprites->seat_of.items[sprites->seat_of.count++] = 0;
    return true;
}

static void take_edits(vela_sprites *sprites)
{
    for (vela_run run = vela_query_begin(sprites->edited); vela_run_next(&run);) {
        for (uint32_t i = 0; i < run.count; i++) {
            uint32_t *number = &sprites->seat_of.items[vela_vertex_index(run.vertices[i])];
            if (!*number) {
                sprites->seats.items[sprites->seats.count++] = (vela_sprite_seat){run.vertices[i]};
                vela_quads_add(&sprites->list, &(vela_flat_quad){0}, (vela_quad_look){0});
                *number = sprites->seats.count;
            }
            make_stale(sprites, *number - 1);
        }
    }
    for (int sign = 0; sign < VELA_SPRITE_SIGNS; sign++)
        for (vela_run run = vela_query_begin(sprites->signed_anew[sign]); vela_run_next(&run);)
            for (uint32_t i = 0; i < run.count; i++)
                sign_changed(sprites, run.vertices[i], NULL);

    const vela_assets *assets = vela_scene_assets(sprites->scene);
    uint64_t revision = assets ? vela_assets_revision(assets) : 0;
    for (uint32_t i = 0; revision != sprites->assets_revision && i < sprites->seats.count; i++)
        make_stale(sprites, i);
    sprites->assets_revision = revision;
}

static vela_query *query_changes(const vela_sprites *sprites, vela_component component,
                                 vela_error *error)
{
    vela_query_desc desc = {.terms = {{component, .changed = true}}, .ungrouped = true};
    return vela_query_create(vela_scene_graph(sprites->scene), &desc, error);
}

static bool start(vela_sprites *sprites, vela_error *error)
{
    vela_graph *graph = vela_scene_graph(sprites->scene);
    const vela_scene_components *builtins = vela_scene_builtins(sprites->scene);
    sprites->signs[0] = builtins->disabled;
    sprites->signs[1] = vela_component_find(graph, "vela.layers");
    for (int i = 0; i < VELA_SPRITE_SIGNS; i++)
        if (!(sprites->signed_anew[i] = query_changes(sprites, sprites->signs[i], error)) ||
            !vela_component_observe(graph, sprites->signs[i], sign_changed, sprites, error))
            return false;
    return (sprites->moved = query_changes(sprites, builtins->world, error)) &&
           (sprites->edited = query_changes(sprites, sprites->component, error)) &&
           vela_component_observe(graph, sprites->component, sprite_removed, sprites, error);
}

bool vela_sprites_update(vela_sprites *sprites, vela_allocator allocator, vela_scene *scene,
                         vela_component component, vela_jobs *jobs, vela_error *error)
{
    if (!sprites->scene) {
        *sprites = (vela_sprites){allocator, scene, component};
        if (!start(sprites, error)) {
            vela_sprites_free(sprites);
            return false;
        }
    }
    if (!make_room(sprites, error))
        return false;
    take_edits(sprites);
    vela_parallel_query(jobs, sprites->moved, NULL, move_run, sprites);
    vela_parallel_for(jobs, sprites->stale.count, GRAIN, read_range, sprites);
    sprites->stale.count = 0;
    if (sprites->changes & CHANGE_SLICES && !list_slices(sprites))
        return vela_fail_memory(error);
    for (uint32_t i = 0; i < sprites->orders.count; i++) {
        vela_quad_order *order = &sprites->orders.items[i];
        uint32_t axes =
            (order->back.x != 0) | (order->back.y != 0) << 1 | (order->back.z != 0) << 2;
        order->current &= !(sprites->changes & (axes * CHANGE_X | CHANGE_LOOKS));
    }
    sprites->changes = 0;
    return true;
}

void vela_sprites_free(vela_sprites *sprites)
{
    if (!sprites->scene)
        return;
    vela_graph *graph = vela_scene_graph(sprites->scene);
    vela_component_unobserve(graph, sprites->component, sprite_removed, sprites);
    for (int i = 0; i < VELA_SPRITE_SIGNS; i++) {
        vela_component_unobserve(graph, sprites->signs[i], sign_changed, sprites);
        vela_query_destroy(sprites->signed_anew[i]);
    }
    vela_query_destroy(sprites->moved);
    vela_query_destroy(sprites->edited);
    const vela_allocator *allocator = &sprites->allocator;
    for (uint32_t i = 0; i < sprites->orders.count; i++)
        vela_quad_order_free(allocator, &sprites->orders.items[i]);
    vela_quads_free(allocator, &sprites->list);
    vela_array_free(allocator, &sprites->orders);
    vela_array_free(allocator, &sprites->seats);
    vela_array_free(allocator, &sprites->seat_of);
    vela_array_free(allocator, &sprites->stale);
    *sprites = (vela_sprites){0};
}

vela_quad_order *vela_sprites_order(vela_sprites *sprites, uint32_t camera,
                                    const vela_viewpoint *viewpoint)
{
    while (sprites->orders.count <= camera)
        if (!vela_array_push(&sprites->allocator, &sprites->orders, (vela_quad_order){0}))
            return NULL;
    vela_quad_order *order = &sprites->orders.items[camera];
    vela_vec3 back = viewpoint->back;
    order->current &= order->layers == viewpoint->layers && order->back.x == back.x &&
                      order->back.y == back.y && order->back.z == back.z;
    order->back = back;
    order->layers = viewpoint->layers;
    return order;
}
