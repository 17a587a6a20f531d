#include "assets/usd/layer/value.h"

#include <stdlib.h>

enum {
    ALIGNMENT = 16,
    PAGE = 4096,
    LEAST_GARBAGE = 16 * PAGE,
    GARBAGE_PER_SPEC = 32, /* A sweep looks at every spec. */
};

static char *take_page(vela_usd_layer *layer, size_t size)
{
    vela_usd_pages *pages = &layer->pages;
    if (size != PAGE || pages->taken == pages->all.count) {
        vela_usd_page made = {vela_allocate(&layer->allocator, size, 1), size};
        if (!made.bytes || !vela_array_push(&layer->allocator, &pages->all, made)) {
            vela_free(&layer->allocator, made.bytes);
            return NULL;
        }
        pages->all.items[pages->all.count - 1] = pages->all.items[pages->taken];
        pages->all.items[pages->taken] = made;
    }
    pages->size += size;
    return pages->all.items[pages->taken++].bytes;
}

void *vela_usd_pages_take(vela_usd_layer *layer, const void *items, size_t count, size_t size)
{
    vela_usd_pages *pages = &layer->pages;
    size_t wanted;
    if (__builtin_mul_overflow(count, size, &wanted) || wanted > SIZE_MAX / 4)
        return NULL;
    size_t bytes = VELA_MAX((wanted + ALIGNMENT - 1) / ALIGNMENT, 1) * ALIGNMENT;
    char *block = bytes <= pages->room ? pages->next : take_page(layer, VELA_MAX(bytes, PAGE));
    if (!block)
        return NULL;
    if (bytes < PAGE) {
        pages->room = (bytes <= pages->room ? pages->room : PAGE) - bytes;
        pages->next = block + bytes;
    }
    return items ? memcpy(block, items, wanted) : block;
}

bool vela_usd_pages_are_due(const vela_usd_layer *layer)
{
    return layer->pages.size >
           2 * layer->pages.kept + LEAST_GARBAGE + (size_t)layer->specs.count * GARBAGE_PER_SPEC;
}

/* False for what was parsed or interned, none of which points into a page. */
static bool keep(vela_usd_pages *pages, const void *block)
{
    vela_usd_page *page = pages->all.items;
    for (uint32_t count = pages->taken; count > 1; count -= count / 2)
        if ((uintptr_t)page[count / 2].bytes <= (uintptr_t)block)
            page += count / 2;
    bool is_inside = (uintptr_t)block - (uintptr_t)page->bytes < page->size;
    page->is_used |= is_inside;
    return is_inside;
}

static void keep_value(vela_usd_pages *pages, vela_usd_value value)
{
    if (!value.data || !keep(pages, value.data) || vela_usd_is_numeric(value.type))
        return;
    for (uint32_t i = 0; i < value.count; i++) {
        if (value.type == VELA_USD_DICTIONARY) {
            keep_value(pages, value.entries[i].value);
        } else if (value.type == VELA_USD_SAMPLES) {
            keep_value(pages, value.samples[i].value);
        } else if (value.type == VELA_USD_ARC) {
            keep(pages, value.arcs[i].asset);
            keep_value(pages, value.arcs[i].custom_data);
        } else {
            keep(pages, value.texts[i]);
        }
    }
}

static void keep_state(vela_usd_pages *pages, const vela_usd_state *state)
{
    if (state->fields && keep(pages, state->fields))
        for (uint32_t i = 0; i < state->field_count; i++)
            keep_value(pages, state->fields[i].value);
}

static int compare_pages(const void *first, const void *second)
{
    uintptr_t a = (uintptr_t)((const vela_usd_page *)first)->bytes;
    uintptr_t b = (uintptr_t)((const vela_usd_page *)second)->bytes;
    return (a > b) - (a < b);
}

/* Pages of the usual size become spare, so that steady editing allocates nothing. */
static void release_unused(vela_usd_layer *layer)
{
    vela_usd_pages *pages = &layer->pages;
    vela_usd_page *all = pages->all.items;
    for (uint32_t i = pages->taken; i--;) {
        vela_usd_page page = all[i];
        all[i].is_used = false;
        if (page.is_used)
            continue;
        pages->size -= page.size;
        all[i] = all[--pages->taken];
        all[pages->taken] = page.size == PAGE ? page : all[--pages->all.count];
        if (page.size != PAGE)
            vela_free(&layer->allocator, page.bytes);
    }
    pages->kept = pages->size;
    pages->room = 0;
}

void vela_usd_pages_sweep(vela_usd_layer *layer)
{
    vela_usd_pages *pages = &layer->pages;
    if (!pages->taken)
        return;
    qsort(pages->all.items, pages->taken, sizeof *pages->all.items, compare_pages);
    for (vela_usd_spec spec = VELA_USD_ROOT; spec < layer->specs.count; spec++) {
        vela_usd_state *is = &layer->specs.items[spec].is;
        /* With no history, what was removed cannot come back. */
        if (is->fields && !layer->history.count && !vela_usd_spec_exists(layer, spec)) {
            is->fields = NULL;
            is->field_count = 0;
        }
        keep_state(pages, is);
    }
    for (uint32_t i = 0; i < layer->history.count; i++)
        keep_state(pages, &layer->history.items[i].other);
    release_unused(layer);
}

void vela_usd_pages_free(vela_usd_layer *layer)
{
    for (uint32_t i = 0; i < layer->pages.all.count; i++)
        vela_free(&layer->allocator, layer->pages.all.items[i].bytes);
    vela_array_free(&layer->allocator, &layer->pages.all);
}
