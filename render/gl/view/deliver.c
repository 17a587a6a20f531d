/* Takes a camera's picture to where it is seen: the view's picture, or a texture of materials. */
#include "render/gl/gl.h"

static bool lay_over(vela_gl *gl, const vela_resource *from, GLuint to, vela_gl_corners corners,
                     vela_error *error)
{
    const GladGLContext *api = &gl->api;
    GLuint unit, framebuffer;
    if (!vela_gl_enter_pass(gl, "vela_overlay", error).id ||
        !vela_gl_use_effect(gl, (vela_effect_name){.builtin = "vela/overlay.frag"}, 0, error) ||
        !vela_gl_binding(gl, VELA_UNIFORM_TEXTURE, "overlay", &unit, error))
        return false;
    framebuffer = vela_gl_attach(gl, 1, GL_COLOR_ATTACHMENT0, to);
    api->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    api->Viewport(corners.x0, VELA_MIN(corners.y0, corners.y1), (GLsizei)from->shape.width,
                  (GLsizei)from->shape.height);
    api->Uniform1i(0, corners.y0 > corners.y1);
    api->BindTextureUnit(unit, from->gl_name);
    api->Enable(GL_FRAMEBUFFER_SRGB);
    api->Enable(GL_BLEND);
    api->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    api->BindVertexArray(gl->empty_array);
    api->DrawArrays(GL_TRIANGLES, 0, 3);
    api->BindVertexArray(0);
    api->UseProgram(0);
    api->Disable(GL_BLEND);
    api->Disable(GL_FRAMEBUFFER_SRGB);
    api->BindFramebuffer(GL_FRAMEBUFFER, 0);
    vela_gl_attach(gl, 1, GL_COLOR_ATTACHMENT0, 0);
    return true;
}

/* Pictures have their bottom row first, and the textures of materials their top row. */
static bool put(vela_gl *gl, const vela_shot *shot, const vela_resource *from,
                const vela_resource *to, vela_error *error)
{
    int left = (int)shot->x, right = left + (int)shot->view.width, height = (int)shot->view.height;
    int top = (int)(shot->camera.target.id ? shot->y : to->shape.height - shot->y);
    vela_gl_corners corners = {left, shot->camera.target.id ? top + height : top - height, right,
                               top};
    if (shot->overlay)
        return lay_over(gl, from, to->gl_name, corners, error);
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
        return put(gl, shot, from, picture_of(frame, 0), error);
    }
    /* A texture is on the device once for each way in which materials read it. */
    for (int srgb = 0; srgb < 2; srgb++) {
        uint32_t record = frame->target_records[srgb];
        vela_resource to = {.gl_name =
                                record < gl->textures.count ? gl->textures.items[record].name : 0};
        if (!record || !to.gl_name)
            continue;
        if (!put(gl, shot, from, &to, error))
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
