#include "render/flat/flat.h"

#include "render/renderer.h"

#include <uv.h>

vela_flat *vela_renderer_flat(vela_renderer *renderer, vela_error *error)
{
    if (renderer->flat)
        return renderer->flat;
    vela_flat *flat = vela_allocate(&renderer->allocator, 1, sizeof *flat);
    if (!flat) {
        vela_fail_memory(error);
        return NULL;
    }
    *flat = (vela_flat){
        renderer->allocator,
        renderer,
        renderer->scene,
        .finder = vela_image_finder_start(vela_scene_assets(renderer->scene)),
        .fonts = vela_fonts_start(renderer->allocator, vela_scene_assets(renderer->scene)),
        .sheet = vela_glyph_sheet_start()};
    return renderer->flat = flat;
}

void vela_flat_destroy(vela_flat *flat)
{
    if (!flat)
        return;
    vela_allocator allocator = flat->allocator;
    while (flat->canvases.count)
        vela_canvas_destroy(flat->canvases.items[flat->canvases.count - 1]);
    vela_gl_release_flat(flat->renderer->gl, flat);
    vela_sprites_free(&flat->sprites);
    vela_flat_lights_free(&allocator, &flat->lights);
    vela_fonts_free(&flat->fonts);
    vela_glyph_sheet_free(&allocator, &flat->sheet);
    vela_array_free(&allocator, &flat->layout.letters);
    vela_array_free(&allocator, &flat->canvases);
    vela_array_free(&allocator, &flat->formatted);
    vela_array_free(&allocator, &flat->scratch);
    vela_array_free(&allocator, &flat->shown_canvases);
    vela_free(&allocator, flat);
}

bool vela_renderer_set_fonts(vela_renderer *renderer, const vela_asset *fonts, uint32_t count,
                             vela_error *error)
{
    vela_flat *flat = vela_renderer_flat(renderer, error);
    return flat && vela_renderer_require_idle(renderer, error) &&
           vela_fonts_set_fallbacks(&flat->fonts, fonts, count, error);
}

vela_2d_statistics vela_renderer_2d_statistics(const vela_renderer *renderer)
{
    return renderer->flat ? renderer->flat->statistics : (vela_2d_statistics){0};
}

static void time_frame(vela_flat *flat)
{
    uint64_t now = uv_hrtime();
    if (flat->last_frame)
        flat->frame_seconds[flat->frame_count++ % VELA_TIMED_FRAMES] =
            (float)(now - flat->last_frame) * 1e-9f;
    flat->last_frame = now;
}

static void forget_glyphs(vela_flat *flat)
{
    vela_glyph_sheet_clear(&flat->sheet);
    flat->fonts_generation = flat->fonts.generation;
    for (uint32_t i = 0; i < flat->canvases.count; i++)
        flat->canvases.items[i]->placed_glyphs = 0;
}

static bool place_glyphs(vela_flat *flat, vela_error *error)
{
    for (uint32_t i = 0; i < flat->canvases.count; i++)
        if (!vela_canvas_place_glyphs(flat->canvases.items[i], error))
            return false;
    if (!flat->sheet.needed_height)
        flat->sheet.needed_height = flat->sheet.shelves.height;
    return true;
}

/* A full or cluttered sheet is started again, with only what is still shown. */
static bool prepare_text(vela_flat *flat, vela_error *error)
{
    vela_fonts_follow(&flat->fonts);
    if (flat->fonts_generation != flat->fonts.generation ||
        vela_glyph_sheet_is_cluttered(&flat->sheet))
        forget_glyphs(flat);
    vela_error cause;
    if (place_glyphs(flat, &cause))
        return true;
    if (cause.code != VELA_ERROR_LIMIT)
        return vela_fail(error, cause.code, "%s", cause.message);
    forget_glyphs(flat);
    return place_glyphs(flat, error);
}

static bool need_textures(vela_flat *flat, const vela_quad_order *order, vela_error *error)
{
    for (uint32_t i = 0; i < order->batches.count; i++) {
        const vela_quad_batch *batch = &order->batches.items[i];
        for (uint32_t slot = 0; slot < batch->texture_count; slot++)
            if (vela_asset_texture(flat->fonts.assets, batch->textures[slot]) &&
                !vela_catalog_find_texture(
                    &flat->renderer->catalog, batch->textures[slot],
                    batch->linear[slot] ? VELA_TEXTURE_DATA : VELA_TEXTURE_PREMULTIPLIED, error))
                return false;
    }
    return true;
}

static bool bring_up_to_date(vela_flat *flat, const vela_quads *list, vela_quad_order *order,
                             vela_error *error)
{
    if (!order->current) {
        if (!vela_quads_sort(&flat->allocator, list, order, &flat->scratch, error))
            return false;
        flat->statistics.sorted_quads += order->entries.count;
    }
    return need_textures(flat, order, error);
}

static bool prepare_canvases(vela_flat *flat, vela_error *error)
{
    if (!vela_array_reserve(&flat->allocator, &flat->shown_canvases, 2 * flat->canvases.count))
        return vela_fail_memory(error);
    for (uint32_t i = 0; i < flat->canvases.count; i++) {
        vela_canvas *canvas = flat->canvases.items[i];
        if (!bring_up_to_date(flat, &canvas->list, &canvas->order, error))
            return false;
    }
    return prepare_text(flat, error);
}

static bool prepare_sprites(vela_flat *flat, vela_error *error)
{
    vela_renderer *renderer = flat->renderer;
    const vela_scene_components *builtins = vela_scene_builtins(flat->scene);
    if (!vela_sprites_update(&flat->sprites, flat->allocator, flat->scene, builtins->sprite,
                             renderer->jobs, error) ||
        !vela_flat_lights_update(&flat->lights, &flat->allocator, flat->scene, builtins->light_2d,
                                 error))
        return false;
    for (uint32_t camera = 0; camera < renderer->shots.list.count; camera++) {
        const vela_shot *shot = &renderer->shots.list.items[camera];
        vela_quad_order *order = vela_sprites_order(&flat->sprites, camera, &shot->viewpoint);
        if (order ? !bring_up_to_date(flat, &flat->sprites.list, order, error)
                  : !vela_fail_memory(error))
            return false;
    }
    return true;
}

bool vela_flat_begin_frame(vela_renderer *renderer, vela_error *error)
{
    bool has_sprites = vela_component_count(vela_scene_graph(renderer->scene),
                                            vela_scene_builtins(renderer->scene)->sprite);
    if (!renderer->flat && !has_sprites)
        return true;
    vela_flat *flat = vela_renderer_flat(renderer, error);
    if (!flat)
        return false;
    time_frame(flat);
    flat->statistics = (vela_2d_statistics){0};
    if (flat->fault.code) {
        vela_error_set(error, flat->fault.code, "drawing in 2D: %s", flat->fault.message);
        flat->fault.code = VELA_OK;
        return false;
    }
    return prepare_canvases(flat, error) &&
           (!(has_sprites || flat->sprites.scene) || prepare_sprites(flat, error));
}

void vela_flat_spend_canvases(vela_flat *flat)
{
    for (uint32_t i = 0; flat && i < flat->canvases.count; i++) {
        vela_canvas *canvas = flat->canvases.items[i];
        if (canvas->spent)
            vela_canvas_empty(canvas);
        canvas->spent = !canvas->desc.keep;
    }
}

void vela_flat_list_canvases(vela_flat *flat, const vela_viewpoint *viewpoint)
{
    vela_sort_item *items = flat->shown_canvases.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < flat->canvases.count; i++) {
        const vela_canvas *canvas = flat->canvases.items[i];
        vela_node node = canvas->desc.node;
        if (canvas == flat->lines || !canvas->order.entries.count || !node.id != !viewpoint)
            continue;
        if (!viewpoint)
            items[count++] = (vela_sort_item){
                vela_quad_key(canvas->desc.order, (vela_vec3){0}, (vela_vec3){0}), i};
        else if (vela_node_visible_layers(flat->scene, node) & viewpoint->layers)
            items[count++] = (vela_sort_item){
                vela_quad_key(canvas->desc.order, vela_node_world_position(flat->scene, node),
                              viewpoint->back),
                i};
    }
    if (count > 1)
        vela_sort(items, items + count, count);
    flat->shown_canvases.count = count;
}
