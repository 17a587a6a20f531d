/* The panel of vela_draw_statistics. */
#include "render/flat/flat.h"

#include <vela/pipeline.h>

enum {
    MOST_PASSES = 32,
    MARGIN = 8,
    WIDTH = 2 * VELA_TIMED_FRAMES,
    ROW = 16,
    CHART = 36,
};

#define FRAME_SECONDS (1.0f / 60)

static const vela_text_style NAME = {.size = 12, .color = {0.6f, 0.65f, 0.7f, 1}};
static const vela_text_style VALUE = {.size = 12, .width = WIDTH, .align = VELA_ALIGN_RIGHT};

#define row(canvas, y, name, ...)                                                                  \
    (vela_draw_text(canvas, (vela_vec2){0, y}, &NAME, name),                                       \
     vela_draw_textf(canvas, (vela_vec2){0, y}, &VALUE, __VA_ARGS__), (y) += ROW)

/* Half of the chart's height is one frame at 60 Hz. Returns where it ends. */
static float draw_times(vela_canvas *canvas)
{
    const vela_flat *flat = canvas->flat;
    uint32_t count = VELA_MIN(flat->frame_count, VELA_TIMED_FRAMES);
    float sum = 0, worst = 0, y = 0, bottom = 2 * ROW + CHART;
    for (uint32_t age = 1; age <= count; age++) {
        float seconds = flat->frame_seconds[(flat->frame_count - age) % VELA_TIMED_FRAMES];
        float height = VELA_MAX(VELA_MIN(seconds / (2 * FRAME_SECONDS), 1) * CHART, 1);
        vela_vec4 color = seconds > 1.1f * FRAME_SECONDS ? (vela_vec4){0.9f, 0.25f, 0.08f, 1}
                                                         : (vela_vec4){0.1f, 0.6f, 0.25f, 1};
        vela_draw_rect(canvas, (vela_rect){WIDTH - 2 * (float)age, bottom - height, 2, height},
                       color);
        sum += seconds;
        worst = VELA_MAX(worst, seconds);
    }
    vela_draw_rect(canvas, (vela_rect){0, bottom - CHART / 2.0f, WIDTH, 1},
                   (vela_vec4){1, 1, 1, 0.1f});
    row(canvas, y, "Frame", "%.2f ms, %.0f a second", count ? 1e3 * sum / count : 0,
        sum > 0 ? (double)count / sum : 0);
    row(canvas, y, "Slowest", "%.2f ms", 1e3 * worst);
    return bottom + MARGIN / 2.0f;
}

void vela_draw_statistics(vela_canvas *canvas)
{
    if (!canvas)
        return;
    vela_renderer *renderer = canvas->flat->renderer;
    vela_render_statistics solid = vela_renderer_statistics(renderer);
    vela_2d_statistics flat = canvas->flat->statistics;
    vela_pass_time passes[MOST_PASSES];
    uint32_t pass_count = vela_renderer_pass_times(renderer, passes, MOST_PASSES);

    vela_canvas_push(canvas, &(vela_canvas_group){{2 * MARGIN, 2 * MARGIN}, .order = INT32_MAX});
    float y = draw_times(canvas);
    if (solid.cameras > 1)
        row(canvas, y, "Objects", "%u of %u x %u cameras", solid.visible_objects, solid.objects,
            solid.cameras);
    else
        row(canvas, y, "Objects", "%u of %u", solid.visible_objects, solid.objects);
    row(canvas, y, "Triangles", "%llu", (unsigned long long)solid.triangles);
    row(canvas, y, "Quads", "%u", flat.quads);
    row(canvas, y, "Draw calls", "%u", solid.draw_calls + flat.draw_calls);
    row(canvas, y, "Uploaded", "%.1f KiB",
        (double)(solid.uploaded_bytes + flat.uploaded_bytes) / 1024);
    for (uint32_t i = 0; i < VELA_MIN(pass_count, MOST_PASSES); i++)
        if (passes[i].seconds >= 0)
            row(canvas, y, passes[i].pass, "%.3f ms", 1e3 * passes[i].seconds);

    vela_canvas_push(canvas, &(vela_canvas_group){.order = -1});
    vela_draw_box(canvas, &(vela_canvas_box){{-MARGIN, -MARGIN, WIDTH + 2 * MARGIN, y + 2 * MARGIN},
                                             {0.005f, 0.006f, 0.01f, 0.93f},
                                             {6, 6, 6, 6}});
    vela_canvas_pop(canvas);
    vela_canvas_pop(canvas);
}
