#include "editor_stub/nodes/draft.h"

#include <math.h>

const vela_graph_language *vela_graph_language_of(const char *path)
{
    return vela_has_ending(path, vela_shader_language.extension)  ? &vela_shader_language
           : vela_has_ending(path, vela_logic_language.extension) ? &vela_logic_language
                                                                  : NULL;
}

void vela_draft_close(vela_graph_draft *draft)
{
    if (draft->graph)
        draft->language->destroy(draft->graph);
    *draft = (vela_graph_draft){0};
}

bool vela_draft_open(vela_graph_draft *draft, const vela_workspace *workspace, const char *path,
                     vela_diagram_view *view, vela_error *error)
{
    const vela_graph_language *language = vela_graph_language_of(path);
    if (!language)
        return vela_error_set(error, VELA_ERROR_UNSUPPORTED,
                              "%s is neither a .shader nor a .trigger", path);
    bool was_open = vela_document_sheet(workspace->document, path).path;
    if (!vela_document_open_sheet(workspace->document, path, error))
        return false;
    void *graph =
        was_open ? NULL
                 : language->read(workspace, vela_document_sheet(workspace->document, path), error);
    if (!was_open && !graph) {
        vela_document_close_sheet(workspace->document, path);
        return false;
    }
    vela_graph_draft opened = {language, .graph = graph};
    snprintf(opened.path, sizeof opened.path, "%s", path);
    vela_draft_close(draft);
    *draft = opened;
    vela_view_reset(view, true);
    vela_document_focus(workspace->document, draft->path);
    return true;
}

/* A card with no place in the file stays where the last diagram had it for the same reason. The
 * rest are arranged, below those that have places. */
static void place_cards(vela_diagram *diagram, const vela_diagram *last)
{
    uint32_t count = diagram->cards.count, loose = 0;
    vela_card *cards = diagram->cards.items;
    vela_rect *kept = calloc(count + 1, sizeof *kept);
    diagram->has_failed |= !kept;
    float bottom = -INFINITY;
    for (uint32_t i = 0; !diagram->has_failed && i < count; i++) {
        uint32_t same = cards[i].is_placed ? VELA_NO_ITEM : vela_diagram_find(last, cards[i].key);
        if (cards[i].is_placed)
            kept[i] = cards[i].rect;
        else if (same != VELA_NO_ITEM && !last->cards.items[same].is_placed)
            kept[i] = last->cards.items[same].rect;
        loose += kept[i].width == 0;
        bottom = kept[i].width > 0 ? fmaxf(bottom, kept[i].y + kept[i].height + 40) : bottom;
    }
    if (loose)
        vela_diagram_arrange(diagram, false);
    float shift = loose < count ? bottom - vela_diagram_bounds(diagram).y : 0;
    for (uint32_t i = 0; !diagram->has_failed && i < count; i++) {
        cards[i].rect.x = kept[i].width > 0 ? kept[i].x : cards[i].rect.x;
        cards[i].rect.y = kept[i].width > 0 ? kept[i].y : cards[i].rect.y + shift;
    }
    free(kept);
}

static void add_fault(vela_diagram *diagram, uint32_t card, const char *message)
{
    if (card < diagram->cards.count && !diagram->cards.items[card].fault)
        diagram->cards.items[card].fault = vela_diagram_words(diagram, message);
}

bool vela_draft_follow(vela_graph_draft *draft, const vela_workspace *workspace,
                       vela_diagram_view *view)
{
    vela_sheet_status sheet = vela_document_sheet(workspace->document, draft->path);
    if (!sheet.path || sheet.revision == draft->revision)
        return sheet.path;
    if (draft->revision)
        draft->refused = (uint64_t)(draft->trouble[0] = 0);
    draft->revision = sheet.revision;
    if (draft->graph)
        draft->language->destroy(draft->graph);
    vela_diagram *diagram = vela_view_begin(view);
    if ((draft->graph = draft->language->read(workspace, sheet, &draft->failure))) {
        draft->language->draw(draft->graph, diagram);
        add_fault(diagram, vela_diagram_find(diagram, draft->refused), draft->refusal.message);
        if (*draft->trouble)
            add_fault(diagram, draft->language->blame(draft->graph, draft->trouble),
                      draft->trouble);
        vela_diagram_measure(diagram);
        place_cards(diagram, &view->diagram);
    }
    if (draft->graph && diagram->has_failed) { /* Cards must be the graph's nodes. */
        draft->language->destroy(draft->graph);
        draft->graph = NULL;
        vela_error_set(&draft->failure, VELA_ERROR_MEMORY, "out of memory");
        vela_diagram_clear(diagram);
    }
    vela_view_take(view);
    return true;
}

void vela_draft_set_trouble(vela_graph_draft *draft, const char *message)
{
    if (strncmp(draft->trouble, message, sizeof draft->trouble - 1) != 0)
        draft->revision = 0;
    snprintf(draft->trouble, sizeof draft->trouble, "%s", message);
}

/* A refusal is shown on `card`. */
static bool commit(vela_graph_draft *draft, const vela_workspace *workspace,
                   vela_diagram_view *view, vela_graph_edit *edit, uint32_t card)
{
    bool done =
        edit->text && vela_document_write_sheet(workspace->document, draft->path, edit->text,
                                                edit->size, edit->label, &edit->error);
    vela_report(workspace, done, &edit->error);
    draft->refusal = edit->error;
    draft->refused = done || card == VELA_NO_ITEM ? 0 : view->diagram.cards.items[card].key;
    draft->revision = (uint64_t)(draft->trouble[0] = 0);
    vela_draft_follow(draft, workspace, view);
    return done;
}

static bool ask(vela_graph_draft *draft, const vela_workspace *workspace, vela_diagram_view *view,
                vela_request request)
{
    static const char *const labels[] = {[VELA_REQUEST_ADD] = "Add a node",
                                         [VELA_REQUEST_PLACE] = "Move nodes",
                                         [VELA_REQUEST_REMOVE] = "Delete nodes",
                                         [VELA_REQUEST_WIRE] = "Wire",
                                         [VELA_REQUEST_UNWIRE] = "Unwire"};
    vela_graph_edit edit = {labels[request.kind]};
    if (!edit.label || !draft->graph)
        return false;
    draft->language->edit(draft->graph, draft->path, &view->diagram, request, &edit);
    bool is_at_pin = request.kind == VELA_REQUEST_WIRE || request.kind == VELA_REQUEST_UNWIRE;
    return commit(draft, workspace, view, &edit,
                  is_at_pin ? view->diagram.pins.items[request.to].card : VELA_NO_ITEM);
}

void vela_draft_request(vela_graph_draft *draft, const vela_workspace *workspace,
                        vela_diagram_view *view, vela_request request)
{
    if (request.kind != VELA_REQUEST_ADD) {
        ask(draft, workspace, view, request);
        return;
    }
    /* The others get places with it, or they would not be beside it when the file is next read. */
    vela_document_begin_gesture(workspace->document);
    if (ask(draft, workspace, view, request)) {
        for (uint32_t i = 0; i < view->diagram.cards.count; i++) {
            vela_card *card = &view->diagram.cards.items[i];
            card->is_selected = vela_diagram_find(&view->spare, card->key) == VELA_NO_ITEM;
        }
        ask(draft, workspace, view, (vela_request){VELA_REQUEST_PLACE});
    }
    vela_document_end_gesture(workspace->document);
}

void vela_draft_show_fields(vela_graph_draft *draft, const vela_workspace *workspace,
                            vela_diagram_view *view)
{
    uint32_t card = vela_view_selected(view);
    uint64_t key = card == VELA_NO_ITEM ? 0 : view->diagram.cards.items[card].key;
    vela_graph_edit edit = {0};
    vela_gui_push_id(key);
    draft->language->show_fields(draft->graph, card, &edit);
    vela_gui_pop_id();
    if (edit.label && vela_gui_any_active() && vela_gui_mouse_held(VELA_MOUSE_LEFT)) {
        vela_document_begin_gesture(workspace->document);
        draft->is_in_gesture = true;
    }
    if (edit.label && commit(draft, workspace, view, &edit, card) &&
        card < view->diagram.cards.count) {
        /* Under a new name it is still the one that was selected, and is where it was. */
        vela_card *now = &view->diagram.cards.items[card];
        now->is_selected = true;
        now->rect.x = view->spare.cards.items[card].rect.x;
        now->rect.y = view->spare.cards.items[card].rect.y;
    }
    if (draft->is_in_gesture && !vela_gui_mouse_held(VELA_MOUSE_LEFT)) {
        vela_document_end_gesture(workspace->document);
        draft->is_in_gesture = false;
    }
}
