#include "assets/detail/drafts.h"

#include "assets/detail/collapse.h"
#include "assets/detail/detail.h"
#include "assets/detail/refit.h"
#include "assets/detail/seams.h"

#include <math.h>
#include <meshoptimizer.h>

enum {
    MOST_DISTANT_TRIANGLES = 1024,
    MOST_COLLAPSED = 4096, /* Triangles. */
    VERTEX_CACHE = 32,
};

/* A level must be this much cheaper than the last, to be worth its memory and its draws. */
#define LARGEST_SHARE 0.8f
#define DISTANT_SHARE 0.6f
#define FARTHEST 0.25f /* That one step may move the surface, as a share of its size. */

/* What the simplifier may alter. Each is allowed only once the last can do no more. */
typedef enum liberty {
    INSIDES,
    OPEN_EDGES, /* They may meet another mesh's. */
    SEAMS,      /* Of UVs, colours or normals. */
    LIBERTY_COUNT,
} liberty;

typedef struct drafting {
    vela_arena *arena;
    vela_drafts *drafts;
    const vela_primitive *primitive;
    uint32_t target_count;
    const atomic_bool *stop;
    vela_seams seams;
    vela_gallery *gallery;
    vela_survey *survey;
    liberty allowed;
    uint32_t near_count, last_near;
} drafting;

static bool goes_on(const drafting *d)
{
    return d->drafts->count < VELA_MOST_DRAFTS && !(d->stop && *d->stop);
}

/* Its triangles over the primitive's vertices, or over places. NULL if memory is short. */
static uint32_t *copy_indices(const drafting *d, const vela_draft *from, bool as_places)
{
    uint32_t *indices = vela_arena_allocate(d->arena, from->index_count, sizeof *indices);
    for (uint32_t i = 0; indices && i < from->index_count; i++)
        indices[i] = as_places ? d->seams.places[from->indices[i]] : from->indices[i];
    return indices;
}

/* Near levels, on the primitive's vertices */

/* The steps are as fine as will still reach the distant levels with those that are left. */
static uint32_t next_target(uint32_t triangles, uint32_t levels_left)
{
    for (uint32_t percent = 60;; percent -= 5) {
        uint64_t last = triangles;
        for (uint32_t i = 0; i < levels_left; i++)
            last = last * percent / 100;
        if (last <= MOST_DISTANT_TRIANGLES / 4 || percent == 20)
            return VELA_MAX((uint32_t)((uint64_t)triangles * percent / 100), VELA_FEWEST_TRIANGLES);
    }
}

/* In place. The simplifier sees a seam wherever two vertices are in one place, used or not, so to
 * cross them it is shown each place once. Until then it may stray only as far as so many triangles
 * should: forced further, it would ruin the shape to spare the seams. */
static uint32_t simplify(const drafting *d, uint32_t *indices, uint32_t count, size_t wanted,
                         liberty allowed)
{
    bool crosses = allowed == SEAMS;
    const vela_vec3 *positions = crosses ? d->seams.positions : d->primitive->positions;
    return (uint32_t)meshopt_simplify(
        indices, indices, count, &positions->x,
        crosses ? d->seams.count : d->primitive->vertex_count, sizeof *positions, wanted,
        crosses ? FARTHEST : fminf(FARTHEST, sqrtf(1 / (float)wanted)),
        allowed == INSIDES ? meshopt_SimplifyLockBorder : 0, NULL);
}

/* Each is simplified from the last, and surveyed against the first. It stops at one that is small,
 * and has more than `enough` error. */
static bool draft_near(drafting *d, float enough)
{
    vela_drafts *drafts = d->drafts;
    while (d->allowed < LIBERTY_COUNT && d->near_count < VELA_MAX_LEVELS - 1 && goes_on(d)) {
        const vela_draft *last = &drafts->items[d->last_near];
        uint32_t triangles = last->index_count / 3;
        if (triangles <= VELA_FEWEST_TRIANGLES ||
            (triangles <= MOST_DISTANT_TRIANGLES && last->errors[VELA_FINISH_ROUGH] > enough))
            break;
        vela_draft next = {d->primitive, NULL, copy_indices(d, last, d->allowed == SEAMS),
                           .errors = VELA_UNJUDGED, .surveyed = true};
        if (!next.indices)
            return false;
        size_t wanted = 3 * (size_t)next_target(triangles, VELA_MAX_LEVELS - 1 - d->near_count);
        next.index_count = simplify(d, next.indices, last->index_count, wanted, d->allowed);
        if (next.index_count &&
            (float)next.index_count <= LARGEST_SHARE * (float)last->index_count) {
            if (d->allowed == SEAMS)
                vela_seams_reopen(&d->seams, d->primitive, next.indices, next.index_count);
            vela_survey_measure(d->survey, next.indices, next.index_count, next.errors);
        }
        if (isfinite(next.errors[VELA_FINISH_ROUGH])) {
            for (int finish = 0; finish < VELA_FINISH_COUNT; finish++)
                next.errors[finish] = fmaxf(next.errors[finish], last->errors[finish]);
            drafts->items[d->last_near = drafts->count++] = next;
            d->near_count++;
        } else if (++d->allowed == SEAMS) {
            vela_survey_cross_seams(d->survey, d->seams.places);
        }
    }
    return true;
}

/* Distant levels, for when the whole primitive is some tens of pixels wide */

/* Sets `base` to triangles few enough for the collapser, or none. Where the simplifier is stuck,
 * the vertices in each cell of a grid are joined. */
static bool find_base(const drafting *d, vela_draft *base)
{
    const vela_draft *from = d->drafts->items;
    while (from + 1 < d->drafts->items + d->drafts->count && from->index_count > 3 * MOST_COLLAPSED)
        from++;
    *base = *from;
    if (base->index_count <= 3 * MOST_COLLAPSED)
        return true;
    const vela_seams *seams = &d->seams;
    if (!(base->indices = copy_indices(d, from, true)))
        return false;
    size_t wanted = (size_t)3 * MOST_COLLAPSED;
    base->index_count = simplify(d, base->indices, base->index_count, wanted, SEAMS);
    if (base->index_count > wanted)
        base->index_count = (uint32_t)meshopt_simplifySloppy(
            base->indices, base->indices, base->index_count, &seams->positions->x, seams->count,
            sizeof *seams->positions, wanted, 1, NULL);
    vela_seams_reopen(seams, d->primitive, base->indices, base->index_count);
    return true;
}

static bool draft_distant(drafting *d)
{
    vela_draft base;
    if (!find_base(d, &base))
        return false;
    if (!base.index_count)
        return true;
    vela_collapser *collapser =
        vela_collapser_create(d->arena, d->primitive, &d->seams, base.indices, base.index_count);
    uint32_t *places = vela_arena_allocate(d->arena, base.index_count, sizeof *places);
    bool refits = vela_detail_may_add_vertices(d->primitive);
    vela_fitter *fitter = refits ? vela_fitter_create(d->arena, d->primitive) : NULL;
    if (!collapser || !places || (refits && !fitter))
        return false;
    uint32_t count = VELA_MIN(base.index_count, 3 * MOST_DISTANT_TRIANGLES);
    for (int failures = 0; failures < 2 && goes_on(d);) {
        uint32_t most =
            VELA_MAX((uint32_t)(DISTANT_SHARE * (float)count), 3 * VELA_FEWEST_TRIANGLES);
        if ((float)most > LARGEST_SHARE * (float)count ||
            !(count = vela_collapser_reduce(collapser, most, places)))
            break;
        vela_draft next = {d->primitive, NULL,
                           vela_arena_copy(d->arena, places, count, sizeof *places), count,
                           VELA_UNJUDGED};
        if (!next.indices)
            return false;
        vela_seams_reopen(&d->seams, d->primitive, next.indices, count);
        if (refits && !vela_fitter_refit(fitter, d->gallery, &next))
            return false;
        vela_gallery_judge(d->gallery, &next);
        if (isfinite(next.errors[VELA_FINISH_ROUGH]))
            d->drafts->items[d->drafts->count++] = next;
        else
            failures++;
    }
    return true;
}

/* Choosing among them */

uint32_t vela_vertex_work(const uint32_t *indices, uint32_t count, uint32_t vertex_count)
{
    return meshopt_analyzeVertexCache(indices, count, vertex_count, VERTEX_CACHE, 0, 0)
        .vertices_transformed;
}

typedef struct priced {
    vela_draft draft;
    float cost;
} priced;

static void drop(priced *list, uint32_t *count, uint32_t number)
{
    memmove(list + number, list + number + 1, (--*count - number) * sizeof *list);
}

/* The share of work that a level saves, times the share of distances at which it does. */
static float worth(const priced *list, uint32_t count, uint32_t number)
{
    float saved = 1 - list[number].cost / list[number - 1].cost, reach = 0;
    for (int finish = 0; finish < VELA_FINISH_COUNT; finish++) {
        float own = list[number].draft.errors[finish];
        float next = number + 1 < count ? list[number + 1].draft.errors[finish] : INFINITY;
        reach += own < next ? (finish == VELA_FINISH_ROUGH ? 1 : 0.25f) * (1 - own / next) : 0;
    }
    /* Views with one sample stay with it. */
    reach += !list[number].draft.grainy && number + 1 < count && list[number + 1].draft.grainy;
    bool outdone = number + 1 < count && list[number].draft.errors[VELA_FINISH_ROUGH] >
                                             list[number + 1].draft.errors[VELA_FINISH_ROUGH];
    return outdone ? -1 : saved * reach;
}

static void keep_best(vela_drafts *drafts)
{
    priced list[VELA_MOST_DRAFTS];
    uint32_t count = 0;
    for (vela_draft *at = drafts->items; at < drafts->items + drafts->count; at++) {
        uint32_t vertices = at->vertices->vertex_count, place = count++;
        if (place)
            meshopt_optimizeVertexCache(at->indices, at->indices, at->index_count, vertices);
        float cost = (float)vela_vertex_work(at->indices, at->index_count, vertices) +
                     (float)at->index_count / 3;
        for (; place > 1 && list[place - 1].cost < cost; place--)
            list[place] = list[place - 1];
        list[place] = (priced){*at, cost};
    }
    while (count > 1) {
        uint32_t least = 1;
        for (uint32_t i = 2; i < count; i++)
            least = worth(list, count, i) < worth(list, count, least) ? i : least;
        if (count <= VELA_MAX_LEVELS && worth(list, count, least) > 0.02f)
            break;
        drop(list, &count, least);
    }
    for (drafts->count = 1; drafts->count < count; drafts->count++) {
        vela_draft *kept = &drafts->items[drafts->count];
        *kept = list[drafts->count].draft;
        kept->grainy |= kept[-1].grainy;
        for (int finish = 0; finish < VELA_FINISH_COUNT; finish++)
            kept->errors[finish] = fmaxf(kept->errors[finish], kept[-1].errors[finish]);
    }
}

bool vela_drafts_make(vela_arena *arena, vela_drafts *drafts, uint32_t target_count,
                      const atomic_bool *stop)
{
    const vela_draft *full = drafts->items;
    drafting d = {arena, drafts, full->vertices, target_count, stop};
    d.gallery = vela_gallery_create(arena, d.primitive, target_count, full->indices,
                                    3 * MOST_DISTANT_TRIANGLES);
    d.survey = vela_survey_create(arena, d.primitive, target_count, full->indices);
    if (!d.gallery || !d.survey || !vela_seams_find(arena, d.primitive, full->indices, &d.seams))
        return false;
    /* Where pictures can judge, fitted vertices nearly always do better. */
    float grain = vela_gallery_grain(d.gallery);
    bool refits = vela_detail_may_add_vertices(d.primitive);
    if (!draft_near(&d, refits ? grain : INFINITY))
        return false;
    if (isfinite(grain) && !draft_distant(&d))
        return false;
    bool fell_short = drafts->items[drafts->count - 1].index_count > 3 * MOST_DISTANT_TRIANGLES / 8;
    if (fell_short && !draft_near(&d, INFINITY))
        return false;
    /* A survey cannot tell how a crowd would look, but a small enough error cannot show in one. */
    for (uint32_t i = 1; i < drafts->count && !(stop && *stop); i++) {
        vela_draft *near = &drafts->items[i];
        if (near->surveyed && near->errors[VELA_FINISH_ROUGH] > grain / 2)
            vela_gallery_judge(d.gallery, near);
    }
    keep_best(drafts);
    return true;
}
