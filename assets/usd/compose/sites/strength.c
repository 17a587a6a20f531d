/* Which of two sites is the stronger. Comparisons are negative if it is the first. */
#include "assets/usd/compose/sites/builder.h"

bool vela_site_is_within(const vela_site_tree *tree, vela_site_index site, vela_site_index top)
{
    while (site != top && site != VELA_NO_SITE)
        site = tree->sites.items[site].parent;
    return site == top;
}

bool vela_site_is_lifted(const vela_site_tree *tree, vela_site_index site)
{
    const vela_site *own = &tree->sites.items[site];
    return own->arc == VELA_ARC_SPECIALIZE && own->parent == 0 &&
           vela_sites_match(own, &tree->sites.items[own->origin]);
}

static vela_site_index unlifted(const vela_site_tree *tree, vela_site_index site)
{
    return vela_site_is_lifted(tree, site) ? tree->sites.items[site].origin : site;
}

/* Chains of specializes arcs can be thousands long, so the sites that comparing passes are work. */
typedef struct comparer {
    const vela_usd_names *names;
    const vela_site_tree *tree;
    uint32_t passed;
} comparer;

static void pay(vela_composer *composer, const comparer *with)
{
    if (with->passed >= 16)
        vela_composer_spend(composer, with->passed / 16);
}

static vela_site_index find_heir(comparer *with, vela_site_index site, vela_site_index *first_class)
{
    const vela_site_tree *tree = with->tree;
    site = unlifted(tree, site);
    uint32_t age = vela_site_age(with->names, tree, site);
    *first_class = site;
    for (; vela_arc_is_class(tree->sites.items[site].arc) &&
           vela_site_age(with->names, tree, site) == age;
         with->passed += 2) {
        *first_class = site;
        site = unlifted(tree, tree->sites.items[site].parent);
    }
    return site;
}

vela_site_index vela_site_heir(vela_composer *composer, const vela_site_tree *tree,
                               vela_site_index site, vela_site_index *first_class)
{
    comparer with = {composer->names, tree};
    site = find_heir(&with, site, first_class);
    pay(composer, &with);
    return site;
}

/* Takes two sites up to the children of where they meet. One that is there becomes VELA_NO_SITE.
 * A child lies after its parent, so it is always the later that steps up. */
static void find_fork(comparer *with, vela_site_index *first, vela_site_index *second)
{
    const vela_site *sites = with->tree->sites.items;
    vela_site_index a = *first, b = *second;
    *first = *second = VELA_NO_SITE;
    for (; a != b; with->passed++) {
        if (a > b)
            a = sites[ *first = a].parent;
        else
            b = sites[ *second = b].parent;
    }
}

/* Depth first. */
static int compare_places(comparer *with, vela_site_index a, vela_site_index b)
{
    find_fork(with, &a, &b);
    if (a == VELA_NO_SITE || b == VELA_NO_SITE)
        return (b == VELA_NO_SITE) - (a == VELA_NO_SITE);
    return with->tree->sites.items[a].place - with->tree->sites.items[b].place;
}

/* As vela_site_is_within, but as if nothing had been lifted. */
static bool came_through(comparer *with, vela_site_index site, vela_site_index top)
{
    const vela_site_tree *tree = with->tree;
    for (; site != top && site != VELA_NO_SITE; with->passed++)
        site = vela_site_is_lifted(tree, site) ? tree->sites.items[site].origin
                                               : tree->sites.items[site].parent;
    return site == top;
}

/* A specializes arc under the root, and the written arc that it comes from. */
typedef struct lineage {
    const vela_site *site;
    vela_site_index written;
    int steps;
    bool is_written, is_implied; /* What is neither is lifted. */
} lineage;

static lineage trace(comparer *with, vela_site_index site)
{
    const vela_site *sites = with->tree->sites.items;
    lineage line = {&sites[site], site};
    for (; sites[line.written].origin != sites[line.written].parent; line.steps++)
        line.written = sites[line.written].origin;
    with->passed += 1 + (uint32_t)line.steps;
    line.is_written = line.steps == 0;
    line.is_implied = !line.is_written && !vela_sites_match(line.site, &sites[line.site->origin]);
    return line;
}

static int heir_depth(comparer *with, const lineage *line)
{
    vela_site_index first_class;
    if (line->is_written)
        return 0;
    return with->tree->sites.items[find_heir(with, line->site->origin, &first_class)].depth;
}

static int compare_specializes(comparer *with, vela_site_index first, vela_site_index second)
{
    const vela_site_tree *tree = with->tree;
    lineage a = trace(with, first), b = trace(with, second);
    if (a.site->depth != b.site->depth && !came_through(with, a.written, b.written) &&
        !came_through(with, b.written, a.written))
        return b.site->depth - a.site->depth;
    if (a.site->origin == b.site->origin)
        return a.is_written ? a.site->rank - b.site->rank : b.is_implied - a.is_implied;
    if (a.written != b.written)
        return compare_places(with, a.written, b.written);

    /* Both come from one written arc, and that which was carried nearer to the root wins. */
    int by_heir = heir_depth(with, &a) - heir_depth(with, &b);
    if (by_heir)
        return by_heir;
    if (a.steps != b.steps)
        return b.steps - a.steps;
    const vela_layer_stack *root = tree->sites.items[0].stack;
    if (a.site->stack == root && b.site->stack == root && a.is_implied != b.is_implied)
        return b.is_implied - a.is_implied;
    return compare_places(with, a.site->origin, b.site->origin);
}

static int compare_siblings(comparer *with, vela_site_index first, vela_site_index second)
{
    const vela_site *a = &with->tree->sites.items[first], *b = &with->tree->sites.items[second];
    if (a->arc != b->arc)
        return a->arc - b->arc;
    if (a->arc == VELA_ARC_SPECIALIZE)
        return compare_specializes(with, first, second);
    if (a->depth != b->depth)
        return b->depth - a->depth;
    return a->origin != b->origin ? compare_places(with, a->origin, b->origin) : a->rank - b->rank;
}

/* The comparison is not always a strict order, so which pairs are tried, and when, matters. */
void vela_sites_join(vela_composer *composer, vela_site_tree *tree, vela_site_index site)
{
    comparer with = {composer->names, tree};
    vela_site *sites = tree->sites.items;
    vela_site_index *link = &sites[sites[site].parent].first_child;
    if (*link != VELA_NO_SITE && compare_siblings(&with, site, *link) >= 0) {
        vela_site_index last = *link;
        while (sites[last].next_sibling != VELA_NO_SITE)
            last = sites[last].next_sibling;
        if (compare_siblings(&with, site, last) >= 0)
            link = &sites[last].next_sibling;
        while (*link != VELA_NO_SITE && compare_siblings(&with, site, *link) >= 0)
            link = &sites[*link].next_sibling;
    }
    sites[site].next_sibling = *link;
    *link = site;
    uint16_t place = 0;
    for (site = sites[sites[site].parent].first_child; site != VELA_NO_SITE;
         site = sites[site].next_sibling)
        sites[site].place = place++;
    with.passed += place;
    pay(composer, &with);
}

bool vela_site_is_stronger(vela_composer *composer, const vela_site_tree *tree, vela_site_index a,
                           vela_site_index b)
{
    comparer with = {composer->names, tree};
    find_fork(&with, &a, &b);
    bool is_stronger =
        b != VELA_NO_SITE && (a == VELA_NO_SITE || compare_siblings(&with, a, b) < 0);
    pay(composer, &with);
    return is_stronger;
}
