/* The back end's sky: its picture, its light, and the render graph that makes them. */
#ifndef VELA_RENDER_GL_SKY_H
#define VELA_RENDER_GL_SKY_H

#include <glad/gl.h>

#include "render/gl/backend.h"

typedef struct vela_gl_sky {
    struct vela_gl_made_sky *made; /* NULL until a view needs one. */
    GLuint response;
    /* What stands in for its light when the view has an even one. */
    GLuint even_cube, even_harmonics;
    vela_vec3 even_color;
    bool even;
} vela_gl_sky;

/* Binds what vela/sky.glsl reads. */
void vela_gl_bind_sky(vela_gl *gl);
void vela_gl_free_sky(vela_gl *gl);

#endif
