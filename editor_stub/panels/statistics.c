/* The times of recent frames, and what the last one drew. */
#include <math.h>
#include <time.h>
#include <vela/loading.h>

#include "editor_stub/panel.h"

enum {
    FRAMES = 120,
    VALUE_COLUMN = 110
};

typedef struct statistics {
    float milliseconds[FRAMES];
    uint64_t count, last_frame;
    double last_time;
} statistics;

static void *create(vela_workspace *workspace, vela_error *error)
{
    (void)workspace;
    return vela_panel_allocate(sizeof(statistics), error);
}

static void record(void *state, vela_workspace *workspace)
{
    statistics *self = state;
    /* Not the frame's dt, which may be fixed, and hides stalls. */
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    double time = (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
    if (self->last_time > 0 && workspace->frame->index == self->last_frame + 1)
        self->milliseconds[self->count++ % FRAMES] = (float)(time - self->last_time);
    self->last_time = time;
    self->last_frame = workspace->frame->index;
}

static void label(const char *text)
{
    vela_gui_text(VELA_GUI_DIM, text);
    vela_gui_same_line(VALUE_COLUMN);
}

static void draw(void *state, vela_workspace *workspace)
{
    statistics *self = state;
    record(self, workspace);
    float sum = 0, worst = 0, count = fminf((float)self->count, FRAMES);
    for (int i = 0; i < FRAMES; i++) {
        sum += self->milliseconds[i];
        worst = fmaxf(worst, self->milliseconds[i]);
    }
    label("Frame");
    vela_gui_textf(VELA_GUI_TEXT, "%.1f ms, at worst %.1f", sum / fmaxf(count, 1), worst);
    vela_gui_plot(self->milliseconds, FRAMES, self->count % FRAMES, fmaxf(worst, 20), 40);

    vela_render_statistics drawn = vela_renderer_statistics(vela_app_renderer(workspace->app));
    vela_load_progress loads = vela_assets_progress(workspace->frame->assets);
    label("Nodes");
    vela_gui_textf(VELA_GUI_TEXT, "%u",
                   vela_graph_vertex_count(vela_scene_graph(workspace->frame->scene)));
    label("Objects");
    vela_gui_textf(VELA_GUI_TEXT, "%u drawn of %u", drawn.visible_objects, drawn.objects);
    label("Triangles");
    vela_gui_textf(VELA_GUI_TEXT, "%llu", (unsigned long long)drawn.triangles);
    label("Draw calls");
    vela_gui_textf(VELA_GUI_TEXT, "%u, and %u for shadows", drawn.draw_calls,
                   drawn.shadow_draw_calls);
    label("Waiting");
    vela_gui_textf(VELA_GUI_TEXT, "%u loads, %u uploads", (unsigned)(loads.total - loads.finished),
                   drawn.waiting_uploads);
}

const vela_panel vela_statistics_panel = {"Statistics", 0, create, free, draw, record};
