/* The files of one folder of the project, to drag into the scene or onto a field. */
#include <string.h>
#include <vela/project.h>

#include "editor_stub/panel.h"

enum {
    PATH_SIZE = 1024
};

typedef struct asset_list {
    char folder[PATH_SIZE]; /* Empty for the top. */
    vela_asset *assets;
    uint32_t count, capacity;
    bool is_current;
} asset_list;

static void *create(vela_workspace *workspace, vela_error *error)
{
    (void)workspace;
    return vela_panel_allocate(sizeof(asset_list), error);
}

static void destroy(void *state)
{
    free(((asset_list *)state)->assets);
    free(state);
}

static bool add(void *user, vela_asset asset)
{
    asset_list *self = user;
    if (self->count == self->capacity) {
        vela_asset *more = realloc(self->assets, (2 * (size_t)self->capacity + 16) * sizeof *more);
        if (!more)
            return false;
        self->assets = more;
        self->capacity = 2 * self->capacity + 16;
    }
    self->assets[self->count++] = asset;
    return true;
}

static bool stop(void *user, vela_asset asset)
{
    (void)user;
    (void)asset;
    return false;
}

static void open_path(asset_list *self, vela_workspace *workspace, const char *path)
{
    const char *extension = strrchr(path, '.');
    if (vela_asset_list(workspace->frame->assets, path, stop, NULL, NULL)) {
        memcpy(self->folder, path, PATH_SIZE);
        self->is_current = false;
    } else if (extension && !strcasecmp(extension, ".usda")) {
        snprintf(workspace->open_scene, sizeof workspace->open_scene, "%s", path);
    }
}

static void draw_row(asset_list *self, vela_workspace *workspace, vela_asset asset)
{
    const vela_assets *assets = workspace->frame->assets;
    char path[PATH_SIZE];
    size_t length = vela_asset_path(assets, asset, path, sizeof path);
    if (!length || length >= sizeof path)
        return;
    vela_gui_selectable(strrchr(path, '/') + 1, false);
    if (vela_gui_double_clicked())
        open_path(self, workspace, path);
    vela_gui_drag_source(VELA_DRAG_ASSET, path, length + 1, path);
    vela_uuid uuid = vela_asset_uuid(assets, asset);
    if (!vela_uuid_is_null(uuid))
        vela_gui_tooltip(vela_uuid_format(uuid).digits);
}

static void draw(void *state, vela_workspace *workspace)
{
    asset_list *self = state;
    if (vela_gui_button("Up") && *self->folder) {
        *strrchr(self->folder, '/') = 0;
        self->is_current = false;
    }
    vela_gui_same_line(0);
    self->is_current &= !vela_gui_button("Refresh");
    vela_gui_same_line(0);
    const char *folder = *self->folder ? self->folder : "/";
    vela_gui_text(VELA_GUI_DIM, folder);
    if (!self->is_current) {
        vela_error error;
        self->count = 0;
        self->is_current = true;
        vela_report(workspace, vela_asset_list(workspace->frame->assets, folder, add, self, &error),
                    &error);
    }
    vela_gui_begin_child("files", (vela_vec2){0}, 0);
    vela_gui_list list = vela_gui_list_begin(self->count);
    for (uint32_t row = list.first; row < list.end; row++) {
        vela_gui_list_row(&list, row);
        draw_row(self, workspace, self->assets[row]);
    }
    vela_gui_end_child();
}

const vela_panel vela_assets_panel = {"Assets", VELA_GUI_STILL, create, destroy, draw};
