/* A stage: the tree of prims that a USD layer makes with all that it links to, composed as OpenUSD
 * does it. docs/usd-composition.md has the rules.
 *
 * Any number of threads may make calls that take the stage as const. Any other call needs the stage
 * and its layers to itself. Text and values belong to the layers, and last until the stage is
 * destroyed, their layer is reloaded, or an edit replaces or removes them. A null or stale prim
 * reads as one that has nothing. */
#ifndef VELA_STAGE_H
#define VELA_STAGE_H

#include <vela/usd_layer.h>

VELA_BEGIN_DECLARATIONS

typedef struct vela_stage vela_stage; /* Layers, composed into one tree of prims. */

/* Zero is null. It holds through edits and reloads for as long as its path has a prim. The low 32
 * bits are small, and distinct among living prims, so they can index a table. */
typedef struct vela_prim {
    uint64_t id;
} vela_prim;

/* Makes the layer for `path`, passing `desc` on to usd_layer.h; the stage then owns it. This is how
 * layers come from a pack, and how a model (@ship.glb@) is given as a layer. `path` is the link
 * joined to the folder of the layer that has it, with forward slashes, and no "." or "x/..". */
typedef vela_usd_layer *vela_stage_open_function(void *user, const char *path,
                                                 const vela_usd_layer_desc *desc,
                                                 vela_error *error);

#define VELA_MAX_STAGE_PRIMS 10000000u /* The default for a stage's limit. */

typedef struct vela_stage_desc {
    vela_allocator allocator;
    const char *path;   /* Of the root layer. NULL starts an empty one, as `is_new` does. */
    bool is_new;        /* The root layer starts empty, and `path` only anchors its links. */
    bool unloaded;      /* Payloads stay out until they are loaded. */
    uint32_t max_prims; /* Zero means VELA_MAX_STAGE_PRIMS. */
    vela_stage_open_function *open; /* The default takes paths to be files. */
    void *user;
} vela_stage_desc;

/* Fails if the root layer does, or past a limit. Anything else that is wrong becomes a fault, and
 * the rest still composes. */
vela_stage *vela_stage_open(const vela_stage_desc *desc, vela_error *error);
void vela_stage_destroy(vela_stage *stage);

/* A missing or damaged layer, a cycle, a link to no prim, or a feature that Vela refuses. */
typedef struct vela_stage_fault {
    vela_error_code code;
    const char *message; /* With the chain of links that led to it. */
} vela_stage_fault;

/* The faults of the stage as it now is, each once. They last until it next changes. */
const vela_stage_fault *vela_stage_faults(const vela_stage *stage, uint32_t *count);

/* Layers. */

/* Maps a layer's time codes to the stage's: time * scale + offset. */
typedef struct vela_time_map {
    double offset, scale;
} vela_time_map;

typedef struct vela_stage_layer {
    vela_usd_layer *layer; /* NULL if it could not be opened. */
    const char *path;      /* As `open` was given it. */
    bool is_muted;
} vela_stage_layer;

/* Every layer that the stage has asked for, the root first. The `path` is NULL past the last. */
vela_stage_layer vela_stage_layer_at(const vela_stage *stage, uint32_t index);
/* The root layer and then its sublayers, strongest first. NULL past the last. */
vela_usd_layer *vela_stage_local_layer(const vela_stage *stage, uint32_t index);
/* The path of one of the stage's layers, or NULL. */
const char *vela_stage_layer_path(const vela_stage *stage, const vela_usd_layer *layer);
/* The path that an asset link in `layer` leads to. Works as snprintf does. */
size_t vela_stage_resolve(const vela_stage *stage, const vela_usd_layer *layer, const char *link,
                          char *path, size_t size);
/* The root layer's "timeCodesPerSecond", or else its "framesPerSecond", or else 24. */
double vela_stage_time_codes_per_second(const vela_stage *stage);

/* The tree. */

typedef struct vela_prim_info {
    const char *name;      /* NULL for a null or stale prim. */
    const char *type_name; /* "" if it has none. */
    vela_usd_specifier specifier;
    bool is_active;      /* An inactive prim has no children. */
    bool is_defined;     /* Neither it nor any above it is only an `over`. */
    bool is_abstract;    /* It or one above it is a class. */
    bool is_instance;    /* Its descendants take no overrides. */
    bool is_in_instance; /* It is such a descendant. */
    bool has_payload, is_loaded;
    bool is_xformable; /* Its type is one that has a transform. */
    bool is_present;   /* Active, defined, loaded and not abstract: what a traversal visits. */
} vela_prim_info;

/* What composition made of it. */
vela_prim_info vela_prim_describe(const vela_stage *stage, vela_prim prim);
/* Works as snprintf does. */
size_t vela_prim_path(const vela_stage *stage, vela_prim prim, char *text, size_t size);

/* "/", whose metadata is the root layer's. */
vela_prim vela_stage_root(const vela_stage *stage);
/* These give null if there is none, and include prims that are not present. */
vela_prim vela_stage_default_prim(const vela_stage *stage);
vela_prim vela_stage_find(const vela_stage *stage, const char *path);
vela_prim vela_prim_child(const vela_stage *stage, vela_prim parent, const char *name);
vela_prim vela_prim_parent(const vela_stage *stage, vela_prim prim);
vela_prim vela_prim_first_child(const vela_stage *stage, vela_prim prim);
vela_prim vela_prim_next_sibling(const vela_stage *stage, vela_prim prim);
/* The next present prim below `top`, depth first. Start with `prim` equal to `top`. */
vela_prim vela_prim_next(const vela_stage *stage, vela_prim prim, vela_prim top);
/* Of all prims, present or not, without the root. */
uint32_t vela_stage_prim_count(const vela_stage *stage);

/* Values. */

/* How an opinion reaches a prim. */
typedef enum vela_arc_kind {
    VELA_ARC_LOCAL,
    VELA_ARC_INHERIT,
    VELA_ARC_VARIANT,
    VELA_ARC_REFERENCE,
    VELA_ARC_PAYLOAD,
    VELA_ARC_SPECIALIZE,
} vela_arc_kind;

/* What one layer says of a prim or a property. */
typedef struct vela_opinion {
    vela_usd_layer *layer; /* NULL if there is none. */
    vela_usd_spec spec;
    vela_arc_kind arc; /* The last on the way to it. */
    vela_time_map time;
} vela_opinion;

/* The opinions on a prim or, unless NULL, on its `property`. Zero is the strongest. */
vela_opinion vela_prim_opinion(const vela_stage *stage, vela_prim prim, const char *property,
                               uint32_t index);

/* Asks for an attribute's default, whatever samples it has. Other times are in time codes. */
#define VELA_DEFAULT_TIME (__builtin_nan(""))

typedef struct vela_property {
    vela_usd_spec_desc desc; /* Of the strongest spec. The `name` is NULL if there is none. */
    /* The strongest default, and where it is. A block has a source but no value. */
    vela_usd_value value;
    vela_opinion source;
    /* No value if it has no samples, or a stronger default hides them. Their times are the
     * layer's: `samples_source.time` maps them. */
    vela_usd_value samples;
    vela_opinion samples_source;
} vela_property;

/* Only what is authored: the fallbacks of schemas are not known here. */
vela_property vela_prim_property(const vela_stage *stage, vela_prim prim, const char *name);
/* The property's `value` alone. A timecode is in its layer's time. */
vela_usd_value vela_prim_get(const vela_stage *stage, vela_prim prim, const char *name);

/* A field of the prim or, unless NULL, of its `property`: the strongest, as the layer has it. */
vela_usd_value vela_prim_field(const vela_stage *stage, vela_prim prim, const char *property,
                               const char *key);

/* The answers of the next calls are computed, and last only until the next of the same function.
 * They fail only for a stale prim or want of memory; what is not there is no value. */

/* Interpolates between samples, and maps timecode values to the stage's time. */
bool vela_prim_get_at(vela_stage *stage, vela_prim prim, const char *name, double time,
                      vela_usd_value *value, vela_error *error);
/* As vela_prim_field, but dictionaries are merged and lists of names ("apiSchemas") composed. */
bool vela_prim_metadata(vela_stage *stage, vela_prim prim, const char *property, const char *key,
                        vela_usd_value *value, vela_error *error);
/* The names of its properties, as tokens in the order of strcmp. */
bool vela_prim_properties(vela_stage *stage, vela_prim prim, vela_usd_value *names,
                          vela_error *error);
/* A relationship's targets or an attribute's connections, as paths on the stage. Those that point
 * out of a reference are dropped. The texts themselves last as long as the stage. */
bool vela_prim_targets(vela_stage *stage, vela_prim prim, const char *name, vela_usd_value *paths,
                       vela_error *error);
/* A dictionary of the prim's variant sets, each with the name of its selection, or "". */
bool vela_prim_variant_sets(vela_stage *stage, vela_prim prim, vela_usd_value *selections,
                            vela_error *error);
/* The variants of one set, as tokens in the order of strcmp. */
bool vela_prim_variants(vela_stage *stage, vela_prim prim, const char *set, vela_usd_value *names,
                        vela_error *error);

/* Transforms, in the layers' own units and axes. */

/* As a matrix4d is written, with the translation in m[3]. That is also vela_mat4's layout. */
typedef struct vela_usd_matrix {
    double m[4][4];
} vela_usd_matrix;

typedef struct vela_prim_transform {
    vela_usd_matrix matrix; /* The identity unless the prim is xformable. */
    bool ignores_parent;    /* "!resetXformStack!" */
    bool is_animated;       /* One of its ops has samples. */
} vela_prim_transform;

/* At a time code: its transform relative to its parent, and to the world. */
vela_prim_transform vela_prim_local(const vela_stage *stage, vela_prim prim, double time);
vela_usd_matrix vela_prim_world(const vela_stage *stage, vela_prim prim, double time);

/* Is told of one prim, with its world matrix. */
typedef void vela_stage_visit_function(void *user, vela_prim prim, const vela_usd_matrix *world);
/* Visits what vela_prim_next would, far faster than asking for each world matrix. Fails only for a
 * stale prim or want of memory, before any visit. */
bool vela_stage_visit(const vela_stage *stage, vela_prim top, double time,
                      vela_stage_visit_function *visit, void *user, vela_error *error);

/* Editing. Each of these calls brings the stage up to date, or else fails and changes nothing. */

/* Composes what was edited in the layers themselves, or undone. Until then, values may be new and
 * the tree old. If it fails, the edits stay in the layers for the next call. */
bool vela_stage_update(vela_stage *stage, vela_error *error);
/* Opens the layer at `path` again, or for the first time if it was missing. Its unsaved edits are
 * lost, and the old vela_usd_layer is destroyed. */
bool vela_stage_reload(vela_stage *stage, const char *path, vela_error *error);
/* Composes as if a layer other than the root were empty. */
bool vela_stage_mute(vela_stage *stage, const vela_usd_layer *layer, bool muted, vela_error *error);
/* Loads or unloads the payloads at and below `prim`. Loading one loads those above it. */
bool vela_prim_load(vela_stage *stage, vela_prim prim, bool loaded, vela_error *error);

/* Chooses the layer that takes edits; at first it is the root. In a referenced layer, edits go to
 * the spec that the prim comes from, and so reach every user of it. `variant` is NULL, or a path
 * in the layer such as "/Car{paint=red}", inside which the edits of /Car and its descendants go. */
bool vela_stage_set_target(vela_stage *stage, vela_usd_layer *layer, const char *variant,
                           vela_error *error);
vela_usd_layer *vela_stage_target(const vela_stage *stage);

/* Defines the prim at `path`, and any above it that are not defined. `type_name` may be NULL. */
vela_prim vela_stage_define(vela_stage *stage, const char *path, const char *type_name,
                            vela_error *error);
/* The prim's spec in the target, made as an `over` if need be, for any edit that usd_layer.h has.
 * This and the edits below refuse an override inside an instance, where it would be ignored. */
vela_usd_spec vela_prim_override(vela_stage *stage, vela_prim prim, vela_error *error);
/* Sets an attribute's default, or its sample at `time`. It keeps the type that it has, or else
 * takes the value's. A value of type VELA_USD_BLOCK hides weaker ones. */
bool vela_prim_set(vela_stage *stage, vela_prim prim, const char *name, double time,
                   vela_usd_value value, vela_error *error);
/* Replaces a relationship's targets, or an attribute's connections, with paths on the stage. */
bool vela_prim_set_targets(vela_stage *stage, vela_prim prim, const char *name,
                           const char *const *paths, uint32_t count, vela_error *error);
/* Sets a field of the prim, such as "active". No value clears it. */
bool vela_prim_set_field(vela_stage *stage, vela_prim prim, const char *key, vela_usd_value value,
                         vela_error *error);
/* "" selects none, and NULL clears the target's selection. A name that the set lacks is refused. */
bool vela_prim_select(vela_stage *stage, vela_prim prim, const char *set, const char *variant,
                      vela_error *error);
/* Adds a reference, or a payload, stronger than those that the target has for the prim. */
bool vela_prim_add_link(vela_stage *stage, vela_prim prim, vela_arc_kind kind, vela_usd_arc link,
                        vela_error *error);
/* Removes all that the target says of a property or, if that is NULL, of the prim and those below
 * it. The `over`s that this leaves empty go too. */
bool vela_prim_revert(vela_stage *stage, vela_prim prim, const char *property, vela_error *error);

/* Notices. */

typedef enum vela_stage_change_kind {
    VELA_PRIM_ADDED,     /* One for each prim, parents first. */
    VELA_PRIM_REMOVED,   /* One for each prim, children first. The handle is already stale. */
    VELA_PRIM_CHANGED,   /* Anything about it may differ, other than its children. */
    VELA_PRIM_REORDERED, /* The children that it kept are in another order. */
    VELA_PROPERTY_CHANGED,
} vela_stage_change_kind;

typedef struct vela_stage_change {
    vela_stage_change_kind kind;
    vela_prim prim;
    const char *property; /* For VELA_PROPERTY_CHANGED. */
} vela_stage_change;

/* Called after each update that changed something. It may read the stage, but not edit it. */
typedef void vela_stage_listener(void *user, vela_stage *stage, const vela_stage_change *changes,
                                 uint32_t count);
bool vela_stage_listen(vela_stage *stage, vela_stage_listener *listener, void *user,
                       vela_error *error);
void vela_stage_stop_listening(vela_stage *stage, vela_stage_listener *listener, void *user);

VELA_END_DECLARATIONS

#endif
