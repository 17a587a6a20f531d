#include "assets/detail/sift.h"

#include <meshoptimizer.h>

enum {
    VERTEX_CACHE = 32
};

#define LEAST_WORTH 0.02f
#define LAST_SMOOTH 2.0f    /* Beside all the distances of another level. */
#define UNUSUAL_WEIGHT 0.1f /* Of each finish but the usual one. */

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
    const vela_draft *own = &list[number].draft;
    const vela_draft *next =
        number + 1 < count ? &list[number + 1].draft : &(vela_draft){VELA_UNJUDGED};
    float saved = 1 - list[number].cost / list[number - 1].cost, reach = 0;
    for (int finish = 0; finish < VELA_FINISH_COUNT; finish++) {
        float weight = finish == VELA_FINISH_USUAL ? 1 : UNUSUAL_WEIGHT;
        if (own->errors[finish] < next->errors[finish])
            reach += weight * (1 - own->errors[finish] / next->errors[finish]);
        /* Views with one sample stay with it. */
        if (own->grain[finish] <= 1 && next->grain[finish] > 1)
            reach += LAST_SMOOTH * weight;
    }
    const int usual = VELA_FINISH_USUAL;
    bool outdone = (own->errors[usual] > next->errors[usual] &&
                    (own->grain[usual] > 1 || next->grain[usual] <= 1)) ||
                   (own->grain[usual] > 1 && next->grain[usual] <= 1);
    return outdone ? -1 : saved * reach;
}

void vela_drafts_sift(vela_drafts *drafts)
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
        if (count <= VELA_MAX_LEVELS && worth(list, count, least) > LEAST_WORTH)
            break;
        drop(list, &count, least);
    }
    for (drafts->count = 1; drafts->count < count; drafts->count++) {
        vela_draft *kept = &drafts->items[drafts->count];
        *kept = list[drafts->count].draft;
        for (int finish = 0; finish < VELA_FINISH_COUNT; finish++) {
            kept->errors[finish] = fmaxf(kept->errors[finish], kept[-1].errors[finish]);
            kept->grain[finish] = fmaxf(kept->grain[finish], kept[-1].grain[finish]);
        }
    }
}
