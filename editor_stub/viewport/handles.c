/* Each handle is a line through a few places, which serves both to draw it and to pick it. */
#include "editor_stub/viewport/handles.h"

#include <vela/debug_draw.h>

#include "editor_stub/gui/gui.h"

#define REACH 8.0f /* Points from a line at which the mouse is still on it. */
#define LIT 0xffe14dffu

enum {
    RING_STEPS = 64
};

typedef struct shape {
    vela_vec3 places[RING_STEPS + 1];
    int count; /* Zero if it is seen so nearly edge on that it could not be dragged. */
    bool is_filled;
} shape;

static vela_vec3 toward_eye(const vela_handles *handles, const vela_lens *lens)
{
    return vela_vec3_normalize(vela_vec3_subtract(lens->eye, vela_handles_pivot(handles)));
}

/* Only the half that faces the eye, unless all of it does. */
static shape ring(vela_vec3 pivot, vela_vec3 normal, vela_vec3 to_eye, float radius)
{
    float facing = vela_vec3_dot(normal, to_eye);
    bool is_whole = fabsf(facing) > 0.9f;
    vela_vec3 front = is_whole
                          ? vela_vec3_cross(normal, fabsf(normal.y) < 0.5f ? (vela_vec3){0, 1, 0}
                                                                           : (vela_vec3){1, 0, 0})
                          : vela_along(to_eye, normal, -facing);
    front = vela_vec3_normalize(front);
    vela_vec3 side = vela_vec3_cross(normal, front);
    shape made = {.count = RING_STEPS + 1};
    for (int i = 0; i <= RING_STEPS; i++) {
        float angle = ((float)i / RING_STEPS - 0.5f) * VELA_PI * (is_whole ? 2 : 1.1f);
        made.places[i] =
            vela_along(vela_along(pivot, front, radius * cosf(angle)), side, radius * sinf(angle));
    }
    return made;
}

static shape square(vela_vec3 pivot, vela_vec3 u, vela_vec3 v, float from, float to)
{
    shape made = {.count = 5, .is_filled = true};
    for (int i = 0; i < 5; i++)
        made.places[i] =
            vela_along(vela_along(pivot, u, (i + 1) & 2 ? to : from), v, i & 2 ? to : from);
    return made;
}

static shape shape_of(const vela_handles *handles, const vela_lens *lens, vela_grip grip)
{
    vela_vec3 pivot = vela_handles_pivot(handles), to_eye = toward_eye(handles, lens);
    vela_vec3 direction = vela_grip_direction(handles, lens, grip);
    float size = VELA_HANDLE_POINTS * vela_lens_grain(lens, pivot);
    float facing = fabsf(vela_vec3_dot(direction, to_eye));
    bool is_plane = !vela_grip_is_axis(grip) && grip != VELA_GRIP_ALL;
    /* In a viewport so low that the handles would reach behind the eye, there are none. */
    if (!(size > 0) || lens->focal < 1.3f * VELA_HANDLE_POINTS)
        return (shape){0};
    if (handles->tool == VELA_TOOL_ROTATE)
        return is_plane ? (shape){0}
                        : ring(pivot, direction, grip == VELA_GRIP_ALL ? direction : to_eye,
                               size * (grip == VELA_GRIP_ALL ? 1.1f : 0.9f));
    if (grip == VELA_GRIP_ALL)
        return square(pivot, lens->right, lens->up, -0.07f * size, 0.07f * size);
    if (is_plane ? facing < 0.15f : facing > 0.98f)
        return (shape){0};
    if (!is_plane)
        return (shape){
            {vela_along(pivot, direction, 0.15f * size), vela_along(pivot, direction, size)}, 2};
    return square(pivot, vela_affine_column(&handles->basis, grip & 1 ? 0 : 1),
                  vela_affine_column(&handles->basis, grip & 4 ? 2 : 1), 0.25f * size,
                  0.48f * size);
}

static float distance_to(const shape *line, const vela_lens *lens, vela_vec2 mouse)
{
    float least = INFINITY;
    int turns = 0;
    for (int i = 1; i < line->count; i++) {
        vela_vec2 a = vela_lens_project(lens, line->places[i - 1]),
                  b = vela_lens_project(lens, line->places[i]);
        float x = b.x - a.x, y = b.y - a.y;
        float share =
            fminf(fmaxf(((mouse.x - a.x) * x + (mouse.y - a.y) * y) / (x * x + y * y), 0), 1);
        least = fminf(least, vela_apart(mouse, (vela_vec2){a.x + share * x, a.y + share * y}));
        turns += (mouse.x - a.x) * y > (mouse.y - a.y) * x ? 1 : -1;
    }
    return line->is_filled && (turns == 4 || turns == -4) ? 0 : least;
}

vela_grip vela_handles_pick(const vela_handles *handles, const vela_lens *lens, vela_vec2 mouse)
{
    vela_grip nearest = 0;
    float least = REACH;
    for (vela_grip grip = 1; grip <= VELA_GRIP_ALL; grip++) {
        shape line = shape_of(handles, lens, grip);
        float distance = distance_to(&line, lens, mouse);
        if (distance <= least) {
            least = distance;
            nearest = grip;
        }
    }
    return nearest;
}

static void draw_tip(vela_tool tool, vela_vec2 from, vela_vec2 to, uint32_t color)
{
    float length = vela_apart(from, to), x = (to.x - from.x) / length, y = (to.y - from.y) / length;
    if (tool == VELA_TOOL_SCALE)
        vela_gui_paint_box((vela_rect){roundf(to.x) - 5, roundf(to.y) - 5, 10, 10}, color);
    else
        vela_gui_paint_triangle((vela_vec2){to.x + 7 * x, to.y + 7 * y},
                                (vela_vec2){to.x - 9 * x - 6 * y, to.y - 9 * y + 6 * x},
                                (vela_vec2){to.x - 9 * x + 6 * y, to.y - 9 * y - 6 * x}, color);
}

void vela_handles_draw(const vela_handles *handles, const vela_lens *lens, vela_renderer *renderer,
                       vela_grip lit, bool held)
{
    /* A plane has the colour of the axis that it lacks. */
    static const uint32_t colors[] = {0,           0xf2484dffu, 0x6fd13bffu, 0x3d8bffffu,
                                      0x3d8bffffu, 0x6fd13bffu, 0xf2484dffu, 0xf0f0f0ffu};
    for (vela_grip grip = 1; grip <= VELA_GRIP_ALL; grip++) {
        if (held && grip != lit)
            continue;
        shape line = shape_of(handles, lens, grip);
        uint32_t color = grip == lit ? LIT : colors[grip];
        vela_debug_style style = {vela_rgba(color), line.is_filled ? 1.5f : 3, true};
        vela_vec2 points[4];
        for (int i = 1; i < line.count; i++)
            vela_debug_line(renderer, line.places[i - 1], line.places[i], &style);
        for (int i = 0; i < line.count && i < 4; i++)
            points[i] = vela_lens_project(lens, line.places[i]);
        if (line.count == 2)
            draw_tip(handles->tool, points[0], points[1], color);
        for (int i = 1; line.is_filled && i < 3; i++)
            vela_gui_paint_triangle(points[0], points[i], points[i + 1], (color & ~0xffu) | 0x70);
    }
}
