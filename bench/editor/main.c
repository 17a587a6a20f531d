/* The CPU time of the editor's panels: its whole update, up to the quads on its canvas. */
#include <math.h>
#include <string.h>
#include <vela/vela.h>

#include "bench/harness/harness.h"
#include "editor_stub/shell/editor.h"

enum {
    FRAMES = 41,
    GROUP = 100
};

typedef struct session {
    vela_editor *editor;
    vela_rect expand, search, find;
    double seconds;
} session;

static void find_widgets(void *user, const char *label, vela_rect rect)
{
    session *self = user;
    if (!strcmp(label, "Expand all"))
        self->expand = rect;
    if (!strcmp(label, "Search"))
        self->search = rect;
    if (!strcmp(label, "Find in the graph"))
        self->find = rect;
}

static void timed_update(const vela_frame *frame, void *user)
{
    session *self = user;
    double start = bench_seconds();
    vela_editor_update(frame, self->editor);
    self->seconds = bench_seconds() - start;
}

static void step(session *self, int frames)
{
    vela_error error;
    while (frames--) {
        bench_require(vela_app_step(self->editor->workspace.app, timed_update, self, &error),
                      &error);
        double start = bench_seconds();
        vela_layout_work(self->editor->layout);
        self->seconds += bench_seconds() - start;
    }
}

static void click(session *self, vela_rect rect)
{
    vela_input *input = vela_app_input(self->editor->workspace.app);
    vela_input_inject_motion(input, (vela_vec2){rect.x + 4, rect.y + 4}, (vela_vec2){0});
    vela_input_inject_mouse_button(input, VELA_MOUSE_LEFT, true);
    vela_input_inject_mouse_button(input, VELA_MOUSE_LEFT, false);
    step(self, 16);
}

/* If `relisting`, the hierarchy is made to list its rows again without a pause. */
static void measure(bench_suite *suite, session *self, const char *id, uint32_t size,
                    bool relisting)
{
    if (!bench_wants(suite, id))
        return;
    double times[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        self->editor->workspace.commands += relisting;
        step(self, 1);
        times[i] = 1000 * self->seconds;
    }
    bench_report(suite, id, size, "ms", &(bench_figure){"vela", bench_median(times, FRAMES)}, 1);
    char worst[64];
    snprintf(worst, sizeof worst, "%s-worst", id);
    bench_report(suite, worst, size, "ms", &(bench_figure){"vela", times[FRAMES - 1]}, 1);
}

static void report_since(bench_suite *suite, const char *id, uint32_t size, double start)
{
    bench_report(suite, id, size, "ms", &(bench_figure){"vela", 1000 * (bench_seconds() - start)},
                 1);
}

/* The longest update while a scene opens, and after an edit, when the journal is written. */
static void measure_stalls(bench_suite *suite, session *self, uint32_t size)
{
    vela_workspace *workspace = &self->editor->workspace;
    vela_error error;
    double worst = 0;
    step(self, 1); /* It begins the opening, and sets the panels up. */
    do {
        step(self, 1);
        worst = fmax(worst, self->seconds);
    } while (vela_document_describe(workspace->document).task);
    bench_report(suite, "opening-worst", size, "ms", &(bench_figure){"vela", 1000 * worst}, 1);
    vela_node node = vela_scene_find(vela_app_scene(workspace->app), "/Block0");
    vela_transform moved = {{1}, vela_quat_identity(), {1, 1, 1}};
    bench_require(vela_document_set_transform(workspace->document, node, &moved, &error), &error);
    double start = bench_seconds();
    vela_document_update(workspace->document);
    report_since(suite, "journal", size, start);
}

/* What the end of a drag does for the selection. */
static void measure_release(bench_suite *suite, vela_workspace *workspace, uint32_t size)
{
    vela_error error;
    double start = bench_seconds();
    vela_document_begin_gesture(workspace->document);
    for (uint32_t i = 0; i < workspace->selection.count; i++) {
        vela_node node = workspace->selection.nodes[i];
        vela_transform moved = vela_node_transform(vela_app_scene(workspace->app), node);
        moved.position.y += 1;
        bench_require(vela_document_set_transform(workspace->document, node, &moved, &error),
                      &error);
    }
    vela_document_end_gesture(workspace->document);
    report_since(suite, "release-1000", size, start);
}

/* The game moves one node in `stride`. */
static void measure_play(bench_suite *suite, vela_workspace *workspace, const char *id,
                         uint32_t size, uint32_t stride)
{
    vela_error error;
    vela_scene *scene = vela_app_scene(workspace->app);
    const vela_graph *graph = vela_scene_graph(scene);
    double start = bench_seconds();
    bench_require(vela_document_play(workspace->document, &error), &error);
    if (stride > 1)
        report_since(suite, "play", size, start);
    for (uint32_t i = 1; i < vela_graph_index_limit(graph); i += stride)
        vela_node_translate(scene, vela_graph_vertex_at(graph, i), (vela_vec3){0, 1, 0});
    start = bench_seconds();
    bench_require(vela_document_stop(workspace->document, &error), &error);
    report_since(suite, id, size, start);
}

static void measure_endings(bench_suite *suite, vela_workspace *workspace, uint32_t size)
{
    measure_play(suite, workspace, "stop", size, 101);
    measure_play(suite, workspace, "stop-all-moved", size, 1);
    double start = bench_seconds();
    vela_document_close(workspace->document);
    report_since(suite, "close", size, start);
}

static void write_scene(const char *path, uint32_t size)
{
    FILE *file = fopen(path, "w");
    bench_require(file, &(vela_error){VELA_ERROR_IO, "the scene cannot be written"});
    fputs("#usda 1.0\n", file);
    for (uint32_t group = 0; group < size / GROUP; group++) {
        fprintf(file, "def Xform \"Block%u\" {\n", group);
        for (uint32_t i = 1; i < GROUP; i++)
            fprintf(file,
                    "def Xform \"StreetLamp%u\" {\n    double3 xformOp:translate = (%u, 0, %u)\n"
                    "    uniform token[] xformOpOrder = [\"xformOp:translate\"]\n}\n",
                    group * GROUP + i, group, i);
        fputs("}\n", file);
    }
    fclose(file);
}

static void run(bench_suite *suite, uint32_t size)
{
    char folder[] = "/tmp/vela-editor-XXXXXX", path[64];
    bench_require(mkdtemp(folder), &(vela_error){VELA_ERROR_IO, "no temporary folder"});
    snprintf(path, sizeof path, "%s/main.usda", folder);
    write_scene(path, size);
    vela_error error;
    session self = {
        vela_editor_create(&(vela_editor_desc){{.headless = true, .assets = folder}}, &error)};
    bench_require(self.editor, &error);
    vela_workspace *workspace = &self.editor->workspace;
    vela_app_view(workspace->app)->samples = 1;
    vela_gui_observe(self.editor->gui, find_widgets, &self);
    measure_stalls(suite, &self, size);
    workspace->selected = vela_scene_find(vela_app_scene(workspace->app), "/Block0");
    click(&self, self.expand);
    measure(suite, &self, "panels-expanded", size, false);
    measure(suite, &self, "panels-relisting", size, true);
    for (vela_node node = workspace->selected;
         workspace->selection.count < VELA_MOST_SELECTED && node.id;
         node = vela_vertex_next_within(vela_scene_graph(vela_app_scene(workspace->app)),
                                        (vela_node){0}, node))
        vela_workspace_select(workspace, node, VELA_SELECT_ADD);
    measure(suite, &self, "panels-1000-selected", size, false);
    measure_release(suite, workspace, size);
    vela_workspace_select(workspace, workspace->selected, VELA_SELECT_ONLY);
    workspace->show_panel = "Graphs";
    step(&self, 8);
    measure(suite, &self, "panels-graph", size, false);
    click(&self, self.find);
    vela_input_inject_text(vela_app_input(workspace->app), "lamp7");
    measure(suite, &self, "panels-graph-searching", size, false);
    workspace->show_panel = "Viewport";
    click(&self, self.search);
    vela_input_inject_text(vela_app_input(workspace->app), "lamp7");
    measure(suite, &self, "panels-searching", size, true);
    measure_endings(suite, workspace, size);
    vela_editor_destroy(self.editor);
    bench_remove_folder(folder);
}

int main(int argc, char **argv)
{
    bench_suite suite = bench_begin(argc, argv);
    if (!suite.size)
        run(&suite, 1000);
    run(&suite, suite.size ? suite.size : 100000);
    return bench_end(&suite);
}
