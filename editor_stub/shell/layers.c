/* The scene's layers, and which of them takes the edits. */
#include "editor_stub/shell/editor.h"

enum {
    MOST_LISTED = 100
};

static void *create(vela_workspace *workspace, vela_error *error)
{
    (void)error;
    return workspace;
}

static void leave(void *state)
{
    (void)state;
}

static bool is_local(const vela_stage *stage, const vela_usd_layer *layer)
{
    const vela_usd_layer *local;
    for (uint32_t i = 0; (local = vela_stage_local_layer(stage, i)); i++)
        if (local == layer)
            return true;
    return false;
}

static void draw_others(const vela_stage *stage)
{
    vela_stage_layer other;
    uint32_t listed = 0;
    for (uint32_t i = 0; listed < MOST_LISTED && (other = vela_stage_layer_at(stage, i)).path;
         i++) {
        if (other.layer && is_local(stage, other.layer))
            continue;
        if (!listed++) {
            vela_gui_separator();
            vela_gui_text(VELA_GUI_DIM, "Referenced:");
        }
        vela_gui_text(other.layer ? VELA_GUI_DIM : VELA_GUI_ERROR, other.path);
    }
    uint32_t count;
    const vela_stage_fault *faults = vela_stage_faults(stage, &count);
    for (uint32_t i = 0; i < count && i < MOST_LISTED; i++)
        vela_gui_paragraph(VELA_GUI_ERROR, faults[i].message);
}

static void draw(void *state, vela_workspace *workspace)
{
    (void)state;
    const vela_stage *stage = vela_document_stage(workspace->document);
    vela_gui_text(VELA_GUI_DIM, stage ? "Edits go to (strongest first):" : "No scene is open.");
    if (!stage)
        return;
    const vela_usd_layer *layer;
    for (uint32_t i = 0; (layer = vela_stage_local_layer(stage, i)); i++) {
        const char *path = vela_stage_layer_path(stage, layer);
        vela_error error;
        char label[1024];
        snprintf(label, sizeof label, "%s%s", path, vela_usd_layer_is_edited(layer) ? " *" : "");
        if (vela_gui_selectable(label, layer == vela_stage_target(stage)))
            vela_report(workspace, vela_document_set_target(workspace->document, path, &error),
                        &error);
    }
    draw_others(stage);
}

const vela_panel vela_layers_panel = {"Layers", 0, create, leave, draw};
