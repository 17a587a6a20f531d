/* Keeps the objects' transforms on the GPU. A long run of moved objects is copied straight to its
 * place. Short ones, of which there can be many thousands, go together through a compute shader. */
#include "render/gl/gl.h"

#include "base/bitset.h"

#include <string.h>

enum {
    LONG_RUN = 256,
    LONGEST_RUN = 1 << 15, /* Drivers keep as much memory as their largest upload took. */
    FIRST_RUNS = 8,        /* These are copied too, so that a small scene needs no shader. */
    MOST_MOVES = 1 << 17,
    RUNS_PER_RANGE = 256,
    OBJECTS_PER_RANGE = 2048,
    SCATTER_GROUP = 64,
};

typedef struct staging {
    const vela_gl_moves *moves;
    const vela_objects *objects;
    uint32_t first; /* Of a long run. */
} staging;

static bool map_moves(vela_gl *gl, vela_error *error)
{
    const GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const GLsizeiptr size = MOST_MOVES * sizeof(vela_gl_move);
    vela_gl_moves *moves = &gl->moves;
    gl->api.DeleteBuffers(1, &moves->buffer);
    gl->api.CreateBuffers(1, &moves->buffer);
    gl->api.NamedBufferStorage(moves->buffer, size, NULL, access);
    moves->mapped = gl->api.MapNamedBufferRange(moves->buffer, 0, size, access);
    return moves->mapped || vela_fail(error, VELA_ERROR_MEMORY,
                                      "the graphics device has no room for the objects that moved");
}

static void stage_runs(void *user, uint32_t first, uint32_t end)
{
    const staging *s = user;
    for (uint32_t at = first; at < end; at++) {
        vela_gl_run run = s->moves->runs.items[at];
        vela_gl_move *move = &s->moves->mapped[run.place];
        vela_objects_read_worlds(s->objects, (vela_range){run.first, run.count}, move,
                                 sizeof *move);
        for (uint32_t i = 0; i < run.count; i++)
            memcpy(&move[i].object, (uint32_t[4]){run.first + i}, sizeof(uint32_t[4]));
    }
}

static void stage_long_run(void *user, uint32_t first, uint32_t end)
{
    const staging *s = user;
    vela_objects_read_worlds(s->objects, (vela_range){s->first + first, end - first},
                             s->moves->long_run.items + first, sizeof(vela_affine));
}

static bool scatter(vela_gl *gl, const vela_objects *objects, uint32_t count, vela_jobs *jobs,
                    vela_error *error)
{
    const GladGLContext *api = &gl->api;
    vela_gl_moves *moves = &gl->moves;
    GLuint moves_binding, worlds_binding;
    if (!(moves->mapped || map_moves(gl, error)) ||
        !vela_gl_enter_pass(gl, "vela_scatter", error).id ||
        !vela_gl_use_effect(gl, (vela_effect_name){.builtin = "vela/scatter.comp"}, 0, error) ||
        !vela_gl_binding(gl, VELA_UNIFORM_STORAGE, "Moves", &moves_binding, error) ||
        !vela_gl_binding(gl, VELA_UNIFORM_STORAGE, "Worlds", &worlds_binding, error))
        return false;
    if (moves->read)
        api->ClientWaitSync(moves->read, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
    vela_parallel_for(jobs, moves->runs.count, RUNS_PER_RANGE, stage_runs,
                      &(staging){moves, objects});

    api->BindBufferBase(GL_SHADER_STORAGE_BUFFER, moves_binding, moves->buffer);
    vela_gl_bind_storage(gl, worlds_binding, VELA_GL_WORLDS);
    api->Uniform1ui(0, count);
    api->DispatchCompute((count + SCATTER_GROUP - 1) / SCATTER_GROUP, 1, 1);
    api->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    api->DeleteSync(moves->read);
    moves->read = api->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    return true;
}

/* From object `*next` on, copies long runs and lists short ones until there may be no room for
 * another. Returns the number of objects listed. */
static uint32_t sort_out_runs(vela_gl *gl, const vela_objects *objects, uint32_t *next,
                              vela_jobs *jobs)
{
    const size_t size = sizeof(vela_affine);
    uint32_t listed = 0;
    gl->moves.runs.count = 0;
    for (uint32_t seen = 0; listed + LONG_RUN <= MOST_MOVES; seen++) {
        uint32_t first = *next = vela_bits_find(objects->moved, true, *next, objects->end);
        if (first == objects->end)
            break;
        *next = vela_bits_find(objects->moved, false, first,
                               VELA_MIN(objects->end, first + LONGEST_RUN));
        uint32_t count = *next - first;
        if (seen < FIRST_RUNS || count >= LONG_RUN) {
            vela_parallel_for(jobs, count, OBJECTS_PER_RANGE, stage_long_run,
                              &(staging){&gl->moves, objects, first});
            gl->api.NamedBufferSubData(gl->buffers[VELA_GL_WORLDS].name, (GLintptr)(first * size),
                                       (GLsizeiptr)(count * size), gl->moves.long_run.items);
        } else {
            gl->moves.runs.items[gl->moves.runs.count++] = (vela_gl_run){first, count, listed};
            listed += count;
        }
    }
    return listed;
}

bool vela_gl_upload_worlds(vela_gl *gl, vela_objects *objects, vela_jobs *jobs, vela_error *error)
{
    if (!vela_gl_reserve(gl, VELA_GL_WORLDS, objects->end * sizeof(vela_affine), error))
        return false;
    if (!vela_array_reserve(&gl->allocator, &gl->moves.runs, VELA_MIN(objects->end, MOST_MOVES)) ||
        !vela_array_reserve(&gl->allocator, &gl->moves.long_run,
                            VELA_MIN(objects->end, LONGEST_RUN)))
        return vela_fail_memory(error);
    for (uint32_t next = 0, listed; (listed = sort_out_runs(gl, objects, &next, jobs));)
        if (!scatter(gl, objects, listed, jobs, error))
            return false;
    memset(objects->moved, 0, vela_bits_words(objects->end) * sizeof *objects->moved);
    return true;
}
