#include "render/shadow/shadows.h"

#include <math.h>
#include <vela/path.h>

uint32_t vela_shadow_conditions(vela_query *lights, const vela_view *view)
{
    if (view->no_shadows)
        return 0;
    uint32_t conditions = 0;
    bool needs_sun = !view->no_default_sun;
    for (vela_run run = vela_query_begin(lights); vela_run_next(&run);) {
        const vela_light *light = run.columns[0];
        for (uint32_t i = 0; i < run.count; i++, light++) {
            bool directional = light->type == VELA_LIGHT_DIRECTIONAL;
            needs_sun &= !directional;
            if (vela_light_casts(light))
                conditions |= directional ? VELA_WHEN_SUN_SHADOWS : VELA_WHEN_LOCAL_SHADOWS;
        }
    }
    return conditions | (needs_sun ? VELA_WHEN_SUN_SHADOWS : 0);
}

vela_light_axes vela_light_axes_of(vela_vec3 back)
{
    vela_vec3 up = fabsf(back.y) < 0.999f ? (vela_vec3){0, 1, 0} : (vela_vec3){0, 0, -1};
    vela_vec3 right = vela_vec3_normalize(vela_vec3_cross(up, back));
    return (vela_light_axes){right, vela_vec3_cross(back, right), back};
}

vela_mat4 vela_mat4_from_rows(const vela_vec4 rows[4])
{
    vela_mat4 matrix;
    for (int row = 0; row < 4; row++) {
        matrix.m[0][row] = rows[row].x;
        matrix.m[1][row] = rows[row].y;
        matrix.m[2][row] = rows[row].z;
        matrix.m[3][row] = rows[row].w;
    }
    return matrix;
}

static vela_vec3 normal_of(vela_vec4 plane)
{
    return (vela_vec3){plane.x, plane.y, plane.z};
}

static void move_to_world(vela_frustum *frustum, vela_vec3 eye)
{
    for (vela_vec4 *plane = frustum->planes; plane < frustum->planes + 6; plane++)
        plane->w -= vela_vec3_dot(normal_of(*plane), eye);
}

/* Bounds all that lies between the light and what the camera sees: the view's planes that have the
 * light inside them, and planes through the light and each edge where those meet the others. Any
 * that there is no room for only leave it looser. */
static vela_frustum hull_of(const vela_viewpoint *camera, vela_vec4 light, float margin)
{
    /* Round the sides, then the far plane alone, and where it meets each side. */
    static const uint8_t edges[][2] = {{0, 2}, {2, 1}, {1, 3}, {3, 0}, {4, 4},
                                       {4, 0}, {4, 1}, {4, 3}, {4, 2}};
    vela_frustum view = vela_frustum_from_matrix(&camera->projection, VELA_DEPTH_ZERO_TO_ONE);
    vela_frustum hull = {0};
    uint32_t count = 0;
    for (size_t i = 0; i < VELA_COUNT_OF(edges) && count < 6 && isfinite(margin); i++) {
        vela_vec4 a = view.planes[edges[i][0]], b = view.planes[edges[i][1]];
        a.w += margin;
        b.w += margin;
        float within_a = vela_vec3_dot(normal_of(a), normal_of(light)) + a.w * light.w;
        float within_b = vela_vec3_dot(normal_of(b), normal_of(light)) + b.w * light.w;
        if (within_a >= 0 && i <= 4)
            hull.planes[count++] = a;
        if ((within_a >= 0) == (within_b >= 0) || count == 6)
            continue;
        float t = within_a / (within_a - within_b);
        hull.planes[count++] = (vela_vec4){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t,
                                           a.z + (b.z - a.z) * t, a.w + (b.w - a.w) * t};
    }
    return hull;
}

/* Moves the sides of a map's frustum in, to what its trim leaves. A trimmed one is parallel. */
static void trim_sides(vela_side_view *view, float texel)
{
    vela_vec4 *planes = view->frustum.planes;
    planes[0].w -= view->trim.x * texel;
    planes[1].w -= view->trim.z * texel;
    planes[2].w -= view->trim.y * texel;
    planes[3].w -= view->trim.w * texel;
}

vela_shadow_map *vela_shadows_add(vela_shadows *shadows, const vela_shadow_setting *setting,
                                  vela_side_view view, float texel, vela_vec4 light, float margin)
{
    const vela_viewpoint *camera = setting->camera;
    view.frustum = vela_frustum_from_matrix(&view.projection, VELA_DEPTH_ZERO_TO_ONE);
    trim_sides(&view, texel);
    if (light.w == 0) /* What lies before a sun's near plane is pressed flat onto it. */
        view.frustum.planes[5] = (vela_vec4){0};
    view.hull = hull_of(camera, light, margin);
    move_to_world(&view.frustum, camera->eye);
    move_to_world(&view.hull, camera->eye);
    float atlas = (float)setting->atlas, half = view.side * atlas / 2;
    vela_shadow_map *map = &shadows->maps[shadows->side.views.count];
    *map = (vela_shadow_map){view.projection,
                             {view.x * atlas + half, view.y * atlas + half},
                             half,
                             1 / atlas,
                             .texel = texel};
    shadows->side.views.items[shadows->side.views.count++] = view;
    return map;
}

/* What a camera's passes draw from one source. */
typedef struct demand {
    uint32_t atlas; /* Zero if none does. */
    vela_vertex queue;
} demand;

static void find_demands(const vela_render_graph *graph, uint32_t camera, demand *demands)
{
    vela_vertex top = graph->cameras.items[camera].vertex;
    for (vela_vertex at = top; at.id; at = vela_vertex_next_within(graph->graph, top, at)) {
        const vela_bound_step *bound = vela_render_graph_step(graph, at);
        if (!bound || bound->step->kind != VELA_PASS_RASTER || !bound->step->work->pass.from)
            continue;
        demand *wanted = &demands[bound->step->work->pass.from];
        vela_step_links links = vela_render_graph_links(graph, at);
        if (!wanted->atlas)
            *wanted = (demand){links.resources[VELA_PORT_DEPTH]->shape.width, links.queue};
        else if (wanted->queue.id != links.queue.id)
            wanted->queue = (vela_vertex){0};
    }
}

/* Maps that are all empty, as a UI camera's are, need be neither cleared nor sampled. */
static void drop_last_source(vela_side_views *side, vela_pass_source source, vela_lights *lights)
{
    side->views.count -= side->sources[source].count;
    side->sources[source].count = 0;
    bool suns = source == VELA_FROM_SUN;
    for (uint32_t i = suns ? 0 : lights->directional_count;
         i < (suns ? lights->directional_count : lights->values.count); i++)
        lights->values.items[i].shadow = 0;
}

bool vela_shadows_prepare(vela_shadows *shadows, vela_lights *lights,
                          const vela_render_graph *graph, uint32_t camera, const vela_view *view,
                          bool frugal, const vela_side_work *work, vela_error *error)
{
    vela_side_views *side = &shadows->side;
    demand demands[VELA_FROM_COUNT] = {0};
    find_demands(graph, camera, demands);
    vela_side_views_clear(side);
    for (vela_pass_source source = VELA_FROM_SUN; source < VELA_FROM_COUNT; source++) {
        if (!demands[source].atlas)
            continue;
        if (!vela_array_reserve(&work->queues->allocator, &side->views, VELA_MOST_SHADOW_MAPS))
            return vela_fail_memory(error);
        vela_shadow_setting setting = {work->camera, .distance = view->shadow_distance,
                                       demands[source].atlas, frugal, work->culls};
        uint32_t first = side->views.count;
        if (source == VELA_FROM_SUN) {
            if (!vela_page_survey_measure(&side->survey, work->objects, work->camera->eye,
                                          work->jobs, &setting.extent, error))
                return false;
            vela_shadows_add_suns(shadows, lights, &setting);
        } else {
            vela_shadows_add_local(shadows, lights, &setting);
        }
        side->sources[source] = (vela_range){first, side->views.count - first};
        uint32_t calls = side->calls.count;
        if (!vela_side_views_fill(side, source, demands[source].queue, work, error))
            return false;
        if (side->calls.count == calls && !(work->objects->roster.layers & work->camera->layers))
            drop_last_source(side, source, lights);
    }
    return true;
}
