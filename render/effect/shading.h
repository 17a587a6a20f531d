/* All that one device needs to know of shaders, short of OpenGL: the effects in use, the root
 * signature and the value graph.
 *
 * A reloaded effect is at first a candidate. It takes over once the back end has compiled it for
 * every variant in use, so the last good version draws meanwhile, and for good if that fails. */
#ifndef VELA_RENDER_SHADING_H
#define VELA_RENDER_SHADING_H

#include <vela/graphviz.h>

#include "render/content/table.h"
#include "render/effect/effect.h"
#include "render/shader/shader.h"
#include "render/value/values.h"

typedef struct vela_effect_version {
    vela_program program; /* Its name is NULL if there is no such version. */
    uint32_t materials;   /* For surfaces, their block. */
    uint64_t mentioned;   /* The features that it has variants for... */
    uint32_t looked_for;  /* ...of so many. */
    bool astray;          /* It has been logged that its queue is missing. */
} vela_effect_version;

typedef struct vela_effect_record {
    vela_effect_name name;
    uint64_t revision;   /* Of the asset, when last read. */
    uint32_t generation; /* Changes with `current`. */
    uint32_t users;      /* Materials. */
    bool working;        /* The back end draws with `current`. */
    bool edited;      /* It or a material has changed in use, so a fault must not stop the game. */
    bool accepted;    /* It has compiled the candidate. */
    bool reconsider;  /* What was refused is to be read again. */
    uint64_t refusal; /* A hash of why this revision was refused, or zero. */
    vela_error fault; /* What is known to be wrong with this revision. */
    vela_effect_version current, candidate;
} vela_effect_record;

typedef struct vela_values_file {
    vela_asset asset;
    uint64_t revision;
} vela_values_file;

typedef struct vela_shading {
    vela_allocator allocator;
    vela_logger logger;
    const vela_assets *assets; /* May be NULL. */
    uint64_t assets_revision;
    vela_table effects;
    bool unsettled; /* An effect may have a candidate, or have lost its asset. */
    bool littered;  /* A version has gone since the last reclaiming. */
    vela_word features[VELA_MOST_FEATURES]; /* One that is empty is free again. */
    uint32_t feature_count;
    uint64_t lent_features; /* Those that only materials have asked for. */
    vela_signature signature;
    vela_values values;
    VELA_ARRAY(vela_values_file) values_files;
    /* The bindings of what the renderer itself gives to every program. */
    uint32_t sky_binding, sky_image_binding, response_binding, harmonics_binding;
    uint32_t lights_binding, worlds_binding, shadows_binding;
    uint32_t pose_bindings[3]; /* The buffers of deform.glsl, in order. */
} vela_shading;

/* One program for one pass. It has no padding, to be a table's key. */
typedef struct vela_variant {
    uint32_t effect, pass; /* A record, and a block of the signature. */
    uint64_t features;
} vela_variant;

/* `shading` must not move, and is freed even if this fails. */
bool vela_shading_start(vela_shading *shading, const vela_assets *assets, vela_allocator allocator,
                        vela_logger logger, vela_error *error);
void vela_shading_free(vela_shading *shading);

/* The bit that switches a define on. Zero on failure. */
uint64_t vela_shading_feature(vela_shading *shading, const char *name, vela_error *error);
/* The same for a material, whose effect must mention it. It lasts only while some effect does. */
uint64_t vela_shading_lend_feature(vela_shading *shading, const char *name, vela_error *error);

/* A record's number, or zero on failure. It has no version while its asset is not ready. */
uint32_t vela_shading_find_effect(vela_shading *shading, const vela_effect_name *name,
                                  vela_error *error);

/* As vela_renderer_try_effect. */
bool vela_shading_try_effect(vela_shading *shading, vela_asset effect, vela_error *error);
/* The same for the magenta one that stands in for a faulty effect. */
uint32_t vela_shading_find_stand_in(vela_shading *shading, vela_error *error);

/* Valid until the next is found. */
static inline vela_effect_record *vela_shading_effect(const vela_shading *shading, uint32_t number)
{
    return vela_table_at(&shading->effects, number);
}

/* Those of `features` that make a difference to a version. */
uint64_t vela_shading_mask(const vela_shading *shading, vela_effect_version *version,
                           uint64_t features);

/* Reads the effects and the values that have reloaded. It fails only if memory is short: other
 * faults are logged. */
bool vela_shading_follow(vela_shading *shading, vela_error *error);
/* Lets candidates take over that are accepted, or have nothing working to replace. Those for
 * surfaces wait for `surfaces`, as materials must then be laid out again. True if any did. */
bool vela_shading_promote(vela_shading *shading, bool surfaces);
void vela_shading_reject(vela_shading *shading, uint32_t effect, const vela_error *cause);
/* Makes candidates again of what was rejected, as the pipeline may since have come to suit it. */
void vela_shading_reconsider(vela_shading *shading);
void vela_shading_remove_effect(vela_shading *shading, uint32_t effect);
/* reclaim.c: for when the back end has no program left of the versions that are gone. */
void vela_shading_reclaim(vela_shading *shading);

bool vela_shading_use_values(vela_shading *shading, vela_asset file, vela_error *error);

/* Wires a variant, gives it its place in the signature, and writes each stage that it has. The
 * caller frees all the sources, even if this fails. */
bool vela_shading_generate(vela_shading *shading, const vela_program *program, vela_variant variant,
                           vela_stage_source sources[VELA_STAGE_COUNT], vela_error *error);
/* Draws the modules of a variant. */
bool vela_shading_show(const vela_shading *shading, vela_variant variant, vela_graph_viewer viewer,
                       vela_error *error);

#endif
