/* Levels of detail that an artist has made: MSFT_lod, and siblings named NAME_LOD0, NAME_LOD1 and
 * so on. The first node gets one mesh with all the levels in it. */
#include "assets/import/gltf/gltf.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define SUFFIX "_LOD"

enum {
    SUFFIX_LENGTH = sizeof SUFFIX, /* With its digit. */
    REMEMBERED_CHAINS = 16,        /* For each first mesh, so that looking one up is quick. */
};

typedef struct vela_gltf_chain {
    vela_gltf_mesh *meshes[VELA_MAX_LEVELS]; /* NULL after the last. */
    vela_asset asset;
    struct vela_gltf_chain *next;
} chain;

typedef struct level_reader {
    vela_gltf *gltf;
    vela_gltf_list nodes;
} level_reader;

static const vela_json *json_of(const level_reader *reader, const vela_gltf_node *node)
{
    return &reader->nodes.items[node - reader->gltf->nodes.items];
}

/* NULL if it has nothing to draw. */
static vela_gltf_mesh *mesh_of(const level_reader *reader, const vela_gltf_node *node)
{
    vela_gltf *gltf = reader->gltf;
    uint32_t index = vela_gltf_index(gltf, json_of(reader, node), "mesh", gltf->meshes.count);
    return index != VELA_GLTF_NONE && gltf->meshes.items[index].content.primitive_count
               ? &gltf->meshes.items[index]
               : NULL;
}

static bool is_same_place(const vela_gltf_node *a, const vela_gltf_node *b)
{
    vela_affine first = vela_affine_from_transform(&a->transform);
    vela_affine second = vela_affine_from_transform(&b->transform);
    bool same = !a->content.shear && !b->content.shear;
    for (int i = 0; i < 12; i++)
        same &= first.m[i / 4][i % 4] == second.m[i / 4][i % 4];
    return same;
}

static vela_asset merge(vela_gltf *gltf, const vela_json *place, const char *name,
                        const chain *from)
{
    vela_mesh mesh = from->meshes[0]->content;
    size_t total = 0;
    for (uint32_t level = 0; level < VELA_MAX_LEVELS && from->meshes[level]; level++)
        total += from->meshes[level]->content.primitive_count;
    vela_primitive *to = vela_gltf_allocate(gltf, place, total, sizeof *to);
    mesh.primitives = to;
    mesh.coarse_count = (uint32_t)total - mesh.primitive_count;
    for (uint32_t level = 0; to && level < VELA_MAX_LEVELS && from->meshes[level]; level++) {
        const vela_mesh *source = &from->meshes[level]->content;
        for (uint32_t i = 0; i < source->primitive_count; i++, to++) {
            *to = source->primitives[i];
            to->level = level;
            vela_gltf_spend(gltf, place, (size_t)to->index_count * 4 + to->vertex_count, 1);
        }
    }
    char full_name[256];
    snprintf(full_name, sizeof full_name, "%s levels",
             name && strlen(name) < 200 ? name : "unnamed");
    return vela_gltf_add(gltf, place, VELA_ASSET_MESH, full_name, &mesh, sizeof mesh);
}

/* Gives the first node as many of the levels as can stand in for it. */
static void join(const level_reader *reader, vela_gltf_node *const *nodes, uint32_t count)
{
    vela_gltf *gltf = reader->gltf;
    vela_gltf_node *first = nodes[0];
    chain wanted = {0};
    for (uint32_t i = 0; i < VELA_MIN(count, VELA_MAX_LEVELS); i++)
        if (nodes[i]->skin != first->skin || nodes[i]->target_count != first->target_count ||
            !is_same_place(first, nodes[i]) || !(wanted.meshes[i] = mesh_of(reader, nodes[i])))
            break;
    if (!wanted.meshes[1])
        return;
    chain *found = wanted.next = wanted.meshes[0]->chains;
    for (int tried = 1; found && memcmp(found->meshes, wanted.meshes, sizeof wanted.meshes) != 0;)
        found = tried++ < REMEMBERED_CHAINS ? found->next : NULL;
    if (!found && (found = vela_gltf_scratch(gltf, NULL, 1, sizeof *found))) {
        wanted.asset = merge(gltf, json_of(reader, first), first->name, &wanted);
        *(wanted.meshes[0]->chains = found) = wanted;
    }
    first->content.mesh = found ? found->asset : first->content.mesh;
}

static void read_extension(const level_reader *reader, vela_gltf_node *node)
{
    vela_gltf *gltf = reader->gltf;
    const vela_json *extension = vela_gltf_extension(gltf, json_of(reader, node), "MSFT_lod");
    vela_gltf_list ids = vela_gltf_array(gltf, extension, "ids", VELA_JSON_NUMBER);
    vela_gltf_node *nodes[VELA_MAX_LEVELS] = {node};
    uint32_t count = 1;
    for (; count <= ids.count && count < VELA_MAX_LEVELS; count++) {
        uint32_t index = vela_gltf_as_index(gltf, &ids.items[count - 1], gltf->nodes.count);
        if (index == VELA_GLTF_NONE)
            return;
        nodes[count] = &gltf->nodes.items[index];
    }
    if (count > 1)
        join(reader, nodes, count);
}

/* Negative if its name gives none. */
static int level_of(const vela_gltf_node *node)
{
    size_t length = node->name && node->content.mesh.id ? strlen(node->name) : 0;
    if (length < SUFFIX_LENGTH ||
        strncasecmp(node->name + length - SUFFIX_LENGTH, SUFFIX, SUFFIX_LENGTH - 1) != 0)
        return -1;
    return node->name[length - 1] <= '9' ? node->name[length - 1] - '0' : -1;
}

static int by_parent_and_name(const void *left, const void *right)
{
    const vela_gltf_node *a = *(vela_gltf_node *const *)left, *b = *(vela_gltf_node *const *)right;
    if (a->parent != b->parent)
        return !a->parent || (b->parent && a->parent < b->parent) ? -1 : 1;
    int order = strcmp(a->name, b->name);
    return order ? order : (a > b) - (a < b);
}

static bool follows(const vela_gltf_node *first, const vela_gltf_node *node, uint32_t level)
{
    size_t length = strlen(first->name);
    return node->parent == first->parent && level_of(node) == (int)level &&
           strlen(node->name) == length && strncmp(node->name, first->name, length - 1) == 0;
}

/* Levels that stand side by side are on show, and are left as they are. */
static void read_names(const level_reader *reader, uint32_t count)
{
    vela_gltf *gltf = reader->gltf;
    vela_gltf_node **named = vela_gltf_scratch(gltf, NULL, count, sizeof *named);
    if (!named)
        return;
    for (uint32_t i = 0, at = 0; at < count; i++)
        if (level_of(&gltf->nodes.items[i]) >= 0)
            named[at++] = &gltf->nodes.items[i];
    qsort(named, count, sizeof *named, by_parent_and_name);
    for (uint32_t first = 0, length; first < count; first += length) {
        vela_gltf_node **run = named + first;
        for (length = 1; level_of(*run) == 0 && first + length < count &&
                         follows(*run, run[length], length) && is_same_place(*run, run[length]);)
            length++;
        join(reader, run, length);
        for (uint32_t i = 1; i < length; i++) {
            vela_prefab_node *content = &run[i]->content;
            *content = (vela_prefab_node){.camera = content->camera, .light = content->light};
            run[i]->skin = NULL;
            run[i]->instance_count = 0;
        }
    }
}

void vela_gltf_read_levels(vela_gltf *gltf)
{
    level_reader reader = {gltf, vela_gltf_array(gltf, gltf->root, "nodes", VELA_JSON_OBJECT)};
    uint32_t named = 0;
    for (uint32_t i = 0; i < gltf->nodes.count && !gltf->failed; i++) {
        if (gltf->nodes.items[i].content.mesh.id)
            read_extension(&reader, &gltf->nodes.items[i]);
        named += level_of(&gltf->nodes.items[i]) >= 0;
    }
    if (named > 1 && !gltf->failed)
        read_names(&reader, named);
}
