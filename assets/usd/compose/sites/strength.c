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

vela_site_index vela_site_heir(const vela_usd_names *names, const vela_site_tree *tree,
                               vela_site_index site, vela_site_index *first_class)
{
    site = unlifted(tree, site);
    uint32_t age = vela_site_age(names, tree, site);
    *first_class = site;
    while (vela_arc_is_class(tree->sites.items[site].arc) &&
           vela_site_age(names, tree, site) == age) {
        *first_class = site;
        site = unlifted(tree, tree->sites.items[site].parent);
    }
    return site;
}

/* Takes two sites up to the children of where they meet. One that is there becomes VELA_NO_SITE.
 * A child lies after its parent, so it is always the later that steps up. */
static void find_fork(const vela_site *sites, vela_site_index *first, vela_site_index *second)
{
    vela_site_index a = *first, b = *second;
    *first = *second = VELA_NO_SITE;
    while (a != b) {
        if (a > b)
            a = sites[ *first = a].parent;
        else
            b = sites[ *second = b].parent;
    }
}

/* Depth first. */
static int compare_places(const vela_site_tree *tree, vela_site_index a, vela_site_index b)
{
    find_fork(tree->sites.items, &a, &b);
    if (a == VELA_NO_SITE || b == VELA_NO_SITE)
        return (b == VELA_NO_SITE) - (a == VELA_NO_SITE);
    while (a != VELA_NO_SITE && a != b)
        a = tree->sites.items[a].next_sibling;
    return a == b ? -1 : 1;
}

/* As vela_site_is_within, but as if nothing had been lifted. */
static bool came_through(const vela_site_tree *tree, vela_site_index site, vela_site_index top)
{
    while (site != top && site != VELA_NO_SITE)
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

static lineage trace(const vela_site_tree *tree, vela_site_index site)
{
    const vela_site *sites = tree->sites.items;
    lineage line = {&sites[site], site};
    for (; sites[line.written].origin != sites[line.written].parent; line.steps++)
        line.written = sites[line.written].origin;
    line.is_written = line.steps == 0;
    line.is_implied = !line.is_written && !vela_sites_match(line.site, &sites[line.site->origin]);
    return line;
}

static int heir_depth(const vela_usd_names *names, const vela_site_tree *tree, const lineage *line)
{
    vela_site_index first_class;
    if (line->is_written)
        return 0;
    return tree->sites.items[vela_site_heir(names, tree, line->site->origin, &first_class)].depth;
}

static int compare_specializes(const vela_usd_names *names, const vela_site_tree *tree,
                               vela_site_index first, vela_site_index second)
{
    lineage a = trace(tree, first), b = trace(tree, second);
    bool are_nested =
        came_through(tree, a.written, b.written) || came_through(tree, b.written, a.written);
    if (!are_nested && a.site->depth != b.site->depth)
        return b.site->depth - a.site->depth;
    if (a.site->origin == b.site->origin)
        return a.is_written ? a.site->rank - b.site->rank : b.is_implied - a.is_implied;
    if (a.written != b.written)
        return compare_places(tree, a.written, b.written);

    /* Both come from one written arc, and that which was carried nearer to the root wins. */
    int by_heir = heir_depth(names, tree, &a) - heir_depth(names, tree, &b);
    if (by_heir)
        return by_heir;
    if (a.steps != b.steps)
        return b.steps - a.steps;
    const vela_layer_stack *root = tree->sites.items[0].stack;
    if (a.site->stack == root && b.site->stack == root && a.is_implied != b.is_implied)
        return b.is_implied - a.is_implied;
    return compare_places(tree, a.site->origin, b.site->origin);
}

static int compare_siblings(const vela_usd_names *names, const vela_site_tree *tree,
                            vela_site_index first, vela_site_index second)
{
    const vela_site *a = &tree->sites.items[first], *b = &tree->sites.items[second];
    if (a->arc != b->arc)
        return a->arc - b->arc;
    if (a->arc == VELA_ARC_SPECIALIZE)
        return compare_specializes(names, tree, first, second);
    if (a->depth != b->depth)
        return b->depth - a->depth;
    return a->origin != b->origin ? compare_places(tree, a->origin, b->origin) : a->rank - b->rank;
}

/* The comparison is not always a strict order, so which pairs are tried, and when, matters. */
void vela_sites_join(const vela_usd_names *names, vela_site_tree *tree, vela_site_index site)
{
    vela_site *sites = tree->sites.items;
    vela_site_index *link = &sites[sites[site].parent].first_child;
    if (*link != VELA_NO_SITE && compare_siblings(names, tree, site, *link) >= 0) {
        vela_site_index last = *link;
        while (sites[last].next_sibling != VELA_NO_SITE)
            last = sites[last].next_sibling;
        if (compare_siblings(names, tree, site, last) >= 0)
            link = &sites[last].next_sibling;
        while (*link != VELA_NO_SITE && compare_siblings(names, tree, site, *link) >= 0)
            link = &sites[*link].next_sibling;
    }
    sites[site].next_sibling = *link;
    *link = site;
}

bool vela_site_is_stronger(const vela_usd_names *names, const vela_site_tree *tree,
                           vela_site_index a, vela_site_index b)
{
    find_fork(tree->sites.items, &a, &b);
    if (a == VELA_NO_SITE || b == VELA_NO_SITE)
        return b != VELA_NO_SITE;
    return compare_siblings(names, tree, a, b) < 0;
}
