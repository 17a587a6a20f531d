#include "assets/usd/compose/composer.h"

enum {
    MOST_PAIRS = 128,
    NO_PAIR = -1
};

typedef union draft {
    vela_mapping mapping;
    char room[sizeof(vela_mapping) + MOST_PAIRS * sizeof(vela_usd_path[2])];
} draft;

const vela_mapping vela_same_mapping = {{0, 1}, 0, true};

static int longest_pair(const vela_usd_names *names, const vela_mapping *mapping,
                        vela_usd_path path, int side)
{
    int best = NO_PAIR, best_depth = -1;
    for (uint32_t i = 0; i < mapping->count; i++) {
        vela_usd_path start = mapping->pairs[i][side];
        int depth = vela_usd_path_step(names, start)->depth;
        if (start && depth >= best_depth && vela_usd_path_has_prefix(names, path, start)) {
            best = (int)i;
            best_depth = depth;
        }
    }
    return best;
}

vela_usd_path vela_mapping_apply(vela_composer *composer, const vela_mapping *mapping,
                                 vela_usd_path path, int start)
{
    if (!path)
        return 0;
    int pair = longest_pair(composer->names, mapping, path, start);
    if (pair != NO_PAIR)
        path = vela_composer_rebase(composer, path, mapping->pairs[pair][start],
                                    mapping->pairs[pair][!start]);
    else if (!mapping->keeps_others)
        return 0;
    return path && longest_pair(composer->names, mapping, path, !start) == pair ? path : 0;
}

static void start_draft(draft *made, vela_time_map time, bool keeps_others)
{
    made->mapping.time = time;
    made->mapping.count = 0;
    made->mapping.keeps_others = keeps_others;
}

/* The first pair with a given start is the one that holds. */
static void add_pair(vela_composer *composer, draft *made, vela_usd_path from, vela_usd_path to)
{
    vela_mapping *mapping = &made->mapping;
    for (uint32_t i = 0; i < mapping->count; i++)
        if (mapping->pairs[i][VELA_FROM] == from)
            return;
    if (mapping->count == MOST_PAIRS) {
        vela_composer_refuse(composer, MOST_PAIRS, "classes that lead one to another");
    } else if (from) {
        /* In order, so that equal mappings are interned as one. A path's number is past its
         * parent's. */
        uint32_t at = mapping->count++;
        for (; at && mapping->pairs[at - 1][VELA_FROM] > from; at--)
            memcpy(mapping->pairs + at, mapping->pairs + at - 1, sizeof *mapping->pairs);
        mapping->pairs[at][VELA_FROM] = from;
        mapping->pairs[at][VELA_TO] = to;
    }
}

/* Leaves out the pairs that say only what the others would, so that chains of arcs stay small. */
static const vela_mapping *finish(vela_composer *composer, draft *made)
{
    vela_mapping *mapping = &made->mapping;
    for (uint32_t i = 0; i < mapping->count;) {
        vela_usd_path from = mapping->pairs[i][VELA_FROM], to = mapping->pairs[i][VELA_TO];
        mapping->pairs[i][VELA_FROM] = mapping->pairs[i][VELA_TO] = 0;
        if (vela_mapping_apply(composer, mapping, from, VELA_FROM) == to) {
            memmove(mapping->pairs + i, mapping->pairs + i + 1,
                    (--mapping->count - i) * sizeof *mapping->pairs);
        } else {
            mapping->pairs[i][VELA_FROM] = from;
            mapping->pairs[i++][VELA_TO] = to;
        }
    }
    const vela_interned *interned = vela_composer_intern(
        composer, mapping, sizeof *mapping + mapping->count * sizeof *mapping->pairs);
    return interned ? (const vela_mapping *)(const void *)interned->bytes : &vela_same_mapping;
}

const vela_mapping *vela_mapping_create(vela_composer *composer, vela_usd_path from,
                                        vela_usd_path to, bool keeps_others, vela_time_map time)
{
    draft made;
    start_draft(&made, time, keeps_others);
    add_pair(composer, &made, from, to);
    return finish(composer, &made);
}

const vela_mapping *vela_mapping_keep_others(vela_composer *composer, const vela_mapping *mapping)
{
    if (mapping->keeps_others)
        return mapping;
    draft made;
    memcpy(&made, mapping, sizeof *mapping + mapping->count * sizeof *mapping->pairs);
    made.mapping.keeps_others = true;
    return finish(composer, &made);
}

const vela_mapping *vela_mapping_compose(vela_composer *composer, const vela_mapping *outer,
                                         const vela_mapping *inner)
{
    if (outer == &vela_same_mapping || inner == &vela_same_mapping)
        return outer == &vela_same_mapping ? inner : outer;
    draft made;
    start_draft(&made, vela_time_compose(outer->time, inner->time),
                outer->keeps_others && inner->keeps_others);
    for (uint32_t i = 0; i < inner->count; i++)
        add_pair(composer, &made, inner->pairs[i][VELA_FROM],
                 vela_mapping_apply(composer, outer, inner->pairs[i][VELA_TO], VELA_FROM));
    for (uint32_t i = 0; i < outer->count; i++)
        add_pair(composer, &made,
                 vela_mapping_apply(composer, inner, outer->pairs[i][VELA_FROM], VELA_TO),
                 outer->pairs[i][VELA_TO]);
    return finish(composer, &made);
}

const vela_mapping *vela_mapping_invert(vela_composer *composer, const vela_mapping *mapping)
{
    if (mapping == &vela_same_mapping)
        return mapping;
    draft made;
    vela_time_map time = mapping->time;
    start_draft(&made, (vela_time_map){0 - time.offset / time.scale, 1 / time.scale},
                mapping->keeps_others);
    for (uint32_t i = 0; i < mapping->count; i++)
        add_pair(composer, &made, mapping->pairs[i][VELA_TO], mapping->pairs[i][VELA_FROM]);
    return finish(composer, &made);
}
