/* Keeps the objects' transforms on the GPU, and their records if it culls. Those that moved are
 * staged in mapped memory, and a compute shader puts them in their places. A few runs are copied
 * instead, so that a small scene needs no shader; more would be slow, however long they are. */
#include "render/gl/gl.h"

#include <string.h>

enum {
    LONGEST_RUN = 2048, /* Also about as many objects as a thread stages at a time. */
    MOST_COPIED_RUNS = 8,
    MOST_MOVES = 1 << 17,
    STAGED_BYTES = MOST_MOVES * (sizeof(vela_affine) + sizeof(vela_gl_record)),
    MOVE_PART = 16, /* Bytes that one thread of the shader copies. */
    WORLDS_AT_ONCE = 64,
    RUNS_AHEAD = 2,
    SCATTER_GROUP = 64,
};

/* One filling of the mapped memory. */
typedef struct staging {
    vela_gl_moves *moves;
    const vela_gl_frame *frame;
    /* A move has at least the end of a record, which says whose it is. */
    uint32_t record_size, move_size;
    uint32_t objects;
    bool copies; /* Each run is staged as transforms and then records, and not as moves. */
} staging;

static bool map_moves(vela_gl *gl, vela_error *error)
{
    vela_gl_moves *moves = &gl->moves;
    moves->mapped = vela_gl_make_mapped(&gl->api, &moves->buffer, STAGED_BYTES, GL_MAP_WRITE_BIT);
    return moves->mapped || vela_fail(error, VELA_ERROR_MEMORY,
                                      "the graphics device has no room for the objects that moved");
}

/* The mapped memory is slow to read, and fastest when written in order. */
static void stage_some(const staging *s, vela_gl_run run, uint32_t first, uint32_t count)
{
    const vela_objects *objects = s->frame->objects;
    vela_affine worlds[WORLDS_AT_ONCE];
    vela_objects_read_worlds(objects, (vela_range){run.first + first, count}, worlds,
                             sizeof *worlds);
    char *place = s->moves->mapped + run.offset;
    if (s->copies) {
        memcpy(place + first * sizeof *worlds, worlds, count * sizeof *worlds);
        vela_gl_record *records = (vela_gl_record *)(place + run.count * sizeof *worlds) + first;
        for (uint32_t i = 0; s->record_size && i < count; i++)
            records[i] = vela_gl_record_of(objects, run.first + first + i, &worlds[i]);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = run.first + first + i;
        vela_affine *move = (vela_affine *)(place + (size_t)(first + i) * s->move_size);
        *move = worlds[i];
        if (s->record_size)
            *(vela_gl_record *)(move + 1) = vela_gl_record_of(objects, number, &worlds[i]);
        else
            memcpy(move + 1, (uint32_t[]){0, 0, 0, number}, MOVE_PART);
    }
}

/* The processor follows a long run by itself. */
static void prefetch_beyond(const staging *s, uint32_t at, uint32_t end)
{
    for (uint32_t step = 0; step < VELA_OBJECT_PREFETCH_STEPS; step++) {
        uint32_t ahead = at + RUNS_AHEAD * (VELA_OBJECT_PREFETCH_STEPS - step);
        if (ahead >= end)
            continue;
        vela_gl_run run = s->moves->runs.items[ahead];
        vela_objects_prefetch(s->frame->objects,
                              (vela_range){run.first, VELA_MIN(run.count, VELA_BLOCK_BOXES)}, step);
    }
}

static void stage_runs(void *user, uint32_t first, uint32_t end)
{
    const staging *s = user;
    for (uint32_t at = first; at < end; at++) {
        vela_gl_run run = s->moves->runs.items[at];
        prefetch_beyond(s, at, end);
        for (uint32_t done = 0; done < run.count; done += WORLDS_AT_ONCE)
            stage_some(s, run, done, VELA_MIN(run.count - done, WORLDS_AT_ONCE));
    }
}

static bool scatter(vela_gl *gl, const staging *s, vela_error *error)
{
    const GladGLContext *api = &gl->api;
    GLuint moves_binding, worlds_binding, records_binding;
    if (!vela_gl_enter_pass(gl, "vela_scatter", error).id ||
        !vela_gl_use_effect(gl, (vela_effect_name){.builtin = "vela/scatter.comp"}, 0, error) ||
        !vela_gl_binding(gl, VELA_UNIFORM_STORAGE, "Moves", &moves_binding, error) ||
        !vela_gl_binding(gl, VELA_UNIFORM_STORAGE, "Worlds", &worlds_binding, error) ||
        !vela_gl_binding(gl, VELA_UNIFORM_STORAGE, "Records", &records_binding, error))
        return false;
    api->BindBufferBase(GL_SHADER_STORAGE_BUFFER, moves_binding, gl->moves.buffer);
    vela_gl_bind_storage(gl, worlds_binding, VELA_GL_WORLDS);
    vela_gl_bind_storage(gl, records_binding, VELA_GL_RECORDS);
    uint32_t parts = s->move_size / MOVE_PART;
    api->Uniform1ui(0, s->objects);
    api->Uniform1ui(1, parts);
    api->DispatchCompute((s->objects * parts + SCATTER_GROUP - 1) / SCATTER_GROUP, 1, 1);
    api->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    return true;
}

static void copy_run(vela_gl *gl, vela_gl_run run, vela_gl_buffer_role to, size_t half)
{
    _Static_assert(sizeof(vela_affine) == sizeof(vela_gl_record), "they are staged alike");
    size_t size = run.count * sizeof(vela_affine);
    gl->api.CopyNamedBufferSubData(gl->moves.buffer, gl->buffers[to].name,
                                   (GLintptr)(run.offset + half * size),
                                   (GLintptr)(run.first * sizeof(vela_affine)), (GLsizeiptr)size);
}

static bool send(vela_gl *gl, staging *s, vela_error *error)
{
    const GladGLContext *api = &gl->api;
    vela_gl_moves *moves = &gl->moves;
    if (!moves->mapped && !map_moves(gl, error))
        return false;
    if (moves->read)
        api->ClientWaitSync(moves->read, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
    uint32_t grain = moves->runs.count * LONGEST_RUN / s->objects;
    vela_parallel_for(s->frame->jobs, moves->runs.count, grain, stage_runs, s);

    GLuint timing = vela_gl_time_culling(gl, s->frame, VELA_GL_SCATTER_TIMER);
    for (uint32_t at = 0; s->copies && at < moves->runs.count; at++) {
        copy_run(gl, moves->runs.items[at], VELA_GL_WORLDS, 0);
        if (s->record_size)
            copy_run(gl, moves->runs.items[at], VELA_GL_RECORDS, 1);
    }
    bool ok = s->copies || scatter(gl, s, error);
    vela_gl_stop_timer(gl, timing);
    api->DeleteSync(moves->read);
    moves->read = api->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    return ok;
}

/* Lists runs from object `*next` on, while there is room for another. False if none is left. */
static bool list_runs(staging *s, uint32_t *next)
{
    const vela_objects *objects = s->frame->objects;
    s->moves->runs.count = s->objects = 0;
    while (s->objects + LONGEST_RUN <= MOST_MOVES) {
        uint32_t first = *next = vela_bits_find(objects->moved, true, *next, objects->end);
        if (first == objects->end)
            break;
        *next = vela_bits_find(objects->moved, false, first,
                               VELA_MIN(objects->end, first + LONGEST_RUN));
        s->moves->runs.items[s->moves->runs.count++] =
            (vela_gl_run){first, *next - first, s->objects * s->move_size};
        s->objects += *next - first;
    }
    s->copies = s->moves->runs.count <= MOST_COPIED_RUNS;
    return s->moves->runs.count;
}

bool vela_gl_upload_worlds(vela_gl *gl, const vela_gl_frame *frame, vela_error *error)
{
    vela_objects *objects = frame->objects;
    uint32_t record_size = frame->menu ? sizeof(vela_gl_record) : 0;
    if (!vela_gl_reserve(gl, VELA_GL_WORLDS, objects->end * sizeof(vela_affine), error) ||
        !vela_gl_reserve(gl, VELA_GL_RECORDS, (size_t)objects->end * record_size, error))
        return false;
    if (!vela_array_reserve(&gl->allocator, &gl->moves.runs, VELA_MIN(objects->end, MOST_MOVES)))
        return vela_fail_memory(error);
    staging s = {&gl->moves, frame, record_size,
                 sizeof(vela_affine) + VELA_MAX(record_size, MOVE_PART)};
    for (uint32_t next = 0; list_runs(&s, &next);)
        if (!send(gl, &s, error))
            return false;
    memset(objects->moved, 0, vela_bits_words(objects->end) * sizeof *objects->moved);
    return true;
}
