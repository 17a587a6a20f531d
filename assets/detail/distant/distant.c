#include "assets/detail/distant/distant.h"

#include "assets/detail/detail.h"
#include "assets/detail/distant/collapse.h"
#include "assets/detail/distant/hull.h"
#include "assets/detail/distant/refit.h"
#include "assets/detail/streams.h"

struct vela_distant {
    vela_arena *arena;
    const vela_primitive *primitive;
    vela_draft base;
    const vela_seams *seams;
    vela_gallery *gallery;
    vela_fitter *fitter; /* NULL unless drafts may have vertices of their own. */
    vela_hull *hull;     /* NULL unless it is also convex. */
    vela_collapser *collapser;
    uint32_t *places, count; /* What that has left. */
};

vela_distant *vela_distant_create(vela_arena *arena, const vela_draft *base,
                                  const vela_seams *seams, vela_gallery *gallery)
{
    const vela_primitive *primitive = base->vertices;
    vela_distant *d = vela_arena_allocate(arena, 1, sizeof *d);
    uint32_t *places = vela_arena_allocate(arena, base->index_count, sizeof *places);
    if (!d || !places)
        return NULL;
    *d = (vela_distant){arena, primitive, *base, seams, gallery, .places = places};
    if (!vela_detail_may_add_vertices(primitive))
        return d;
    if (vela_is_convex(primitive->positions, base->indices, base->index_count) &&
        !(d->hull =
              vela_hull_create(arena, primitive->positions, base->indices, base->index_count)))
        return NULL;
    return (d->fitter = vela_fitter_create(arena, primitive)) ? d : NULL;
}

/* Of triangles between places. `points` is NULL, or has where each corner is to be. */
static bool finish_draft(const vela_distant *d, const uint32_t *places, const vela_vec3 *points,
                         uint32_t count, vela_draft *draft)
{
    *draft = (vela_draft){d->primitive, .index_count = count, VELA_UNJUDGED};
    if (!count)
        return true;
    if (!(draft->indices = vela_arena_copy(d->arena, places, count, sizeof *places)))
        return false;
    vela_seams_reopen(d->seams, d->primitive, draft->indices, count);
    if (points) {
        vela_primitive *own = vela_vertices_pick(d->arena, d->primitive, draft->indices, count);
        draft->sources = vela_arena_copy(d->arena, draft->indices, count, sizeof *places);
        if (!own || !draft->sources)
            return false;
        own->positions = points;
        draft->vertices = own;
        for (uint32_t i = 0; i < count; i++)
            draft->indices[i] = i;
    }
    if (d->fitter && !vela_fitter_refit(d->fitter, d->gallery, draft))
        return false;
    vela_gallery_judge(d->gallery, draft);
    return true;
}

/* Its points start at the places that the collapser has left, and take after those. */
static bool draft_hull(const vela_distant *d, vela_draft *draft)
{
    uint32_t starts[VELA_MOST_HULL_POINTS], count = 0, corners[VELA_MOST_HULL_CORNERS];
    vela_vec3 points[VELA_MOST_HULL_POINTS], by_corner[VELA_MOST_HULL_CORNERS];
    for (uint32_t i = 0; i < d->count && count < d->count / 6 + 2; i++) {
        uint32_t known = 0;
        while (known < count && starts[known] != d->places[i])
            known++;
        points[known] = d->seams->positions[starts[known] = d->places[i]];
        count += known == count;
    }
    uint32_t used = count < 4 ? 0 : vela_hull_fit(d->hull, points, count, corners);
    for (uint32_t i = 0; i < used; i++) {
        by_corner[i] = points[corners[i]];
        corners[i] = starts[corners[i]];
    }
    return finish_draft(d, corners, by_corner, used, draft);
}

bool vela_distant_draft(vela_distant *d, uint32_t most, vela_draft *draft)
{
    if (most > d->count &&
        !(d->collapser = vela_collapser_create(d->arena, d->primitive, d->seams, d->base.indices,
                                               d->base.index_count)))
        return false;
    d->count = vela_collapser_reduce(d->collapser, most, d->places);
    if (!finish_draft(d, d->places, NULL, d->count, draft))
        return false;
    if (!d->hull || d->count > VELA_MOST_HULL_CORNERS)
        return true;
    vela_draft other;
    if (!draft_hull(d, &other))
        return false;
    int finish = isfinite(draft->grain[VELA_FINISH_USUAL]) ? VELA_FINISH_USUAL : VELA_FINISH_PLAIN;
    if (other.grain[finish] < draft->grain[finish])
        *draft = other;
    return true;
}
