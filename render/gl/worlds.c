/* Keeps the objects' transforms on the GPU. Those that moved are staged in mapped memory. A long
 * run is copied from there straight to its place; short ones, of which there can be many thousands,
 * go together through a compute shader. */
#include "render/gl/gl.h"

#include "base/bitset.h"

#include <string.h>

enum {
    LONG_RUN = 256,
    LONGEST_RUN = 2048, /* Also about as many objects as a thread stages at a time. */
    FIRST_RUNS = 8,     /* These are copied too, so that a small scene needs no shader. */
    MOST_MOVES = 1 << 17,
    STAGED_BYTES = MOST_MOVES * sizeof(vela_gl_move),
    SCATTER_GROUP = 64,
};

/* One filling of the mapped memory: moves from its start, and copies from its end. */
typedef struct staging {
    vela_gl_moves *moves;
    const vela_objects *objects;
    uint32_t scattered, copied; /* Objects. */
} staging;

static bool map_moves(vela_gl *gl, vela_error *error)
{
    const GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    vela_gl_moves *moves = &gl->moves;
    gl->api.DeleteBuffers(1, &moves->buffer);
    gl->api.CreateBuffers(1, &moves->buffer);
    gl->api.NamedBufferStorage(moves->buffer, STAGED_BYTES, NULL, access);
    moves->mapped = gl->api.MapNamedBufferRange(moves->buffer, 0, STAGED_BYTES, access);
    return moves->mapped || vela_fail(error, VELA_ERROR_MEMORY,
                                      "the graphics device has no room for the objects that moved");
}

static void stage_runs(void *user, uint32_t first, uint32_t end)
{
    const staging *s = user;
    for (uint32_t at = first; at < end; at++) {
        vela_gl_run run = s->moves->runs.items[at];
        void *place = s->moves->mapped + run.offset;
        vela_gl_move *moves = place;
        vela_objects_read_worlds(s->objects, (vela_range){run.first, run.count}, place,
                                 run.copied ? sizeof(vela_affine) : sizeof *moves);
        for (uint32_t i = 0; !run.copied && i < run.count; i++)
            memcpy(&moves[i].object, (uint32_t[4]){run.first + i}, sizeof(uint32_t[4]));
    }
}

static bool scatter(vela_gl *gl, uint32_t count, vela_error *error)
{
    const GladGLContext *api = &gl->api;
    GLuint moves_binding, worlds_binding;
    if (!vela_gl_enter_pass(gl, "vela_scatter", error).id ||
        !vela_gl_use_effect(gl, (vela_effect_name){.builtin = "vela/scatter.comp"}, 0, error) ||
        !vela_gl_binding(gl, VELA_UNIFORM_STORAGE, "Moves", &moves_binding, error) ||
        !vela_gl_binding(gl, VELA_UNIFORM_STORAGE, "Worlds", &worlds_binding, error))
        return false;
    api->BindBufferBase(GL_SHADER_STORAGE_BUFFER, moves_binding, gl->moves.buffer);
    vela_gl_bind_storage(gl, worlds_binding, VELA_GL_WORLDS);
    api->Uniform1ui(0, count);
    api->DispatchCompute((count + SCATTER_GROUP - 1) / SCATTER_GROUP, 1, 1);
    api->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    return true;
}

static bool send(vela_gl *gl, staging *s, vela_jobs *jobs, vela_error *error)
{
    const GladGLContext *api = &gl->api;
    vela_gl_moves *moves = &gl->moves;
    if (!moves->mapped && !map_moves(gl, error))
        return false;
    if (moves->read)
        api->ClientWaitSync(moves->read, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
    uint32_t grain = moves->runs.count * LONGEST_RUN / (s->scattered + s->copied);
    vela_parallel_for(jobs, moves->runs.count, grain, stage_runs, s);

    for (uint32_t at = 0, left = s->copied; left; at++) {
        vela_gl_run run = moves->runs.items[at];
        if (!run.copied)
            continue;
        api->CopyNamedBufferSubData(moves->buffer, gl->buffers[VELA_GL_WORLDS].name, run.offset,
                                    (GLintptr)(run.first * sizeof(vela_affine)),
                                    (GLsizeiptr)(run.count * sizeof(vela_affine)));
        left -= run.count;
    }
    bool ok = !s->scattered || scatter(gl, s->scattered, error);
    api->DeleteSync(moves->read);
    moves->read = api->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    return ok;
}

/* Lists runs from object `*next` on, until there may be no room for another. False if none is left.
 */
static bool list_runs(staging *s, uint32_t *next)
{
    const vela_objects *objects = s->objects;
    uint32_t front = 0, back = STAGED_BYTES;
    s->moves->runs.count = s->scattered = s->copied = 0;
    while (back - front >= LONGEST_RUN * sizeof(vela_affine)) {
        uint32_t first = *next = vela_bits_find(objects->moved, true, *next, objects->end);
        if (first == objects->end)
            break;
        *next = vela_bits_find(objects->moved, false, first,
                               VELA_MIN(objects->end, first + LONGEST_RUN));
        vela_gl_run run = {first, *next - first, front};
        run.copied = s->moves->runs.count < FIRST_RUNS || run.count >= LONG_RUN;
        if (run.copied) {
            run.offset = back -= run.count * sizeof(vela_affine);
            s->copied += run.count;
        } else {
            front += run.count * sizeof(vela_gl_move);
            s->scattered += run.count;
        }
        s->moves->runs.items[s->moves->runs.count++] = run;
    }
    return s->moves->runs.count;
}

bool vela_gl_upload_worlds(vela_gl *gl, vela_objects *objects, vela_jobs *jobs, vela_error *error)
{
    if (!vela_gl_reserve(gl, VELA_GL_WORLDS, objects->end * sizeof(vela_affine), error))
        return false;
    if (!vela_array_reserve(&gl->allocator, &gl->moves.runs, VELA_MIN(objects->end, MOST_MOVES)))
        return vela_fail_memory(error);
    staging s = {&gl->moves, objects};
    for (uint32_t next = 0; list_runs(&s, &next);)
        if (!send(gl, &s, jobs, error))
            return false;
    memset(objects->moved, 0, vela_bits_words(objects->end) * sizeof *objects->moved);
    return true;
}
