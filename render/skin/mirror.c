#include "render/skin/mirror.h"

#include <string.h>

bool vela_mirror_reserve(const vela_allocator *allocator, vela_mirror *mirror, size_t size)
{
    size_t had = mirror->page_count, pages = (size + VELA_MIRROR_PAGE - 1) / VELA_MIRROR_PAGE;
    if (pages <= had)
        return true;
    pages = VELA_MAX(pages, had + had / 2);
    if (!vela_resize(allocator, &mirror->bytes, pages, VELA_MIRROR_PAGE) ||
        !vela_resize(allocator, &mirror->changed, pages, 1))
        return false;
    memset(mirror->bytes + had * VELA_MIRROR_PAGE, 0, (pages - had) * VELA_MIRROR_PAGE);
    memset(mirror->changed + had, 0, pages - had);
    mirror->page_count = pages;
    return true;
}

void vela_mirror_free(const vela_allocator *allocator, vela_mirror *mirror)
{
    vela_free(allocator, mirror->bytes);
    vela_free(allocator, mirror->changed);
}

void *vela_mirror_edit(vela_mirror *mirror, size_t first, size_t size)
{
    for (size_t page = first / VELA_MIRROR_PAGE; page * VELA_MIRROR_PAGE < first + size; page++)
        __atomic_store_n(&mirror->changed[page], 1, __ATOMIC_RELAXED);
    if (!__atomic_load_n(&mirror->any_changed, __ATOMIC_RELAXED))
        __atomic_store_n(&mirror->any_changed, true, __ATOMIC_RELAXED);
    return mirror->bytes + first;
}
