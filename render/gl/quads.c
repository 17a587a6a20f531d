/* Uploads and draws lists of quads: sprites, canvases and debug lines. */
#include "render/flat/flat.h"
#include "render/gl/gl.h"

enum {
    TO_CLIP_LOCATION = 0, /* As in quads.vert. */
    VIEWER_LOCATION = 4,
    STRAIGHT_LOCATION = 8, /* As in quad_textures.glsl. */
    QUAD_VERTICES = 6,
};

typedef struct painter {
    vela_gl *gl;
    const vela_gl_frame *frame;
    vela_flat *flat;
    vela_mat4 viewer;
} painter;

/* A list, and where it lies. */
typedef struct layer {
    vela_quads *list;
    vela_quad_order *order;
    vela_mat4 to_clip;
    vela_vec3 eye;
} layer;

/* Uploading */

static bool reserve(const painter *p, vela_flat_buffer *buffer, size_t size, vela_error *error)
{
    vela_gl_buffer grown = {buffer->name, buffer->size};
    if (!vela_gl_grow(p->gl, &grown, VELA_GL_QUADS, size, error))
        return false;
    buffer->name = grown.name;
    buffer->size = grown.size;
    return true;
}

static bool send(const painter *p, const vela_flat_buffer *buffer, const void *bytes, size_t first,
                 size_t end, vela_error *error)
{
    p->flat->statistics.uploaded_bytes += end - first;
    return first == end || vela_gl_write(p->gl, buffer->name, first, (const char *)bytes + first,
                                         end - first, error);
}

static bool fill(const painter *p, vela_flat_buffer *buffer, const void *bytes, size_t size,
                 vela_error *error)
{
    return buffer->current = buffer->current || (reserve(p, buffer, size, error) &&
                                                 send(p, buffer, bytes, 0, size, error));
}

#define fill_from(p, buffer, array, error)                                                         \
    fill(p, buffer, (array).items, (array).count * sizeof *(array).items, error)

static bool upload_quads(const painter *p, vela_quads *list, vela_error *error)
{
    const size_t page_size = VELA_QUAD_PAGE * sizeof(vela_flat_quad);
    size_t size = list->quads.count * sizeof(vela_flat_quad);
    size_t pages = (size + page_size - 1) / page_size;
    if (!reserve(p, &list->quad_buffer, size, error))
        return false;
    for (size_t first = 0, end; first < pages; first = end + 1) {
        end = first;
        while (end < pages && list->changed.items[end])
            end++;
        if (end > first && !send(p, &list->quad_buffer, list->quads.items, first * page_size,
                                 VELA_MIN(end * page_size, size), error))
            return false;
        memset(list->changed.items + first, 0, (end - first) * sizeof *list->changed.items);
    }
    return true;
}

static bool upload_layer(const painter *p, const layer *l, vela_error *error)
{
    return upload_quads(p, l->list, error) &&
           fill_from(p, &l->list->detail_buffer, l->list->details, error) &&
           fill_from(p, &l->order->buffer, l->order->entries, error);
}

static bool upload_glyphs(const painter *p, vela_error *error)
{
    const GladGLContext *api = &p->gl->api;
    vela_glyph_sheet *sheet = &p->flat->sheet;
    if (!sheet->end_changed)
        return true;
    if (sheet->texture_height != sheet->height) {
        api->DeleteTextures(1, &sheet->texture);
        api->CreateTextures(GL_TEXTURE_2D, 1, &sheet->texture);
        api->TextureStorage2D(sheet->texture, VELA_SHEET_LEVELS, GL_R8, VELA_SHEET_WIDTH,
                              (GLsizei)sheet->height);
        if (!vela_gl_check_room(p->gl, "the glyphs", error))
            return false;
        api->TextureParameteri(sheet->texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        sheet->texture_height = sheet->height;
    }
    size_t rows = sheet->end_changed - sheet->first_changed;
    api->TextureSubImage2D(sheet->texture, 0, 0, (GLint)sheet->first_changed, VELA_SHEET_WIDTH,
                           (GLsizei)rows, GL_RED, GL_UNSIGNED_BYTE,
                           sheet->pixels + (size_t)sheet->first_changed * VELA_SHEET_WIDTH);
    api->GenerateTextureMipmap(sheet->texture);
    p->flat->statistics.uploaded_bytes += rows * VELA_SHEET_WIDTH;
    sheet->end_changed = 0;
    return true;
}

/* Drawing */

static void bind_need(const painter *p, const layer *l, const vela_quad_batch *batch,
                      const vela_gl_program_binding *need)
{
    if (!strcmp(need->name, "quad_glyphs")) {
        vela_gl_bind_image(p->gl, need->number, p->flat->sheet.texture);
    } else if (need->kind == VELA_UNIFORM_TEXTURE) {
        uint32_t slot = (uint32_t)(need->name[strlen("quad_texture")] - '1');
        vela_texture_form form =
            batch->linear[slot] ? VELA_TEXTURE_DATA : VELA_TEXTURE_PREMULTIPLIED;
        vela_gl_bind_image(p->gl, need->number,
                           slot < batch->texture_count
                               ? vela_gl_image_name(p->gl, p->frame, batch->textures[slot], form)
                               : 0);
    } else {
        const struct {
            const char *name;
            const vela_flat_buffer *buffer;
        } buffers[] = {{"Quads", &l->list->quad_buffer},
                       {"QuadOrder", &l->order->buffer},
                       {"QuadDetails", &l->list->detail_buffer},
                       {"QuadLights", &p->flat->lights.list_buffer},
                       {"QuadLightGrid", &p->flat->lights.grid_buffer}};
        for (size_t i = 0; i < VELA_COUNT_OF(buffers); i++)
            if (!strcmp(need->name, buffers[i].name))
                p->gl->api.BindBufferBase(GL_SHADER_STORAGE_BUFFER, need->number,
                                          buffers[i].buffer->name);
    }
}

static const vela_gl_program *use_program(const painter *p, uint32_t needs, vela_error *error)
{
    static const char *const defines[VELA_BATCH_NEED_COUNT] = {"QUAD_DETAILS", "QUAD_LIGHTS",
                                                               "QUAD_TEXTURES"};
    uint64_t features = 0;
    for (int i = 0; i < VELA_BATCH_NEED_COUNT; i++) {
        uint64_t feature =
            needs >> i & 1 ? vela_shading_feature(p->gl->shading, defines[i], error) : 0;
        if (needs >> i & 1 && !feature)
            return NULL;
        features |= feature;
    }
    return vela_gl_use_effect(p->gl, (vela_effect_name){.builtin = "vela/quads.shader"}, features,
                              error);
}

/* A bit for each slot whose colours have alpha, but could not be premultiplied. */
static GLuint straight_slots(const painter *p, const vela_quad_batch *batch)
{
    GLuint slots = 0;
    for (uint32_t i = 0; i < batch->texture_count; i++) {
        const vela_texture *texture = vela_asset_texture(p->flat->fonts.assets, batch->textures[i]);
        slots |= texture && texture->format == VELA_PIXELS_BC7 && !batch->linear[i] ? 2u << i : 0;
    }
    return slots;
}

/* Draws entries [first, end) of an order that has been uploaded. */
static bool draw_range(const painter *p, const layer *l, uint32_t first, uint32_t end,
                       vela_error *error)
{
    const GladGLContext *api = &p->gl->api;
    vela_mat4 viewer = p->viewer;
    memcpy(viewer.m[0], &l->eye, sizeof l->eye);
    for (const vela_quad_batch *batch = l->order->batches.items; first < end; batch++) {
        if (batch->end <= first)
            continue;
        const vela_gl_program *program = use_program(p, batch->needs, error);
        if (!program)
            return false;
        for (uint32_t i = 0; i < program->bindings.count; i++)
            bind_need(p, l, batch, &program->bindings.items[i]);
        uint32_t count = VELA_MIN(batch->end, end) - first;
        api->UniformMatrix4fv(TO_CLIP_LOCATION, 1, GL_FALSE, *l->to_clip.m);
        api->UniformMatrix4fv(VIEWER_LOCATION, 1, GL_FALSE, *viewer.m);
        api->Uniform1ui(STRAIGHT_LOCATION, straight_slots(p, batch));
        api->DrawArrays(GL_TRIANGLES, (GLint)(first * QUAD_VERTICES),
                        (GLsizei)(count * QUAD_VERTICES));
        p->flat->statistics.draw_calls++;
        p->flat->statistics.quads += count;
        first += count;
    }
    return true;
}

static bool draw_whole(const painter *p, const layer *l, vela_error *error)
{
    return upload_layer(p, l, error) && draw_range(p, l, 0, l->order->entries.count, error);
}

static bool draw_shown_canvas(const painter *p, uint32_t position, vela_error *error)
{
    vela_canvas *canvas = p->flat->canvases.items[p->flat->shown_canvases.items[position].payload];
    layer l = {&canvas->list, &canvas->order, vela_canvas_to_clip(canvas, p->frame->viewpoint)};
    return draw_whole(p, &l, error);
}

static bool draw_screen(const painter *p, vela_error *error)
{
    vela_flat_list_canvases(p->flat, NULL);
    for (uint32_t i = 0; i < p->flat->shown_canvases.count; i++)
        if (!draw_shown_canvas(p, i, error))
            return false;
    return true;
}

/* The canvases that lie in the world go in among the sprites. */
static bool draw_sprites(const painter *p, vela_error *error)
{
    vela_flat *flat = p->flat;
    const vela_viewpoint *viewpoint = p->frame->viewpoint;
    vela_quad_order none = {0};
    layer l = {&flat->sprites.list, &none, viewpoint->projection, viewpoint->eye};
    if (p->frame->camera < flat->sprites.orders.count)
        l.order = &flat->sprites.orders.items[p->frame->camera];
    if (l.order->entries.count &&
        (!upload_layer(p, &l, error) ||
         !fill_from(p, &flat->lights.list_buffer, flat->lights.list, error) ||
         !fill_from(p, &flat->lights.grid_buffer, flat->lights.grid, error)))
        return false;
    vela_flat_list_canvases(flat, viewpoint);
    uint32_t first = 0;
    for (uint32_t i = 0; i < flat->shown_canvases.count; i++) {
        uint32_t end = vela_quads_count_up_to(l.list, l.order, flat->shown_canvases.items[i].key);
        if (!draw_range(p, &l, first, end, error) || !draw_shown_canvas(p, i, error))
            return false;
        first = end;
    }
    return draw_range(p, &l, first, l.order->entries.count, error);
}

static bool draw_lines(const painter *p, vela_error *error)
{
    vela_canvas *lines = p->flat->lines;
    const vela_viewpoint *viewpoint = p->frame->viewpoint;
    if (!lines || !lines->order.entries.count || !(viewpoint->layers & VELA_LAYER_DEFAULT))
        return true;
    return draw_whole(
        p, &(layer){&lines->list, &lines->order, viewpoint->projection, viewpoint->eye}, error);
}

bool vela_gl_draw_flat(vela_gl *gl, const vela_gl_step *step, vela_error *error)
{
    const GladGLContext *api = &gl->api;
    const vela_gl_frame *frame = step->frame;
    vela_vec3 right = frame->viewpoint->right, up = frame->viewpoint->up;
    painter p = {gl,
                 frame,
                 frame->flat,
                 {{{0, 0, 0, frame->view->pixel_scale},
                   {right.x, right.y, right.z},
                   {up.x, up.y, up.z},
                   {(float)step->width / 2, (float)step->height / 2}}}};
    if (!p.flat)
        return true;
    /* All such stages share one vertex of the signature, and so one set of programs. */
    if (!upload_glyphs(&p, error) || !vela_gl_enter_pass(gl, "vela_quads", error).id)
        return false;
    api->Disable(GL_CULL_FACE);
    api->Enable(GL_BLEND);
    api->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    api->DepthFunc(GL_GEQUAL);
    api->DepthMask(GL_FALSE);
    api->BindVertexArray(gl->empty_array);
    vela_pass_drawing what = step->step->work->pass.draw;
    bool ok = what == VELA_DRAW_SPRITES ? draw_sprites(&p, error)
              : what == VELA_DRAW_LINES ? draw_lines(&p, error)
                                        : draw_screen(&p, error);
    api->BindSamplers(0, VELA_GL_TEXTURE_UNITS, NULL);
    return ok;
}

void vela_gl_release_quads(vela_gl *gl, const vela_quads *list, const vela_quad_order *orders,
                           uint32_t order_count)
{
    gl->api.DeleteBuffers(2, (GLuint[]){list->quad_buffer.name, list->detail_buffer.name});
    for (uint32_t i = 0; i < order_count; i++)
        gl->api.DeleteBuffers(1, &orders[i].buffer.name);
}

void vela_gl_release_flat(vela_gl *gl, const vela_flat *flat)
{
    vela_gl_release_quads(gl, &flat->sprites.list, flat->sprites.orders.items,
                          flat->sprites.orders.count);
    gl->api.DeleteBuffers(2,
                          (GLuint[]){flat->lights.list_buffer.name, flat->lights.grid_buffer.name});
    gl->api.DeleteTextures(1, &flat->sheet.texture);
}
