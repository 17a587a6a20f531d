/* Draws a queue from the views of lights, each to its tile of the attachments. */
#include "render/gl/gl.h"

/* In texels of slope. shadows.glsl does the rest. */
#define SLOPE_BIAS 1.25f

static void clear_depth(vela_gl *gl)
{
    gl->api.DepthMask(GL_TRUE);
    gl->api.ClearBufferfv(GL_DEPTH, 0, &(GLfloat){0});
}

/* Drivers clear a whole attachment far faster than a part, but a little of it is often enough. */
static bool is_mostly_used(const vela_side_view *views, uint32_t count)
{
    float area = 0;
    for (uint32_t i = 0; i < count; i++)
        area += views[i].side * views[i].side;
    return area > 0.25f;
}

static void enter_tile(vela_gl *gl, const vela_gl_step *step, const vela_side_view *view,
                       bool clears)
{
    float width = (float)step->width, height = (float)step->height;
    GLint x = (GLint)(view->x * width), y = (GLint)(view->y * height);
    GLsizei across = (GLsizei)(view->side * width), up = (GLsizei)(view->side * height);
    gl->api.Viewport(x, y, across, up);
    gl->api.Scissor(x, y, across, up);
    if (clears)
        clear_depth(gl);
    vela_vec4 trim = view->trim;
    gl->api.Scissor(x + (GLint)trim.x, y + (GLint)trim.y,
                    VELA_MAX(across - (GLsizei)(trim.x + trim.z), 0),
                    VELA_MAX(up - (GLsizei)(trim.y + trim.w), 0));
}

bool vela_gl_draw_side_views(vela_gl *gl, const vela_gl_step *step, vela_error *error)
{
    const GladGLContext *api = &gl->api;
    const vela_side_views *side = &step->frame->shadows->side;
    vela_pass_source source = step->step->work->pass.from;
    vela_range range = side->sources[source];
    bool undefined = step->step->uses[VELA_PORT_DEPTH].load == VELA_LOAD_DISCARD;
    bool clears_all = undefined && is_mostly_used(side->views.items + range.first, range.count);
    if (clears_all)
        clear_depth(gl);
    api->Enable(GL_SCISSOR_TEST);
    api->Enable(GL_POLYGON_OFFSET_FILL);
    api->PolygonOffset(-SLOPE_BIAS, 0);
    if (source == VELA_FROM_SUN)
        api->Enable(GL_DEPTH_CLAMP);
    bool ok = true;
    for (uint32_t i = range.first; ok && i < range.first + range.count; i++) {
        const vela_side_view *view = &side->views.items[i];
        enter_tile(gl, step, view, undefined && !clears_all);
        ok = (!view->calls.count && !gl->culling.sees_any) ||
             (vela_gl_set_projection(gl, step->frame->viewpoint, &view->projection, error) &&
              vela_gl_draw_side_view(gl, step, i, error));
    }
    api->Disable(GL_DEPTH_CLAMP);
    api->PolygonOffset(0, 0);
    api->Disable(GL_POLYGON_OFFSET_FILL);
    api->Disable(GL_SCISSOR_TEST);
    return ok && vela_gl_set_projection(gl, step->frame->viewpoint,
                                        &step->frame->viewpoint->projection, error);
}
