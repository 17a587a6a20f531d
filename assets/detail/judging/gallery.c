/* Makes a gallery, and draws into its views. */
#include "assets/detail/judging/gallery_views.h"

#include <math.h>

enum {
    MARGIN = 3,         /* Pixels. */
    MOST_PIXELS = 3072, /* That a primitive covers in a view, on average. */
    PIXELS_PER_TRIANGLE = 2,
};

#define GRADIENT_CONTRAST                                                                          \
    0.2f /* In place of TEXTURE_CONTRAST, along the gradients of a palette.                        \
          */
/* A shape that covers under one part in so many of the square that it turns in may lose as much
 * more, up to a limit. */
#define SPARSE 4.5f
#define SPARSEST 3.0f

/* Drawing */

static void aim_views(view *views)
{
    vela_spiral spiral = vela_spiral_start(VIEWS);
    for (int i = 0; i < VIEWS; i++) {
        vela_vec3 back = vela_spiral_next(&spiral);
        vela_vec3 right = vela_vec3_normalize(vela_vec3_cross((vela_vec3){0.2f, 1, 0.1f}, back));
        views[i] = (view){right, vela_vec3_cross(back, right), back};
    }
}

static vela_vec3 offset_by(vela_vec3 value, const vela_vec3 *offsets, uint32_t vertex)
{
    return offsets ? vela_vec3_add(value, offsets[vertex]) : value;
}

/* Each view has its own pose, and every other morph target. */
static void pose_vertex(vela_gallery *g, const view *v, const vela_draft *draft, uint32_t vertex)
{
    uint32_t number = (uint32_t)(v - g->views), trial = number % (VELA_TRIAL_POSES + 1);
    uint32_t source = vela_draft_source(draft, vertex);
    vela_vec3 at = draft->vertices->positions[vertex];
    vela_vec3 normal = offset_by((vela_vec3){0}, draft->vertices->normals, vertex);
    for (uint32_t i = number % 2; i < g->target_count; i += 2) {
        at = offset_by(at, g->primitive->targets[i].positions, source);
        normal = offset_by(normal, g->primitive->targets[i].normals, source);
    }
    if (trial < VELA_TRIAL_POSES && g->poses[trial].offsets) {
        at = offset_by(at, g->poses[trial].offsets, source);
        normal = vela_vec3_add(normal, vela_vec3_cross(g->poses[trial].turns[source], normal));
    }
    g->points[vertex] = vela_vec3_scale((vela_vec3){vela_vec3_dot(at, v->right) - v->origin.x,
                                                    vela_vec3_dot(at, v->up) - v->origin.y,
                                                    vela_vec3_dot(at, v->back)},
                                        1 / g->pixel);
    g->normals[vertex] = normal;
}

static void pose(vela_gallery *g, const view *v, const vela_draft *draft)
{
    uint32_t count = draft->vertices->vertex_count;
    bool few = draft->index_count < count;
    for (uint32_t i = 0; i < (few ? draft->index_count : count); i++)
        pose_vertex(g, v, draft, few ? draft->indices[i] : i);
}

vela_sketch vela_gallery_draw(vela_gallery *g, const view *v, const vela_draft *draft,
                              vela_sketch_pixel *pixels)
{
    vela_sketch sketch = {v->full.width, v->full.height, pixels};
    pose(g, v, draft);
    vela_sketch_draw(&sketch, g->points, draft->indices, draft->index_count);
    return sketch;
}

vela_vec3 vela_gallery_normal(const vela_gallery *g, const vela_spot *at)
{
    return vela_vec3_normalize(g->primitive->normals ? vela_spot_blend(g->normals, 3, at)
                                                     : vela_facing(g->points, at->corners));
}

const vela_match *vela_gallery_match(vela_gallery *g, const vela_draft *draft, uint32_t *count)
{
    *count = 0;
    for (const view *v = g->views; v < g->views + VIEWS; v++) {
        vela_gallery_draw(g, v, draft, g->pixels);
        for (int i = 0; i < v->full.width * v->full.height; i++) {
            const vela_sketch_pixel *was = &v->full.pixels[i], *is = &g->pixels[i];
            if (was->spot.corners && is->spot.corners && was->back == is->back)
                g->matches[(*count)++] =
                    (vela_match){was->spot, (uint32_t)(is->spot.corners - draft->indices) / 3};
        }
    }
    return g->matches;
}

/* Making one */

static float ramp(float value, float low, float high)
{
    return fminf(fmaxf((value - low) / (high - low), 0), 1);
}

/* Sets `uv_pixels` in the mesh's units. UVs are taken to hold a picture if they keep the shapes of
 * triangles, or spread over much of a texture. Otherwise they pick from a palette. */
static void measure_uvs(vela_gallery *g, const vela_draft *full, int set, double area)
{
    const vela_vec3 *positions = g->primitive->positions;
    const vela_vec2 *uvs = g->primitive->uvs[set];
    double rate = 0, even_rate = 0;
    for (const uint32_t *at = full->indices; at < full->indices + full->index_count; at += 3) {
        vela_vec2 a = uvs[at[0]], b = uvs[at[1]], c = uvs[at[2]];
        float mapped = fabsf((b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y));
        even_rate += sqrtf(mapped * vela_vec3_length(vela_facing(positions, at)));
        rate += vela_uv_rate(uvs, at, vela_vec3_subtract(positions[at[1]], positions[at[0]]),
                             vela_vec3_subtract(positions[at[2]], positions[at[0]]));
    }
    g->uv_pixels[set] = (float)(2 * area / rate);
    float likeness = (float)(even_rate / rate), spread = (float)(rate / 2 / sqrt(area));
    float pictorial = fmaxf(ramp(likeness, 0.8f, 0.95f),
                            fminf(ramp(likeness, 0.2f, 0.35f), ramp(spread, 0.35f, 0.6f)));
    g->pictorial = fmaxf(g->pictorial, pictorial);
}

/* Returns its area. */
static float measure_surface(vela_gallery *g, const vela_draft *full)
{
    double area = vela_area_of(g->primitive->positions, full->indices, full->index_count);
    for (int set = 0; set < VELA_UV_SETS; set++)
        if (g->primitive->uvs[set])
            measure_uvs(g, full, set, area);
    g->texture_contrast = GRADIENT_CONTRAST + g->pictorial * (TEXTURE_CONTRAST - GRADIENT_CONTRAST);
    return (float)area;
}

/* Sets the size of a pixel, and then each view's to what holds the primitive. False if it has no
 * area, or is too large for floats. */
static bool frame_views(vela_gallery *g, const vela_draft *full)
{
    vela_box boxes[VIEWS];
    uint32_t pixels = VELA_MIN(full->index_count / 3, MOST_PIXELS) * PIXELS_PER_TRIANGLE;
    float area = measure_surface(g, full);
    float pixel = sqrtf(area / 4 / (float)VELA_MIN(VELA_MAX(pixels, FEWEST_PIXELS), MOST_PIXELS));
    bool fits = area > 0 && isfinite(area);
    g->pixel = 1;
    for (int i = 0; fits && i < VIEWS; i++) {
        pose(g, &g->views[i], full);
        vela_vec3 low = g->points[*full->indices], high = low;
        for (uint32_t at = 0; at < full->index_count; at++) {
            vela_vec3 point = g->points[full->indices[at]];
            fits &= isfinite(point.x + point.y);
            low = (vela_vec3){VELA_MIN(low.x, point.x), VELA_MIN(low.y, point.y)};
            high = (vela_vec3){VELA_MAX(high.x, point.x), VELA_MAX(high.y, point.y)};
        }
        boxes[i] = (vela_box){low, high};
        pixel = fmaxf(pixel, fmaxf(high.x - low.x, high.y - low.y) / LONGEST_SIDE);
    }
    fits &= isnormal(pixel);
    g->pixel = fits ? pixel : INFINITY;
    for (int i = 0; fits && i < VIEWS; i++) {
        view *v = &g->views[i];
        v->origin = (vela_vec2){boxes[i].min.x - MARGIN * pixel, boxes[i].min.y - MARGIN * pixel};
        v->full.width = (int)((boxes[i].max.x - boxes[i].min.x) / pixel) + 2 * MARGIN + 1;
        v->full.height = (int)((boxes[i].max.y - boxes[i].min.y) / pixel) + 2 * MARGIN + 1;
    }
    for (int set = 0; set < VELA_UV_SETS; set++)
        g->uv_pixels[set] = fminf(g->uv_pixels[set] / pixel, LONGEST_SIDE / SWATCH);
    return fits;
}

static bool draw_full(vela_gallery *g, vela_arena *arena, const vela_draft *full)
{
    size_t largest = 0, covered = 0;
    int squares = 0; /* In which it could turn. */
    for (view *v = g->views; v < g->views + VIEWS; v++) {
        size_t width = (size_t)v->full.width, count = width * (size_t)v->full.height;
        v->full.pixels = vela_arena_allocate(arena, count, sizeof *v->full.pixels);
        v->normals = vela_arena_allocate_zeroed(arena, count, sizeof *v->normals);
        v->sums = vela_arena_allocate_zeroed(arena, (width + 1) * (v->full.height + (size_t)1),
                                             sizeof *v->sums);
        if (!v->full.pixels || !v->normals || !v->sums)
            return false;
        vela_gallery_draw(g, v, full, v->full.pixels);
        for (size_t i = 0; i < count; i++) {
            if (v->full.pixels[i].spot.corners) {
                v->normals[i] = vela_gallery_normal(g, &v->full.pixels[i].spot);
                v->covered++;
            }
        }
        covered += (size_t)v->covered;
        int side = VELA_MAX(v->full.width, v->full.height) - 2 * MARGIN;
        squares += side * side;
        largest = VELA_MAX(largest, count);
    }
    g->covered = (float)covered;
    g->room = fminf(fmaxf((float)squares / SPARSE, g->covered), SPARSEST * g->covered);
    /* Threads or dust may slip between the pixels. */
    g->pixel = covered < FEWEST_PIXELS ? INFINITY : g->pixel;
    g->pixels = vela_arena_allocate(arena, largest, sizeof *g->pixels);
    g->distances = vela_arena_allocate(arena, largest, sizeof *g->distances);
    g->matches = vela_arena_allocate(arena, covered + 1, sizeof *g->matches);
    return g->pixels && g->distances && g->matches;
}

vela_gallery *vela_gallery_create(vela_arena *arena, const vela_primitive *primitive,
                                  uint32_t target_count, const uint32_t *indices,
                                  uint32_t most_vertices)
{
    size_t vertices = VELA_MAX(primitive->vertex_count, most_vertices);
    vela_gallery *g = vela_arena_allocate(arena, 1, sizeof *g);
    vela_vec3 *points = vela_arena_allocate(arena, vertices, 2 * sizeof *points);
    if (!g || !points)
        return NULL;
    *g = (vela_gallery){primitive, target_count, .points = points, .normals = points + vertices};
    if (primitive->influence_count && !vela_try_poses(arena, primitive, g->poses))
        return NULL;
    aim_views(g->views);
    vela_draft full = {primitive, NULL, (uint32_t *)indices, primitive->index_count};
    return !frame_views(g, &full) || draw_full(g, arena, &full) ? g : NULL;
}

float vela_gallery_finest(const vela_gallery *g)
{
    return g->pixel * 2 / 3;
}
