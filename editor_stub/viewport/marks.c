#include "editor_stub/viewport/marks.h"

#include <vela/debug_draw.h>

#define SELECTED 0xffa030ffu
#define ICON_RADIUS 12.0f

enum {
    MOST_BOXED = 4000, /* Nodes that a frame looks at, to box the selection. */
    GRID_CELLS = 40
};

bool vela_icons_start(vela_icons *icons, vela_scene *scene, vela_error *error)
{
    const vela_scene_components *own = vela_scene_builtins(scene);
    const vela_component kinds[] = {own->camera, own->light, own->light_2d};
    for (int i = 0; i < 3; i++) {
        vela_query_desc desc = {{{kinds[i]},
                                 {own->world},
                                 {own->generated, VELA_WITHOUT},
                                 {own->disabled, VELA_WITHOUT}},
                                .ungrouped = true};
        if (!icons->queries[i] && kinds[i].id &&
            !(icons->queries[i] = vela_query_create(vela_scene_graph(scene), &desc, error)))
            return false;
    }
    return true;
}

void vela_icons_free(vela_icons *icons)
{
    for (int i = 0; i < 3; i++)
        vela_query_destroy(icons->queries[i]);
}

static void paint_star(vela_vec2 at, int points, float inner, float outer, uint32_t color)
{
    vela_vec2 last = {at.x + outer, at.y};
    for (int i = 1; i <= 2 * points; i++) {
        float angle = VELA_PI * (float)i / (float)points, radius = i % 2 ? inner : outer;
        vela_vec2 next = {at.x + radius * cosf(angle), at.y + radius * sinf(angle)};
        vela_gui_paint_triangle(at, last, next, color);
        last = next;
    }
}

static void paint_icon(const vela_icon *icon, bool is_selected)
{
    vela_vec2 at = {roundf(icon->point.x), roundf(icon->point.y)};
    uint32_t color = is_selected ? SELECTED : icon->is_camera ? VELA_GUI_TEXT : 0xffe9a0ffu;
    paint_star(at, 8, ICON_RADIUS, ICON_RADIUS, 0x181a1fe0u);
    if (!icon->is_camera) {
        paint_star(at, 8, 4.5f, 10, color);
        return;
    }
    vela_gui_paint_box((vela_rect){at.x - 8, at.y - 4, 10, 8}, color);
    vela_gui_paint_triangle((vela_vec2){at.x + 1, at.y}, (vela_vec2){at.x + 8, at.y - 5},
                            (vela_vec2){at.x + 8, at.y + 5}, color);
}

void vela_icons_draw(vela_icons *icons, const vela_workspace *workspace, const vela_lens *lens,
                     vela_rect room)
{
    icons->count = 0;
    for (int kind = 0; kind < 3 && icons->queries[kind]; kind++) {
        for (vela_run run = vela_query_begin(icons->queries[kind]);
             icons->count < VELA_MOST_ICONS && vela_run_next(&run);) {
            for (uint32_t i = 0; i < run.count && icons->count < VELA_MOST_ICONS; i++) {
                vela_vec3 place = vela_affine_column((const vela_affine *)run.columns[1] + i, 3);
                vela_icon icon = {run.vertices[i], vela_lens_project(lens, place), kind == 0};
                if (vela_lens_grain(lens, place) <= 0 || !vela_rect_holds(room, icon.point))
                    continue;
                icons->shown[icons->count++] = icon;
                paint_icon(&icon, vela_workspace_has(workspace, icon.node));
            }
        }
    }
}

vela_node vela_icons_pick(const vela_icons *icons, vela_vec2 mouse)
{
    for (uint32_t i = icons->count; i--;)
        if (vela_apart(icons->shown[i].point, mouse) <= ICON_RADIUS)
            return icons->shown[i].node;
    return (vela_node){0};
}

void vela_mark_grid(vela_renderer *renderer, const vela_orbit *orbit)
{
    float spacing = powf(10, floorf(log10f(fmaxf(orbit->distance, fabsf(orbit->target.y)) / 2)));
    float wide = 10 * spacing, half = GRID_CELLS / 2.0f * wide;
    vela_vec3 middle = {roundf(orbit->target.x / wide) * wide, 0,
                        roundf(orbit->target.z / wide) * wide};
    vela_debug_grid(renderer, middle, GRID_CELLS, spacing,
                    &(vela_debug_style){vela_rgba(0x20242850u), 1});
    vela_debug_grid(renderer, middle, GRID_CELLS, wide,
                    &(vela_debug_style){vela_rgba(0x20242870u), 1});
    vela_debug_line(renderer, (vela_vec3){middle.x - half, 0, 0},
                    (vela_vec3){middle.x + half, 0, 0},
                    &(vela_debug_style){vela_rgba(0xd03a40c0u)});
    vela_debug_line(renderer, (vela_vec3){0, 0, middle.z - half},
                    (vela_vec3){0, 0, middle.z + half},
                    &(vela_debug_style){vela_rgba(0x3070e0c0u)});
}

/* The edges from a near rectangle to a far one, in a node's space without its scale. */
static void draw_frustum(vela_renderer *renderer, const vela_affine *pose, vela_vec2 near,
                         vela_vec3 far, const vela_debug_style *style)
{
    vela_vec3 ends[5];
    for (int i = 0; i < 5; i++) {
        float x = (i + 1) & 2 ? 1 : -1, y = i & 2 ? 1 : -1;
        ends[i] = vela_affine_point(pose, (vela_vec3){x * far.x, y * far.y, -far.z});
        if (!i)
            continue;
        vela_debug_line(renderer, vela_affine_point(pose, (vela_vec3){x * near.x, y * near.y, 0}),
                        ends[i], style);
        vela_debug_line(renderer, ends[i - 1], ends[i], style);
    }
}

static void draw_light(vela_renderer *renderer, const vela_light *light, const vela_affine *pose,
                       float size, const vela_debug_style *style)
{
    vela_vec3 place = vela_affine_column(pose, 3), back = vela_affine_column(pose, 2);
    float reach = light->range > 0 ? light->range : size;
    if (light->type == VELA_LIGHT_POINT) {
        vela_debug_sphere(renderer, place, light->range > 0 ? reach : size / 4, style);
    } else if (light->type == VELA_LIGHT_DIRECTIONAL) {
        vela_debug_arrow(renderer, place, vela_along(place, back, -size), style);
    } else {
        float radius = reach * sinf(light->outer_cone);
        vela_vec3 middle = vela_along(place, back, -reach * cosf(light->outer_cone));
        vela_debug_circle(renderer, middle, back, radius, style);
        for (int i = 0; i < 4; i++)
            vela_debug_line(
                renderer, place,
                vela_along(middle, vela_affine_column(pose, i / 2), i % 2 ? radius : -radius),
                style);
    }
}

/* Empty if there are over `most` nodes. */
static vela_box bounds_of(const vela_scene *scene, vela_node top, uint32_t most)
{
    const vela_graph *graph = vela_scene_graph(scene);
    vela_box bounds = vela_box_empty();
    for (vela_node node = top; node.id; node = vela_vertex_next_within(graph, top, node)) {
        if (!most--)
            return vela_box_empty();
        const vela_mesh_instance *instance =
            vela_component_get(graph, node, vela_scene_builtins(scene)->mesh);
        const vela_mesh *mesh =
            instance ? vela_asset_mesh(vela_scene_assets(scene), instance->mesh) : NULL;
        if (mesh) {
            vela_affine world = vela_node_world(scene, node);
            bounds = vela_box_union(bounds, vela_box_transform(mesh->bounds, &world));
        }
    }
    return bounds;
}

static void mark_node(const vela_workspace *workspace, const vela_lens *lens, float aspect,
                      vela_node node)
{
    const vela_scene *scene = workspace->frame->scene;
    const vela_graph *graph = vela_scene_graph(scene);
    vela_renderer *renderer = vela_app_renderer(workspace->app);
    const vela_camera *camera = vela_component_get(graph, node, vela_scene_builtins(scene)->camera);
    const vela_light *light = vela_component_get(graph, node, vela_scene_builtins(scene)->light);
    vela_debug_style style = {vela_rgba(SELECTED), node.id == workspace->selected.id ? 1.8f : 1,
                              true};
    vela_affine pose = vela_node_world(scene, node);
    float grain = fabsf(vela_lens_grain(lens, vela_affine_column(&pose, 3))), size = 130 * grain;
    if (camera || light) {
        vela_transform parts;
        vela_affine_to_transform(&pose, &parts);
        parts.scale = (vela_vec3){1, 1, 1};
        pose = vela_affine_from_transform(&parts);
    }
    if (camera) {
        float near = camera->orthographic_height / 2;
        float far = near > 0 ? near
                             : size * tanf((camera->field_of_view > 0 ? camera->field_of_view
                                                                      : vela_radians(50)) /
                                           2);
        draw_frustum(renderer, &pose, (vela_vec2){near * aspect, near},
                     (vela_vec3){far * aspect, far, size}, &style);
    }
    if (light)
        draw_light(renderer, light, &pose, size, &style);
    vela_box bounds = bounds_of(scene, node, MOST_BOXED / workspace->selection.count);
    if (vela_box_is_empty(bounds) && !camera && !light) {
        vela_vec3 place = vela_affine_column(&pose, 3), corner = {6 * grain, 6 * grain, 6 * grain};
        bounds = (vela_box){vela_vec3_subtract(place, corner), vela_vec3_add(place, corner)};
    }
    vela_debug_box(renderer, bounds, NULL, &style);
}

void vela_mark_selection(const vela_workspace *workspace, const vela_lens *lens, float aspect)
{
    for (uint32_t i = 0; i < workspace->selection.count; i++)
        mark_node(workspace, lens, aspect, workspace->selection.nodes[i]);
}
