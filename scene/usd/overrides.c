/* What was done to a node, as the least that the edit target must say for its prim to be so. The
 * less that is, the more of a prefab's later changes still come through. */
#include "assets/usd/layer/batch.h"
#include "graph/identity/label.h"
#include "scene/usd/components.h"
#include "scene/usd/live.h"

typedef struct overriding {
    vela_node_writer out; /* First, so that it leads back here. */
    vela_live_stage *live;
    vela_node node;
    vela_usd_node read;
    vela_node_state state;
} overriding;

static const char *prim_path(overriding *work, vela_prim prim)
{
    vela_text *path = &work->out.writer.path;
    vela_text_restart(path);
    vela_text_printf(path, "%*s", (int)vela_prim_path(work->live->stage, prim, NULL, 0), "");
    if (!vela_usd_writer_need(&work->out.writer, !path->failed))
        return NULL;
    vela_prim_path(work->live->stage, prim, path->bytes, path->length + 1);
    return path->bytes;
}

static const char *path_of(vela_node_writer *out, vela_node node)
{
    overriding *work = (overriding *)out;
    vela_prim prim = vela_live_stage_prim(work->live, node);
    return prim.id ? prim_path(work, prim) : NULL;
}

static bool read_prim(overriding *work)
{
    vela_usd_writer *writer = &work->out.writer;
    vela_usd_reader_restart(&work->live->session.reader);
    return vela_usd_writing(writer) && vela_live_read(work->live, writer->prim, (vela_node){0},
                                                      &work->read, &work->state, &writer->failure);
}

static bool is_close(const vela_affine *a, const vela_affine *b)
{
    bool close = true;
    for (int column = 0; column < 4; column++) {
        vela_vec3 own = vela_affine_column(a, column);
        close &= vela_vec3_length(vela_vec3_subtract(own, vela_affine_column(b, column))) <=
                 1e-6f * vela_vec3_length(own);
    }
    return close;
}

/* The ops of translate, orient and scale that the prim lists, if it has no others. */
static bool has_plain_ops(vela_usd_value order, uint32_t *ops)
{
    uint32_t at = strcmp(vela_usd_text(order, 0, ""), "!resetXformStack!") == 0;
    *ops = 0;
    for (int i = 0; i < 3; i++) {
        bool listed = strcmp(vela_usd_text(order, at, ""), VELA_USD_OPS[i]) == 0;
        *ops |= (uint32_t)listed << i;
        at += listed;
    }
    return at == order.count;
}

/* A move can be added to a translation that comes last, whatever ops come before it. */
static bool put_move(overriding *work, vela_usd_value order, vela_vec3 move)
{
    vela_usd_writer *writer = &work->out.writer;
    if (strcmp(vela_usd_text(order, 0, ""), VELA_USD_OPS[0]) != 0)
        return false;
    vela_usd_value old = vela_prim_get(writer->stage, writer->prim, VELA_USD_OPS[0]);
    const double moved[] = {vela_usd_number(old, 0, 0) + move.x,
                            vela_usd_number(old, 1, 0) + move.y,
                            vela_usd_number(old, 2, 0) + move.z};
    vela_usd_put(writer, VELA_USD_OPS[0], vela_usd_single(VELA_USD_DOUBLE3, moved));
    return true;
}

static void to_stage_space(const overriding *work, vela_usd_pose *pose)
{
    const vela_usd_reader *reader = &work->live->session.reader;
    bool is_top = vela_prim_parent(reader->stage, work->out.writer.prim).id ==
                  vela_stage_root(reader->stage).id;
    vela_quat turn = reader->axes.rotation;
    float scale = 1 / reader->axes.scale.x;
    if (reader->has_axes && (is_top || pose->ignores_parent))
        vela_usd_pose_within(
            pose,
            &(vela_transform){{0}, {-turn.x, -turn.y, -turn.z, turn.w}, {scale, scale, scale}});
}

static void put_pose(overriding *work)
{
    const vela_scene *scene = work->out.scene;
    vela_usd_writer *writer = &work->out.writer;
    vela_usd_pose old = work->read.pose, now = {vela_node_transform(scene, work->node)};
    now.is_sheared = vela_node_shear(scene, work->node, &now.matrix);
    now.ignores_parent = vela_node_has_form(scene, work->node, VELA_FORM_IGNORES_PARENT);
    uint32_t changed = vela_usd_ops_between(&old.transform, &now.transform), listed;
    bool same_form = old.ignores_parent == now.ignores_parent && old.is_sheared == now.is_sheared;
    if (same_form && (now.is_sheared ? is_close(&old.matrix, &now.matrix) : !changed))
        return;
    if (!vela_prim_describe(writer->stage, writer->prim).is_xformable) {
        vela_error_set(&writer->failure, VELA_ERROR_UNSUPPORTED,
                       "its prim is of a type that has no transform");
        return;
    }
    to_stage_space(work, &old);
    to_stage_space(work, &now);
    vela_usd_value order = vela_prim_get(writer->stage, writer->prim, "xformOpOrder");
    bool is_plain = has_plain_ops(order, &listed) && !now.is_sheared;
    if (is_plain) {
        vela_usd_put_ops(writer, &now.transform, changed);
        if (!same_form || changed & ~listed)
            vela_usd_put_order(writer, listed | changed, now.ignores_parent);
    } else if (!same_form || now.is_sheared || changed != VELA_USD_POSITION ||
               !put_move(work, order,
                         vela_vec3_subtract(now.transform.position, old.transform.position))) {
        vela_usd_put_transform(writer, &now.transform, VELA_USD_ALL_OPS,
                               now.is_sheared ? &now.matrix : NULL, now.ignores_parent);
    }
}

/* What USD has attributes for goes there, for other tools and stronger layers to see. Returns
 * whether there was any. */
static bool put_lenses(overriding *work)
{
    const vela_scene *scene = work->out.scene;
    vela_usd_reader *reader = &work->live->session.reader;
    vela_usd_writer *writer = &work->out.writer;
    const vela_light *old = work->read.content.light,
                     *light = vela_component_get(scene->graph, work->node, scene->builtins.light);
    const vela_camera *was = work->read.content.camera,
                      *camera =
                          vela_component_get(scene->graph, work->node, scene->builtins.camera);
    bool dimmed = old && light && old->intensity > 0 && old->intensity != light->intensity;
    bool tinted =
        old && light && vela_vec3_length(vela_vec3_subtract(old->color, light->color)) > 0;
    bool zoomed = was && camera && was->field_of_view > 0 && camera->field_of_view > 0 &&
                  was->field_of_view != camera->field_of_view;
    if (dimmed)
        vela_usd_put_float(writer, "inputs:intensity",
                           vela_usd_float(reader, writer->prim, "inputs:intensity",
                                          old->type == VELA_LIGHT_DIRECTIONAL ? 50000 : 1) *
                               (light->intensity / old->intensity));
    if (tinted)
        vela_usd_put(writer, "inputs:color", vela_usd_single(VELA_USD_COLOR3F, &light->color));
    if (zoomed)
        vela_usd_put_float(writer, "focalLength",
                           vela_usd_float(reader, writer->prim, "focalLength", 50) *
                               tanf(was->field_of_view / 2) / tanf(camera->field_of_view / 2));
    return dimmed || tinted || zoomed;
}

static void put_components(overriding *work)
{
    const vela_scene *scene = work->out.scene;
    for (uint32_t i = 0; i < scene->graph->components.all.count; i++) {
        const vela_store *store = scene->graph->components.all.items[i];
        const void *now = vela_component_get(scene->graph, work->node, store->id);
        const void *old = vela_state_get(&work->state, store);
        if (!vela_scene_stores_component(scene, store) || store == scene->instances)
            continue;
        if (store == scene->visibilities) { /* To have none is to have the initial one. */
            now = now ? now : store->desc.initial;
            old = old ? old : store->desc.initial;
        }
        if (!now != !old)
            vela_put_presence(&work->out, store, now);
        if (now)
            vela_put_fields(&work->out, store, now, old);
    }
}

typedef struct newcomer {
    overriding *work;
    vela_prim parent;
    const char *name;
} newcomer;

static bool is_taken(void *user, uint32_t repeat)
{
    const newcomer *node = user;
    vela_text *identifier = &node->work->out.writer.name;
    vela_text_restart(identifier);
    vela_name_encode(identifier, node->name, strlen(node->name), repeat);
    return !identifier->failed &&
           vela_prim_child(node->work->live->stage, node->parent, identifier->bytes).id;
}

static vela_prim define(overriding *work)
{
    vela_live_stage *live = work->live;
    const vela_scene *scene = live->scene;
    vela_usd_writer *writer = &work->out.writer;
    vela_node above = vela_vertex_parent(scene->graph, work->node);
    vela_prim parent = above.id == live->parent.id ? vela_stage_root(live->stage)
                                                   : vela_live_stage_prim(live, above);
    if (!parent.id)
        return (vela_prim){vela_fail(&writer->failure, VELA_ERROR_ARGUMENT,
                                     "neither it nor its parent is a prim's")};
    vela_name_find_free(is_taken,
                        &(newcomer){work, parent, vela_vertex_name(scene->graph, work->node)});
    if (prim_path(work, parent))
        vela_text_printf(&writer->path, "%s%s", writer->path.length > 1 ? "/" : "",
                         writer->name.failed ? "" : writer->name.bytes);
    if (!vela_usd_writer_need(writer, !writer->name.failed && !writer->path.failed))
        return (vela_prim){0};
    const char *type =
        vela_usd_type_for(vela_component_get(scene->graph, work->node, scene->builtins.camera),
                          vela_component_get(scene->graph, work->node, scene->builtins.light));
    return vela_stage_define(live->stage, writer->path.bytes, type, &writer->failure);
}

bool vela_live_stage_write(vela_live_stage *live, vela_node node, vela_error *error)
{
    vela_scene *scene = live->scene;
    if (!vela_require_row(scene->graph, node, error))
        return false;
    vela_usd_layer *target = vela_stage_target(live->stage);
    vela_usd_mark before = vela_usd_batch_begin(target);
    overriding work = {{vela_usd_writer_start(vela_live_allocator(live), NULL),
                        {scene->assets, vela_stage_layer_path(live->stage, target)},
                        scene,
                        path_of,
                        1e-6f,
                        .name.allocator = *vela_live_allocator(live)},
                       live,
                       node};
    vela_usd_writer *writer = &work.out.writer;
    writer->stage = live->stage;
    bool is_new = !(writer->prim = vela_live_stage_prim(live, node)).id;
    if (is_new && vela_node_prefab(scene, node).id)
        vela_error_set(&writer->failure, VELA_ERROR_UNSUPPORTED,
                       "it was made from a prefab; add a reference to that on the stage instead");
    else if (is_new)
        writer->prim = define(&work);
    if (read_prim(&work) && (!put_lenses(&work) || read_prim(&work))) {
        put_pose(&work);
        put_components(&work);
    }
    if (read_prim(&work)) /* A mesh that is new may have come under a binding from above. */
        put_components(&work);
    if (is_new && vela_usd_writing(writer))
        vela_live_attach(live, writer->prim, node, &writer->failure);
    vela_usd_reader_restart(&live->session.reader);
    if (vela_usd_batch_end(target, before, vela_node_writer_end(&work.out, error)))
        return true;
    vela_stage_update(live->stage, NULL);
    return vela_error_prefix(error, "cannot write %s", vela_label_of(scene->graph, node).text);
}
