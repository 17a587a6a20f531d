#include "render/shadow/survey.h"

#include <math.h>

enum {
    PAGES_PER_TASK = 16
};

typedef struct surveying {
    vela_page_survey *survey;
    const vela_objects *objects;
    vela_vec3 eye;
} surveying;

static void measure_due(void *user, uint32_t first, uint32_t end)
{
    const surveying *s = user;
    vela_simd_level level = vela_simd_best();
    for (uint32_t i = first; i < end; i++) {
        uint32_t page = s->survey->due.items[i], start = page * VELA_PAGE_OBJECTS;
        s->survey->pages.items[page] =
            (vela_surveyed_page){VELA_KERNEL_FOR(vela_measure_extent, level)(
                                     s->objects->boxes, start,
                                     VELA_MIN(start + VELA_PAGE_OBJECTS, s->objects->end), s->eye),
                                 s->eye, s->objects->page_stamps[page]};
    }
}

static float moved_from(const vela_surveyed_page *page, vela_vec3 eye)
{
    return vela_vec3_length(vela_vec3_subtract(eye, page->eye));
}

/* No object has come nearer by more than the eye has moved, nor is any outside the page's bounds.
 */
static bool may_be_within(const vela_surveyed_page *page, vela_vec3 eye, float distance)
{
    vela_box box = page->extent.bounds;
    vela_vec3 gap = {VELA_MAX(VELA_MAX(box.min.x - eye.x, eye.x - box.max.x), 0),
                     VELA_MAX(VELA_MAX(box.min.y - eye.y, eye.y - box.max.y), 0),
                     VELA_MAX(VELA_MAX(box.min.z - eye.z, eye.z - box.max.z), 0)};
    return sqrtf(page->extent.nearest_squared) - moved_from(page, eye) <= distance &&
           vela_vec3_length(gap) <= distance;
}

static bool is_current(const surveying *s, uint32_t page)
{
    return s->survey->pages.items[page].stamp == s->objects->page_stamps[page];
}

static void list_due(const surveying *s, uint32_t count)
{
    vela_page_survey *survey = s->survey;
    float within = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        const vela_surveyed_page *page = &survey->pages.items[i];
        float farthest = sqrtf(page->extent.nearest_squared) + moved_from(page, s->eye);
        within = is_current(s, i) && farthest < within ? farthest : within;
    }
    within *= 1.001f; /* For rounding. */
    survey->due.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const vela_surveyed_page *page = &survey->pages.items[i];
        if (!is_current(s, i) ||
            (moved_from(page, s->eye) != 0 && may_be_within(page, s->eye, within)))
            survey->due.items[survey->due.count++] = i;
    }
}

bool vela_page_survey_measure(vela_page_survey *survey, const vela_objects *objects, vela_vec3 eye,
                              vela_jobs *jobs, vela_extent *whole, vela_error *error)
{
    const vela_allocator *allocator = &objects->catalog->allocator;
    uint32_t count = (objects->end - 1) / VELA_PAGE_OBJECTS + 1;
    if (!vela_array_reserve(allocator, &survey->pages, count) ||
        !vela_array_reserve(allocator, &survey->due, count))
        return vela_fail_memory(error);
    while (survey->pages.count < count)
        survey->pages.items[survey->pages.count++] = (vela_surveyed_page){.stamp = UINT64_MAX};
    surveying s = {survey, objects, eye};
    list_due(&s, count);
    vela_parallel_for(jobs, survey->due.count, PAGES_PER_TASK, measure_due, &s);

    *whole = (vela_extent){vela_box_empty(), INFINITY};
    for (const vela_surveyed_page *page = survey->pages.items; count--; page++) {
        whole->bounds = vela_box_union(whole->bounds, page->extent.bounds);
        if (moved_from(page, eye) == 0)
            whole->nearest_squared = VELA_MIN(whole->nearest_squared, page->extent.nearest_squared);
    }
    return true;
}

void vela_page_survey_free(const vela_allocator *allocator, vela_page_survey *survey)
{
    vela_array_free(allocator, &survey->pages);
    vela_array_free(allocator, &survey->due);
}
