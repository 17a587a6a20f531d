#include "bench/frame/report/profile.h"

#include <stdlib.h>
#include <string.h>
#include <vela/vela.h>

#include "bench/harness/harness.h"

enum {
    FRAMES = 15,
    MOST_LINES = 128,
};

typedef struct profile {
    struct line {
        char name[96];
        double milliseconds[FRAMES];
    } lines[MOST_LINES];
    size_t count;
} profile;

static void note(profile *p, int frame, const char *unit, const char *name, double seconds)
{
    char whole[sizeof p->lines->name];
    snprintf(whole, sizeof whole, "%s %s", unit, name);
    size_t at = 0;
    while (at < p->count && strcmp(p->lines[at].name, whole) != 0)
        at++;
    if (at == MOST_LINES || seconds < 0)
        return;
    p->count += at == p->count;
    memcpy(p->lines[at].name, whole, sizeof whole);
    p->lines[at].milliseconds[frame] += seconds * 1e3;
}

static void note_frame(profile *p, int frame, vela_app *app)
{
    const vela_task_graph *tasks = vela_app_tasks(app);
    const vela_graph *graph = vela_task_graph_graph(tasks);
    for (uint32_t i = 0; i < vela_graph_vertex_count(graph); i++) {
        vela_task task = vela_graph_vertices(graph)[i];
        note(p, frame, "cpu", vela_task_name(tasks, task), vela_task_seconds(tasks, task));
    }
    vela_pass_time passes[MOST_LINES];
    uint32_t count = vela_renderer_pass_times(vela_app_renderer(app), passes, MOST_LINES);
    for (uint32_t i = 0; i < count && i < MOST_LINES; i++)
        note(p, frame, "gpu", passes[i].pass, passes[i].seconds);
}

void frame_profile(vela_app *app, const char *title, vela_update_function *update, void *user)
{
    const char *wanted = getenv("BENCH_PROFILE");
    if (!wanted || strcmp(wanted, "1") != 0)
        return;
    profile *p = bench_allocate(1, sizeof *p);
    vela_app_view(app)->time_passes = true;
    vela_trace_begin(vela_app_jobs(app));
    for (int frame = 0; frame < FRAMES; frame++) {
        vela_error error;
        double start = bench_seconds();
        bench_require(vela_app_step(app, update, user, &error), &error);
        note(p, frame, "all", "until submitted", bench_seconds() - start);
        vela_renderer_finish(vela_app_renderer(app));
        note(p, frame, "all", "until finished", bench_seconds() - start);
        note_frame(p, frame, app);
    }
    vela_trace_end(vela_app_jobs(app));
    vela_app_view(app)->time_passes = false;

    vela_render_statistics counts = vela_renderer_statistics(vela_app_renderer(app));
    fprintf(stderr,
            "profile of %s: %u of %u objects, %.2fM triangles, %u calls, %u casters of %.2fM\n",
            title, counts.visible_objects, counts.objects, (double)counts.triangles / 1e6,
            counts.draw_calls, counts.shadow_casters, (double)counts.shadow_triangles / 1e6);
    for (size_t i = 0; i < p->count; i++) {
        double median = bench_median(p->lines[i].milliseconds, FRAMES);
        if (median >= 0.005)
            fprintf(stderr, "  %-28s %8.3f ms\n", p->lines[i].name, median);
    }
    free(p);
}
