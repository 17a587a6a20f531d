/* A node's components as the attributes of a prim, by the descriptions of their fields. */
#ifndef VELA_SCENE_USD_COMPONENTS_H
#define VELA_SCENE_USD_COMPONENTS_H

#include "assets/usd/schema/write/writer.h"
#include "scene/prefab/values.h"

typedef struct vela_node_writer {
    vela_usd_writer writer;
    vela_usd_library library;
    const vela_scene *scene;
    /* The path of a node's prim, until the next call; NULL if it has none. */
    const char *(*path_of)(struct vela_node_writer *self, vela_node node);
    float tolerance; /* The share by which floats may differ, and still count as the same. */
    vela_text name;
} vela_node_writer;

/* Frees it, and tells of its failure. */
bool vela_node_writer_end(vela_node_writer *self, vela_error *error);

/* Writes the fields that differ from `base`; all of them if that is NULL. False if none does. */
bool vela_put_fields(vela_node_writer *self, const vela_store *store, const void *value,
                     const void *base);
void vela_put_presence(vela_node_writer *self, const vela_store *store, bool present);
void vela_put_node_link(vela_node_writer *self, const char *name, uint32_t item, vela_node target);
void vela_put_asset_link(vela_node_writer *self, const char *name, uint32_t item, vela_asset asset);

/* The matrix of a node that has shear, or else NULL. */
const vela_affine *vela_node_shear(const vela_scene *scene, vela_node node, vela_affine *matrix);
bool vela_node_has_form(const vela_scene *scene, vela_node node, vela_form form);

#endif
