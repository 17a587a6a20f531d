/* The project's files: one folder, or all that match a search. */
#include <math.h>
#include <string.h>

#include "editor_stub/browser/details.h"

enum {
    PATH_SIZE = VELA_ASSET_PATH_SIZE
};

/* A file of the folder, or else a match. */
typedef struct row {
    vela_asset asset;
    const char *path;
} row;

typedef struct browser {
    vela_asset_index *index; /* The workspace's. */
    char folder[PATH_SIZE];  /* Empty for the top. */
    char search[128];
    row *rows;
    uint32_t count, capacity;
    bool is_listed, is_read;
    uint64_t files_revision, scans;

    vela_asset chosen;
    vela_asset_details details;
    char from[PATH_SIZE], to[PATH_SIZE]; /* Of a move that has been asked for. */
} browser;

static void destroy(void *state)
{
    browser *self = state;
    free(self->rows);
    free(self);
}

static void *create(vela_workspace *workspace, vela_error *error)
{
    browser *self = vela_panel_allocate(sizeof *self, error);
    if (self)
        self->index = workspace->files;
    return self;
}

static bool add_row(browser *self, row added)
{
    if (self->count == self->capacity) {
        row *more = realloc(self->rows, (2 * (size_t)self->capacity + 16) * sizeof *more);
        if (!more)
            return false;
        self->rows = more;
        self->capacity = 2 * self->capacity + 16;
    }
    self->rows[self->count++] = added;
    return true;
}

static bool add_asset(void *self, vela_asset asset)
{
    return add_row(self, (row){asset});
}

static void list_rows(browser *self, vela_assets *assets)
{
    const vela_catalogue *all = &self->index->shown;
    self->count = 0;
    self->is_listed = true;
    if (!*self->search) {
        /* A folder that has gone gives way to the one above it. */
        while (
            !vela_asset_list(assets, *self->folder ? self->folder : "/", add_asset, self, NULL) &&
            *self->folder)
            *strrchr(self->folder, '/') = 0;
        return;
    }
    vela_uuid uuid;
    if (all->assets && vela_uuid_parse(self->search, &uuid)) {
        char path[PATH_SIZE] = "";
        vela_asset_path(all->assets,
                        (vela_asset){vela_graph_find_uuid(vela_assets_graph(all->assets), uuid).id},
                        path, sizeof path);
        path[strcspn(path, "#")] = 0;
        if (*path)
            add_asset(self, vela_asset_find(assets, path, NULL));
    }
    for (size_t at = 0; at < all->size; at += strlen(all->paths + at) + 1)
        if (strcasestr(all->paths + at, self->search))
            add_row(self, (row){.path = all->paths + at});
}

static void choose(browser *self, const vela_workspace *workspace, const char *path)
{
    vela_error error;
    self->chosen = vela_asset_find(workspace->frame->assets, path, &error);
    self->is_read = false;
    vela_report(workspace, self->chosen.id, &error);
}

static void open_path(browser *self, vela_workspace *workspace, const char *path, bool is_folder)
{
    if (is_folder) {
        snprintf(self->folder, sizeof self->folder, "%s", path);
        self->search[0] = 0;
        self->is_listed = false;
    } else if (vela_path_has_extension(path, "usda")) {
        snprintf(workspace->open_scene, sizeof workspace->open_scene, "%s", path);
    } else if (vela_path_has_extension(path, "shader trigger")) {
        snprintf(workspace->open_graph, sizeof workspace->open_graph, "%s", path);
    }
}

/* Into the folder that the first `length` bytes of `folder` name. */
static void accept_asset(browser *self, const vela_workspace *workspace, const char *folder,
                         size_t length)
{
    const char *dropped = vela_gui_drop_target(VELA_DRAG_ASSET);
    if (!dropped)
        return;
    snprintf(self->from, sizeof self->from, "%s", dropped);
    if (snprintf(self->to, sizeof self->to, "%.*s%s", (int)length, folder, strrchr(dropped, '/')) >=
        PATH_SIZE) {
        vela_log(&workspace->logger, VELA_LOG_ERROR, "%s: the new path is too long", dropped);
        self->to[0] = 0;
    }
}

static void draw_row(browser *self, vela_workspace *workspace, row shown)
{
    vela_assets *assets = workspace->frame->assets;
    char path[PATH_SIZE], label[PATH_SIZE + 1];
    size_t length = shown.path ? (size_t)snprintf(path, sizeof path, "%s", shown.path)
                               : vela_asset_path(assets, shown.asset, path, sizeof path);
    if (!length || length >= sizeof path)
        return;
    bool is_folder = path[length - 1] == '/' || vela_asset_is_folder(assets, shown.asset);
    if (path[length - 1] == '/')
        path[--length] = 0;
    snprintf(label, sizeof label, "%s%s", *self->search ? path + 1 : strrchr(path, '/') + 1,
             is_folder ? "/" : "");
    vela_gui_push_color(is_folder ? VELA_GUI_ACCENT : VELA_GUI_TEXT);
    if (vela_gui_selectable(label, !strcmp(path, self->details.path)))
        choose(self, workspace, path);
    vela_gui_pop_color();
    if (vela_gui_double_clicked())
        open_path(self, workspace, path, is_folder);
    vela_gui_drag_source(VELA_DRAG_ASSET, path, length + 1, path);
    if (is_folder)
        accept_asset(self, workspace, path, length);
}

static void draw_bar(browser *self, vela_workspace *workspace)
{
    char *last = *self->folder ? strrchr(self->folder, '/') : NULL;
    vela_gui_begin_disabled(!last);
    if (vela_gui_button("Up") && last) {
        *last = 0;
        self->is_listed = false;
    } else if (last) {
        accept_asset(self, workspace, self->folder, (size_t)(last - self->folder));
    }
    vela_gui_end_disabled();
    vela_gui_same_line(0);
    if (vela_gui_button("Refresh")) {
        self->is_listed = self->is_read = false;
        self->index->revision = 0;
    }
    vela_gui_same_line(0);
    vela_gui_next_width(fminf(vela_gui_room().width, 200));
    if (vela_gui_text_field("Find by path or UUID", self->search, sizeof self->search))
        self->is_listed = false;
    vela_gui_same_line(0);
    if (*self->search)
        vela_gui_textf(VELA_GUI_DIM, self->index->is_scanning ? "Looking\u2026" : "%u found",
                       self->count);
    else
        vela_gui_text(VELA_GUI_DIM, *self->folder ? self->folder : "/");
}

static void draw_details(browser *self, vela_workspace *workspace)
{
    vela_asset_wishes wishes = {0};
    vela_gui_same_line(0);
    vela_gui_begin_child("details", (vela_vec2){0}, 0);
    vela_gui_push_id(self->chosen.id);
    vela_asset_details_draw(&self->details, workspace, self->index, &wishes);
    vela_gui_pop_id();
    vela_gui_end_child();
    if (*wishes.move_to) {
        memcpy(self->from, self->details.path, PATH_SIZE);
        memcpy(self->to, wishes.move_to, PATH_SIZE);
    }
    if (*wishes.show)
        choose(self, workspace, wishes.show);
}

/* Moving mends the links in files, so those must hold all edits first. */
static void serve_move(browser *self, const vela_workspace *workspace)
{
    vela_document *document = workspace->document;
    vela_error error;
    if (!strcmp(self->from, self->to))
        self->to[0] = 0;
    if (vela_gui_begin_question("Moving an asset",
                                *self->to && vela_document_describe(document).is_edited)) {
        vela_gui_paragraph(
            VELA_GUI_TEXT,
            "Moving mends the links in the project's files, so your edits must be saved first. "
            "If this scene uses what moves, they can then no longer be undone.");
        if (vela_gui_button("Save all and move") &&
            !vela_report(workspace, vela_document_save_all(document, &error), &error))
            self->to[0] = 0;
        vela_gui_same_line(0);
        if (vela_gui_button("Cancel") || vela_gui_escaped())
            self->to[0] = 0;
        vela_gui_end_popup();
    }
    if (*self->to && !vela_document_describe(document).is_edited) {
        vela_report(workspace, vela_document_move_asset(document, self->from, self->to, &error),
                    &error);
        self->to[0] = 0;
    }
}

static void draw(void *state, vela_workspace *workspace)
{
    browser *self = state;
    vela_assets *assets = workspace->frame->assets;
    uint64_t revision = vela_document_describe(workspace->document).files_revision;
    self->index->is_wanted |= *self->search || self->chosen.id;
    if (self->scans != self->index->scans || revision != self->files_revision)
        self->is_listed = self->is_read = false;
    self->files_revision = revision;
    self->scans = self->index->scans;
    draw_bar(self, workspace);
    if (!self->is_listed)
        list_rows(self, assets);
    if (!self->is_read)
        vela_asset_details_read(&self->details, assets, self->chosen, &self->index->shown);
    self->is_read = true;

    bool has_details = *self->details.path;
    vela_gui_begin_child("files",
                         (vela_vec2){has_details ? floorf(0.38f * vela_gui_room().width) : 0}, 0);
    vela_gui_list list = vela_gui_list_begin(self->count);
    for (uint32_t i = list.first; i < list.end; i++) {
        vela_gui_list_row(&list, i);
        draw_row(self, workspace, self->rows[i]);
    }
    vela_gui_end_child();
    if (has_details)
        draw_details(self, workspace);
    serve_move(self, workspace);
}

const vela_panel vela_assets_panel = {"Assets", VELA_GUI_STILL, create, destroy, draw};
