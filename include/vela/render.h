/* Draws a scene with OpenGL 4.5. All of it belongs to the thread whose context is current.
 *
 * Making and destroying a renderer are structural changes to its scene (component.h), which must
 * outlast it. Nothing may change the scene or its assets while a frame's tasks run. */
#ifndef VELA_RENDER_H
#define VELA_RENDER_H

#include <stdio.h>
#include <vela/graphviz.h>
#include <vela/scene.h>
#include <vela/task_graph.h>

VELA_BEGIN_DECLARATIONS

typedef struct vela_renderer vela_renderer; /* Draws a scene with one OpenGL context. */

typedef struct vela_renderer_desc {
    vela_scene *scene;                        /* Borrowed, as are its assets. */
    void *(*load_function)(const char *name); /* Such as SDL_GL_GetProcAddress. */
    vela_allocator allocator;
    vela_logger logger;
    vela_jobs *jobs; /* Borrowed. Optional, unless it is to bake (executor.h). */
    /* A folder in which to keep compiled programs between runs, made if need be. Default: none. */
    const char *shader_cache;
} vela_renderer_desc;

typedef enum vela_tone_mapping {
    VELA_TONE_MAPPING_NEUTRAL,  /* Khronos PBR Neutral: true colours, and soft highlights. */
    VELA_TONE_MAPPING_NONE,     /* Light beyond white is clipped. */
    VELA_TONE_MAPPING_ACES,     /* Like film: more contrast, and bright colours shift in hue. */
    VELA_TONE_MAPPING_AGX,      /* Soft, over a wide range: bright colours fade to white. */
    VELA_TONE_MAPPING_REINHARD, /* Each channel is x / (1 + x). */
} vela_tone_mapping;

/* A linear colour that may be left out. */
typedef struct vela_optional_color {
    bool enabled;
    vela_vec3 color;
} vela_optional_color;

/* Air that hides what is far away. It covers surfaces, and not the sky. */
typedef struct vela_fog {
    float density;             /* For each metre. At 0.01, a third of the light lasts 100 metres. */
    vela_optional_color color; /* Default: the view's background, or else its surroundings'. */
    float start;               /* Metres from the eye that are clear. */
    /* It has `density` at this height, and thins upwards by a factor of e^falloff each metre. */
    float height, falloff;
} vela_fog;

/* Where solid objects are culled. The picture is the same. */
typedef enum vela_culling {
    VELA_CULLING_AUTOMATIC, /* On the GPU, but for a small scene, the low tier and software. */
    VELA_CULLING_CPU,
    VELA_CULLING_GPU, /* The frame fails if the device cannot. */
} vela_culling;

/* Whether the GPU, when it culls, also leaves out what is hidden. The picture is the same. */
typedef enum vela_occlusion {
    VELA_OCCLUSION_AUTOMATIC, /* While enough is hidden to pay for it. */
    VELA_OCCLUSION_NEVER,
    VELA_OCCLUSION_ALWAYS,
} vela_occlusion;

/* How one frame is drawn. Zero gives the default for each field but the size. */
typedef struct vela_view {
    uint32_t width, height;
    /* Every enabled camera of the scene is drawn. This one, if set, takes the place of those that
     * fill the picture. With none to fill it, there is a fixed view of the origin. */
    vela_node camera;
    bool no_sky;      /* A transparent background, still lit by the sky. */
    bool present;     /* Also copy the picture to the window's framebuffer. */
    uint32_t samples; /* For each pixel, up to the device's limit. Default: the tier's. */
    vela_tone_mapping tone_mapping;
    vela_optional_color background; /* In place of the sky's picture. It is not tone mapped. */
    /* Even light from all around, in place of the sky's. A diffuse surface then shows its base
     * colour times (ambient + the sum of each light's lux * cosine / pi). */
    vela_optional_color ambient;
    bool no_default_sun; /* Otherwise a scene without a directional light is given one. */
    /* Upload all that the picture needs, whatever the budget, as a first frame always does. */
    bool complete;
    bool time_passes; /* For vela_renderer_pass_times. */
    /* A sky, or a texture as a panorama. Borrowed. Default: one that follows the sun. While it is
     * loading, or if it is faulty, the last one stays. */
    vela_asset sky;
    float exposure;    /* In stops: each doubles the light, before it is tone mapped. */
    float bloom;       /* The share of light beyond white that spreads as a glow. Try 0.3. */
    bool fxaa;         /* Smooth edges in the finished picture. It is meant for one sample. */
    float pixel_scale; /* Pixels to a point: 2 on many high-DPI displays. Default: 1. */
    double time;       /* Seconds, as shaders see them. */
    bool no_shadows;
    float shadow_distance; /* Metres that the sun's shadows reach. Default: what suits the scene. */
    bool no_culling;       /* Draw what is out of view too, to see whether bounds are at fault. */
    vela_fog fog;
    bool full_detail;   /* Draw every mesh with all its triangles, however small it looks. */
    float detail_error; /* Pixels by which a level of detail may be wrong. Default: 1. */
    vela_culling culling;
    vela_occlusion occlusion;
} vela_view;

typedef struct vela_render_statistics {
    uint32_t objects, visible_objects; /* One for each primitive of each enabled node. */
    uint32_t cameras;                  /* What is visible or drawn counts once for each. */
    uint32_t draw_calls;               /* Of objects: not the sky's, or the final resolve. */
    uint64_t triangles;
    uint64_t uploaded_bytes;  /* Of meshes and textures. */
    uint32_t waiting_uploads; /* Meshes, materials and textures that are left for later frames. */
    uint32_t compiled_programs, cached_programs; /* Since the renderer was made. */
    /* Shadows are counted apart. A caster counts once for each map that it is in. */
    uint32_t shadow_maps, shadow_casters, shadow_draw_calls;
    uint64_t shadow_triangles;
    uint32_t particles; /* Of emitters and bursts in view. Their draws and triangles count above. */
    uint32_t hidden_objects; /* In view, but left out as others cover them. */
    /* Then the counts of what is visible, hidden and cast, and of triangles, are the latest that
     * the GPU has reported: the last frame's once it is finished or its pixels are read. */
    bool culled_on_gpu;
} vela_render_statistics;

/* The caller owns it. Fails, saying what was found, without OpenGL 4.5. */
vela_renderer *vela_renderer_create(const vela_renderer_desc *desc, vela_error *error);
void vela_renderer_destroy(vela_renderer *renderer);

/* Adds a frame's tasks after `after`, by which the scene must have been updated. `view` is read
 * when the first of them runs. They last until the next call. Returns the last, or
 * null if one cannot be added. They fail on a view or camera that gives no picture, past a limit of
 * the device, and when memory is short; a later frame catches up. */
vela_task vela_renderer_schedule(vela_renderer *renderer, vela_task_graph *tasks, vela_task after,
                                 const vela_view *view, vela_error *error);

/* Waits until the GPU has finished all that was submitted. */
void vela_renderer_finish(vela_renderer *renderer);
/* Copies the last picture: sRGB RGBA8, top row first, alpha not premultiplied. Fails if there is
 * none, or it needs more than `size` bytes. */
bool vela_renderer_read_pixels(vela_renderer *renderer, void *pixels, size_t size,
                               vela_error *error);
/* Of the last frame. */
vela_render_statistics vela_renderer_statistics(const vela_renderer *renderer);

/* Shows one of the renderer's graphs as of the last frame: "executor", "content", "render",
 * "resource", "render-queue", "shader", "root-signature", "value" or "render-dependency". Fails
 * with VELA_ERROR_NOT_FOUND on another kind, and if the viewer does. */
bool vela_renderer_show_graph(const vela_renderer *renderer, const char *kind,
                              vela_graph_viewer viewer, vela_error *error);
/* Those kinds; NULL from the last on. Any thread. */
const char *vela_renderer_graph_kind(uint32_t position);

VELA_END_DECLARATIONS

#endif
