/* From the prims of a stage to content.
 *
 * The first failure is kept, and all that follows it does nothing and gives zeroes; so callers ask
 * once, at the end. What is merely wrong with a prim is a warning, and the rest is still read. */
#ifndef VELA_ASSETS_USD_SCHEMA_READ_READER_H
#define VELA_ASSETS_USD_SCHEMA_READ_READER_H

#include "assets/importer.h"
#include "assets/loading/reload/stand_ins.h"
#include "assets/prefab/properties.h"
#include "assets/usd/schema/conventions.h"
#include "assets/usd/schema/naming.h"

#include <math.h>
#include <vela/stage.h>

/* A material, and what it asks of a mesh. */
typedef struct vela_usd_look {
    vela_asset asset;
    const char *uv_names[VELA_UV_SETS]; /* The primvars of its UV sets, or NULL. */
    const char *color_name;             /* The primvar that gives its base colour, or NULL. */
    const char *marks;                  /* Those of its Material's origin, or NULL. */
} vela_usd_look;

typedef struct vela_usd_memory {
    vela_uuid key;
    union {
        vela_usd_look look;
        vela_uuid hash;
        const char *name;
        struct {
            vela_asset asset, material;
            const bool *drawn; /* For each subset, whether it has a primitive. NULL for all. */
        } mesh;
    };
} vela_usd_memory;

typedef struct vela_usd_memo {
    VELA_ARRAY(vela_usd_memory) items;
    vela_hash_index index;
} vela_usd_memo;

/* Where the prim that is being made into a part gets its values from. It is in scratch memory. */
typedef struct vela_usd_origin {
    struct vela_usd_origin *outer;
    vela_prim prim;
    /* The spec that gives it its type, if an arc brings that. If not, nothing is traced. */
    vela_opinion definition;
    const char *path;    /* Of that spec. */
    const char *marks;   /* For the variants that count, and the specs from elsewhere that do. */
    vela_opinion latest; /* The spec that was last looked into. */
} vela_usd_origin;

typedef struct vela_usd_reader {
    vela_stage *stage;
    vela_import *import;
    vela_assets *assets; /* If set, content is made there, and is not part of the import. */
    double time;         /* Of transforms. */
    vela_transform axes; /* From the stage's axes and units to Vela's. */
    bool has_axes;
    vela_error failure;

    vela_usd_memo made;          /* Assets, by a hash of what they are made from. */
    vela_usd_memo seen;          /* Answers that hold only while the stage stays as it is. */
    VELA_ARRAY(vela_asset) held; /* The references that it has in `assets`. */
    vela_stand_ins stand_ins;    /* Among the parts in `assets`. */
    uint32_t warnings, nesting;
    vela_usd_origin *origin; /* The innermost, or NULL. */
    bool saw_nothing;        /* Set when a path leads to no prim. */
    vela_arena scratch;      /* Lasts until the next node is read. */
    vela_text text;
    VELA_ARRAY(vela_prefab_value) values;
} vela_usd_reader;

/* reader.c */

void vela_usd_reader_start(vela_usd_reader *reader, vela_stage *stage, vela_import *import,
                           vela_assets *assets);
/* After the stage has changed: reads its metadata again, and frees all that was read before. The
 * assets that were made stay for as long as anything uses them. Only with `assets`. */
void vela_usd_reader_restart(vela_usd_reader *reader);
bool vela_usd_reader_verdict(const vela_usd_reader *reader, vela_error *error);
void vela_usd_reader_free(vela_usd_reader *reader);

/* A reader that makes assets at run time, with the import that lends it memory. It must not move.
 */
typedef struct vela_usd_session {
    vela_usd_reader reader;
    vela_import import;
    vela_import_budget budget;
} vela_usd_session;

/* `path` is the root layer's. Free it even if this fails; a zeroed one may be freed too. */
bool vela_usd_session_start(vela_usd_session *session, vela_assets *assets, vela_stage *stage,
                            const char *path, vela_error *error);
void vela_usd_session_free(vela_usd_session *session);

/* As vela_prim_next, but through all prims, present or not. */
vela_prim vela_usd_next_prim(const vela_stage *stage, vela_prim prim, vela_prim top);

static inline bool vela_usd_failed(const vela_usd_reader *reader)
{
    return reader->failure.code;
}

/* Notes a lack of memory unless `ok`, which it returns. */
static inline bool vela_usd_need(vela_usd_reader *reader, bool ok)
{
    if (!ok && !vela_usd_failed(reader))
        vela_fail_memory(&reader->failure);
    return ok;
}

/* The error to give a call that may fail: none once there has been a failure. */
static inline vela_error *vela_usd_error(vela_usd_reader *reader)
{
    return vela_usd_failed(reader) ? NULL : &reader->failure;
}

void vela_usd_warn(vela_usd_reader *reader, vela_prim prim, const char *format, ...)
    VELA_PRINTF(3, 4);
/* A level with a hole in it is of use while it is being made, but is not to be shipped. */
static inline bool vela_usd_is_cooking(const vela_import *import)
{
    return import->routes;
}

/* Warns of a cause, unless it is one that must end the reading. */
void vela_usd_blame(vela_usd_reader *reader, vela_prim prim, const char *what,
                    const vela_error *cause);
void vela_usd_warn_of_faults(vela_usd_reader *reader);

/* Memory for content, not zeroed, and scratch memory, zeroed. NULL after any failure. */
void *vela_usd_keep(vela_usd_reader *reader, const void *items, size_t count, size_t size);
void *vela_usd_scratch(vela_usd_reader *reader, size_t count, size_t size);
/* In scratch memory, or empty after any failure. */
const char *vela_usd_join(vela_usd_reader *reader, const char *first, const char *second,
                          const char *third);

/* NULL if it is not there. What these give lasts until the next is remembered. */
const vela_usd_memory *vela_usd_recall(const vela_usd_memo *memo, vela_uuid key);
void vela_usd_remember(vela_usd_reader *reader, vela_usd_memo *memo, vela_usd_memory memory);
/* The same in `made`, but NULL if the asset has been freed since. */
const vela_usd_memory *vela_usd_recall_asset(vela_usd_reader *reader, vela_uuid key);
/* Extends a key with bytes, or with the type and the data of a value. */
vela_uuid vela_usd_key(vela_uuid key, const void *bytes, size_t size);
vela_uuid vela_usd_key_value(vela_usd_reader *reader, vela_uuid key, vela_usd_value value);

/* An attribute's default, or else its first sample. */
vela_usd_value vela_usd_get(vela_usd_reader *reader, vela_prim prim, const char *name);
float vela_usd_float(vela_usd_reader *reader, vela_prim prim, const char *name, float otherwise);
const char *vela_usd_token(vela_usd_reader *reader, vela_prim prim, const char *name,
                           const char *otherwise);
vela_vec3 vela_usd_vec3(vela_usd_value value, size_t element, vela_vec3 otherwise);
/* The prim of a property's first target or connection, or null. `property` may be NULL; it gets the
 * name of the property that is pointed at, or "". */
vela_prim vela_usd_target(vela_usd_reader *reader, vela_prim prim, const char *name,
                          const char **property);
vela_prim vela_usd_prim_at(vela_usd_reader *reader, const char *path, const char **property);

/* assets.c */

/* Makes an asset of content that is in the import's memory. Its faults are blamed on `prim`. */
vela_asset vela_usd_add(vela_usd_reader *reader, vela_asset_type type, vela_prim prim,
                        const char *name, void *content);
/* The clean path that item `index` of an asset attribute leads to, or false. `*part` is what
 * follows its '#', or NULL. */
bool vela_usd_file(vela_usd_reader *reader, vela_prim prim, const char *name, uint32_t index,
                   vela_path *path, const char **part);
/* The asset that it leads to. `type` may be VELA_ASSET_NONE. Null, with a warning, if it cannot be
 * had. */
vela_asset vela_usd_link(vela_usd_reader *reader, vela_prim prim, const char *name, uint32_t index,
                         vela_asset_type type);
/* The asset that a prim in a library is, or null if it is no such prim. */
vela_asset vela_usd_read_saved(vela_usd_reader *reader, vela_prim prim, vela_asset_type wanted);
/* Whether the prim is in a library. */
bool vela_usd_is_saved(const vela_usd_reader *reader, vela_prim prim);

/* parts.c. With `assets` there are no parts: names are empty, and equal things are one asset. */

/* Between these two, what is read counts towards the name of a part for `prim`. They nest. */
void vela_usd_origin_begin(vela_usd_reader *reader, vela_usd_origin *origin, vela_prim prim);
void vela_usd_origin_end(vela_usd_reader *reader);
/* Counts a property, or with NULL the prim itself. `source` is that of its value, or zeroed. */
void vela_usd_trace(vela_usd_reader *reader, vela_prim prim, const char *property,
                    vela_opinion source);
/* Counts all that another origin did. */
void vela_usd_inherit_marks(vela_usd_reader *reader, const char *marks);
/* In scratch memory. `mark` is one more, or NULL. */
const char *vela_usd_part_name(vela_usd_reader *reader, const char *mark);
/* For vela_usd_add. */
vela_asset vela_usd_add_part(vela_usd_reader *reader, vela_asset_type type, const char *name,
                             void *content, vela_error *error);
/* The part with this name and the content of `equal`. `materials` are as for a twin. */
vela_asset vela_usd_share(vela_usd_reader *reader, const char *name, vela_asset equal,
                          const vela_asset *materials);
vela_asset vela_usd_original(const vela_usd_reader *reader, vela_asset asset);
/* Gives each marked part's name a part without the marks too: the plainest one's twin. */
void vela_usd_add_unmarked_parts(vela_usd_reader *reader);

/* Meshes and materials. They are read within an origin. */

typedef struct vela_usd_drawing {
    vela_asset mesh, material; /* As in vela_mesh_instance. */
} vela_usd_drawing;

/* mesh.c and shape.c: a prim's geometry, with `material` where no subset has another. */
vela_usd_drawing vela_usd_read_mesh(vela_usd_reader *reader, vela_prim prim, vela_prim material);
bool vela_usd_is_shape(const char *type);
vela_usd_drawing vela_usd_read_shape(vela_usd_reader *reader, vela_prim prim, const char *type,
                                     vela_prim material);
/* Geometry is shared by prims whose materials differ. There is one for each primitive. */
vela_usd_drawing vela_usd_draw_with(vela_usd_reader *reader, const vela_usd_memory *mesh,
                                    const vela_asset *materials);

/* material.c */

/* The Material that is bound to the prim or inherited by it, or null. */
vela_prim vela_usd_bound_material(vela_usd_reader *reader, vela_prim prim);
/* How geometry looks with a Material, or with none. The asset is null for the default material. */
vela_usd_look vela_usd_read_look(vela_usd_reader *reader, vela_prim geometry, vela_prim material,
                                 bool double_sided);
/* Makes a part of a Material that the layer itself has, which geometry may never bind. */
void vela_usd_read_own_material(vela_usd_reader *reader, vela_prim prim);
vela_asset vela_usd_add_material(vela_usd_reader *reader, vela_prim prim, const char *name,
                                 const vela_material *material);

/* texture.c */

/* A channel of the image that an asset attribute names. A null prim is a channel of ones. */
typedef struct vela_usd_channel {
    vela_prim prim;
    const char *attribute;
    int index;
    bool is_alone; /* The image's other channels would show, and must not. */
} vela_usd_channel;

/* A texture with these four channels: the image itself, if it has them all in their places. */
vela_asset vela_usd_read_texture(vela_usd_reader *reader, const vela_usd_channel channels[4]);

/* lens.c: false if the type is no light's. */
vela_camera vela_usd_read_camera(vela_usd_reader *reader, vela_prim prim);
bool vela_usd_read_light(vela_usd_reader *reader, vela_prim prim, const char *type,
                         vela_light *light);
/* Adds the values of a vela_dome, if the type is a dome light's. */
void vela_usd_read_dome(vela_usd_reader *reader, vela_prim prim, const char *type);

/* pose.c */

typedef struct vela_usd_pose {
    vela_transform transform;
    vela_affine matrix; /* If it is sheared. */
    bool is_sheared, ignores_parent, is_animated;
} vela_usd_pose;

/* In Vela's axes and units if `is_top`, or if it ignores its parent. */
vela_usd_pose vela_usd_read_pose(vela_usd_reader *reader, vela_prim prim, double time, bool is_top);
/* Applies `outer` after a pose. */
void vela_usd_pose_within(vela_usd_pose *pose, const vela_transform *outer);

/* clip.c */

typedef VELA_ARRAY(vela_track) vela_usd_tracks;

void vela_usd_read_tracks(vela_usd_reader *reader, vela_prim prim, bool is_top, uint32_t node,
                          vela_usd_tracks *tracks);
void vela_usd_add_clip(vela_usd_reader *reader, const vela_usd_tracks *tracks, vela_prefab *prefab);

/* node.c */

/* What one prim is as a node. It lasts until the next is read. */
typedef struct vela_usd_node {
    const char *name;
    vela_usd_pose pose;
    vela_prefab_node content;
    /* A VELA_FIELD_VERTEX among them holds the index of a prim. */
    const vela_prefab_value *values;
    uint32_t value_count;
    vela_prim material;
    bool is_instancer;
    bool is_model, is_model_node;
} vela_usd_node;

static inline uint32_t vela_prim_index(vela_prim prim)
{
    return (uint32_t)prim.id;
}

/* Whether a prim that is present becomes a node, given that its parent does. */
bool vela_usd_is_node(const vela_prim_info *info);
/* A prototype is read for an instance of it, and so is not hidden for lying in its instancer. */
vela_usd_node vela_usd_read_node(vela_usd_reader *reader, vela_prim prim, bool is_prototype);
/* The position of a prim among the nodes of the model that `top` references, or -1. */
int32_t vela_usd_model_position(const vela_usd_reader *reader, vela_prim top, vela_prim prim);

/* values.c: adds to the reader's `values`. */
void vela_usd_add_value(vela_usd_reader *reader, vela_prefab_value value);
void vela_usd_read_attribute(vela_usd_reader *reader, vela_prim prim, const char *attribute);

/* instancer.c */

typedef struct vela_usd_instance {
    vela_prim prototype;
    uint32_t kind; /* The prototype's place in the instancer's list. */
    vela_transform transform;
} vela_usd_instance;

typedef VELA_ARRAY(vela_usd_instance) vela_usd_instances;

/* Lists those that show, and returns the number of kinds. */
uint32_t vela_usd_read_instances(vela_usd_reader *reader, vela_prim prim,
                                 vela_usd_instances *instances);

/* prefab.c. Both are in the import's memory, and NULL on failure. */
vela_prefab *vela_usd_read_prefab(vela_usd_reader *reader);
/* The instances of one PointInstancer. */
vela_prefab *vela_usd_read_instancer(vela_usd_reader *reader, vela_prim prim);

#endif
