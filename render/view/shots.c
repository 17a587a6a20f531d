#include "render/view/shots.h"

#include "base/containers/hash.h"

#include <math.h>
#include <stdlib.h>
#include <vela/camera.h>
#include <vela/path.h>

/* Framing one camera */

static const char *fault_of_settings(const vela_camera *camera)
{
    vela_vec4 part = camera->viewport;
    vela_vec2 design = camera->design_size;
    const float slack = 1e-5f; /* Thirds do not add up to one. */
    if (camera->clear > VELA_CLEAR_NONE || camera->fit > VELA_FIT_POINTS)
        return "its clear or its fit is unknown";
    if (!(part.x >= 0 && part.y >= 0 && part.z >= 0 && part.w >= 0 &&
          part.x + part.z <= 1 + slack && part.y + part.w <= 1 + slack))
        return "its viewport is not x, y, width and height within 0 and 1";
    if (!(design.x >= 0 && design.y >= 0) || !isfinite(design.x + design.y) ||
        (design.x == 0) != (design.y == 0))
        return "its design size needs a width and a height above zero";
    vela_vec3 color = camera->clear_color;
    return isfinite(camera->exposure + color.x + color.y + color.z)
               ? NULL
               : "its exposure or clear colour is not finite";
}

/* Edges are rounded, and not sizes, so that neighbours meet exactly. */
static void cut(float start, float share, uint32_t *offset, uint32_t *size)
{
    uint32_t end = VELA_MIN((uint32_t)lrintf((start + share) * (float)*size), *size);
    *offset = VELA_MIN((uint32_t)lrintf(start * (float)*size), end);
    *size = end - *offset;
}

static void centre(float wanted, uint32_t *offset, uint32_t *size)
{
    uint32_t kept = (uint32_t)lrintf(fminf(wanted, (float)*size));
    *offset += (*size - kept) / 2;
    *size = kept;
}

/* Narrows the rectangle if there are to be bars, and returns how many units of design it shows. */
static vela_vec2 fit_design(vela_shot *shot)
{
    vela_view *view = &shot->view;
    vela_fit fit = shot->camera.fit;
    vela_vec2 design = shot->camera.design_size, room = {(float)view->width, (float)view->height};
    if (fit == VELA_FIT_POINTS)
        return (vela_vec2){room.x / view->pixel_scale, room.y / view->pixel_scale};
    float across = room.x / design.x, down = room.y / design.y;
    float zoom = fit == VELA_FIT_CROP ? fmaxf(across, down) : fminf(across, down);
    if (fit == VELA_FIT_EXPAND || fit == VELA_FIT_CROP)
        return (vela_vec2){room.x / zoom, room.y / zoom};
    if (fit != VELA_FIT_STRETCH) {
        zoom = fit == VELA_FIT_PIXELS && zoom > 1 ? floorf(zoom) : zoom;
        centre(design.x * zoom, &shot->x, &view->width);
        centre(design.y * zoom, &shot->y, &view->height);
    }
    return design;
}

/* Returns the aspect of what is seen. */
static float place(vela_shot *shot)
{
    vela_camera *camera = &shot->camera;
    vela_view *view = &shot->view;
    uint32_t width = view->width, height = view->height;
    if (camera->viewport.z != 0 || camera->viewport.w != 0) {
        cut(camera->viewport.x, camera->viewport.z, &shot->x, &view->width);
        cut(camera->viewport.y, camera->viewport.w, &shot->y, &view->height);
    }
    vela_vec2 seen = {(float)VELA_MAX(view->width, 1), (float)VELA_MAX(view->height, 1)};
    if (view->width && view->height &&
        (camera->design_size.y != 0 || camera->fit == VELA_FIT_POINTS)) {
        seen = fit_design(shot);
        bool metres = camera->orthographic_height != 0 && camera->design_size.y != 0;
        camera->orthographic_height =
            seen.y * (metres ? camera->orthographic_height / camera->design_size.y : 1);
        /* Flat things are usually made in the camera's own plane. */
        camera->near_distance = camera->near_distance != 0 ? camera->near_distance : -1000;
    }
    shot->whole = view->width == width && view->height == height;
    return seen.x / seen.y;
}

static void take_settings(vela_view *view, const vela_camera *camera)
{
    if (camera->clear) {
        view->no_sky = true;
        view->background =
            (vela_optional_color){camera->clear == VELA_CLEAR_COLOR, camera->clear_color};
    }
    view->exposure += camera->exposure;
    if (camera->no_post) {
        view->tone_mapping = VELA_TONE_MAPPING_NONE;
        view->exposure = view->bloom = 0;
        view->fxaa = false;
        /* Depth can only be kept among equal numbers of samples. */
        view->samples = camera->clear == VELA_CLEAR_NONE ? view->samples : 1;
    }
}

static vela_gauge gauge_of(const vela_shot *shot)
{
    const vela_viewpoint *viewpoint = &shot->viewpoint;
    float pixels = vela_view_detail_error(&shot->view);
    float share = pixels / (float)VELA_MAX(shot->view.height, 1);
    vela_vec2 spread = viewpoint->spread;
    vela_gauge gauge = {viewpoint->eye, vela_vec3_scale(viewpoint->back, -1),
                        .corner_cosine = 1 / sqrtf(1 + spread.x * spread.x + spread.y * spread.y),
                        .aliased = shot->view.samples < 4 && pixels <= 1};
    if (viewpoint->orthographic)
        gauge.constant = share * fabsf(shot->camera.orthographic_height);
    else
        gauge.slope = share * 2 * spread.y;
    return gauge;
}

static const char *frame_camera(const vela_scene *scene, vela_node node, vela_shot *shot)
{
    const vela_camera *found =
        vela_component_get(vela_scene_graph(scene), node, vela_scene_builtins(scene)->camera);
    if (node.id && !found)
        return "it has no camera component";
    shot->camera = found ? *found : (vela_camera){0};
    const char *fault = fault_of_settings(&shot->camera);
    if (fault)
        return fault;
    if (shot->camera.target.id) {
        const vela_assets *assets = vela_scene_assets(scene);
        const vela_texture *target =
            assets ? vela_asset_texture(assets, shot->camera.target) : NULL;
        if (!target || target->format != VELA_PIXELS_RGBA8)
            return "its target is not a loaded RGBA8 texture; see vela_texture_create_target";
        shot->view.width = target->width;
        shot->view.height = target->height;
        shot->view.pixel_scale = 1;
    }
    take_settings(&shot->view, &shot->camera);
    float aspect = place(shot);
    fault = vela_viewpoint_find(scene, node, &shot->camera, aspect, &shot->viewpoint);
    if (!fault && !shot->view.full_detail)
        shot->viewpoint.gauge = gauge_of(shot);
    return fault;
}

bool vela_shot_frame(const vela_scene *scene, vela_node node, const vela_view *view,
                     vela_shot *shot, vela_error *error)
{
    *shot = (vela_shot){.view = *view};
    shot->view.pixel_scale = view->pixel_scale > 0 ? view->pixel_scale : 1;
    if (node.id && !vela_vertex_exists(vela_scene_graph(scene), node))
        return vela_fail(error, VELA_ERROR_HANDLE, "the view's camera is not a node of the scene");
    const char *fault = frame_camera(scene, node, shot);
    if (!fault)
        return true;
    char path[256];
    vela_vertex_path(vela_scene_graph(scene), node, path, sizeof path);
    return vela_fail(error, VELA_ERROR_ARGUMENT, "cannot look through %s: %s", path, fault);
}

/* Putting them in order */

static bool clears(const vela_shot *shot)
{
    return shot->camera.clear < VELA_CLEAR_DEPTH;
}

/* Among equal priorities overlays go on top, and insets over what is larger. Of two that would hide
 * each other the older is seen, so that a model's own cameras do not take over a game. */
static int compare_turns(const void *left, const void *right)
{
    int64_t keys[2][5];
    for (int side = 0; side < 2; side++) {
        const vela_shot *shot = side ? right : left;
        int64_t age = vela_vertex_index(shot->viewpoint.node);
        int64_t area = (int64_t)shot->view.width * shot->view.height;
        int64_t key[] = {!shot->camera.target.id, shot->camera.priority, !clears(shot),
                         clears(shot) ? -area : 0, clears(shot) ? -age : age};
        memcpy(keys[side], key, sizeof key);
    }
    for (size_t i = 0; i < VELA_COUNT_OF(*keys); i++)
        if (keys[0][i] != keys[1][i])
            return keys[0][i] < keys[1][i] ? -1 : 1;
    return 0;
}

static bool lies_within(const vela_shot *inner, const vela_shot *outer)
{
    return inner->camera.target.id == outer->camera.target.id && inner->x >= outer->x &&
           inner->y >= outer->y && inner->x + inner->view.width <= outer->x + outer->view.width &&
           inner->y + inner->view.height <= outer->y + outer->view.height;
}

static uint32_t drop_hidden(vela_shot *list, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        bool hidden = false;
        for (uint32_t later = count - 1; !hidden && later > i; later--)
            hidden = clears(&list[later]) && lies_within(&list[i], &list[later]);
        if (!hidden)
            list[kept++] = list[i];
    }
    return kept;
}

static void relate(vela_shot *list, uint32_t count)
{
    for (vela_shot *shot = list; shot < list + count; shot++) {
        for (const vela_shot *under = list; !clears(shot) && !shot->overlay && under < shot;
             under++)
            shot->overlay = under->camera.target.id == shot->camera.target.id;
        shot->overlay |= !clears(shot) && !shot->camera.target.id;
        if (shot > list && shot->camera.clear == VELA_CLEAR_NONE && lies_within(shot, shot - 1) &&
            lies_within(shot - 1, shot) && shot->view.samples == shot[-1].view.samples)
            shot->keeps_depth = shot[-1].hands_on_depth = true;
    }
}

/* The list starts with a blank, whose place the lowest camera takes if it fills the picture. */
static void arrange(vela_shots *shots)
{
    vela_shot *cameras = shots->list.items + 1;
    uint32_t count = shots->list.count - 1, lowest = 0;
    qsort(cameras, count, sizeof *cameras, compare_turns);
    count = drop_hidden(cameras, count);
    relate(cameras, count);
    while (lowest < count && cameras[lowest].camera.target.id)
        lowest++;
    shots->target_count = lowest;
    shots->list.count = count + 1;
    if (lowest < count && cameras[lowest].whole && clears(&cameras[lowest])) {
        shots->list.items[0] = cameras[lowest];
        vela_array_remove(&shots->list, lowest + 1);
    }
}

/* Disabled cameras count too, or hiding an interface would show it in the world. */
uint32_t vela_shots_open_layers(vela_query *cameras)
{
    uint32_t open = UINT32_MAX;
    for (vela_run run = vela_query_begin(cameras); vela_run_next(&run);) {
        for (uint32_t i = 0; i < run.count; i++) {
            const vela_camera *camera = (const vela_camera *)run.columns[0] + i;
            if (camera->clear >= VELA_CLEAR_DEPTH && !(camera->layers & VELA_LAYER_DEFAULT))
                open &= ~camera->layers;
        }
    }
    return open;
}

typedef struct search {
    vela_shots *shots;
    const vela_allocator *allocator;
    const vela_scene *scene;
    const vela_view *view;
    uint32_t open_layers;
    bool has_ground;
    uint32_t skipped;
    uint64_t complaints;
    vela_error first_complaint;
} search;

static bool add(search *s, vela_shot *shot)
{
    const vela_camera *camera = vela_component_get(vela_scene_graph(s->scene), shot->viewpoint.node,
                                                   vela_scene_builtins(s->scene)->camera);
    if (!camera || !camera->layers)
        shot->camera.layers = shot->viewpoint.layers = s->open_layers;
    return !shot->view.width || !shot->view.height ||
           vela_array_push(s->allocator, &s->shots->list, *shot);
}

static bool consider(search *s, vela_node node, const vela_camera *camera)
{
    bool ground = vela_camera_is_ground(camera);
    bool inset = camera->viewport.z != 0 && (camera->viewport.z < 1 || camera->viewport.w < 1);
    if (!vela_node_is_enabled(s->scene, node) || node.id == s->view->camera.id ||
        (s->view->camera.id && ground && !inset))
        return true;
    s->has_ground |= ground;
    vela_shot shot;
    vela_error fault;
    if (vela_shot_frame(s->scene, node, s->view, &shot, &fault))
        return add(s, &shot);
    s->complaints += vela_hash_bytes(fault.message, strlen(fault.message));
    if (!s->skipped++)
        s->first_complaint = fault;
    return true;
}

bool vela_shots_find(vela_shots *shots, const vela_allocator *allocator, const vela_logger *logger,
                     const vela_scene *scene, vela_query *cameras, const vela_view *view,
                     vela_error *error)
{
    search s = {shots, allocator, scene, view, vela_shots_open_layers(cameras), view->camera.id};
    vela_shot shot;
    if (!vela_shot_frame(scene, view->camera, view, &shot, error))
        return false;
    shots->list.count = 1;
    shots->list.items[0] = (vela_shot){.viewpoint = shot.viewpoint, .view = *view, .blank = true};
    bool ok = true;
    for (vela_run run = vela_query_begin(cameras); vela_run_next(&run);)
        for (uint32_t i = 0; ok && i < run.count; i++)
            ok = consider(&s, run.vertices[i], (const vela_camera *)run.columns[0] + i);
    if (ok && (view->camera.id || !s.has_ground)) {
        shot.camera.priority = view->camera.id ? shot.camera.priority : INT32_MIN;
        ok = add(&s, &shot);
    }
    arrange(shots);
    if (s.skipped && s.complaints != shots->complaints)
        vela_log(logger, VELA_LOG_WARNING, "%s (cameras skipped: %u)", s.first_complaint.message,
                 s.skipped);
    shots->complaints = s.complaints;
    return ok || vela_fail_memory(error);
}
