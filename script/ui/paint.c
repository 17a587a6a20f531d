/* Draws a surface's records on its canvas. */
#include <math.h>

#include "script/ui/ui.h"

#define SELECTION_COLOR 0x3d8bfd80
#define THUMB_COLOR 0xa0a0a0b0
#define OUTLINE_WIDTH 2.0f
#define CARET_WIDTH 1.5f
/* Each level opens two groups at most, and the last one a third. */
#define DEEPEST ((VELA_MAX_CANVAS_GROUPS - 1) / 2)

typedef struct painter {
    vela_ui_surface *surface;
    vela_canvas *canvas;
    float scale;
    uint32_t budget; /* Of records to visit, which ends a cycle of links. */
} painter;

/* Where an element's parent puts it. */
typedef struct place {
    vela_vec2 origin;
    vela_vec4 visible; /* Left, top, right and bottom; outside it nothing need be drawn. */
    vela_vec2 shift;   /* Roughly what the open groups add, for the input method. */
    uint32_t depth;
} place;

static bool shows(uint32_t color)
{
    return color & 0xff;
}

static vela_vec4 color_of(uint32_t color)
{
    return shows(color) ? vela_rgba(color) : (vela_vec4){0};
}

/* Edges are rounded, not sizes, so that neighbours still touch. */
static vela_rect snap(const painter *p, vela_rect rect)
{
    float left = rintf(rect.x * p->scale), top = rintf(rect.y * p->scale);
    return (vela_rect){left / p->scale, top / p->scale,
                       (rintf((rect.x + rect.width) * p->scale) - left) / p->scale,
                       (rintf((rect.y + rect.height) * p->scale) - top) / p->scale};
}

static vela_rect moved(vela_rect rect, vela_rect by)
{
    return (vela_rect){rect.x + by.x, rect.y + by.y, rect.width, rect.height};
}

static vela_rect grown(vela_rect rect, float by)
{
    return (vela_rect){rect.x - by, rect.y - by, rect.width + 2 * by, rect.height + 2 * by};
}

static bool touches(vela_rect rect, vela_vec4 bounds)
{
    return rect.x <= bounds.z && rect.y <= bounds.w && rect.x + rect.width >= bounds.x &&
           rect.y + rect.height >= bounds.y;
}

static void paint_box(const painter *p, const vela_ui_record *record, vela_rect rect)
{
    if (shows(record->shadow_color)) {
        vela_rect shadow =
            moved(rect, (vela_rect){record->shadow_offset.x, record->shadow_offset.y});
        vela_draw_box(p->canvas, &(vela_canvas_box){shadow, vela_rgba(record->shadow_color),
                                                    record->radii, .blur = record->shadow_radius});
    }
    vela_vec4 edges = shows(record->border_color) ? record->borders : (vela_vec4){0};
    bool even = edges.x == edges.y && edges.x == edges.z && edges.x == edges.w;
    float border = even ? edges.x : 0;
    if (shows(record->background) || border > 0)
        vela_draw_box(p->canvas,
                      &(vela_canvas_box){rect, color_of(record->background), record->radii, border,
                                         color_of(border > 0 ? record->border_color : 0)});
    if (even)
        return;
    float between = rect.height - edges.y - edges.w;
    const vela_rect sides[] = {{0, 0, rect.width, edges.y},
                               {0, rect.height - edges.w, rect.width, edges.w},
                               {0, edges.y, edges.x, between},
                               {rect.width - edges.z, edges.y, edges.z, between}};
    for (int i = 0; i < 4; i++) {
        if (sides[i].width > 0 && sides[i].height > 0)
            vela_draw_rect(p->canvas, moved(sides[i], rect), vela_rgba(record->border_color));
    }
}

static float largest(vela_vec4 values)
{
    return fmaxf(fmaxf(values.x, values.y), fmaxf(values.z, values.w));
}

static void paint_image(const painter *p, const vela_ui_record *record, vela_rect rect)
{
    const vela_ui_slot *slot = vela_ui_surface_slot(p->surface, record->asset);
    vela_rect room = snap(p, moved(vela_ui_content_rect(record), rect));
    vela_vec2 size = slot->image_size;
    if (size.x <= 0 || room.width <= 0 || room.height <= 0)
        return;
    vela_canvas_sprite sprite = {
        {slot->asset, record->frame, .pixelated = record->flags & VELA_UI_PIXELATED},
        room,
        vela_rgba(record->color),
        .radii = record->radii};
    if (record->fit != VELA_UI_STRETCH) {
        float across = room.width / size.x, down = room.height / size.y;
        float zoom = record->fit == VELA_UI_COVER ? fmaxf(across, down) : fminf(across, down);
        zoom = record->fit == VELA_UI_CENTER ? fminf(zoom, 1) : zoom;
        sprite.rect =
            (vela_rect){room.x + (room.width - size.x * zoom) / 2,
                        room.y + (room.height - size.y * zoom) / 2, size.x * zoom, size.y * zoom};
    }
    vela_canvas_push(p->canvas, &(vela_canvas_group){.clipped = record->fit == VELA_UI_COVER,
                                                     .clip = room,
                                                     .clip_radius = largest(record->radii)});
    vela_draw_sprite(p->canvas, &sprite);
    vela_canvas_pop(p->canvas);
}

/* Marks the text between two offsets: each line's whole height, or else an underline. */
static void paint_span(const vela_ui_paragraph *paragraph, vela_rect rect, uint32_t one,
                       uint32_t other, uint32_t color, bool underline)
{
    if (one == other)
        return;
    vela_rect from = vela_ui_caret_rect(paragraph, one < other ? one : other);
    vela_rect to = vela_ui_caret_rect(paragraph, one < other ? other : one);
    vela_rect room = paragraph->room;
    int last = from.height > 0 ? (int)fminf(rintf((to.y - from.y) / from.height), 1e6f) : 0;
    for (int line = 0; line <= last; line++) {
        float left = line == 0 ? from.x : room.x, right = line == last ? to.x : room.x + room.width;
        float bottom = from.y + (float)(line + 1) * from.height,
              height = underline ? 1 : from.height;
        if (bottom > room.y && bottom - height < room.y + room.height)
            vela_draw_rect(paragraph->canvas,
                           moved((vela_rect){left, bottom - height, right - left, height}, rect),
                           vela_rgba(color));
    }
}

static void paint_editing(const painter *p, const vela_ui_record *record,
                          const vela_ui_paragraph *paragraph, vela_rect rect, vela_vec2 shift)
{
    paint_span(paragraph, rect, record->anchor, record->caret, SELECTION_COLOR, false);
    paint_span(paragraph, rect, record->composed_start, record->composed_end, record->color, true);
    vela_rect caret = moved(vela_ui_caret_rect(paragraph, record->caret), rect);
    p->surface->has_caret = true;
    p->surface->caret = (vela_rect){(caret.x + shift.x) * p->scale, (caret.y + shift.y) * p->scale,
                                    0, caret.height * p->scale};
    caret.x -= CARET_WIDTH / 2;
    caret.width = CARET_WIDTH;
    if (p->surface->ui->caret_lit)
        vela_draw_rect(p->canvas, caret, vela_rgba(record->color | 0xff));
}

static void paint_text(const painter *p, uint32_t element, vela_rect rect, vela_vec2 shift)
{
    const vela_ui_record *record = &p->surface->records[element];
    bool edited = record->flags & VELA_UI_EDITED, clipped = record->flags & VELA_UI_CLIPS;
    if (edited)
        vela_ui_scroll_to_caret(p->surface, element);
    vela_ui_paragraph paragraph = vela_ui_paragraph_of(p->surface, element);
    paragraph.style.color = vela_rgba(record->color);
    if (clipped)
        vela_canvas_push(p->canvas, &(vela_canvas_group){
                                        .clipped = true,
                                        .clip = grown(moved(paragraph.room, rect), CARET_WIDTH)});
    if (edited)
        paint_editing(p, record, &paragraph, rect, shift);
    vela_draw_text(p->canvas, (vela_vec2){rect.x + paragraph.origin.x, rect.y + paragraph.origin.y},
                   &paragraph.style, paragraph.text);
    if (clipped)
        vela_canvas_pop(p->canvas);
}

static void paint_overlays(const painter *p, const vela_ui_record *record, vela_rect rect)
{
    if (record->thumb.width > 0) {
        float radius = fminf(record->thumb.width, record->thumb.height) / 2;
        vela_draw_box(p->canvas, &(vela_canvas_box){moved(record->thumb, rect),
                                                    vela_rgba(THUMB_COLOR),
                                                    {radius, radius, radius, radius}});
    }
    /* Within the element, where no scroll view cuts it off. */
    if (record->flags & VELA_UI_OUTLINED && shows(record->outline_color))
        vela_draw_box(p->canvas,
                      &(vela_canvas_box){rect, .radii = record->radii, .border = OUTLINE_WIDTH,
                                         .border_color = vela_rgba(record->outline_color)});
}

static void paint(painter *p, uint32_t element, place at);

static void paint_children(painter *p, const vela_ui_record *record, vela_rect rect, place at)
{
    if (record->flags & VELA_UI_CLIPS) {
        vela_vec4 edges = record->borders;
        vela_rect clip =
            snap(p, (vela_rect){rect.x + edges.x, rect.y + edges.y, rect.width - edges.x - edges.z,
                                rect.height - edges.y - edges.w});
        at.visible = (vela_vec4){fmaxf(at.visible.x, clip.x), fmaxf(at.visible.y, clip.y),
                                 fminf(at.visible.z, clip.x + clip.width),
                                 fminf(at.visible.w, clip.y + clip.height)};
        vela_canvas_push(p->canvas,
                         &(vela_canvas_group){.clipped = true,
                                              .clip = clip,
                                              .clip_radius = largest(record->radii) - edges.x});
    }
    at.origin = (vela_vec2){rect.x - record->scroll.x, rect.y - record->scroll.y};
    at.depth++;
    for (uint32_t child = record->first_child;
         child && child < p->surface->record_capacity && p->budget;
         child = p->surface->records[child].next_sibling)
        paint(p, child, at);
    if (record->flags & VELA_UI_CLIPS)
        vela_canvas_pop(p->canvas);
}

/* Opens the group that fades an element, and turns it about its middle. */
static void push_effects(const painter *p, const vela_ui_record *record, vela_rect *rect, place *at)
{
    vela_canvas_group group = {.fade = record->fade};
    if (record->flags & VELA_UI_TRANSFORMED) {
        group.offset = (vela_vec2){rect->x + rect->width / 2 + record->translation.x,
                                   rect->y + rect->height / 2 + record->translation.y};
        group.rotation = record->rotation;
        group.scale = record->scale;
        rect->x = -rect->width / 2;
        rect->y = -rect->height / 2;
        at->visible = (vela_vec4){-INFINITY, -INFINITY, INFINITY, INFINITY};
        at->shift = (vela_vec2){at->shift.x + group.offset.x, at->shift.y + group.offset.y};
    }
    vela_canvas_push(p->canvas, &group);
}

static void paint(painter *p, uint32_t element, place at)
{
    const vela_ui_record *record = &p->surface->records[element];
    bool transformed = record->flags & VELA_UI_TRANSFORMED;
    p->budget--;
    if (record->flags & VELA_UI_HIDDEN || record->fade >= 1 || at.depth >= DEEPEST ||
        (transformed && record->scale == 0))
        return;
    vela_rect rect = moved(record->rect, (vela_rect){at.origin.x, at.origin.y});
    bool grouped = transformed || record->fade > 0;
    if (grouped)
        push_effects(p, record, &rect, &at);

    /* Text may overflow its element, and a field that is being edited still takes the keys. */
    bool in_view = touches(rect, at.visible) || shows(record->shadow_color) ||
                   record->flags & VELA_UI_EDITED ||
                   (record->flags & VELA_UI_TEXT && record->natural_size.y > rect.height + 1);
    vela_rect snapped = in_view && !transformed ? snap(p, rect) : rect;
    if (in_view)
        paint_box(p, record, snapped);
    if (in_view && record->flags & VELA_UI_IMAGE && shows(record->color))
        paint_image(p, record, rect);
    if (in_view && record->flags & VELA_UI_TEXT && shows(record->color))
        paint_text(p, element, rect, at.shift);
    if (record->first_child)
        paint_children(p, record, rect, at);
    if (in_view)
        paint_overlays(p, record, snapped);
    if (grouped)
        vela_canvas_pop(p->canvas);
}

void vela_ui_surface_paint(vela_ui_surface *surface)
{
    painter p = {surface, surface->canvas, vela_ui_surface_scale(surface),
                 surface->record_capacity};
    vela_vec2 picture = surface->ui->picture_size;
    vela_canvas_clear(surface->canvas);
    surface->stale = surface->has_caret = false;
    if (p.budget)
        paint(&p, 0, (place){.visible = {0, 0, picture.x / p.scale, picture.y / p.scale}});
}
