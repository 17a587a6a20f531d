/* The Graphs panel: a bar to choose a graph, its diagram, and beside that the preview and details.
 */
#include "editor_stub/browser/index.h"
#include "editor_stub/nodes/draft.h"
#include "editor_stub/nodes/live.h"
#include "editor_stub/nodes/preview.h"
#include "editor_stub/shell/log.h"

#include <math.h>

#define SIDE 292.0f

enum {
    MOST_LISTED = 200, /* In the palette, and among the files. */
    MOST_NEIGHBOURS = 40,
};

typedef struct graphs {
    vela_app *app;
    vela_diagram_view view;
    vela_live_graph live; /* What is shown, unless the draft has a language. */
    vela_graph_draft draft;
    vela_preview preview;
    vela_search search;
    bool is_shown;
    uint64_t next_message;

    char typed[1024]; /* In the palette, or as a new file's path. */
    vela_vec2 palette_place;
    char offered[1024]; /* What was chosen there. */
    uint32_t offer_count;
    vela_error trouble; /* Of opening or making a file. */
} graphs;

static void destroy(void *state)
{
    graphs *self = state;
    vela_live_graph_rest(&self->live, self->app);
    vela_preview_rest(&self->preview, self->app);
    vela_draft_close(&self->draft);
    vela_view_free(&self->view);
    free(self);
}

static void forget_graph(graphs *self, const char *kind)
{
    vela_live_graph_rest(&self->live, self->app);
    vela_preview_rest(&self->preview, self->app);
    self->live = (vela_live_graph){kind};
    self->search = (vela_search){0};
    self->trouble.code = VELA_OK;
}

static void show_live(graphs *self, const char *kind)
{
    forget_graph(self, kind);
    vela_draft_close(&self->draft);
    vela_view_reset(&self->view, false);
}

static void *create(vela_workspace *workspace, vela_error *error)
{
    graphs *self = vela_panel_allocate(sizeof *self, error);
    if (!self)
        return NULL;
    self->app = workspace->app;
    show_live(self, vela_live_graph_kind(0));
    return self;
}

static void open_requested(graphs *self, vela_workspace *workspace)
{
    if (!*workspace->open_graph)
        return;
    workspace->show_panel = "Graphs";
    if (vela_report(workspace,
                    vela_draft_open(&self->draft, workspace, workspace->open_graph, &self->view,
                                    &self->trouble),
                    &self->trouble))
        forget_graph(self, self->live.kind);
    workspace->open_graph[0] = 0;
}

static void list_file(const graphs *self, vela_workspace *workspace, const char *path)
{
    char label[1100];
    snprintf(label, sizeof label, "%s%s", path,
             vela_document_sheet(workspace->document, path).is_edited ? " *" : "");
    if (vela_gui_selectable(label, !strcmp(path, self->draft.path)))
        snprintf(workspace->open_graph, sizeof workspace->open_graph, "%s", path);
}

static void draw_choice(graphs *self, vela_workspace *workspace)
{
    char shown[1100];
    snprintf(shown, sizeof shown, "%s%s", self->draft.language ? self->draft.path : self->live.kind,
             vela_document_sheet(workspace->document, self->draft.path).is_edited ? " *" : "");
    vela_gui_next_width(200);
    if (!vela_gui_begin_combo("Graph", shown))
        return;
    workspace->files->is_wanted = true;
    for (uint32_t i = 0; vela_live_graph_kind(i); i++)
        if (vela_gui_selectable(vela_live_graph_kind(i), !strcmp(shown, vela_live_graph_kind(i))))
            show_live(self, vela_live_graph_kind(i));
    vela_gui_separator();
    for (uint32_t i = 0; vela_document_sheet_at(workspace->document, i).path; i++)
        list_file(self, workspace, vela_document_sheet_at(workspace->document, i).path);
    const vela_catalogue *files = &workspace->files->shown;
    for (size_t at = 0, listed = 0; at < files->size && listed < MOST_LISTED;
         at += strlen(files->paths + at) + 1) {
        const char *path = files->paths + at;
        if (vela_graph_language_of(path) && !vela_document_sheet(workspace->document, path).path) {
            list_file(self, workspace, path);
            listed++;
        }
    }
    vela_gui_end_combo();
}

static void draw_creation(graphs *self, vela_workspace *workspace)
{
    if (!vela_gui_begin_popup("new graph"))
        return;
    vela_gui_text(VELA_GUI_DIM, "A path in the project, such as /fx/water");
    if (vela_gui_appearing())
        vela_gui_focus_next();
    vela_gui_text_field("Path of the graph", self->typed, sizeof self->typed - 16);
    const vela_graph_language *const languages[] = {&vela_shader_language, &vela_logic_language};
    for (int i = 0; i < 2; i++) {
        const vela_graph_language *language = languages[i];
        bool is_named = vela_graph_language_of(self->typed) == language;
        if ((vela_gui_button(language->noun) || (is_named && vela_gui_entered())) && *self->typed) {
            char *path = workspace->open_graph;
            snprintf(path, sizeof workspace->open_graph, "/%.1008s%.12s",
                     self->typed + (*self->typed == '/'), is_named ? "" : language->extension);
            if (!vela_report(workspace,
                             vela_document_create_sheet(workspace->document, path,
                                                        language->starter, &self->trouble),
                             &self->trouble))
                *path = 0;
            vela_gui_close_popup();
        }
        vela_gui_same_line(0);
    }
    vela_gui_end_popup();
}

/* Enter takes the one of just that name, or else the first. */
static void list_offer(void *user, const char *what, const char *group, const char *help)
{
    graphs *self = user;
    if ((!strcasestr(what, self->typed) && !strcasestr(group, self->typed)) ||
        self->offer_count == MOST_LISTED)
        return;
    bool is_first = !self->offer_count++;
    if (vela_gui_selectable(what, false) ||
        (vela_gui_entered() && (is_first || !strcasecmp(what, self->typed))))
        snprintf(self->offered, sizeof self->offered, "%s", what);
    if (*help)
        vela_gui_tooltip(help);
    vela_gui_same_line(fmaxf(200, 7.5f * (float)strlen(what)));
    vela_gui_text(VELA_GUI_DIM, group);
}

static void draw_palette(graphs *self, vela_workspace *workspace)
{
    if (!vela_gui_begin_popup("palette"))
        return;
    workspace->files->is_wanted = true;
    if (vela_gui_appearing())
        vela_gui_focus_next();
    vela_gui_text_field("Find a node", self->typed, sizeof self->typed);
    vela_gui_begin_child("offers", (vela_vec2){290, 260}, 0);
    const vela_catalogue *all = &workspace->files->shown;
    const char *files = all->paths ? all->paths : "";
    self->offer_count = (uint32_t)(self->offered[0] = 0);
    if (self->draft.graph)
        self->draft.language->offer(self->draft.graph, files, files + all->size, list_offer, self);
    vela_gui_end_child();
    if (*self->offered) {
        vela_gui_close_popup();
        vela_draft_request(
            &self->draft, workspace, &self->view,
            (vela_request){VELA_REQUEST_ADD, .at = self->palette_place, self->offered});
    }
    vela_gui_end_popup();
}

/* Selects a card, and in a graph too large to show whole, shows what lies round it. */
static void go_to(graphs *self, uint64_t key)
{
    if (!self->draft.language && self->live.vertex_count > VELA_MOST_WHOLE) {
        self->live.focus = (uint32_t)key;
        self->live.is_current = false;
    } else {
        self->view.wanted = key;
    }
}

static void follow_request(graphs *self, vela_workspace *workspace, vela_request request)
{
    if (request.kind == VELA_REQUEST_VISIT) {
        uint64_t key = self->view.diagram.cards.items[request.from].key;
        if (!self->draft.language && !strcmp(self->live.kind, "scene"))
            vela_workspace_select(
                workspace,
                vela_graph_vertex_at(vela_scene_graph(vela_app_scene(self->app)), (uint32_t)key),
                VELA_SELECT_ONLY);
        go_to(self, key);
    } else if (request.kind == VELA_REQUEST_PALETTE && self->draft.graph) {
        self->palette_place = (vela_vec2){roundf(request.at.x), roundf(request.at.y)};
        self->typed[0] = 0;
        vela_gui_open_popup("palette");
    } else if (self->draft.graph) {
        vela_draft_request(&self->draft, workspace, &self->view, request);
    }
}

static bool bar_button(const char *label)
{
    vela_gui_same_line(0);
    return vela_gui_button(label);
}

static void draw_bar(graphs *self, vela_workspace *workspace)
{
    vela_diagram_view *view = &self->view;
    draw_choice(self, workspace);
    if (bar_button("New graph")) {
        self->typed[0] = 0;
        vela_gui_open_popup("new graph");
    }
    view->wants_fit |= bar_button("Show all");
    if (self->draft.graph) {
        /* Below the others, where it hides none. */
        vela_rect all = vela_diagram_bounds(&view->diagram);
        float below = fminf(all.y + all.height + 30,
                            view->middle.y + (view->room.height / 2 - 110) / vela_view_zoom(view));
        if (bar_button("Add a node"))
            follow_request(
                self, workspace,
                (vela_request){VELA_REQUEST_PALETTE, .at = {view->middle.x - 60, below}});
        if (bar_button("Arrange")) {
            vela_diagram_arrange(&view->diagram, false);
            follow_request(self, workspace, (vela_request){VELA_REQUEST_PLACE});
            view->wants_fit = true;
        }
    } else if (!self->draft.language) {
        vela_gui_same_line(0);
        self->live.is_paused ^= vela_gui_toggle("Pause", self->live.is_paused);
        if (self->live.focus && bar_button("To the top"))
            show_live(self, self->live.kind);
        vela_gui_same_line(0);
        if (view->diagram.cards.count < self->live.vertex_count)
            vela_gui_textf(VELA_GUI_DIM, "%u of %u vertices", view->diagram.cards.count,
                           self->live.vertex_count);
        else
            vela_gui_textf(VELA_GUI_DIM, "%u vertices, %u edges", self->live.vertex_count,
                           self->live.edge_count);
    }
}

static void draw_search(graphs *self)
{
    vela_search *search = &self->search;
    const vela_diagram *diagram = &self->view.diagram;
    if (vela_gui_text_field("Find in the graph", search->text, sizeof search->text) ==
            VELA_GUI_TYPED ||
        self->draft.language)
        search->next = search->total = 0;
    if (!*search->text)
        return;
    for (uint32_t i = 0; self->draft.language && i < diagram->cards.count; i++) {
        const vela_card *card = &diagram->cards.items[i];
        vela_search_try(search, card->key, vela_diagram_text(diagram, card->title),
                        vela_diagram_text(diagram, card->caption));
    }
    bool is_over = self->draft.language || search->next == VELA_NO_ITEM;
    vela_gui_textf(VELA_GUI_DIM, "%u found%s", search->total, is_over ? "" : " so far");
    uint32_t count = search->total < VELA_MOST_MATCHES ? search->total : VELA_MOST_MATCHES;
    vela_gui_begin_child("matches",
                         (vela_vec2){0, vela_gui_row_height() * fminf((float)count, 6) + 1}, 0);
    vela_gui_list list = vela_gui_list_begin(count);
    for (uint32_t row = list.first; row < list.end; row++) {
        vela_gui_list_row(&list, row);
        vela_gui_push_id(row);
        if (vela_gui_selectable(search->matches[row].title, false))
            go_to(self, search->matches[row].key);
        vela_gui_pop_id();
    }
    vela_gui_end_child();
}

static void list_neighbours(graphs *self, uint32_t card)
{
    const vela_diagram *diagram = &self->view.diagram;
    for (uint32_t i = 0, listed = 0; i < diagram->wires.count && listed < MOST_NEIGHBOURS; i++) {
        const vela_wire *wire = &diagram->wires.items[i];
        if (wire->from != card && wire->to != card)
            continue;
        const vela_card *other = &diagram->cards.items[wire->from == card ? wire->to : wire->from];
        const char *const arrows[2][2] = {{"\u2191", "\u2193"}, {"\u2190", "\u2192"}};
        char label[400];
        snprintf(label, sizeof label, "%s %s  %s", arrows[wire->has_arrow][wire->from == card],
                 vela_diagram_text(diagram, other->title), vela_diagram_text(diagram, wire->label));
        vela_gui_push_id(listed++);
        if (vela_gui_selectable(label, false))
            go_to(self, other->key);
        vela_gui_pop_id();
    }
}

static void draw_preview(graphs *self, vela_workspace *workspace)
{
    vela_graph_draft *draft = &self->draft;
    bool is_effect =
        draft->language->draws_surfaces && draft->language->draws_surfaces(draft->graph);
    vela_error fault;
    /* The files that it lists may have been changed by another program. */
    if (vela_preview_draw(&self->preview, workspace, is_effect ? draft->path : NULL, &fault) &&
        !self->view.hold)
        draft->revision = 0;
    if (is_effect)
        vela_draft_set_trouble(draft, fault.message);
    while (vela_message_log_next_error(workspace->logger.user, &self->next_message, fault.message,
                                       sizeof fault.message)) {
        fault.message[strcspn(fault.message, "\n")] = 0; /* The trace is of exported code. */
        if (!is_effect && strstr(fault.message, draft->path))
            vela_draft_set_trouble(draft, fault.message);
    }
}

static void draw_side(graphs *self, vela_workspace *workspace)
{
    const vela_error *failure = self->trouble.code      ? &self->trouble
                                : !self->draft.language ? &self->live.failure
                                : self->draft.graph     ? NULL
                                                        : &self->draft.failure;
    if (failure && failure->code)
        vela_gui_paragraph(VELA_GUI_ERROR, failure->message);
    if (self->draft.language && self->draft.graph)
        draw_preview(self, workspace);
    draw_search(self);
    vela_gui_separator();
    const vela_diagram *diagram = &self->view.diagram;
    uint32_t selected = vela_view_selected(&self->view);
    if (selected != VELA_NO_ITEM) {
        const vela_card *card = &diagram->cards.items[selected];
        vela_gui_paragraph(VELA_GUI_TEXT, vela_diagram_text(diagram, card->title));
        if (card->caption && !self->draft.language)
            vela_gui_paragraph(VELA_GUI_DIM, vela_diagram_text(diagram, card->caption));
        if (card->fault)
            vela_gui_paragraph(VELA_GUI_ERROR, vela_diagram_text(diagram, card->fault));
    }
    if (self->draft.graph)
        vela_draft_show_fields(&self->draft, workspace, &self->view);
    else if (selected != VELA_NO_ITEM)
        list_neighbours(self, selected);
}

static void draw(void *state, vela_workspace *workspace)
{
    graphs *self = state;
    self->is_shown = true;
    self->live.age += workspace->frame->dt;
    open_requested(self, workspace);
    if (self->draft.language && !vela_draft_follow(&self->draft, workspace, &self->view))
        show_live(self, self->live.kind);
    if (vela_gui_window_focused())
        vela_document_focus(workspace->document, self->draft.path);
    if (self->view.hold)
        self->trouble.code = VELA_OK;
    vela_rect room = vela_gui_room();
    float bar = vela_gui_row_height() + 4, width = fmaxf(room.width - SIDE - 6, 40);
    draw_bar(self, workspace);
    /* The fields come first, as a click elsewhere enters what was typed for the old selection. */
    vela_gui_move_to((vela_vec2){room.x + width + 6, room.y + bar});
    vela_gui_begin_child("details", (vela_vec2){0}, 0);
    draw_side(self, workspace);
    vela_gui_end_child();
    follow_request(
        self, workspace,
        vela_view_draw(&self->view, workspace,
                       (vela_rect){room.x, room.y + bar, width, fmaxf(room.height - bar, 40)}));
    draw_creation(self, workspace);
    draw_palette(self, workspace);
}

static void rest(void *state, vela_workspace *workspace)
{
    graphs *self = state;
    if (self->is_shown) {
        vela_preview_rest(&self->preview, self->app);
        vela_document_focus(workspace->document, NULL);
    }
    self->is_shown = false;
    open_requested(self, workspace);
}

static void work(void *state)
{
    graphs *self = state;
    bool was_current = self->live.is_current;
    if (self->is_shown && !self->draft.language)
        vela_live_graph_update(&self->live, self->app, &self->view, &self->search);
    else
        vela_live_graph_rest(&self->live, self->app);
    if (!was_current && self->live.is_current)
        self->view.wanted = self->live.focus;
}

const vela_panel vela_graphs_panel = {"Graphs", VELA_GUI_STILL, create, destroy, draw, rest, work};
