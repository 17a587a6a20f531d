/* Drawing with effects: programs, and the blocks of values that they read. */
#ifndef VELA_RENDER_GL_PROGRAM_PROGRAMS_H
#define VELA_RENDER_GL_PROGRAM_PROGRAMS_H

#include <glad/gl.h>

#include "render/content/material.h"

typedef struct vela_gl vela_gl;

/* Something that a program takes from its pass, by name. */
typedef struct vela_gl_program_binding {
    vela_word name;
    vela_uniform_kind kind;
    GLuint number;
    GLenum type;          /* Of a texture or an image. */
    uint32_t least_bytes; /* Of a buffer. */
} vela_gl_program_binding;

typedef struct vela_gl_program {
    vela_variant variant; /* The key. */
    uint64_t asked;       /* The features of its last use, of which a new version may heed more. */
    uint32_t generation;  /* Of the effect. */
    GLuint name;
    vela_error *failure; /* Kept, so that a broken variant is compiled only once. */
    bool reported;       /* A fault of it has been logged. */
    /* Only what this variant reads. */
    VELA_ARRAY(vela_gl_program_binding) bindings;
    uint32_t material_textures; /* A bit for each. */
    GLint group_size[3];        /* Of a compute program. */
} vela_gl_program;

typedef struct vela_gl_block {
    GLuint buffer;
    size_t size;
} vela_gl_block;

typedef struct vela_gl_programs {
    vela_table variants;
    uint32_t compiled, loaded;        /* So far: from GLSL, and from the disk. */
    char *cache_folder;               /* NULL if there is to be no cache. */
    VELA_ARRAY(vela_gl_block) blocks; /* By their number in the signature. */
    GLuint white;
    /* Since a pass was entered. */
    uint32_t pass;
    const vela_gl_program *in_use;
    vela_raster_state raster;
} vela_gl_programs;

/* programs.c */

bool vela_gl_start_programs(vela_gl *gl, const vela_renderer_desc *desc, vela_error *error);
void vela_gl_free_programs(vela_gl *gl);

/* Makes the node of this name in the root signature the one that programs are compiled for, and
 * binds its values. Enter it again after others have changed OpenGL's state. */
vela_vertex vela_gl_enter_pass(vela_gl *gl, const char *name, vela_error *error);
/* The number that a name has, or is from now on to have, in the pass. */
bool vela_gl_binding(vela_gl *gl, vela_uniform_kind kind, const char *name, GLuint *number,
                     vela_error *error);

/* Whether an effect's candidate compiles in every variant in use, and suits the pipeline. */
bool vela_gl_check_candidate(vela_gl *gl, uint32_t effect, vela_error *error);

/* Each compiles the variant if it is new. The result is valid until the next call. */

/* For the screen, or to compute. */
const vela_gl_program *vela_gl_use_effect(vela_gl *gl, vela_effect_name name, uint64_t features,
                                          vela_error *error);
/* For a surface, with its blending, culling, use of depth, values and textures. */
const vela_gl_program *vela_gl_use_state(vela_gl *gl, const vela_draw_state *state,
                                         uint64_t view_features, vela_error *error);
/* For a surface whose program has a fault. If that came of an edit, it is logged once and the
 * surface is magenta; otherwise this fails with it. */
const vela_gl_program *vela_gl_use_stand_in(vela_gl *gl, const vela_gl_program *faulty,
                                            const vela_error *fault, vela_error *error);

/* Undoes what surfaces have set, leaving the depth test. */
void vela_gl_leave_surfaces(vela_gl *gl);

/* compile.c */

/* Zero on failure. */
GLuint vela_gl_compile(vela_gl *gl, const vela_program *program, vela_variant variant,
                       vela_error *error);

/* blocks.c */

/* Uploads what has changed of a block's values, and binds them. */
bool vela_gl_bind_block(vela_gl *gl, uint32_t number, vela_error *error);

#endif
