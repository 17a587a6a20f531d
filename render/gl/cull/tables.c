/* Keeps the GPU's copies of what culling reads. */
#include "render/detail/choose.h"
#include "render/gl/gl.h"

vela_gl_record vela_gl_record_of(const vela_objects *objects, uint32_t number,
                                 const vela_affine *world)
{
    const vela_object *object = &objects->items[number];
    vela_vec3 center = vela_objects_center(objects, number);
    vela_vec3 half_size = vela_objects_half_size(objects, number);
    /* A box is hidden by NaN, of which GLSL promises nothing. */
    uint32_t layers = isnan(center.x) ? 0 : object->layers;
    const vela_member *member = vela_statics_member(&objects->statics, number);
    if (member)
        return (vela_gl_record){center,          object->bucket,   half_size,
                                layers,          object->material, .indices = member->indices,
                                .object = number};
    const vela_batch *batch = vela_objects_batch(objects, number);
    uint32_t owner = objects->owners[number];
    bool own_bounds = !vela_state_keeps_shape(objects->catalog, &batch->key.state) &&
                      objects->nodes.items[owner].has_bounds;
    return (vela_gl_record){center,
                            object->bucket,
                            half_size,
                            layers,
                            object->material,
                            .scale = vela_detail_scale(batch, world, half_size),
                            .owner = owner | (uint32_t)own_bounds << 31,
                            .object = number};
}

static bool upload_seats(vela_gl *gl, vela_roster *roster, vela_error *error)
{
    size_t size = roster->seats.count * sizeof(uint32_t);
    return vela_gl_reserve(gl, VELA_GL_SEATS, size, error) &&
           vela_gl_write_unsent(gl, gl->buffers[VELA_GL_SEATS].name, roster->seats.items, size,
                                VELA_SEATS_PER_BLOCK * sizeof(uint32_t), roster->unsent.items,
                                roster->unsent.count, error);
}

bool vela_gl_upload_menu(vela_gl *gl, const vela_gl_frame *frame, vela_error *error)
{
    const vela_menu *menu = frame->menu;
    if (!upload_seats(gl, &frame->objects->roster, error) ||
        !vela_gl_reserve(gl, VELA_GL_TOTALS, sizeof(vela_cull_totals), error) ||
        !vela_gl_reserve(gl, VELA_GL_PYRAMID, 0, error))
        return false;
    gl->api.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl->api.ClearNamedBufferSubData(gl->buffers[VELA_GL_TOTALS].name, GL_R32UI, 0,
                                    sizeof(vela_cull_totals), GL_RED_INTEGER, GL_UNSIGNED_INT,
                                    NULL);
    gl->culling.has_occluded = false;
    if (gl->culling.menu_revision != menu->revision &&
        !(vela_gl_fill_from(gl, VELA_GL_BATCHES, menu->batches, error) &&
          vela_gl_fill_from(gl, VELA_GL_SPANS, menu->spans, error) &&
          vela_gl_fill_from(gl, VELA_GL_CLUSTERS, menu->clusters, error)))
        return false;
    gl->culling.menu_revision = menu->revision;
    return true;
}

void vela_gl_free_culling(vela_gl *gl)
{
    const GladGLContext *api = &gl->api;
    vela_gl_culling *culling = &gl->culling;
    for (const vela_gl_list *list = culling->lists; list < culling->lists + VELA_GL_LIST_COUNT;
         list++)
        api->DeleteBuffers(4, (GLuint[]){list->round.name, list->instances.name,
                                         list->commands.name, list->counters.name});
    for (uint32_t i = 0; i < culling->histories.count; i++) {
        const vela_gl_history *history = &culling->histories.items[i];
        api->DeleteBuffers(2, (GLuint[]){history->objects.name, history->clusters.name});
    }
    vela_array_free(&gl->allocator, &culling->histories);
    api->DeleteBuffers(1, &culling->report_buffer);
    for (uint32_t i = 0; i < VELA_GL_TOTALS_IN_FLIGHT; i++)
        api->DeleteSync(culling->written[i]);
    for (uint32_t i = 0; i < VELA_GL_CULL_TIMER_COUNT; i++)
        api->DeleteQueries(2 * VELA_TIMER_DEPTH, culling->timers[i].queries[0]);
}
