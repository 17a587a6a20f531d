/* Runs the steps of a flow: their barriers, loads, stores, debug groups and timers. */
#include "render/gl/gl.h"

static void begin_flow(const GladGLContext *api)
{
    api->ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    api->Enable(GL_DEPTH_TEST);
    api->DepthFunc(GL_GEQUAL);
    api->Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    api->PointSize(2);
}

/* Goes back to OpenGL's defaults, for a game that draws something of its own. */
static void reset_drawing(const GladGLContext *api)
{
    api->Disable(GL_CULL_FACE);
    api->Disable(GL_BLEND);
    api->DepthMask(GL_TRUE);
    api->FrontFace(GL_CCW);
    api->BindSamplers(0, VELA_GL_TEXTURE_UNITS, NULL);
    api->BindVertexArray(0);
    api->UseProgram(0);
}

static void end_flow(const GladGLContext *api)
{
    reset_drawing(api);
    api->ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    api->Disable(GL_DEPTH_TEST);
    api->Disable(GL_FRAMEBUFFER_SRGB);
    api->DepthFunc(GL_LESS);
    api->BindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void wait_for_writes(const GladGLContext *api, uint32_t accesses)
{
    static const GLbitfield by_access[] = {GL_TEXTURE_FETCH_BARRIER_BIT,
                                           GL_SHADER_IMAGE_ACCESS_BARRIER_BIT,
                                           GL_SHADER_STORAGE_BARRIER_BIT | GL_UNIFORM_BARRIER_BIT,
                                           GL_FRAMEBUFFER_BARRIER_BIT, GL_ALL_BARRIER_BITS};
    GLbitfield bits = 0;
    for (size_t i = 0; i < VELA_COUNT_OF(by_access); i++)
        bits |= accesses >> i & 1 ? by_access[i] : 0;
    if (bits)
        api->MemoryBarrier(bits);
}

static const vela_target *target_at(const vela_gl_step *s, uint32_t port)
{
    return vela_plan_target(s->frame->graph->cameras.items[s->frame->camera].plan,
                            s->step->uses[port]);
}

/* Cameras of one size are given the same memory for it, so one can leave it to the next. */
static bool is_camera_depth(const vela_gl_step *s, uint32_t port)
{
    return port == VELA_PORT_DEPTH && !strcmp(target_at(s, port)->desc.name, "depth");
}

/* The background goes under the light once that is resolved, but straight into a picture. */
static vela_vec4 clear_value(const vela_gl_step *s, uint32_t port)
{
    const vela_pass_desc *pass = &s->step->pass->pass;
    const vela_attachment *said = port == VELA_PORT_DEPTH ? &pass->depth : &pass->colors[port];
    vela_optional_color background = s->frame->view->background;
    if (target_at(s, port)->resource != VELA_PICTURE || said->load)
        return said->clear;
    vela_vec3 color = background.enabled ? background.color : (vela_vec3){0};
    return (vela_vec4){color.x, color.y, color.z, background.enabled || !s->frame->view->no_sky};
}

static GLuint whole(float value)
{
    return value >= 0x1p32f ? UINT32_MAX : value > 0 ? (GLuint)value : 0;
}

static void bind_attachments(vela_gl *gl, const vela_gl_step *s, GLuint framebuffer)
{
    const GladGLContext *api = &gl->api;
    api->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    api->Viewport(0, 0, (GLsizei)s->width, (GLsizei)s->height);
    api->Enable(GL_FRAMEBUFFER_SRGB);
    api->DepthMask(GL_TRUE);
    api->DepthFunc(GL_GEQUAL);
    for (uint32_t port = 0; port <= VELA_PORT_DEPTH; port++) {
        if (s->step->uses[port].load == VELA_LOAD_DISCARD)
            api->InvalidateFramebuffer(GL_FRAMEBUFFER, 1, &(GLenum){vela_gl_attachment(port)});
        if (s->step->uses[port].load != VELA_LOAD_CLEAR ||
            (s->frame->shot->keeps_depth && is_camera_depth(s, port)))
            continue;
        vela_vec4 value = clear_value(s, port);
        bool depth = port == VELA_PORT_DEPTH;
        if (vela_format_is_whole(s->links.resources[port]->shape.format))
            api->ClearBufferuiv(
                GL_COLOR, (GLint)port,
                (GLuint[]){whole(value.x), whole(value.y), whole(value.z), whole(value.w)});
        else
            api->ClearBufferfv(depth ? GL_DEPTH : GL_COLOR, depth ? 0 : (GLint)port,
                               (GLfloat[]){value.x, value.y, value.z, value.w});
    }
}

/* Puts back what the renderer relies on and a hand-written pass is likely to change. */
static void recover(vela_gl *gl)
{
    const GladGLContext *api = &gl->api;
    begin_flow(api);
    reset_drawing(api);
    api->Disable(GL_SCISSOR_TEST);
    api->Disable(GL_STENCIL_TEST);
    api->Disable(GL_POLYGON_OFFSET_FILL);
    api->Disable(GL_RASTERIZER_DISCARD);
    api->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    api->CullFace(GL_BACK);
    api->BlendEquation(GL_FUNC_ADD);
    api->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

static bool run_function(vela_gl *gl, const vela_gl_step *s, GLuint framebuffer, vela_error *error)
{
    const vela_pass_desc *pass = &s->step->work->pass;
    const vela_viewpoint *viewpoint = s->frame->viewpoint;
    vela_pass_context context = {viewpoint->node,
                                 s->width,
                                 s->height,
                                 framebuffer,
                                 .eye = viewpoint->eye,
                                 .projection = viewpoint->projection,
                                 .load_function = gl->load_function};
    for (uint32_t port = VELA_PORT_READS; port < VELA_PORT_COUNT; port++)
        if (s->links.resources[port])
            *(vela_port_reads(port) ? &context.reads[port - VELA_PORT_READS]
                                    : &context.writes[port - VELA_PORT_WRITES]) =
                s->links.resources[port]->gl_name;
    reset_drawing(&gl->api);
    vela_error raised = {VELA_ERROR_CANCELLED, "its function failed"};
    bool ok = pass->run(&context, pass->user, &raised);
    recover(gl);
    gl->api.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return ok ? vela_gl_bind_frame(gl, error) : vela_fail(error, raised.code, "%s", raised.message);
}

static bool do_work(vela_gl *gl, const vela_gl_step *s, GLuint framebuffer, vela_error *error)
{
    const vela_pass_desc *pass = &s->step->work->pass;
    if (s->step->kind == VELA_PASS_COPY) {
        vela_gl_copy_resource(gl, s->links.resources[VELA_PORT_READS],
                              s->links.resources[VELA_PORT_WRITES]);
        return true;
    }
    if (s->step->kind == VELA_PASS_RASTER)
        bind_attachments(gl, s, framebuffer);
    for (uint32_t port = VELA_PORT_WRITES; port < VELA_PORT_COUNT; port++)
        if (s->step->uses[port].load == VELA_LOAD_CLEAR)
            vela_gl_zero_resource(gl, s->links.resources[port]);
    if (pass->run)
        return run_function(gl, s, framebuffer, error);
    if (pass->draw)
        return vela_gl_draw_flat(gl, s, error);
    if (pass->queue)
        return (pass->from ? vela_gl_draw_side_views : vela_gl_draw_queue)(gl, s, error);
    return !(pass->builtin_program || pass->program.id) || vela_gl_run_program(gl, s, error);
}

static void store(vela_gl *gl, const vela_gl_step *s)
{
    for (uint32_t port = 0; port < VELA_PORT_COUNT; port++) {
        vela_resource *resource = s->links.resources[port];
        if (!resource || vela_port_reads(port))
            continue;
        resource->writes++;
        resource->unsettled |= port >= VELA_PORT_WRITES && s->step->kind != VELA_PASS_COPY;
        if (s->step->uses[port].discard &&
            !(s->frame->shot->hands_on_depth && is_camera_depth(s, port)))
            gl->api.InvalidateFramebuffer(GL_FRAMEBUFFER, 1, &(GLenum){vela_gl_attachment(port)});
        if (s->step->uses[port].mipmaps)
            vela_gl_make_mipmaps(gl, resource);
    }
}

void vela_gl_poll_timer(vela_gl *gl, vela_pass_timer *timer)
{
    for (; timer->ended != timer->begun; timer->ended++) {
        const GLuint *queries = timer->queries[timer->ended % VELA_TIMER_DEPTH];
        GLuint64 ready = 0, start = 0, end = 0;
        gl->api.GetQueryObjectui64v(queries[1], GL_QUERY_RESULT_AVAILABLE, &ready);
        if (!ready)
            return;
        gl->api.GetQueryObjectui64v(queries[0], GL_QUERY_RESULT, &start);
        gl->api.GetQueryObjectui64v(queries[1], GL_QUERY_RESULT, &end);
        timer->seconds = end > start ? (double)(end - start) * 1e-9 : 0;
    }
}

GLuint vela_gl_start_timer(vela_gl *gl, vela_pass_timer *timer)
{
    vela_gl_poll_timer(gl, timer);
    if (timer->begun - timer->ended == VELA_TIMER_DEPTH)
        return 0;
    GLuint *queries = timer->queries[timer->begun++ % VELA_TIMER_DEPTH];
    if (!queries[0])
        gl->api.CreateQueries(GL_TIMESTAMP, 2, queries);
    gl->api.QueryCounter(queries[0], GL_TIMESTAMP);
    return queries[1];
}

void vela_gl_stop_timer(vela_gl *gl, GLuint timing)
{
    if (timing)
        gl->api.QueryCounter(timing, GL_TIMESTAMP);
}

/* That of the first attachment, or else of the first texture written, or else of the camera. */
static void measure(vela_gl_step *s)
{
    vela_claimant camera = s->frame->graph->cameras.items[s->frame->camera].size;
    s->width = camera.width;
    s->height = camera.height;
    for (uint32_t port = VELA_PORT_COUNT; port--;) {
        const vela_resource *resource = s->links.resources[port];
        if (resource && !vela_port_reads(port) && !resource->shape.bytes) {
            s->width = VELA_MAX(resource->shape.width >> s->step->uses[port].level, 1);
            s->height = VELA_MAX(resource->shape.height >> s->step->uses[port].level, 1);
        }
    }
}

static bool run_step(vela_gl *gl, const vela_gl_frame *frame, vela_vertex vertex, vela_error *error)
{
    vela_bound_step *bound = vela_render_graph_step(frame->graph, vertex);
    vela_gl_step s = {frame, bound->step, vela_render_graph_links(frame->graph, vertex)};
    measure(&s);
    gl->api.PushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, s.step->work->pass.name);
    GLuint timing = frame->view->time_passes ? vela_gl_start_timer(gl, &bound->timer) : 0;
    wait_for_writes(&gl->api, s.step->barriers);
    bool ok = do_work(gl, &s, bound->framebuffer, error);
    if (s.step->work->pass.run) /* It may have asked for a new resource, and so moved the others. */
        s.links = vela_render_graph_links(frame->graph, vertex);
    if (ok)
        store(gl, &s);
    vela_gl_stop_timer(gl, timing);
    gl->api.PopDebugGroup();
    return ok || vela_entry_blame(s.step->work, error);
}

/* The plan's barriers are for a flow's own writes. Materials may show any resource, so a flow waits
 * for all that earlier ones left unsettled, and not only for what it names. */
static void settle_all(vela_gl *gl, const vela_resources *resources)
{
    const vela_vertex *vertices = vela_graph_vertices(resources->graph);
    bool any = false;
    for (uint32_t i = 0; i < vela_graph_vertex_count(resources->graph); i++) {
        vela_resource *resource = vela_resource_at(resources, vertices[i]);
        if (resource && resource->unsettled) {
            any = true;
            resource->unsettled = false;
        }
    }
    wait_for_writes(&gl->api, any ? VELA_BARRIER_ALL : 0);
}

bool vela_gl_run_flow(vela_gl *gl, const vela_gl_frame *frame, vela_vertex flow, vela_error *error)
{
    const vela_graph *graph = frame->graph->graph;
    bool ok = vela_gl_bind_frame(gl, error);
    gl->api.PushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, vela_vertex_name(graph, flow));
    settle_all(gl, frame->graph->resources);
    begin_flow(&gl->api);
    for (vela_vertex at = vela_vertex_first_child(graph, flow); ok && at.id;
         at = vela_vertex_next_sibling(graph, at))
        ok = run_step(gl, frame, at, error);
    end_flow(&gl->api);
    gl->api.PopDebugGroup();
    return ok;
}
