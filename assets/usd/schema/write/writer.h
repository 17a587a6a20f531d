/* From nodes and content to the specs of a layer.
 *
 * As with the reader, the first failure is kept, and all that follows it does nothing. */
#ifndef VELA_ASSETS_USD_SCHEMA_WRITE_WRITER_H
#define VELA_ASSETS_USD_SCHEMA_WRITE_WRITER_H

#include "assets/identity/path.h"
#include "assets/prefab/properties.h"
#include "assets/usd/schema/conventions.h"
#include "assets/usd/schema/naming.h"

#include <vela/assets.h>
#include <vela/stage.h>

typedef struct vela_usd_writer {
    vela_allocator allocator;
    vela_usd_layer *layer;
    vela_usd_spec spec; /* The prim that is written to. */
    /* If there is a stage, `prim` is written to in its place, through the edit target. */
    vela_stage *stage;
    vela_prim prim;
    vela_text name, path;
    vela_error failure;
} vela_usd_writer;

/* writer.c */

vela_usd_writer vela_usd_writer_start(const vela_allocator *allocator, vela_usd_layer *layer);
/* Frees it, and tells of its failure. */
bool vela_usd_writer_end(vela_usd_writer *writer, vela_error *error);

static inline bool vela_usd_writing(const vela_usd_writer *writer)
{
    return !writer->failure.code;
}

/* Notes a lack of memory unless `ok`. Returns whether all is well. */
static inline bool vela_usd_writer_need(vela_usd_writer *writer, bool ok)
{
    if (!ok && vela_usd_writing(writer))
        vela_fail_memory(&writer->failure);
    return ok && vela_usd_writing(writer);
}

/* Makes a child of `parent`, and writes to that from now on. */
vela_usd_spec vela_usd_define(vela_usd_writer *writer, vela_usd_spec parent, const char *identifier,
                              const char *type, vela_usd_specifier specifier);
/* The same for a node, whose name may be any text and may be taken. */
vela_usd_spec vela_usd_define_node(vela_usd_writer *writer, vela_usd_spec parent, const char *name,
                                   const char *type);
/* A spec's path, until the next call. */
const char *vela_usd_path_of(vela_usd_writer *writer, vela_usd_spec spec);

/* An attribute. Returns its spec, unless there is a stage. */
vela_usd_spec vela_usd_put(vela_usd_writer *writer, const char *name, vela_usd_value value);
vela_usd_spec vela_usd_put_float(vela_usd_writer *writer, const char *name, float number);
vela_usd_spec vela_usd_put_text(vela_usd_writer *writer, const char *name, vela_usd_type type,
                                const char *text);
/* A relationship with one target, or with none if `path` is NULL. */
void vela_usd_put_target(vela_usd_writer *writer, const char *name, const char *path);
void vela_usd_put_field(vela_usd_writer *writer, vela_usd_spec spec, const char *key,
                        vela_usd_operation operation, vela_usd_value value);
/* Puts in an empty text the link to `path` from the layer at `from`. It is relative where both have
 * one root, so that other tools can follow it. */
void vela_usd_spell_link(vela_text *link, const char *from, const char *path);
/* An attribute that leads to the asset at `path`, which may name a part, from the layer at the
 * clean path `from`. `uuid` is that of the file, or null. */
void vela_usd_put_file(vela_usd_writer *writer, const char *name, const char *from,
                       const char *path, vela_uuid uuid);
/* The layer's axes, units and version. */
void vela_usd_put_header(vela_usd_writer *writer);

/* prim.c */

enum {
    VELA_USD_POSITION = 1,
    VELA_USD_ROTATION = 2,
    VELA_USD_SCALE = 4,
    VELA_USD_ALL_OPS = 7,
    VELA_USD_MATRIX = 8,
};

/* In the order of those flags. */
extern const char *const VELA_USD_OPS[4];

/* The parts of a transform that differ from another's. */
uint32_t vela_usd_ops_between(const vela_transform *a, const vela_transform *b);
/* The values of those ops. */
void vela_usd_put_ops(vela_usd_writer *writer, const vela_transform *transform, uint32_t ops);
/* xformOpOrder. VELA_USD_MATRIX stands alone. */
void vela_usd_put_order(vela_usd_writer *writer, uint32_t ops, bool ignores_parent);
/* Values and order; or, if `shear` is not NULL, that matrix. */
void vela_usd_put_transform(vela_usd_writer *writer, const vela_transform *transform, uint32_t ops,
                            const vela_affine *shear, bool ignores_parent);
/* The type of prim for a node that has these. */
const char *vela_usd_type_for(const vela_camera *camera, const vela_light *light);
/* Each writes what USD's schema can say, and returns what a reader makes of that. */
vela_camera vela_usd_put_camera(vela_usd_writer *writer, const vela_camera *camera);
vela_light vela_usd_put_light(vela_usd_writer *writer, const vela_light *light);
/* The attribute that holds a value from its item `first` on, until the next call. */
const char *vela_usd_attribute_for(vela_usd_writer *writer, const char *name, uint32_t first);
/* Any value but a link. */
void vela_usd_put_value(vela_usd_writer *writer, const vela_prefab_value *value);

/* model.c */

typedef struct vela_usd_model {
    const char *path;
    const vela_prefab *prefab;
    void (*name)(void *user, vela_asset asset, vela_path *path); /* Of one that it uses. */
    void *user;
} vela_usd_model;

/* A layer with a prim for each of the model's nodes, below one default prim. */
vela_usd_layer *vela_usd_model_layer(const vela_usd_model *model, const vela_usd_layer_desc *desc,
                                     const vela_allocator *allocator, vela_error *error);

/* library.c: the assets that nodes use. Start one as (vela_usd_library){assets, path, parent}. */

typedef struct vela_usd_library {
    const vela_assets *assets;
    const char *path;     /* The layer's own, as a clean asset path. */
    vela_usd_spec parent; /* Of the scope for those made at run time. Null refuses them. */
    vela_usd_spec scope;
    vela_indices specs; /* By an asset's index. */
    uint32_t count;
} vela_usd_library;

/* Links to an asset, which may be null. One made at run time is written once, and its spec is
 * returned. */
vela_usd_spec vela_usd_put_asset(vela_usd_writer *writer, vela_usd_library *library,
                                 const char *attribute, vela_asset asset);
/* The same without a link. Null for an asset that is a file's. */
vela_usd_spec vela_usd_shelve(vela_usd_writer *writer, vela_usd_library *library, vela_asset asset);
/* Whether an asset was made at run time. */
bool vela_usd_is_made(const vela_assets *assets, vela_asset asset);
void vela_usd_bind_material(vela_usd_writer *writer, vela_usd_spec material);

#endif
