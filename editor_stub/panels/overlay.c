#include "editor_stub/panels/overlay.h"

#include <math.h>

#include "editor_stub/panels/editing.h"

static const vela_panel *const PANELS[VELA_OVERLAY_PANELS] = {
    &vela_hierarchy_panel, &vela_inspector_panel, &vela_statistics_panel};

static bool draw(void *user, vela_error *error)
{
    vela_overlay *overlay = user;
    vela_workspace *workspace = &overlay->workspace;
    vela_vec2 size;
    if (!vela_gui_begin(overlay->gui, workspace->frame, &size, error))
        return false;
    float tall = fmaxf(size.y - 264, 120);
    const vela_rect rects[] = {
        {8, 8, 240, tall}, {size.x - 328, 8, 320, size.y - 16}, {8, tall + 16, 280, 240}};
    for (int i = 0; i < VELA_OVERLAY_PANELS; i++) {
        vela_workspace_check(workspace);
        vela_gui_begin_window(PANELS[i]->name, rects[i], PANELS[i]->flags | VELA_GUI_FLOATING);
        PANELS[i]->draw(overlay->states[i], workspace);
        vela_gui_end_window();
    }
    vela_gui_end(overlay->gui);
    return true;
}

static vela_task schedule(void *user, const vela_frame *frame, vela_task_graph *tasks,
                          vela_task after, vela_error *error)
{
    vela_overlay *overlay = user;
    if (vela_key_pressed(frame->input, VELA_KEY_F1))
        vela_overlay_show(overlay, !overlay->shown);
    overlay->workspace.frame = frame;
    vela_task_desc task = {"overlay", draw, overlay, after, .on_caller = true};
    return overlay->shown ? vela_task_add(tasks, &task, error) : after;
}

static void destroy(void *user)
{
    vela_overlay *overlay = user;
    for (int i = 0; i < VELA_OVERLAY_PANELS; i++)
        if (overlay->states[i])
            PANELS[i]->destroy(overlay->states[i]);
    vela_gui_destroy(overlay->gui);
    free(overlay);
}

vela_overlay *vela_overlay_add(vela_app *app, vela_error *error)
{
    vela_overlay *overlay = vela_panel_allocate(sizeof *overlay, error);
    if (!overlay)
        return NULL;
    *overlay = (vela_overlay){
        vela_gui_create(app, error), {app, .editing = &vela_direct_editing}, .shown = true};
    bool whole = overlay->gui;
    for (int i = 0; whole && i < VELA_OVERLAY_PANELS; i++) {
        overlay->states[i] = PANELS[i]->create(&overlay->workspace, error);
        whole = overlay->states[i];
    }
    if (whole && vela_app_extend(app, &(vela_app_extension){schedule, destroy, overlay}, error))
        return overlay;
    destroy(overlay);
    return NULL;
}

void vela_overlay_show(vela_overlay *overlay, bool shown)
{
    overlay->shown = shown;
    if (!shown)
        vela_gui_hide(overlay->gui);
}

bool vela_overlay_has_mouse(const vela_overlay *overlay)
{
    return overlay && overlay->shown && vela_gui_has_mouse(overlay->gui);
}

bool vela_overlay_has_keyboard(const vela_overlay *overlay)
{
    return overlay && vela_gui_has_keyboard(overlay->gui);
}
