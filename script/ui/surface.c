/* What a surface owns: its records, their texts, and references to assets. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <vela/asset_type.h>
#include <vela/loading.h>

#include "script/ui/ui.h"

void *vela_ui_reallocate(const vela_allocator *allocator, void *block, size_t size)
{
    if (allocator->reallocate)
        return block || size ? allocator->reallocate(allocator->user, block, size) : NULL;
    if (size)
        return realloc(block, size);
    free(block);
    return NULL;
}

bool vela_ui_reserve(const vela_ui *ui, void *items, uint32_t *capacity, size_t count, size_t size,
                     vela_error *error)
{
    if (count <= *capacity)
        return true;
    size_t grown = count + count / 2 + 8;
    char *block;
    memcpy((void *)&block, items, sizeof block);
    block = vela_ui_reallocate(&ui->allocator, block, grown * size);
    if (!block) {
        vela_error_set(error, VELA_ERROR_MEMORY, "out of memory");
        return false;
    }
    memset(block + *capacity * size, 0, (grown - *capacity) * size);
    memcpy(items, (void *)&block, sizeof block);
    *capacity = (uint32_t)grown;
    return true;
}

bool vela_ui_text_set(const vela_ui *ui, vela_ui_text *text, const void *bytes, size_t length,
                      vela_error *error)
{
    if (length > VELA_UI_MAX_TEXT) {
        vela_error_set(error, VELA_ERROR_LIMIT, "a text may have %u bytes", VELA_UI_MAX_TEXT);
        return false;
    }
    if (!vela_ui_reserve(ui, (void *)&text->bytes, &text->capacity, length + 1, 1, error))
        return false;
    memcpy(text->bytes, bytes, length);
    text->bytes[length] = '\0';
    return true;
}

/* vela_canvas_scale, without its lag of a frame. */
float vela_ui_surface_scale(const vela_ui_surface *surface)
{
    vela_vec2 picture = surface->ui->picture_size, design = surface->design_size;
    float fit = fminf(design.x > 0 ? picture.x / design.x : INFINITY,
                      design.y > 0 ? picture.y / design.y : INFINITY);
    return fit < INFINITY ? fit : surface->ui->pixel_scale;
}

bool vela_ui_surface_reserve(vela_ui_surface *surface, size_t count, vela_error *error)
{
    if (count > VELA_UI_MAX_ELEMENTS) {
        vela_error_set(error, VELA_ERROR_LIMIT, "a UI may have %u elements", VELA_UI_MAX_ELEMENTS);
        return false;
    }
    /* Texts first, so that every record has one. */
    return vela_ui_reserve(surface->ui, (void *)&surface->texts, &surface->text_capacity,
                           count > surface->record_capacity ? 2 * count + 8 : 0,
                           sizeof *surface->texts, error) &&
           vela_ui_reserve(surface->ui, (void *)&surface->records, &surface->record_capacity, count,
                           sizeof *surface->records, error);
}

static bool follow(const vela_assets *assets, vela_ui_slot *slot)
{
    uint64_t revision = vela_asset_revision(assets, slot->asset);
    if (revision == slot->revision)
        return false;
    slot->revision = revision;
    slot->is_font =
        vela_asset_expected_type(assets, slot->asset) == vela_asset_type_find(assets, "font");
    slot->image_size = vela_image_size(assets, &(vela_image){slot->asset});
    return true;
}

uint32_t vela_ui_surface_hold(vela_ui_surface *surface, const char *path, vela_error *error)
{
    uint32_t index = 0;
    while (index < surface->slot_capacity && surface->slots[index].asset.id)
        index++;
    if (!vela_ui_reserve(surface->ui, (void *)&surface->slots, &surface->slot_capacity, index + 1,
                         sizeof *surface->slots, error))
        return 0;
    vela_assets *assets = vela_app_assets(surface->ui->app);
    vela_ui_slot *slot = &surface->slots[index];
    slot->asset = vela_asset_request(assets, path, 0, error);
    follow(assets, slot);
    return slot->asset.id ? index + 1 : 0;
}

const vela_ui_slot *vela_ui_surface_slot(const vela_ui_surface *surface, uint32_t slot)
{
    static const vela_ui_slot empty;
    return slot && slot <= surface->slot_capacity ? &surface->slots[slot - 1] : &empty;
}

void vela_ui_surface_release(vela_ui_surface *surface, uint32_t slot)
{
    vela_asset asset = vela_ui_surface_slot(surface, slot)->asset;
    if (!asset.id)
        return;
    vela_asset_release(vela_app_assets(surface->ui->app), asset, NULL);
    surface->slots[slot - 1] = (vela_ui_slot){0};
}

bool vela_ui_surface_follow_assets(vela_ui_surface *surface)
{
    bool changed = false;
    for (uint32_t i = 0; i < surface->slot_capacity; i++)
        changed |= follow(vela_app_assets(surface->ui->app), &surface->slots[i]);
    surface->stale |= changed;
    return changed;
}

void vela_ui_surface_free(vela_ui_surface *surface)
{
    const vela_ui *ui = surface->ui;
    if (!surface->canvas)
        return;
    vela_app_renderer(ui->app); /* For its context. */
    vela_canvas_destroy(surface->canvas);
    for (uint32_t slot = 1; slot <= surface->slot_capacity; slot++)
        vela_ui_surface_release(surface, slot);
    for (uint32_t i = 0; i < surface->text_capacity; i++)
        vela_ui_reallocate(&ui->allocator, surface->texts[i].bytes, 0);
    vela_ui_reallocate(&ui->allocator, surface->texts, 0);
    vela_ui_reallocate(&ui->allocator, surface->records, 0);
    vela_ui_reallocate(&ui->allocator, surface->slots, 0);
    *surface = (vela_ui_surface){0};
}
