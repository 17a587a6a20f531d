#include "assets/detail/drafts.h"

#include "assets/detail/detail.h"
#include "assets/detail/distant/distant.h"

#include <math.h>
#include <meshoptimizer.h>

enum {
    MOST_DISTANT_TRIANGLES = 1024,
    MOST_COLLAPSED = 4096, /* Triangles. */
    MOST_SEARCHES = 3,
};

/* A level must be this much cheaper than the last, to be worth its memory and its draws. */
#define LARGEST_SHARE 0.8f
#define DISTANT_SHARE 0.6f
#define SEARCHED_SHARE 0.96f
#define AIMED_GRAIN 0.98f
#define FARTHEST 0.25f /* That one step may move the surface, as a share of its size. */

/* What the simplifier may alter. Each is allowed only once the last can do no more. */
typedef enum liberty {
    INSIDES,
    OPEN_EDGES, /* They may meet another mesh's. */
    SEAMS,      /* Of UVs, colours or normals. */
    LIBERTY_COUNT,
} liberty;

typedef struct trial {
    uint32_t count; /* Of indices. Zero if there has been none. */
    float grain;
} trial;

struct vela_drafter {
    vela_arena *arena;
    vela_drafts *drafts;
    const vela_primitive *primitive;
    uint32_t target_count;
    uint32_t stage;
    bool again; /* That has more to do. */
    vela_seams seams;
    vela_gallery *gallery;
    vela_survey *survey;

    liberty allowed;
    uint32_t near_count, last_near, judged;
    bool fell_short;

    vela_distant *distant;
    trial reached, smooth, grainy; /* The last, and the nearest on each side of a grain of one. */
    uint32_t failures, searches;
};

static bool has_room(const vela_drafter *d)
{
    return d->drafts->count < VELA_MOST_DRAFTS;
}

/* Its triangles over the primitive's vertices, or over places. NULL if memory is short. */
static uint32_t *copy_indices(const vela_drafter *d, const vela_draft *from, bool as_places)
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
static uint32_t simplify(const vela_drafter *d, uint32_t *indices, uint32_t count, size_t wanted,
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
static bool draft_near(vela_drafter *d, float enough)
{
    vela_drafts *drafts = d->drafts;
    const vela_draft *last = &drafts->items[d->last_near];
    uint32_t triangles = last->index_count / 3;
    d->again = d->allowed < LIBERTY_COUNT && d->near_count < VELA_MAX_LEVELS - 1 && has_room(d) &&
               triangles > VELA_FEWEST_TRIANGLES &&
               (triangles > MOST_DISTANT_TRIANGLES || last->errors[VELA_FINISH_USUAL] <= enough);
    if (!d->again)
        return true;
    vela_draft next = {d->primitive, NULL, copy_indices(d, last, d->allowed == SEAMS),
                       .errors = VELA_ALL_FINISHES(INFINITY), .surveyed = true};
    if (!next.indices)
        return false;
    size_t wanted = 3 * (size_t)next_target(triangles, VELA_MAX_LEVELS - 1 - d->near_count);
    next.index_count = simplify(d, next.indices, last->index_count, wanted, d->allowed);
    if (next.index_count && (float)next.index_count <= LARGEST_SHARE * (float)last->index_count) {
        if (d->allowed == SEAMS)
            vela_seams_reopen(&d->seams, d->primitive, next.indices, next.index_count);
        vela_survey_measure(d->survey, next.indices, next.index_count, next.errors);
    }
    if (isfinite(next.errors[VELA_FINISH_USUAL])) {
        for (int finish = 0; finish < VELA_FINISH_COUNT; finish++)
            next.errors[finish] = fmaxf(next.errors[finish], last->errors[finish]);
        drafts->items[d->last_near = drafts->count++] = next;
        d->near_count++;
    } else if (++d->allowed == SEAMS) {
        vela_survey_cross_seams(d->survey, d->seams.places);
    }
    return true;
}

/* Distant levels, for when the whole primitive is some tens of pixels wide */

/* Sets `base` to triangles few enough for the collapser, or none. Where the simplifier is stuck,
 * the vertices in each cell of a grid are joined. */
static bool find_base(const vela_drafter *d, vela_draft *base)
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

static bool start_distant(vela_drafter *d)
{
    vela_draft base;
    if (!isfinite(vela_gallery_finest(d->gallery)))
        return true;
    if (!find_base(d, &base))
        return false;
    d->smooth = d->reached = (trial){VELA_MIN(base.index_count, 3 * MOST_DISTANT_TRIANGLES)};
    return !base.index_count ||
           (d->distant = vela_distant_create(d->arena, &base, &d->seams, d->gallery));
}

static bool try_distant(vela_drafter *d, uint32_t most)
{
    vela_draft *next = &d->drafts->items[d->drafts->count];
    if (!vela_distant_draft(d->distant, most, next))
        return false;
    bool fit = isfinite(next->errors[VELA_FINISH_PLAIN]);
    d->drafts->count += fit;
    d->failures += !fit;
    d->reached = (trial){next->index_count, next->grain[VELA_FINISH_USUAL]};
    if (d->reached.grain <= 1) {
        d->smooth = d->reached;
        d->grainy = d->grainy.count < d->smooth.count ? d->grainy : (trial){0};
    } else if (d->reached.count > d->grainy.count) {
        d->grainy = d->reached;
    }
    return true;
}

static bool draft_distant(vela_drafter *d)
{
    float count = (float)d->reached.count;
    uint32_t most = VELA_MAX((uint32_t)(DISTANT_SHARE * count), 3 * VELA_FEWEST_TRIANGLES);
    d->again = d->distant && d->failures < 2 && has_room(d) && (float)most <= LARGEST_SHARE * count;
    return !d->again || try_distant(d, most);
}

/* With one sample, all that is far away is drawn with the last level that is not grainy. So it pays
 * to look closely for the smallest. Grain goes about as one over the number of triangles. */
static bool draft_smooth(vela_drafter *d)
{
    if (!d->grainy.count || !has_room(d) || d->searches++ == MOST_SEARCHES)
        return true;
    float fine = (float)d->smooth.count, coarse = (float)d->grainy.count;
    float share = (AIMED_GRAIN - d->smooth.grain) / (fminf(d->grainy.grain, 4) - d->smooth.grain);
    float count = fmaxf(1 / (1 / fine + share * (1 / coarse - 1 / fine)) + 3, coarse + 6);
    d->again = count < SEARCHED_SHARE * fine;
    return !d->again || try_distant(d, (uint32_t)count);
}

/* The stages */

static bool prepare(vela_drafter *d)
{
    const uint32_t *full = d->drafts->items->indices;
    d->gallery = vela_gallery_create(d->arena, d->primitive, d->target_count, full,
                                     3 * MOST_DISTANT_TRIANGLES);
    d->survey = vela_survey_create(d->arena, d->primitive, d->target_count, full);
    return d->gallery && d->survey && vela_seams_find(d->arena, d->primitive, full, &d->seams);
}

/* Where pictures can judge, fitted vertices nearly always do better. */
static bool draft_nearest(vela_drafter *d)
{
    bool refits = vela_detail_may_add_vertices(d->primitive);
    return draft_near(d, refits ? vela_gallery_finest(d->gallery) : INFINITY);
}

/* In case the distant levels fell short. */
static bool draft_near_further(vela_drafter *d)
{
    for (uint32_t i = 0; i < d->drafts->count; i++) {
        const vela_draft *at = &d->drafts->items[i];
        if (at->index_count <= 3 * MOST_DISTANT_TRIANGLES / 8 && !d->fell_short)
            return true;
    }
    d->fell_short = true;
    return draft_near(d, INFINITY);
}

/* A survey cannot tell how a crowd would look, but a small enough error cannot show in one. */
static bool judge_near(vela_drafter *d)
{
    while (!d->again && ++d->judged < d->drafts->count) {
        vela_draft *near = &d->drafts->items[d->judged];
        d->again =
            near->surveyed && near->errors[VELA_FINISH_USUAL] > vela_gallery_finest(d->gallery) / 2;
        if (d->again)
            vela_gallery_judge(d->gallery, near);
    }
    return true;
}

static bool (*const stages[])(vela_drafter *) = {
    prepare,      draft_nearest,      start_distant, draft_distant,
    draft_smooth, draft_near_further, judge_near,
};

vela_drafter *vela_drafter_create(vela_arena *arena, vela_drafts *drafts, uint32_t target_count)
{
    vela_drafter made = {arena, drafts, drafts->items->vertices, target_count};
    return vela_arena_copy(arena, &made, 1, sizeof made);
}

bool vela_drafter_step(vela_drafter *d, bool *done)
{
    d->again = false;
    bool ok = stages[d->stage](d);
    d->stage += !d->again;
    *done = d->stage == VELA_COUNT_OF(stages);
    return ok;
}
