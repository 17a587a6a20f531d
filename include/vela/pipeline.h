/* Pipelines: the flows that a frame runs, the passes in each, and the resources between them.
 *
 * A pipeline is a file (docs/pipelines.md), which these functions choose and edit. They belong to
 * the renderer's thread, with its context current. Descriptors are copied, text included. Each edit
 * is compiled at once; one that would give a faulty pipeline fails and changes nothing. So does one
 * made while a frame is drawn, which is after its VELA_FRAME_BEGIN handlers have run. Edits outlast
 * a reload of the file. */
#ifndef VELA_PIPELINE_H
#define VELA_PIPELINE_H

#include <vela/render.h>

VELA_BEGIN_DECLARATIONS

/* What one pass may have of colour attachments, and of resources that it reads and writes. */
#define VELA_MAX_PASS_COLORS 4
#define VELA_MAX_PASS_READS 12
#define VELA_MAX_PASS_WRITES 4

/* Choosing a pipeline */

/* Lets `assets` load, reload and cook ".pipeline" files. A renderer does this for its own assets.
 * Needs `assets` to itself, and may be called again. Fails if memory is short. */
bool vela_pipeline_importer_register(vela_assets *assets, vela_error *error);

/* Both replace the pipeline, and forget all edits. The first takes the name of a built-in one, such
 * as "forward". The second follows the asset as it reloads, unless the new version is faulty.
 * The renderer holds references to it, and to the programs of its passes. */
bool vela_renderer_use_builtin_pipeline(vela_renderer *renderer, const char *name,
                                        vela_error *error);
bool vela_renderer_use_pipeline(vela_renderer *renderer, vela_asset pipeline, vela_error *error);

/* Turns one of the pipeline's `switches` on or off. Fails if it has none of that name. */
bool vela_renderer_set_switch(vela_renderer *renderer, const char *name, bool on,
                              vela_error *error);

/* Resources. Every pipeline has two: "picture", which a camera draws, and "window". */

typedef enum vela_resource_format {
    VELA_FORMAT_RGBA16F,
    VELA_FORMAT_RGBA32F,
    VELA_FORMAT_RGBA8,
    VELA_FORMAT_SRGB8_ALPHA8,
    VELA_FORMAT_R11G11B10F,
    VELA_FORMAT_RG16F,
    VELA_FORMAT_R8,
    VELA_FORMAT_R16F,
    VELA_FORMAT_R32F,
    VELA_FORMAT_RGB10A2,
    VELA_FORMAT_R32UI, /* These three hold whole numbers, and are never filtered or blended. */
    VELA_FORMAT_RG32UI,
    VELA_FORMAT_RGBA32UI,
    VELA_FORMAT_DEPTH32F,
    VELA_FORMAT_BUFFER,
    VELA_FORMAT_COUNT,
} vela_resource_format;

typedef enum vela_lifetime {
    VELA_TRANSIENT,  /* From its first pass to its last. Others use its memory meanwhile. */
    VELA_PERSISTENT, /* From frame to frame. It starts as zeroes. */
    VELA_IMPORTED,   /* Yours: see vela_renderer_import. */
} vela_lifetime;

typedef struct vela_resource_desc {
    const char *name;
    vela_resource_format format;
    vela_lifetime lifetime;
    uint32_t width, height; /* Default: the camera's, times `scale`. Each then has its own. */
    float scale;            /* Default: 1. */
    uint32_t layers;        /* If not zero, it is an array. */
    bool cube;
    bool mipmaps;      /* Made after a flow writes it, unless passes write them themselves. */
    bool multisampled; /* It has as many samples as the view. */
    uint32_t bytes;    /* Of a buffer. */
    /* If not zero, it is a square: the camera's longer side times `scale`, rounded up to 512 or a
     * multiple of 1,024, and no more than this. */
    uint32_t square;
} vela_resource_desc;

/* Declares a texture or buffer, which passes then refer to by its name. */
bool vela_renderer_add_resource(vela_renderer *renderer, const vela_resource_desc *desc,
                                vela_error *error);

/* Gives an imported resource an OpenGL texture or buffer, which stays yours and must last until it
 * is replaced. Fails if it is not of the declared shape. Zero takes it away. */
bool vela_renderer_import(vela_renderer *renderer, const char *name, uint32_t gl_name,
                          vela_error *error);

/* The OpenGL name of a persistent resource, with all that passes wrote made visible. The renderer
 * owns it, until the pipeline or the view's size changes. Zero, and an error, if there is none. */
uint32_t vela_renderer_export(vela_renderer *renderer, const char *name, vela_error *error);

/* Waits for a persistent resource and copies it: a buffer's bytes, or four floats (or uint32_t) for
 * each texel of a texture, from row zero and layer zero. Fails if that needs more than `size`
 * bytes. */
bool vela_renderer_read_resource(vela_renderer *renderer, const char *name, void *bytes,
                                 size_t size, vela_error *error);

/* A texture asset for materials, which shows whatever the resource holds; row zero is its top. The
 * assets own it. Fails unless the resource is a plain persistent texture of a fixed size. */
vela_asset vela_renderer_resource_texture(vela_renderer *renderer, const char *name,
                                          vela_error *error);

/* Render queues. /solid/opaque, /solid/mask and /blend always exist. */

typedef enum vela_queue_order {
    VELA_ORDER_BY_STATE, /* The fewest draw calls. */
    VELA_ORDER_BACK_TO_FRONT,
    VELA_ORDER_FRONT_TO_BACK,
} vela_queue_order;

typedef struct vela_queue_desc {
    const char *path; /* Such as "/solid/decals". It is drawn after its older siblings. */
    vela_queue_order order;
    /* The node of the root signature that its programs lie under, and so the group of values that
     * they read. Default: the first name of the path. */
    const char *signature;
} vela_queue_desc;

/* Adds a queue for effects to name, or changes one. */
bool vela_renderer_add_queue(vela_renderer *renderer, const vela_queue_desc *desc,
                             vela_error *error);

/* Flows and passes. Their names are unique within the pipeline. */

/* Where one goes. Set one field; with none, a flow goes last. */
typedef struct vela_place {
    const char *before, *after; /* A flow for a flow; a pass or a subpass for either of those. */
    const char *within;         /* Last in this flow, or as the last subpass of this pass. */
} vela_place;

typedef enum vela_cadence {
    VELA_EACH_CAMERA,
    VELA_EACH_FRAME,
    VELA_ONCE,       /* In the first frame, and again when it or its programs change. */
    VELA_ON_REQUEST, /* By vela_renderer_run_flow. */
} vela_cadence;

typedef enum vela_pass_kind {
    VELA_PASS_RASTER,
    VELA_PASS_COMPUTE,
    VELA_PASS_COPY, /* From its first read to its first write. */
} vela_pass_kind;

typedef enum vela_load_action {
    VELA_LOAD_AUTOMATIC, /* Keep what earlier passes wrote; if none did, clear. */
    VELA_LOAD_KEEP,
    VELA_LOAD_CLEAR,
    VELA_LOAD_DISCARD,
} vela_load_action;

typedef enum vela_store_action {
    VELA_STORE_AUTOMATIC, /* Keep it if anything needs it. */
    VELA_STORE_KEEP,
    VELA_STORE_DISCARD,
} vela_store_action;

typedef struct vela_attachment {
    const char *resource;
    vela_load_action load;
    vela_store_action store;
    vela_vec4 clear;       /* For depth, `x`: zero is farthest. */
    uint32_t level, layer; /* A cube's layers are its faces. */
} vela_attachment;

typedef struct vela_pass_binding {
    const char *resource;
    const char *name; /* What the program calls it. Default: the resource's name. */
    uint32_t level;   /* Of an image that is written. */
    /* Makes a read optional: it is left out while no pass writes the resource, and otherwise
     * programs have this define. */
    const char *define;
} vela_pass_binding;

typedef enum vela_pass_blend {
    VELA_PASS_REPLACES,
    VELA_PASS_COVERS, /* By premultiplied alpha. */
    VELA_PASS_ADDS,
} vela_pass_blend;

/* How what is drawn must lie to what the depth attachment holds. A program lies at the far end. */
typedef enum vela_depth_test {
    VELA_DEPTH_TEST_AUTOMATIC, /* Nearer, unless a surface's effect ignores depth. */
    VELA_DEPTH_TEST_NEARER,    /* Or equal. */
    VELA_DEPTH_TEST_EQUAL,
    VELA_DEPTH_TEST_FARTHER,
    VELA_DEPTH_TEST_ALWAYS,
} vela_depth_test;

typedef enum vela_depth_write {
    VELA_DEPTH_WRITE_AUTOMATIC, /* Solid surfaces do, and programs do not. */
    VELA_DEPTH_WRITE_NEVER,
    VELA_DEPTH_WRITE_ALWAYS,
} vela_depth_write;

/* Where a queue is seen from. Lights draw their shadow maps as tiles of a square depth atlas. */
typedef enum vela_pass_source {
    VELA_FROM_CAMERA,
    VELA_FROM_SUN, /* Each directional light that casts. */
    VELA_FROM_LOCAL_LIGHTS,
    VELA_FROM_COUNT,
} vela_pass_source;

typedef enum vela_pass_drawing {
    VELA_DRAW_NOTHING,
    VELA_DRAW_SPRITES,  /* Those that the camera sees, and canvases that lie in the world. */
    VELA_DRAW_LINES,    /* Of debug_draw.h. */
    VELA_DRAW_CANVASES, /* Those that lie over the picture. */
} vela_pass_drawing;

/* What a hand-written pass is told. It lasts for the call. */
typedef struct vela_pass_context {
    vela_node camera;
    uint32_t width, height; /* Of what it draws to, or else of the camera. */
    /* OpenGL's names, in the order of the descriptor. */
    uint32_t framebuffer, reads[VELA_MAX_PASS_READS], writes[VELA_MAX_PASS_WRITES];
    vela_vec3 eye;
    vela_mat4 projection; /* To clip space from world space less `eye`. Depth runs from 1 to 0. */
    void *(*load_function)(const char *name);
} vela_pass_context;

/* Issues OpenGL of its own, with the attachments bound and loaded. Returning false fails the frame.
 */
typedef bool vela_pass_function(const vela_pass_context *context, void *user, vela_error *error);

/* Lists end at the first item with no resource. */
typedef struct vela_pass_desc {
    const char *name;
    vela_pass_kind kind;
    const char *when;      /* A condition such as "sky and not low". Default: always. */
    const char *redundant; /* A condition under which it only copies its read to its colour. */
    bool always;           /* Run it even if nothing needs what it writes. */

    /* What it does: one of these, or none for a copy, a clear or a pass with subpasses. */
    const char *queue;           /* Draws every queue at or below this path. */
    const char *builtin_program; /* Runs on each pixel, or as a compute shader. */
    vela_asset program;
    vela_pass_function *run;
    void *user;

    vela_attachment colors[VELA_MAX_PASS_COLORS], depth; /* A subpass has those of its pass. */
    vela_pass_binding reads[VELA_MAX_PASS_READS];        /* Sampled textures, and buffers. */
    vela_pass_binding writes[VELA_MAX_PASS_WRITES];      /* Images and buffers. */
    vela_pass_blend blend;                               /* Of a program. */
    uint32_t groups[3]; /* To dispatch. Default: a thread for each texel of the first write. */

    const char *defines; /* For its program or its surfaces: names with spaces between. */
    /* Which surfaces of the queue it draws, such as "supports GBUFFER and not CLEARCOAT". */
    const char *only, *except;
    vela_depth_test depth_test;
    vela_depth_write depth_write;
    vela_pass_source from;
    vela_pass_drawing draw; /* In place of a queue, a program or a function. */
} vela_pass_desc;

/* These add an empty flow, and a pass, at `place`. */
bool vela_renderer_add_flow(vela_renderer *renderer, const char *name, vela_cadence cadence,
                            vela_place place, vela_error *error);
bool vela_renderer_add_pass(vela_renderer *renderer, const vela_pass_desc *desc, vela_place place,
                            vela_error *error);
/* Both take a flow, a pass or a subpass, with all that is in it. */
bool vela_renderer_move_pass(vela_renderer *renderer, const char *name, vela_place place,
                             vela_error *error);
bool vela_renderer_remove_pass(vela_renderer *renderer, const char *name, vela_error *error);

/* Runs a flow now, outside any frame. Fails on one that runs for each camera or frame. */
bool vela_renderer_run_flow(vela_renderer *renderer, const char *name, vela_error *error);

/* Timers */

typedef struct vela_pass_time {
    const char *flow, *pass; /* Valid until the next frame or edit. */
    uint32_t camera;         /* Zero for the one that fills the picture; then the others in turn. */
    double seconds;          /* The latest that the GPU has reported; negative if none yet. */
} vela_pass_time;

/* Fills up to `capacity` items, one for each pass and subpass that runs, and returns how many there
 * are. It never waits. Passes are timed while the view has `time_passes`. */
uint32_t vela_renderer_pass_times(vela_renderer *renderer, vela_pass_time *times,
                                  uint32_t capacity);

/* Events */

/* The points of a frame at which handlers run. */
typedef enum vela_render_event_kind {
    VELA_FRAME_BEGIN,
    VELA_CAMERA_BEGIN,
    VELA_CAMERA_END,
    VELA_FRAME_END,
} vela_render_event_kind;

typedef struct vela_render_event {
    vela_render_event_kind kind;
    vela_renderer *renderer;
    vela_node camera; /* Null for a frame's events, and for the fixed view of an empty scene. */
} vela_render_event;

/* Runs on the renderer's thread, in the order added. It must not change the scene or the assets. A
 * frame that fails sends no more events. */
typedef void vela_render_handler(const vela_render_event *event, void *user);

/* Zero is null. */
typedef struct vela_listener {
    uint64_t id;
} vela_listener;

/* Handlers may call all three; one added during an event first hears the next. Adding fails on a
 * NULL handler or an unknown kind. `off` returns false if the listener is already gone. */
vela_listener vela_renderer_on(vela_renderer *renderer, vela_render_event_kind kind,
                               vela_render_handler *handler, void *user, vela_error *error);
vela_listener vela_renderer_once(vela_renderer *renderer, vela_render_event_kind kind,
                                 vela_render_handler *handler, void *user, vela_error *error);
bool vela_renderer_off(vela_renderer *renderer, vela_listener listener);

VELA_END_DECLARATIONS

#endif
