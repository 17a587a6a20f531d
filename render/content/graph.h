/* The content graph: what is drawn with, as a DAG from each thing to those that it needs. It
 * decides what is read again and what is uploaded when; the owner of the records does the reading,
 * and the back end the uploading. */
#ifndef VELA_RENDER_CONTENT_GRAPH_H
#define VELA_RENDER_CONTENT_GRAPH_H

#include <vela/component.h>
#include <vela/loading.h>

#include "base/containers/array.h"

typedef enum vela_content_kind {
    VELA_CONTENT_TEXTURE,
    VELA_CONTENT_MATERIAL,
    VELA_CONTENT_MESH,
    VELA_CONTENT_KIND_COUNT,
} vela_content_kind;

/* What a kind does. A vertex's value of that kind is the number of the owner's record. */
typedef struct vela_content_class {
    const char *name;
    vela_shown (*newest)(const void *owner, uint32_t record);
    /* Looks at the newest version: links it to what it needs, and says how many bytes it takes. */
    bool (*read)(void *owner, uint32_t record, uint64_t *size, vela_error *error);
    /* Optional. Draws with that version from now on. It may be called more than once. */
    bool (*adopt)(void *owner, uint32_t record, vela_error *error);
    /* Removes the record, unless it is in use. */
    bool (*drop)(void *owner, uint32_t record);
} vela_content_class;

typedef struct vela_content_item {
    vela_asset asset;
    uint64_t revision;   /* Of the newest version, or zero if the asset has none. */
    uint64_t size, sent; /* Its bytes, and those whose upload has been planned. */
    uint64_t read_in;    /* The frame. */
    bool stale;          /* It must be read again, whatever its revision. */
    bool waiting;        /* The newest version is not all on the device. */
    bool resident;       /* Some version is. */
    bool restless;       /* It changes too often to be spread over frames. */
} vela_content_item;

/* Bytes [first, end) of a newest version. One that has no bytes frees what was there. */
typedef struct vela_upload {
    vela_vertex vertex;
    vela_content_kind kind;
    uint32_t record;
    uint64_t first, end;
    bool last;
} vela_upload;

typedef struct vela_content_graph {
    vela_allocator allocator;
    const vela_assets *assets;         /* May be NULL. */
    const vela_content_class *classes; /* By kind. */
    void *owner;
    vela_graph *graph;
    vela_component item, kinds[VELA_CONTENT_KIND_COUNT];
    uint64_t frame, assets_revision;
    bool untidy; /* Something may have lost its last use. */
    VELA_ARRAY(vela_vertex) waiting;

    /* Of this frame. */
    uint64_t budget, spent;
    VELA_ARRAY(vela_upload) uploads; /* In order. The back end clears it once it has done all. */
    bool shifted;                    /* What is resident has changed. The owner clears it. */
} vela_content_graph;

/* Fill the first four members, and zero the rest. `content` is freed even if this fails. */
bool vela_content_graph_start(vela_content_graph *content, vela_error *error);
void vela_content_graph_free(vela_content_graph *content);

/* Adds a vertex for a record and reads it. `*vertex` is set first, and is in the record. */
bool vela_content_graph_add(vela_content_graph *content, vela_content_kind kind, uint32_t record,
                            vela_asset asset, vela_vertex *vertex, vela_error *error);
/* For `read` and `adopt`. The links of the version in use stay until the next has arrived. */
bool vela_content_graph_link(vela_content_graph *content, vela_vertex from, vela_vertex needed,
                             vela_error *error);

/* Begins a frame that may upload `budget` bytes: plans again what a failed frame left undone, drops
 * what is gone, and reads what has changed. */
bool vela_content_graph_refresh(vela_content_graph *content, uint64_t budget, vela_error *error);
/* Spends what is left of the budget, on nothing before all that it needs. */
bool vela_content_graph_plan(vela_content_graph *content, vela_error *error);

static inline const vela_content_item *vela_content_graph_item(const vela_content_graph *content,
                                                               vela_vertex vertex)
{
    return vela_component_get(content->graph, vertex, content->item);
}

#endif
