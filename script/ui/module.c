/* The native module "vela-ui", whose functions script/package/ui/native.ts describes. */
#include <math.h>
#include <string.h>

#include "script/ui/ui.h"

#define MODULE_NAME "vela-ui"
#define BLINK_PERIOD 1.06f /* Seconds. */

static bool refuse(vela_error *error, const char *what)
{
    vela_error_set(error, VELA_ERROR_ARGUMENT, "the UI has no such %s", what);
    return false;
}

/* UINT32_MAX for what is not an index. */
static uint32_t index_at(const vela_script_call *call, int argument)
{
    double number = call->arguments[argument].number;
    return number >= 0 && number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

static float float_at(const vela_script_call *call, int argument)
{
    return (float)fmin(fmax(call->arguments[argument].number, -1e6), 1e6);
}

/* That of the first argument. */
static vela_ui_surface *surface_of(const vela_script_call *call, vela_error *error)
{
    vela_ui *ui = call->user;
    uint32_t index = index_at(call, 0);
    if (index < ui->surface_count && ui->surfaces[index].canvas && !ui->surfaces[index].closed)
        return &ui->surfaces[index];
    refuse(error, "surface");
    return NULL;
}

/* That of the first two. */
static bool paragraph_of(const vela_script_call *call, vela_ui_paragraph *paragraph,
                         vela_error *error)
{
    const vela_ui_surface *surface = surface_of(call, error);
    if (!surface || index_at(call, 1) >= surface->record_capacity)
        return refuse(error, "element");
    *paragraph = vela_ui_paragraph_of(surface, index_at(call, 1));
    return true;
}

static bool open_surface(vela_script_call *call, vela_error *error)
{
    vela_ui *ui = call->user;
    uint32_t index = 0;
    while (index < VELA_UI_MAX_SURFACES && ui->surfaces[index].canvas)
        index++;
    if (index == VELA_UI_MAX_SURFACES) {
        vela_error_set(error, VELA_ERROR_LIMIT, "there may be %d UIs at once",
                       VELA_UI_MAX_SURFACES);
        return false;
    }
    vela_canvas_desc desc = {.keep = true,
                             .order = (int32_t)float_at(call, 0),
                             .design_size = {float_at(call, 1), float_at(call, 2)}};
    vela_canvas *canvas = vela_canvas_create(ui->renderer, &desc, error);
    if (!canvas)
        return false;
    ui->surfaces[index] = (vela_ui_surface){ui, canvas, .design_size = desc.design_size};
    ui->surface_count += index == ui->surface_count;
    call->result.number = index;
    return true;
}

static bool close_surface(vela_script_call *call, vela_error *error)
{
    vela_ui_surface *surface = surface_of(call, error);
    if (surface)
        surface->closed = true;
    return surface;
}

static bool get_viewport(vela_script_call *call, vela_error *error)
{
    const vela_ui_surface *surface = surface_of(call, error);
    if (!surface)
        return false;
    float scale = vela_ui_surface_scale(surface);
    vela_vec2 picture = surface->ui->picture_size;
    call->result.vec3 = (vela_vec3){picture.x / scale, picture.y / scale, scale};
    return true;
}

static bool set_hearing(vela_script_call *call, vela_error *error)
{
    vela_ui_surface *surface = surface_of(call, error);
    if (surface)
        surface->hears = call->arguments[1].boolean;
    return surface;
}

/* Makes room for the records that lie before `end`, which the second argument must hold. */
static bool admit_records(const vela_script_call *call, vela_ui_surface *surface, size_t end,
                          vela_error *error)
{
    return end <= call->arguments[1].bytes.size / sizeof(vela_ui_record)
               ? vela_ui_surface_reserve(surface, end, error)
               : refuse(error, "element");
}

static char *given_record(const vela_script_call *call, uint32_t element)
{
    return (char *)call->arguments[1].bytes.data + element * sizeof(vela_ui_record);
}

static bool write_records(vela_script_call *call, vela_error *error)
{
    vela_ui_surface *surface = surface_of(call, error);
    uint32_t first = index_at(call, 2), end = index_at(call, 3);
    if (!surface || !admit_records(call, surface, end, error))
        return false;
    if (first < end)
        memcpy(surface->records + first, given_record(call, first),
               (end - first) * sizeof(vela_ui_record));
    surface->stale = true;
    return true;
}

static vela_text_metrics measure_within(vela_ui_paragraph paragraph, float width)
{
    paragraph.style.width = width;
    paragraph.style.align = VELA_ALIGN_LEFT;
    return vela_text_measure(paragraph.canvas, &paragraph.style, paragraph.text);
}

/* All the texts of a commit come in one call, as crossing over costs more than measuring. */
static bool write_texts(vela_script_call *call, vela_error *error)
{
    vela_ui_surface *surface = surface_of(call, error);
    const char *next = call->arguments[2].bytes.data;
    size_t left = index_at(call, 3);
    if (!surface || left > call->arguments[2].bytes.size)
        return refuse(error, "text");
    struct {
        uint32_t element, length;
    } head;
    while (left >= sizeof head) {
        memcpy(&head, next, sizeof head);
        size_t size = sizeof head + head.length;
        if (size > left)
            return refuse(error, "text");
        if (!admit_records(call, surface, (size_t)head.element + 1, error) ||
            !vela_ui_text_set(surface->ui, &surface->texts[head.element], next + sizeof head,
                              head.length, error))
            return false;
        vela_ui_record *record = &surface->records[head.element];
        memcpy(record, given_record(call, head.element), sizeof *record);
        vela_text_metrics size_of_text =
            measure_within(vela_ui_paragraph_of(surface, head.element), 0);
        record->natural_size = (vela_vec2){size_of_text.width, size_of_text.height};
        memcpy(given_record(call, head.element), record, sizeof *record);
        next += size;
        left -= size;
    }
    surface->stale = true;
    return true;
}

static bool measure(vela_script_call *call, vela_error *error)
{
    vela_ui_paragraph paragraph;
    if (!paragraph_of(call, &paragraph, error))
        return false;
    vela_text_metrics metrics = measure_within(paragraph, fmaxf(float_at(call, 2), 1e-3f));
    call->result.vec3 = (vela_vec3){metrics.width, metrics.height};
    return true;
}

static bool get_offset_at(vela_script_call *call, vela_error *error)
{
    vela_ui_paragraph paragraph;
    if (!paragraph_of(call, &paragraph, error))
        return false;
    vela_vec2 point = {float_at(call, 2), float_at(call, 3)};
    call->result.number = (double)vela_ui_offset_at(&paragraph, point);
    return true;
}

static bool get_caret(vela_script_call *call, vela_error *error)
{
    vela_ui_paragraph paragraph;
    if (!paragraph_of(call, &paragraph, error))
        return false;
    vela_rect caret = vela_ui_caret_rect(&paragraph, index_at(call, 2));
    call->result.vec3 = (vela_vec3){caret.x, caret.y, caret.height};
    return true;
}

static bool hold_asset(vela_script_call *call, vela_error *error)
{
    vela_ui_surface *surface = surface_of(call, error);
    uint32_t slot = surface ? vela_ui_surface_hold(surface, call->arguments[1].text, error) : 0;
    call->result.number = slot;
    return slot;
}

static bool release_asset(vela_script_call *call, vela_error *error)
{
    vela_ui_surface *surface = surface_of(call, error);
    if (surface)
        vela_ui_surface_release(surface, index_at(call, 1));
    return surface;
}

static bool describe_asset(vela_script_call *call, vela_error *error)
{
    const vela_ui_surface *surface = surface_of(call, error);
    if (!surface)
        return false;
    const vela_ui_slot *slot = vela_ui_surface_slot(surface, index_at(call, 1));
    call->result.vec4 =
        (vela_vec4){slot->image_size.x, slot->image_size.y, slot->is_font, slot->revision != 0};
    return true;
}

static bool take_events(vela_script_call *call, vela_error *error)
{
    (void)error;
    vela_ui *ui = call->user;
    call->result.bytes.data = ui->events;
    call->result.bytes.size = ui->event_count * sizeof *ui->events;
    ui->event_count = 0;
    return true;
}

static bool get_event_text(vela_script_call *call, vela_error *error)
{
    const vela_ui *ui = call->user;
    uint32_t index = index_at(call, 0);
    call->result.text = index < ui->event_text_count ? ui->event_texts[index] : NULL;
    return call->result.text || refuse(error, "event");
}

static bool get_pointer(vela_script_call *call, vela_error *error)
{
    (void)error;
    const vela_ui *ui = call->user;
    call->result.vec3 = (vela_vec3){ui->pointer.x, ui->pointer.y, ui->pointer_seen};
    return true;
}

static bool copy_text(vela_script_call *call, vela_error *error)
{
    vela_ui *ui = call->user;
    const char *text = call->arguments[0].text;
    ui->has_copied = vela_ui_text_set(ui, &ui->copied, text, strlen(text), error);
    return ui->has_copied;
}

static bool wake_caret(vela_script_call *call, vela_error *error)
{
    (void)error;
    ((vela_ui *)call->user)->blink_time = 0;
    return true;
}

static void before_scripts(const vela_frame *frame, void *user)
{
    vela_ui *ui = user;
    vela_ui_gather_events(ui, frame);
    ui->event_text_count = ui->event_count;
    if (ui->event_count)
        vela_scripts_emit(ui->scripts, MODULE_NAME, NULL, frame->error);
}

static void after_scripts(const vela_frame *frame, void *user)
{
    vela_ui *ui = user;
    ui->event_text_count = 0;
    bool was_lit = ui->caret_lit, was_typing = ui->typing;
    ui->caret_lit = ui->blink_time < BLINK_PERIOD / 2;
    ui->blink_time = fmodf(ui->blink_time + frame->dt, BLINK_PERIOD);
    ui->typing = false;
    for (uint32_t i = 0; i < ui->surface_count; i++) {
        vela_ui_surface *surface = &ui->surfaces[i];
        ui->pointer_stale |= surface->canvas && (surface->closed || surface->stale);
        if (surface->closed)
            vela_ui_surface_free(surface);
        if (surface->canvas &&
            (surface->stale || (surface->has_caret && ui->caret_lit != was_lit))) {
            vela_ui_surface_paint(surface);
            vela_rect area = vela_renderer_canvas_area(ui->renderer);
            if (surface->has_caret)
                vela_app_start_text_input(
                    ui->app, (vela_vec2){area.x + surface->caret.x, area.y + surface->caret.y},
                    surface->caret.height);
        }
        ui->typing |= surface->has_caret;
    }
    if (was_typing && !ui->typing)
        vela_app_stop_text_input(ui->app);
    /* A desktop that refuses is no reason to end a game. */
    if (ui->has_copied)
        vela_app_set_clipboard(ui->app, ui->copied.bytes, NULL);
    ui->has_copied = false;
}

static void destroy(void *user)
{
    vela_ui *ui = user;
    for (uint32_t i = 0; i < ui->surface_count; i++)
        vela_ui_surface_free(&ui->surfaces[i]);
    if (ui->typing)
        vela_app_stop_text_input(ui->app);
    vela_allocator allocator = ui->allocator;
    vela_ui_reallocate(&allocator, ui->copied.bytes, 0);
    vela_ui_reallocate(&allocator, ui, 0);
}

static const vela_script_function FUNCTIONS[] = {
    {"open(number, number, number): number", open_surface, VELA_CALL_IN_PLACE},
    {"close(number)", close_surface, VELA_CALL_IN_PLACE},
    {"viewport(number): vec3", get_viewport, VELA_CALL_IN_PLACE},
    {"hear(number, boolean)", set_hearing, VELA_CALL_IN_PLACE},
    {"writeRecords(number, bytes, number, number)", write_records, VELA_CALL_IN_PLACE},
    {"writeTexts(number, bytes, bytes, number)", write_texts, VELA_CALL_IN_PLACE},
    {"measure(number, number, number): vec3", measure, VELA_CALL_IN_PLACE},
    {"offsetAt(number, number, number, number): number", get_offset_at, VELA_CALL_IN_PLACE},
    {"caret(number, number, number): vec3", get_caret, VELA_CALL_IN_PLACE},
    {"holdAsset(number, text): number", hold_asset, VELA_CALL_IN_PLACE},
    {"releaseAsset(number, number)", release_asset, VELA_CALL_IN_PLACE},
    {"describeAsset(number, number): vec4", describe_asset, VELA_CALL_IN_PLACE},
    {"takeEvents(): bytes", take_events, VELA_CALL_IN_PLACE},
    {"eventText(number): text", get_event_text, VELA_CALL_IN_PLACE},
    {"pointer(): vec3", get_pointer, VELA_CALL_IN_PLACE},
    {"copy(text)", copy_text, VELA_CALL_IN_PLACE},
    {"wakeCaret()", wake_caret, VELA_CALL_IN_PLACE},
};

bool vela_scripts_add_ui(vela_scripts *scripts, vela_app *app, const vela_allocator *allocator,
                         vela_error *error)
{
    vela_allocator memory = allocator ? *allocator : (vela_allocator){0};
    vela_ui *ui = vela_ui_reallocate(&memory, NULL, sizeof *ui);
    if (!ui) {
        vela_error_set(error, VELA_ERROR_MEMORY, "out of memory");
        return false;
    }
    const vela_view *view = vela_app_view(app);
    *ui = (vela_ui){memory,
                    scripts,
                    app,
                    vela_app_renderer(app),
                    .picture_size = {(float)view->width, (float)view->height},
                    .pixel_scale = 1};
    vela_script_module module = {.name = MODULE_NAME,
                                 .functions = FUNCTIONS,
                                 .function_count = sizeof FUNCTIONS / sizeof *FUNCTIONS,
                                 .user = ui,
                                 .before = before_scripts,
                                 .after = after_scripts,
                                 .destroy = destroy};
    if (vela_scripts_add_module(scripts, &module, error))
        return true;
    destroy(ui);
    return false;
}
