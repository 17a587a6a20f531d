/* Takes a camera's picture to where it is seen: the view's picture, or a texture of materials. */
#include "render/gl/gl.h"

/* Blending cannot lay a colour over one that is not premultiplied, as a target's is. So there each
 * fragment reads its own texel, which OpenGL allows after a texture barrier. */
static bool paint(vela_gl *gl, const vela_shot *shot, const vela_resource *from, GLuint to,
                  bool srgb, vela_gl_corners corners, vela_error *error)
{
    const GladGLContext *api = &gl->api;
    bool to_target = shot->camera.target.id, reads = to_target && shot->overlay;
    GLuint units[2];
    if (!vela_gl_enter_pass(gl, "vela_overlay", error).id ||
        !vela_gl_use_effect(gl, (vela_effect_name){.builtin = "vela/overlay.frag"}, 0, error) ||
        !vela_gl_binding(gl, VELA_UNIFORM_TEXTURE, "overlay", &units[0], error) ||
        !vela_gl_binding(gl, VELA_UNIFORM_TEXTURE, "target", &units[1], error))
        return false;
    api->BindFramebuffer(GL_FRAMEBUFFER, vela_gl_attach(gl, 1, GL_COLOR_ATTACHMENT0, to));
    api->Viewport(corners.x0, VELA_MIN(corners.y0, corners.y1), (GLsizei)from->shape.width,
                  (GLsizei)from->shape.height);
    api->Uniform1i(0, to_target);
    api->Uniform1i(1, reads);
    api->Uniform1i(2, !srgb);
    api->Uniform1i(3, !vela_view_is_transparent(&shot->view));
    api->BindTextureUnit(units[0], from->gl_name);
    api->BindTextureUnit(units[1], reads ? to : from->gl_name);
    if (reads)
        api->TextureBarrier();
    api->Enable(GL_FRAMEBUFFER_SRGB);
    (to_target ? api->Disable : api->Enable)(GL_BLEND);
    api->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    api->BindVertexArray(gl->empty_array);
    api->DrawArrays(GL_TRIANGLES, 0, 3);
    api->BindVertexArray(0);
    api->UseProgram(0);
    api->BindTextureUnit(units[1], 0);
    api->Disable(GL_BLEND);
    api->Disable(GL_FRAMEBUFFER_SRGB);
    api->BindFramebuffer(GL_FRAMEBUFFER, 0);
    vela_gl_attach(gl, 1, GL_COLOR_ATTACHMENT0, 0);
    return true;
}

/* Pictures have their bottom row first, and the textures of materials their top row. */
static bool put(vela_gl *gl, const vela_shot *shot, const vela_resource *from,
                const vela_resource *to, bool srgb, vela_error *error)
{
    int left = (int)shot->x, right = left + (int)shot->view.width, height = (int)shot->view.height;
    int top = (int)(shot->camera.target.id ? shot->y : to->shape.height - shot->y);
    vela_gl_corners corners = {left, shot->camera.target.id ? top + height : top - height, right,
                               top};
    if (shot->overlay || shot->camera.target.id)
        return paint(gl, shot, from, to->gl_name, srgb, corners, error);
    vela_gl_blit(gl, from, to, corners);
    return true;
}

static vela_resource *picture_of(const vela_gl_frame *frame, uint32_t camera)
{
    return vela_resource_at(frame->graph->resources, frame->graph->cameras.items[camera].picture);
}

bool vela_gl_deliver(vela_gl *gl, const vela_gl_frame *frame, vela_error *error)
{
    const vela_shot *shot = frame->shot;
    const vela_resource *from = picture_of(frame, frame->camera);
    if (!shot->camera.target.id) {
        picture_of(frame, 0)->writes++;
        return put(gl, shot, from, picture_of(frame, 0), true, error);
    }
    for (int form = 0; form < VELA_TEXTURE_FORM_COUNT; form++) {
        uint32_t record = frame->target_records[form];
        vela_resource to = {.gl_name =
                                record < gl->textures.count ? gl->textures.items[record].name : 0};
        if (!record || !to.gl_name)
            continue;
        if (!put(gl, shot, from, &to, vela_form_is_color(form), error))
            return false;
        gl->api.GenerateTextureMipmap(to.gl_name);
    }
    return true;
}

void vela_gl_clear_picture(vela_gl *gl, const vela_gl_frame *frame)
{
    const GladGLContext *api = &gl->api;
    vela_optional_color background = frame->view->background;
    vela_vec3 color = background.enabled ? background.color : (vela_vec3){0};
    GLuint framebuffer = vela_gl_attach(gl, 1, GL_COLOR_ATTACHMENT0, picture_of(frame, 0)->gl_name);
    api->Enable(GL_FRAMEBUFFER_SRGB);
    api->ClearNamedFramebufferfv(
        framebuffer, GL_COLOR, 0,
        (GLfloat[]){color.x, color.y, color.z, background.enabled || !frame->view->no_sky});
    api->Disable(GL_FRAMEBUFFER_SRGB);
    vela_gl_attach(gl, 1, GL_COLOR_ATTACHMENT0, 0);
}
