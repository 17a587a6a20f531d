/* The UUID trait. Its table is made when the first id is set. */
#ifndef VELA_GRAPH_IDENTITY_UUIDS_H
#define VELA_GRAPH_IDENTITY_UUIDS_H

#include <vela/graph.h>

#include "base/containers/hash_table.h"

typedef struct vela_uuids {
    vela_uuid *of_slot;
    vela_hash_table table;
} vela_uuids;

/* Checks that an id, which is not null, is free, and makes room for it. */
bool vela_uuids_prepare(vela_graph *graph, vela_uuid id, vela_error *error);
void vela_uuids_insert(vela_graph *graph, uint32_t slot, vela_uuid id);
void vela_uuids_erase(vela_graph *graph, uint32_t slot);
void vela_uuids_clear(vela_graph *graph);

#endif
