/* Particles on the GPU. */
#ifndef VELA_RENDER_GL_PARTICLES_H
#define VELA_RENDER_GL_PARTICLES_H

#include "render/gl/gl.h"
#include "render/particles/swarm.h"

/* prepare.c */

/* Uses a built-in program, and binds the particles' buffers and what it reads of the step. Textures
 * whose names start with "particle_" or "quad_" are left to the caller. */
const vela_gl_program *vela_gl_use_particles(vela_gl *gl, const vela_gl_step *step,
                                             const char *name, uint64_t features,
                                             vela_error *error);
/* Works out where the camera's particles are, lights them and sorts them. */
bool vela_gl_prepare_particles(vela_gl *gl, const vela_gl_step *step, uint64_t features,
                               vela_error *error);

/* draw.c */

/* Leaves the pass to be entered again. */
bool vela_gl_draw_particles(vela_gl *gl, const vela_gl_step *step, vela_range flocks,
                            uint64_t features, vela_error *error);

#endif
