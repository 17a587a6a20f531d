/* Executors: the hardware that a renderer works with, as a tree with paths.
 *
 *     /cpu                 the pool; below it, each lane by its name
 *     /gpu0                the device that draws; /gpu1 and so on are the others that EGL finds
 *     /gpu0/main           the queue of the renderer's own context
 *     /gpu0/background     a second context, with a thread of its own; each device has one
 *
 * Like the rest of a renderer, all this is for the thread with its context, between frames. */
#ifndef VELA_EXECUTOR_H
#define VELA_EXECUTOR_H

#include <vela/loading.h>
#include <vela/render.h>

VELA_BEGIN_DECLARATIONS

/* How much a device is asked to do. It picks a pipeline's settings, and the upload budget. */
typedef enum vela_tier {
    VELA_TIER_LOW,
    VELA_TIER_MEDIUM,
    VELA_TIER_HIGH,
    VELA_TIER_COUNT,
} vela_tier;

/* "low", "medium" or "high"; NULL for any other value. Any thread. */
const char *vela_tier_name(vela_tier tier);

/* Of the device that draws. */
vela_tier vela_renderer_tier(const vela_renderer *renderer);
/* Whether that is the processor, for want of a GPU. A game should then draw far less. */
bool vela_renderer_is_software(const vela_renderer *renderer);
/* Both hold from the next frame on, whatever a file says. The budget is the bytes of meshes and
 * textures that one frame may upload. They fail on an unknown tier, and on less than 4096 bytes. */
bool vela_renderer_set_tier(vela_renderer *renderer, vela_tier tier, vela_error *error);
bool vela_renderer_set_upload_budget(vela_renderer *renderer, uint64_t bytes, vela_error *error);

/* The graph */

/* The value of a vertex of the kind "device". The other kinds are "processor", "lane" and "queue".
 */
typedef struct vela_device {
    char name[128]; /* The driver's. */
    bool software;
    uint64_t memory; /* Bytes of its own, or zero if the driver does not say. */
    vela_tier tier;
} vela_device;

/* The kinds of edge. */
typedef enum vela_executor_link {
    VELA_LINK_TRANSFER, /* Between the processor and a queue, each way that data can go. */
    VELA_LINK_SYNC,     /* From a queue to the lane that feeds it and waits for it. */
} vela_executor_link;

/* The renderer owns the graph, which holds until its next call. Devices are looked for by the first
 * call of this, or the first bake, which waits while each is tried. Fails if memory is short. */
const vela_graph *vela_renderer_executors(vela_renderer *renderer, vela_error *error);

/* Lets `assets` load, reload and cook ".executors" files (docs/executors.md). A renderer does this
 * for its own. Needs `assets` to itself, and may be called again. Fails if memory is short. */
bool vela_executors_importer_register(vela_assets *assets, vela_error *error);
/* Overrides what was found with such a file, and follows it as it reloads. Keep your reference to
 * it. Null goes back to no file. Fails if the asset is not loaded, or is of another type. */
bool vela_renderer_use_executor_file(vela_renderer *renderer, vela_asset file, vela_error *error);

/* The path of the executor that has the newest version of a mesh, material or texture: the queue
 * that is baking it, "/cpu" until it is all uploaded, and then "/gpu0/main". NULL if it has no
 * content. The renderer owns the text, until its next call. */
const char *vela_renderer_residence(const vela_renderer *renderer, vela_asset asset);

/* Baking: making a texture on another queue, while frames go on. */

/* What a bake has to itself, on its own thread and context. Its assets read the same folders and
 * packs as the renderer's, but share no handle with them. */
typedef struct vela_bake_stage {
    vela_assets *assets;
    vela_scene *scene;
    vela_renderer *renderer;
    vela_view *view;
} vela_bake_stage;

/* Fills the scene, edits the pipeline or sets values. Returning false fails the bake. */
typedef bool vela_bake_function(const vela_bake_stage *stage, void *user, vela_error *error);

/* Text is copied. `user` must last until the bake has ended, or the renderer is destroyed. */
typedef struct vela_bake_desc {
    /* The path of a queue. Default: one on another GPU if there is any, or else on the same. */
    const char *executor;
    const char *pipeline; /* The path of a ".pipeline" asset. Default: "forward". */
    /* Either a flow that runs once or on request, and the persistent texture that it writes... */
    const char *flow, *resource;
    uint32_t width, height;      /* ...or the size of one frame of the stage's scene. */
    vela_bake_function *prepare; /* Optional. */
    void *user;
    /* A texture made at run time, to take the result. Default: a new one, grey until then. */
    vela_asset texture;
} vela_bake_desc;

/* Starts a bake, and returns its texture, for materials to use at once; the caller gets a reference
 * if it is new. The result replaces it when the next frame after the bake's end is scheduled, and a
 * failure is then logged. Those on one lane run in order. Needs the assets to itself. Fails if the
 * renderer has no pool or no assets, there is no such queue, or the texture is being baked. */
vela_asset vela_renderer_bake(vela_renderer *renderer, const vela_bake_desc *desc,
                              vela_error *error);
/* Of a texture's last bake: VELA_LOADING until it has been replaced. VELA_UNLOADED if it had none.
 */
vela_load_state vela_renderer_bake_state(const vela_renderer *renderer, vela_asset texture);
/* Waits for that bake and replaces the texture now, so it needs the assets to itself. Fails as the
 * bake did, or if there was none. */
bool vela_renderer_wait_for_bake(vela_renderer *renderer, vela_asset texture, vela_error *error);

VELA_END_DECLARATIONS

#endif
