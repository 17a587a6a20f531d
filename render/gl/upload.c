/* Sends the GPU what changed, and what only this frame needs. */
#include "render/gl/gl.h"

#include "base/bitset.h"

#include <string.h>

enum {
    /* A run of moved objects is worth a call of its own if it is this long, or one of the first. */
    LONG_RUN = 256,
    FIRST_RUNS = 8,
    MOVES_AT_ONCE = 1 << 16,
    SCATTER_GROUP = 64,
};

/* As Frame in frame.glsl. */
typedef struct vela_frame_values {
    vela_mat4 projection;
    vela_vec3 eye;
    uint32_t directional_light_count;
    vela_vec3 back;
    uint32_t orthographic;
    vela_vec3 right_edge;
    uint32_t light_count;
    vela_vec3 top_edge;
    uint32_t samples;
    vela_vec4 background;
    vela_vec4 ambient[VELA_HARMONICS];
} vela_frame_values;

static bool upload_mesh(vela_gl *gl, const vela_catalog *catalog, uint32_t number,
                        vela_error *error)
{
    const vela_mesh_record *record = vela_catalog_mesh(catalog, number);
    const vela_mesh *mesh = vela_catalog_mesh_content(catalog, number);
    if (!mesh)
        return true;
    uint32_t *words = vela_allocate_zeroed(&gl->allocator, record->words.count, sizeof *words);
    if (!words)
        return vela_fail_memory(error);
    vela_mesh_pack(mesh, record->words.first, record->parts, words);
    gl->api.NamedBufferSubData(gl->buffers[VELA_GL_GEOMETRY].name,
                               (GLintptr)(record->words.first * sizeof *words),
                               (GLsizeiptr)(record->words.count * sizeof *words), words);
    vela_free(&gl->allocator, words);
    return true;
}

static bool upload_catalog(vela_gl *gl, vela_catalog *catalog, vela_error *error)
{
    if (!vela_gl_reserve(gl, VELA_GL_GEOMETRY, catalog->geometry.end * sizeof(uint32_t), error))
        return false;
    for (vela_indices *meshes = &catalog->changed_meshes; meshes->count; meshes->count--)
        if (!upload_mesh(gl, catalog, meshes->items[meshes->count - 1], error))
            return false;
    if (catalog->values_changed &&
        !vela_gl_fill(gl, VELA_GL_MATERIALS, catalog->values.items,
                      catalog->values.count * sizeof(vela_material_values), error))
        return false;
    catalog->values_changed = false;
    return true;
}

static void bind_storage(vela_gl *gl, GLuint binding, vela_gl_buffer_role role)
{
    gl->api.BindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, gl->buffers[role].name);
}

static bool scatter_moves(vela_gl *gl, vela_error *error)
{
    uint32_t count = gl->moves.count;
    if (!count)
        return true;
    gl->moves.count = 0;
    if (!vela_gl_use_scatter(gl, error) ||
        !vela_gl_fill(gl, VELA_GL_MOVES, gl->moves.items, count * sizeof(vela_gl_move), error))
        return false;
    bind_storage(gl, VELA_MOVES_BUFFER, VELA_GL_MOVES);
    gl->api.Uniform1ui(0, count);
    gl->api.DispatchCompute((count + SCATTER_GROUP - 1) / SCATTER_GROUP, 1, 1);
    gl->api.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    return true;
}

/* Short runs, of which there can be many thousands, go together through a compute shader. */
static bool upload_worlds(vela_gl *gl, vela_objects *objects, vela_error *error)
{
    const size_t size = sizeof *objects->worlds;
    if (!vela_gl_reserve(gl, VELA_GL_WORLDS, objects->end * size, error))
        return false;
    if (!vela_array_reserve(&gl->allocator, &gl->moves, VELA_MIN(objects->end, MOVES_AT_ONCE)))
        return vela_fail_memory(error);
    bind_storage(gl, VELA_WORLDS_BUFFER, VELA_GL_WORLDS);

    for (uint32_t runs = 0, end = 0, first;
         (first = vela_bits_find(objects->moved, true, end, objects->end)) < objects->end; runs++) {
        end = vela_bits_find(objects->moved, false, first, objects->end);
        if (runs < FIRST_RUNS || end - first >= LONG_RUN) {
            gl->api.NamedBufferSubData(gl->buffers[VELA_GL_WORLDS].name, (GLintptr)(first * size),
                                       (GLsizeiptr)((end - first) * size), &objects->worlds[first]);
            continue;
        }
        if (gl->moves.count + (end - first) > gl->moves.capacity && !scatter_moves(gl, error))
            return false;
        for (uint32_t object = first; object < end; object++)
            gl->moves.items[gl->moves.count++] = (vela_gl_move){objects->worlds[object], object};
    }
    if (!scatter_moves(gl, error))
        return false;
    memset(objects->moved, 0, vela_bits_words(objects->end) * sizeof *objects->moved);
    return true;
}

static vela_vec4 opaque(vela_optional_color optional)
{
    vela_vec3 color = optional.color;
    return optional.enabled ? (vela_vec4){color.x, color.y, color.z, 1} : (vela_vec4){0};
}

static bool upload_frame_values(vela_gl *gl, const vela_gl_frame *frame, vela_error *error)
{
    const vela_viewpoint *viewpoint = frame->viewpoint;
    vela_frame_values values = {
        .projection = viewpoint->projection,
        .eye = viewpoint->eye,
        .back = viewpoint->back,
        .orthographic = viewpoint->orthographic,
        .right_edge = vela_vec3_scale(viewpoint->right, viewpoint->spread.x),
        .top_edge = vela_vec3_scale(viewpoint->up, viewpoint->spread.y),
        .directional_light_count = frame->lights->directional_count,
        .light_count = frame->lights->values.count,
        .samples = frame->view->samples,
        .background = opaque(frame->view->background),
        .ambient = {opaque(frame->view->ambient)},
    };
    if (!frame->view->ambient.enabled)
        memcpy(values.ambient, gl->sky_harmonics, sizeof values.ambient);
    return vela_gl_fill(gl, VELA_GL_FRAME, &values, sizeof values, error);
}

#define fill_from(gl, role, array, error)                                                          \
    vela_gl_fill(gl, role, (array).items, (array).count * sizeof *(array).items, error)

bool vela_gl_upload_buffers(vela_gl *gl, const vela_gl_frame *frame, vela_error *error)
{
    if (!upload_catalog(gl, frame->objects->catalog, error) ||
        !upload_worlds(gl, frame->objects, error) || !upload_frame_values(gl, frame, error) ||
        !fill_from(gl, VELA_GL_LIGHTS, frame->lights->values, error) ||
        !fill_from(gl, VELA_GL_INSTANCES, frame->visible->instances, error) ||
        !fill_from(gl, VELA_GL_COMMANDS, frame->queues->commands, error))
        return false;
    bind_storage(gl, VELA_MATERIALS_BUFFER, VELA_GL_MATERIALS);
    bind_storage(gl, VELA_LIGHTS_BUFFER, VELA_GL_LIGHTS);
    gl->api.BindBufferBase(GL_UNIFORM_BUFFER, VELA_FRAME_BLOCK, gl->buffers[VELA_GL_FRAME].name);
    gl->api.BindBuffer(GL_DRAW_INDIRECT_BUFFER, gl->buffers[VELA_GL_COMMANDS].name);
    return true;
}
