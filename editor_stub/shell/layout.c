#include "editor_stub/shell/layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BAR 4.0f         /* A splitter's width. */
#define LEAST_SIDE 60.0f /* That a splitter leaves on either side. */

typedef enum area {
    LEFT,
    LOWER_LEFT,
    MIDDLE,
    BOTTOM,
    RIGHT,
    AREA_COUNT
} area;

/* Those that share an area are its tabs, in this order. */
static const struct {
    const vela_panel *panel;
    area area;
} PANELS[] = {
    {&vela_hierarchy_panel, LEFT},    {&vela_layers_panel, LOWER_LEFT},
    {&vela_inspector_panel, RIGHT},   {&vela_viewport_panel, MIDDLE},
    {&vela_assets_panel, BOTTOM},     {&vela_log_panel, BOTTOM},
    {&vela_statistics_panel, BOTTOM}, {&vela_graphs_panel, MIDDLE},
};

enum {
    PANEL_COUNT = sizeof PANELS / sizeof *PANELS
};

struct vela_layout {
    vela_workspace *workspace;
    void *states[PANEL_COUNT];
    int front[AREA_COUNT]; /* A place in PANELS, or -1. */
    float left, right, bottom, lower_left;
};

vela_layout *vela_layout_create(vela_workspace *workspace, vela_error *error)
{
    vela_layout *layout = vela_panel_allocate(sizeof *layout, error);
    if (!layout)
        return NULL;
    *layout = (vela_layout){workspace, .left = 250, .right = 400, .bottom = 230, .lower_left = 190};
    memset(layout->front, -1, sizeof layout->front);
    for (int i = 0; i < PANEL_COUNT; i++) {
        layout->states[i] = PANELS[i].panel->create(workspace, error);
        if (!layout->states[i]) {
            vela_layout_destroy(layout);
            return NULL;
        }
        if (layout->front[PANELS[i].area] < 0)
            layout->front[PANELS[i].area] = i;
    }
    return layout;
}

void vela_layout_destroy(vela_layout *layout)
{
    for (int i = PANEL_COUNT; layout && i--;)
        if (layout->states[i])
            PANELS[i].panel->destroy(layout->states[i]);
    free(layout);
}

static void draw_tabs(vela_layout *layout, area where, vela_rect rect)
{
    char name[] = {'t', 'a', 'b', 's', (char)('0' + where), 0};
    vela_gui_begin_window(name, rect, VELA_GUI_CLEAR | VELA_GUI_STILL);
    vela_gui_paint_box(rect, 0x1c1e24ffu);
    for (int i = 0; i < PANEL_COUNT; i++) {
        if (PANELS[i].area != where)
            continue;
        if (vela_gui_toggle(PANELS[i].panel->name, layout->front[where] == i))
            layout->front[where] = i;
        vela_gui_same_line(0);
    }
    vela_gui_end_window();
}

static void draw_area(vela_layout *layout, area where, vela_rect rect)
{
    float tabs = vela_gui_row_height();
    draw_tabs(layout, where, (vela_rect){rect.x, rect.y, rect.width, tabs});
    rect.y += tabs;
    rect.height -= tabs;
    for (int i = 0; i < PANEL_COUNT; i++) {
        const vela_panel *panel = PANELS[i].panel;
        vela_workspace_check(layout->workspace);
        if (i == layout->front[where]) {
            vela_gui_begin_window(panel->name, rect, panel->flags);
            if (vela_gui_window_focused())
                layout->workspace->scene_has_keys = where == RIGHT || panel->flags & VELA_GUI_CLEAR;
            panel->draw(layout->states[i], layout->workspace);
            vela_gui_end_window();
        } else if (PANELS[i].area == where && panel->rest) {
            panel->rest(layout->states[i], layout->workspace);
        }
    }
}

typedef enum side {
    FROM_LEFT,
    FROM_RIGHT,
    FROM_BOTTOM
} side;

/* Takes a part of `*size` from one side of `room`, with a splitter that changes that size. */
static vela_rect cut(vela_rect *room, side from, float *size, const char *name)
{
    vela_rect part = *room, bar = *room;
    float whole = from == FROM_BOTTOM ? room->height : room->width;
    float taken = fmaxf(fminf(*size, floorf(whole * (from == FROM_LEFT ? 0.4f : 0.6f))), 0);
    if (from == FROM_BOTTOM) {
        room->height -= taken + BAR;
        bar = (vela_rect){room->x, room->y + room->height, room->width, BAR};
        part = (vela_rect){room->x, bar.y + BAR, room->width, taken};
    } else {
        room->width -= taken + BAR;
        room->x += from == FROM_LEFT ? taken + BAR : 0;
        bar.x = from == FROM_LEFT ? room->x - BAR : room->x + room->width;
        bar.width = BAR;
        part.x = from == FROM_LEFT ? part.x : bar.x + BAR;
        part.width = taken;
    }
    float moved = vela_gui_splitter(name, bar);
    if (moved != 0)
        *size = fmaxf(taken + (from == FROM_LEFT ? moved : -moved), LEAST_SIDE);
    return part;
}

void vela_layout_draw(vela_layout *layout, vela_rect room)
{
    vela_workspace *workspace = layout->workspace;
    for (int i = 0; workspace->show_panel && i < PANEL_COUNT; i++)
        if (!strcmp(workspace->show_panel, PANELS[i].panel->name))
            layout->front[PANELS[i].area] = i;
    workspace->show_panel = NULL;

    vela_rect rects[AREA_COUNT];
    rects[LEFT] = cut(&room, FROM_LEFT, &layout->left, "left splitter");
    /* The graphs have details of their own, and take the inspector's room. */
    bool is_wide = PANELS[layout->front[MIDDLE]].panel == &vela_graphs_panel;
    if (!is_wide)
        rects[RIGHT] = cut(&room, FROM_RIGHT, &layout->right, "right splitter");
    rects[BOTTOM] = cut(&room, FROM_BOTTOM, &layout->bottom, "bottom splitter");
    rects[LOWER_LEFT] = cut(&rects[LEFT], FROM_BOTTOM, &layout->lower_left, "layers splitter");
    rects[MIDDLE] = room;
    for (area where = 0; where < AREA_COUNT; where++)
        if (where != RIGHT || !is_wide)
            draw_area(layout, where, rects[where]);
}

void vela_layout_work(vela_layout *layout)
{
    for (int i = 0; i < PANEL_COUNT; i++)
        if (PANELS[i].panel->work)
            PANELS[i].panel->work(layout->states[i]);
}
