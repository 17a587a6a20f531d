/* Has compute shaders turn a swarm's tables into particles, in order. */
#include "render/gl/particles/particles.h"

enum {
    PARTICLE_BYTES = 64, /* These are as in the shaders. */
    PLACE_GROUP = 256,
    SORT_BLOCK = 1024,
    COUNTS_LOCATION = 0,
};

static bool bind_need(vela_gl *gl, const vela_gl_step *step, vela_gl_program_binding *need,
                      vela_error *error)
{
    static const struct {
        const char *name;
        vela_gl_buffer_role role;
    } buffers[] = {{"ParticleStyles", VELA_GL_PARTICLE_STYLES},
                   {"ParticlePuffs", VELA_GL_PARTICLE_PUFFS},
                   {"ParticleStarts", VELA_GL_PARTICLE_STARTS},
                   {"Particles", VELA_GL_PARTICLES},
                   {"ParticleOrder", VELA_GL_PARTICLE_ORDER}};
    for (size_t i = 0; i < VELA_COUNT_OF(buffers); i++) {
        if (!strcmp(need->name, buffers[i].name)) {
            vela_gl_bind_storage(gl, need->number, buffers[i].role);
            return true;
        }
    }
    return !strncmp(need->name, "particle_", strlen("particle_")) ||
           !strncmp(need->name, "quad_", strlen("quad_")) ||
           vela_gl_bind_needs(gl, step, &(vela_gl_program){.bindings = {need, 1}}, error);
}

const vela_gl_program *vela_gl_use_particles(vela_gl *gl, const vela_gl_step *step,
                                             const char *name, uint64_t features, vela_error *error)
{
    vela_effect_name effect = {0};
    snprintf(effect.builtin, sizeof effect.builtin, "vela/%s", name);
    const vela_gl_program *program = vela_gl_use_effect(gl, effect, features, error);
    for (uint32_t i = 0; program && i < program->bindings.count; i++)
        if (!bind_need(gl, step, &program->bindings.items[i], error))
            return NULL;
    return program;
}

static void sort_step(vela_gl *gl, uint32_t count, uint32_t run, uint32_t gap)
{
    /* A thread takes a pair, so there are some for the gaps in the last run too. */
    uint32_t span = VELA_MAX(2 * gap, SORT_BLOCK), padded = (count + span - 1) / span * span;
    gl->api.Uniform3ui(COUNTS_LOCATION, count, run, gap);
    gl->api.DispatchCompute(padded / SORT_BLOCK, 1, 1);
    gl->api.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}

/* A bitonic sort. One dispatch does all the steps whose pairs lie within a block. */
static bool sort(vela_gl *gl, const vela_gl_step *step, uint32_t count, vela_error *error)
{
    if (count < 2)
        return true;
    if (!vela_gl_use_particles(gl, step, "particle_sort.comp", 0, error))
        return false;
    sort_step(gl, count, 2, 1);
    for (uint32_t run = 2 * SORT_BLOCK; run / 2 < count; run *= 2)
        for (uint32_t gap = run / 2; gap >= SORT_BLOCK / 2; gap /= 2)
            sort_step(gl, count, run, gap);
    return true;
}

bool vela_gl_prepare_particles(vela_gl *gl, const vela_gl_step *step, uint64_t features,
                               vela_error *error)
{
    const vela_swarm *swarm = step->frame->swarm;
    if (!vela_gl_fill_from(gl, VELA_GL_PARTICLE_STYLES, swarm->styles, error) ||
        !vela_gl_fill_from(gl, VELA_GL_PARTICLE_PUFFS, swarm->puffs, error) ||
        !vela_gl_fill_from(gl, VELA_GL_PARTICLE_STARTS, swarm->starts, error) ||
        !vela_gl_reserve(gl, VELA_GL_PARTICLES, (size_t)swarm->count * PARTICLE_BYTES, error) ||
        !vela_gl_reserve(gl, VELA_GL_PARTICLE_ORDER, swarm->sorted_count * sizeof(uint64_t),
                         error) ||
        !vela_gl_use_particles(gl, step, "particle_place.comp", features, error))
        return false;
    /* Another camera's particles may still be being read. */
    gl->api.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    gl->api.Uniform4ui(COUNTS_LOCATION, swarm->count, swarm->sorted_count, swarm->puffs.count,
                       step->height);
    gl->api.DispatchCompute((swarm->count + PLACE_GROUP - 1) / PLACE_GROUP, 1, 1);
    gl->api.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    return sort(gl, step, swarm->sorted_count, error);
}
