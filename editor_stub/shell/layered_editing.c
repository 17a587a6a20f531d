/* Commands as edits of the document, and what the inspector shows of layers. */
#include <string.h>

#include "editor_stub/shell/editor.h"

static bool run(vela_workspace *workspace, vela_command *command, vela_error *error)
{
    vela_document *document = workspace->document;
    vela_node node = command->node;
    switch (command->kind) {
    case VELA_COMMAND_CREATE:
        command->node = vela_document_create_node(document, node, command->text, error);
        break;
    case VELA_COMMAND_RENAME:
        command->node = vela_document_rename(document, node, command->text, error);
        break;
    case VELA_COMMAND_DUPLICATE:
        command->node = vela_document_duplicate(document, node, error);
        break;
    case VELA_COMMAND_REPARENT:
        command->node = vela_document_reparent(document, node, command->parent, error);
        break;
    case VELA_COMMAND_DELETE:
        return vela_document_delete(document, node, error);
    case VELA_COMMAND_SET_ENABLED:
        return vela_document_set_enabled(document, node, command->enabled, error);
    case VELA_COMMAND_SET_TRANSFORM:
        return vela_document_set_transform(document, node, command->value, error);
    case VELA_COMMAND_SET_FIELD:
        return vela_document_set_field(document, node, command->component, command->field->name,
                                       command->value, error);
    case VELA_COMMAND_ADD_COMPONENT:
        return vela_document_add_component(document, node, command->component, NULL, error);
    case VELA_COMMAND_REMOVE_COMPONENT:
        return vela_document_remove_component(document, node, command->component, error);
    }
    return command->node.id;
}

static uint64_t tree_revision(const vela_workspace *workspace)
{
    return vela_document_describe(workspace->document).tree_revision;
}

static void hold(vela_workspace *workspace, bool held)
{
    (held ? vela_document_begin_gesture : vela_document_end_gesture)(workspace->document);
}

static void draw_source(vela_workspace *workspace, vela_component component, const char *field)
{
    static const char *const arcs[] = {"",
                                       ", through a class",
                                       ", in a variant",
                                       ", through a reference",
                                       ", through a payload",
                                       ", through a specialization"};
    vela_document *document = workspace->document;
    vela_provenance source =
        vela_document_provenance(document, workspace->selected, component, field);
    if (!source.layer) {
        vela_gui_text(0x666c78ffu, "default");
        return;
    }
    const char *slash = strrchr(source.layer, '/'), *file = slash ? slash + 1 : source.layer;
    char name[64], story[1200];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(file, "."), file);
    snprintf(story, sizeof story, "From %s%s", source.layer, arcs[source.arc]);
    if (source.can_revert) {
        vela_error error;
        if (vela_gui_button(VELA_REVERT_LABEL))
            vela_report(
                workspace,
                vela_document_revert(document, workspace->selected, component, field, &error),
                &error);
        vela_gui_tooltip("Revert: take away what the chosen layer says of this");
        vela_gui_same_line(0);
    }
    vela_gui_text(source.can_revert ? VELA_GUI_ACCENT : VELA_GUI_DIM, name);
    vela_gui_tooltip(story);
}

/* Returns whether one was chosen, after which the prim's other sets may differ. */
static bool draw_variants(vela_workspace *workspace, vela_prim prim, const char *set,
                          const char *selected)
{
    vela_gui_text(VELA_GUI_DIM, set);
    vela_gui_same_line(100);
    if (!vela_gui_begin_combo(set, selected))
        return false;
    vela_error error;
    vela_usd_value names = {0};
    const char *chosen = NULL;
    vela_stage *stage = vela_document_stage(workspace->document);
    vela_report(workspace, vela_prim_variants(stage, prim, set, &names, &error), &error);
    for (uint32_t i = 0; i < names.count; i++)
        if (vela_gui_selectable(names.texts[i], !strcmp(names.texts[i], selected)))
            chosen = names.texts[i];
    vela_gui_end_combo();
    if (chosen)
        vela_report(workspace,
                    vela_document_select_variant(workspace->document, workspace->selected, set,
                                                 chosen, &error),
                    &error);
    return chosen;
}

/* Returns whether it was changed, after which the prims may be others. */
static bool draw_default(vela_workspace *workspace, const vela_stage *stage, vela_prim prim)
{
    if (vela_vertex_parent(vela_scene_graph(workspace->frame->scene), workspace->selected).id)
        return false;
    bool is_default = vela_stage_default_prim(stage).id == prim.id;
    bool is_pressed = vela_gui_toggle("Default prim", is_default);
    vela_gui_tooltip("What another scene gets when this one is placed in it");
    vela_error error;
    if (is_pressed)
        vela_report(workspace,
                    vela_document_set_default(workspace->document,
                                              is_default ? (vela_node){0} : workspace->selected,
                                              &error),
                    &error);
    return is_pressed;
}

static void draw_node(vela_workspace *workspace)
{
    const vela_live_stage *live = vela_document_live(workspace->document);
    vela_prim prim = live ? vela_live_stage_prim(live, workspace->selected) : (vela_prim){0};
    vela_usd_value sets;
    if (!prim.id) {
        vela_gui_paragraph(VELA_GUI_WARNING, "No layer holds this node, so it cannot be edited.");
    } else if (!draw_default(workspace, vela_live_stage_stage(live), prim) &&
               vela_prim_variant_sets(vela_live_stage_stage(live), prim, &sets, NULL)) {
        for (uint32_t i = 0; i < sets.count; i++)
            if (draw_variants(workspace, prim, sets.entries[i].key, sets.entries[i].value.texts[0]))
                return;
    }
}

const vela_editing vela_layered_editing = {run, tree_revision, hold, draw_source, draw_node};
