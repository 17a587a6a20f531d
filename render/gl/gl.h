/* The inside of the OpenGL back end. */
#ifndef VELA_RENDER_GL_GL_H
#define VELA_RENDER_GL_GL_H

#include <glad/gl.h>

#include "render/content/sky.h"
#include "render/gl/backend.h"
#include "render/gl/buffer/staging.h"
#include "render/gl/cull/cull.h"
#include "render/gl/program/programs.h"
#include "render/gl/view/sky.h"

/* Neighbouring objects that moved, and the byte at which they are staged. */
typedef struct vela_gl_run {
    uint32_t first, count, offset;
} vela_gl_run;

/* Memory that the pool writes and the GPU reads. */
typedef struct vela_gl_moves {
    GLuint buffer;
    char *mapped;
    GLsync read; /* Passes once the GPU has finished with what is there. */
    VELA_ARRAY(vela_gl_run) runs;
} vela_gl_moves;

typedef VELA_ARRAY(GLuint) vela_gl_names;

typedef struct vela_gl_texture {
    GLuint name;
    GLuint next; /* Partly uploaded, or zero. */
} vela_gl_texture;

/* What frames that the GPU has yet to finish may be drawing with. */
typedef struct vela_gl_retired {
    vela_gl_names textures;
    GLsync fence;
    uint32_t texture_count, range_count; /* How many of each were retired before the fence. */
} vela_gl_retired;

enum {
    VELA_GL_TEXTURE_UNITS =
        VELA_FIRST_MATERIAL_TEXTURE + VELA_MATERIAL_TEXTURES /* Those that programs may use. */
};

/* A step as it runs. */
typedef struct vela_gl_step {
    const vela_gl_frame *frame;
    const vela_step *step;
    vela_step_links links;
    uint32_t width, height;
} vela_gl_step;

/* Those surfaces whose programs know, and whose variants have, just these of the defines asked. */
typedef struct vela_gl_selection {
    bool given;
    uint64_t asked[2], expected[2]; /* By vela_define_term.supports. */
} vela_gl_selection;

/* Which surfaces a pass draws, and with which variant. */
typedef struct vela_gl_choice {
    uint64_t features;
    vela_gl_selection only, except;
} vela_gl_choice;

struct vela_gl {
    GladGLContext api;
    void *(*load_function)(const char *name);
    vela_allocator allocator;
    vela_logger logger;
    vela_gl_limits limits;
    bool debugging;

    vela_gl_buffer buffers[VELA_GL_BUFFER_COUNT];
    vela_staging staging;
    vela_gl_moves moves;
    vela_gl_culling culling;
    GLuint mesh_array, empty_array;

    vela_gl_retired retired;
    VELA_ARRAY(vela_gl_texture) textures; /* By record of the catalog. */
    GLuint samplers[256];                 /* By vela_sampler_pack. */
    GLuint comparison;                    /* The sampler for depth that is read as a shadow. */
    GLuint blank, particle_noise;         /* Textures, made when they are first needed. */
    vela_gl_sky sky;

    vela_shading *shading;
    vela_gl_programs programs;
    GLuint copy_framebuffers[2];
    /* What programs are checked against. `samples` is zero until a view has been drawn. */
    const vela_pipeline *pipeline;
    bool pipeline_on_trial;
    uint32_t samples;
};

/* device.c */

/* Whether the driver found room for what was just made. Asking can stall, so a steady frame never
 * does. */
bool vela_gl_check_room(vela_gl *gl, const char *what, vela_error *error);

/* worlds.c */

/* Uploads the transforms of the objects that moved, and their records if the GPU culls. */
bool vela_gl_upload_worlds(vela_gl *gl, const vela_gl_frame *frame, vela_error *error);

/* poses.c */

bool vela_gl_upload_poses(vela_gl *gl, vela_poses *poses, vela_error *error);
void vela_gl_bind_poses(vela_gl *gl);

/* upload.c */

/* Has programs draw with another projection, from the camera's eye space. */
bool vela_gl_set_projection(vela_gl *gl, const vela_viewpoint *camera, const vela_mat4 *projection,
                            vela_error *error);
/* Binds all that programs expect to find. */
bool vela_gl_bind_frame(vela_gl *gl, vela_error *error);

/* content.c */

/* Does the uploads that the content graph has planned, and frees what the GPU has finished with. */
bool vela_gl_upload_content(vela_gl *gl, vela_catalog *catalog, vela_error *error);
void vela_gl_free_content(vela_gl *gl);

/* textures.c */

/* Zero on failure. */
GLuint vela_gl_make_texture(vela_gl *gl, const vela_texture *source, vela_texture_form form,
                            vela_error *error);
/* Uploads the rows that start within bytes [first, end) of the pixels. */
bool vela_gl_fill_texture(vela_gl *gl, GLuint texture, const vela_texture *source,
                          vela_texture_form form, size_t first, size_t end, vela_error *error);
/* Takes a record of the catalog, and a sampler from vela_sampler_pack. */
void vela_gl_bind_texture(vela_gl *gl, GLuint unit, uint32_t record, uint8_t sampler);
void vela_gl_bind_sampler(vela_gl *gl, GLuint unit, uint8_t sampler);
/* Of a texture asset. Zero for one that has yet to arrive, and for the camera's own target. */
GLuint vela_gl_image_name(const vela_gl *gl, const vela_gl_frame *frame, vela_asset asset,
                          vela_texture_form form);
/* With the texture's own way of sampling. Zero binds one that is transparent. */
void vela_gl_bind_image(vela_gl *gl, GLuint unit, GLuint name);

/* quads.c */

bool vela_gl_draw_flat(vela_gl *gl, const vela_gl_step *step, vela_error *error);

/* pipeline/targets.c */

GLenum vela_gl_resource_format(const vela_resource *resource);
/* The level that a step writes. A small window may lack it, and then its last stands in. */
GLint vela_gl_level(const vela_resource *resource, vela_use use);
/* Returns the framebuffer for one side of a copy: 0 is read, and 1 is drawn to. */
GLuint vela_gl_attach(vela_gl *gl, int side, GLenum attachment, GLuint texture);
void vela_gl_zero_resource(vela_gl *gl, const vela_resource *resource);
void vela_gl_copy_resource(vela_gl *gl, const vela_resource *from, const vela_resource *to);

static inline GLenum vela_gl_attachment(uint32_t port)
{
    return port == VELA_PORT_DEPTH ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0 + port;
}

/* pipeline/needs.c: the textures, images and buffers that a program takes from its pass. */

bool vela_gl_check_needs(const vela_gl *gl, const vela_pass_desc *pass,
                         const vela_gl_program *program, vela_error *error);
bool vela_gl_bind_needs(vela_gl *gl, const vela_gl_step *step, const vela_gl_program *program,
                        vela_error *error);

/* pipeline/choice.c */

/* `depth_only` is for a pass that draws a queue and has no colours. */
bool vela_gl_choose(vela_gl *gl, const vela_pass_desc *pass, bool depth_only,
                    vela_gl_choice *choice, vela_error *error);
/* Adds the defines of the optional reads that a step has. */
bool vela_gl_define_reads(vela_gl *gl, const vela_gl_step *step, uint64_t *features,
                          vela_error *error);
bool vela_gl_is_chosen(const vela_gl *gl, const vela_gl_choice *choice,
                       vela_effect_version *version, uint64_t features);
/* Whether a pass of the pipeline would draw with this variant, as far as defines go. */
bool vela_gl_chooses_variant(vela_gl *gl, const vela_pass_entry *entry,
                             vela_effect_version *version, uint64_t features);

/* pipeline/flows.c */

/* Returns what stops it: zero if the GPU is too far behind, which the second takes too. */
GLuint vela_gl_start_timer(vela_gl *gl, vela_pass_timer *timer);
void vela_gl_stop_timer(vela_gl *gl, GLuint timing);

/* pipeline/side.c */

bool vela_gl_draw_side_views(vela_gl *gl, const vela_gl_step *step, vela_error *error);

/* pipeline/passes.c */

/* For a program that draws from the geometry buffer and has no attribute for instances. */
void vela_gl_bind_vertices(vela_gl *gl, uint32_t channels);
/* Those of its calls that lie in the step's queue. */
bool vela_gl_draw_side_view(vela_gl *gl, const vela_gl_step *step, uint32_t view,
                            vela_error *error);
bool vela_gl_draw_queue(vela_gl *gl, const vela_gl_step *step, vela_error *error);
bool vela_gl_run_program(vela_gl *gl, const vela_gl_step *step, vela_error *error);

#endif
