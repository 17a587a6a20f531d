/* Keeps the extent of the scene page by page, so that a frame measures only the pages that have
 * changed, or that the eye may have come nearest to. */
#ifndef VELA_RENDER_SURVEY_H
#define VELA_RENDER_SURVEY_H

#include "render/frame/objects.h"
#include "render/shadow/extent.h"

typedef struct vela_surveyed_page {
    vela_extent extent;
    vela_vec3 eye;  /* From which it was measured. */
    uint64_t stamp; /* That of the objects at the time. */
} vela_surveyed_page;

/* A zeroed one is empty. */
typedef struct vela_page_survey {
    VELA_ARRAY(vela_surveyed_page) pages;
    vela_indices due;
} vela_page_survey;

/* It takes in what is out of view, so that turning the camera changes nothing. */
bool vela_page_survey_measure(vela_page_survey *survey, const vela_objects *objects, vela_vec3 eye,
                              vela_jobs *jobs, vela_extent *whole, vela_error *error);
void vela_page_survey_free(const vela_allocator *allocator, vela_page_survey *survey);

#endif
