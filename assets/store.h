/* The inside of vela_assets.
 *
 * The graph's top level holds the asset folder, the root of the file system once a file has been
 * loaded from there, and the assets made at run time. A vertex's kind is its vela_asset_type; a
 * file or part that is not loaded has none. */
#ifndef VELA_ASSETS_STORE_H
#define VELA_ASSETS_STORE_H

#include "assets/content.h"
#include "assets/loading/types.h"
#include "base/containers/array.h"
#include "base/containers/hash_index.h"
#include "base/containers/text.h"

#include <vela/component.h>
#include <vela/importer.h>

typedef struct vela_source_list {
    struct vela_source_list *next;
    vela_source source;
} vela_source_list;

/* The memory behind content: an arena, and the files that content points into. */
typedef struct vela_content_memory {
    vela_arena arena;
    vela_source_list *sources; /* The list is in the arena; the bytes are blocks of their own. */
} vela_content_memory;

/* The value of every kind but the folder's. */
typedef struct vela_record {
    void *content;
    uint64_t revision;
    vela_content_memory memory; /* Empty for a part, whose file holds it. */
    vela_asset original;        /* Of a twin (twins.h). */
} vela_record;

struct vela_assets {
    vela_allocator allocator;
    vela_logger logger;
    vela_jobs *jobs;
    struct vela_mount *mounts;          /* The last one, or NULL. */
    struct vela_mount *borrowed_mounts; /* From this one down, they are a sibling's. */
    vela_graph *graph;
    vela_hash_index by_key; /* Files and folders, by their parent and the key of their name. */
    vela_types types;
    vela_component kinds[VELA_ASSET_TYPE_LIMIT];
    VELA_ARRAY(vela_importer) importers;
    struct vela_loader *loader;
    vela_text drafts; /* See loading/drafts.h. */
    uint64_t revision;
    /* A set of vertices that is emptied in constant time: those whose mark equals `mark`. */
    VELA_ARRAY(uint64_t) marks;
    uint64_t mark;
    /* The hashes of all parts' UUIDs, while files and importers are as `parts_basis` sums up. */
    vela_hash_index part_hashes;
    vela_uuid parts_basis;
};

static inline vela_vertex vela_vertex_of(vela_asset asset)
{
    return (vela_vertex){asset.id};
}

static inline vela_asset vela_asset_of(vela_vertex vertex)
{
    return (vela_asset){vertex.id};
}

/* Empty assets for another thread, with the mounts, types and importers that `original` has now. It
 * must outlast them. */
vela_assets *vela_assets_create_sibling(const vela_assets *original, vela_error *error);

void vela_content_memory_free(vela_content_memory *memory);

/* Gives a vertex checked content, in place of any of the same type, with an edge for each of its
 * references. On success it takes over `memory`, which may be NULL. */
bool vela_assets_store(vela_assets *assets, vela_vertex vertex, vela_asset_type type, void *content,
                       vela_content_memory *memory, vela_error *error);
/* Takes the content and the edges from a file and its parts. */
void vela_assets_unload(vela_assets *assets, vela_vertex file);

bool vela_assets_require(const vela_assets *assets, vela_asset asset, vela_error *error);

#endif
