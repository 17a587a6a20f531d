#include "editor_stub/viewport/drag.h"

#include "editor_stub/panels/editing.h"

static float difference(const vela_affine *a, const vela_affine *b)
{
    float sum = 0;
    for (int i = 0; i < 4; i++)
        sum += vela_vec3_length(
            vela_vec3_subtract(vela_affine_column(a, i), vela_affine_column(b, i)));
    return sum;
}

/* A node may ignore its parent, which shows in where it is. */
static vela_affine above_of(const vela_scene *scene, vela_node node)
{
    vela_node parent = vela_vertex_parent(vela_scene_graph(scene), node);
    if (!parent.id)
        return vela_affine_identity();
    vela_affine above = vela_node_world(scene, parent), local = vela_node_matrix(scene, node);
    vela_affine world = vela_node_world(scene, node),
                followed = vela_affine_multiply(&above, &local);
    return difference(&world, &local) < difference(&world, &followed) ? vela_affine_identity()
                                                                      : above;
}

vela_handles vela_handles_of_selection(const vela_workspace *workspace, vela_tool tool,
                                       bool is_local)
{
    const vela_scene *scene = vela_app_scene(workspace->app);
    const vela_selection *selection = &workspace->selection;
    vela_handles handles = {tool, vela_affine_identity(), is_local || tool == VELA_TOOL_SCALE};
    if (handles.is_local) {
        vela_affine above = above_of(scene, workspace->selected), turned;
        vela_quat rotation = vela_node_transform(scene, workspace->selected).rotation;
        turned = vela_affine_from_transform(&(vela_transform){{0}, rotation, {1, 1, 1}});
        turned = vela_affine_multiply(&above, &turned);
        for (int column = 0; column < 3; column++) {
            float length = vela_vec3_length(vela_affine_column(&turned, column));
            for (int row = 0; row < 3; row++)
                turned.m[row][column] /= length;
        }
        if (fabsf(vela_affine_determinant(&turned)) > 1e-4f)
            handles.basis = turned;
    }
    vela_vec3 pivot = {0};
    for (uint32_t i = 0; i < selection->count; i++)
        pivot = vela_along(pivot, vela_node_world_position(scene, selection->nodes[i]),
                           1 / (float)selection->count);
    handles.basis.m[0][3] = pivot.x;
    handles.basis.m[1][3] = pivot.y;
    handles.basis.m[2][3] = pivot.z;
    return handles;
}

void vela_drag_begin(vela_drag *drag, const vela_workspace *workspace, const vela_handles *handles,
                     vela_grip grip, vela_vec2 mouse)
{
    const vela_scene *scene = vela_app_scene(workspace->app);
    vela_node tops[VELA_MOST_SELECTED];
    float none = handles->tool == VELA_TOOL_SCALE;
    drag->grip = grip;
    drag->handles = *handles;
    drag->is_single = workspace->selection.count == 1;
    drag->from = mouse;
    drag->motion = (vela_motion){{none, none, none}};
    drag->count = vela_workspace_tops(workspace, tops);
    for (uint32_t i = 0; i < drag->count; i++) {
        drag->moved[i].node = tops[i];
        drag->moved[i].start = vela_node_transform(scene, tops[i]);
        drag->moved[i].above = above_of(scene, tops[i]);
    }
}

static vela_transform result(const vela_drag *drag, uint32_t i)
{
    vela_transform made = vela_motion_apply(&drag->handles, &drag->motion, &drag->moved[i].above,
                                            drag->moved[i].start);
    if (drag->is_single && drag->handles.tool != VELA_TOOL_MOVE) /* Not even by rounding. */
        made.position = drag->moved[i].start.position;
    return made;
}

void vela_drag_follow(vela_drag *drag, vela_scene *scene, const vela_lens *lens, vela_vec2 mouse,
                      float step)
{
    vela_handles_follow(&drag->handles, lens, drag->grip, drag->from, mouse, step, &drag->motion);
    for (uint32_t i = 0; i < drag->count; i++) {
        vela_transform transform = result(drag, i);
        vela_node_set_parts(scene, drag->moved[i].node, &transform);
    }
}

void vela_drag_end(vela_drag *drag, vela_workspace *workspace, bool is_kept)
{
    /* All go back first, since the document judges an edit by what it changes. */
    for (uint32_t i = 0; i < drag->count; i++)
        vela_node_set_parts(vela_app_scene(workspace->app), drag->moved[i].node,
                            &drag->moved[i].start);
    vela_workspace_hold(workspace, true);
    for (uint32_t i = 0; is_kept && i < drag->count; i++) {
        vela_transform transform = result(drag, i);
        vela_workspace_run(workspace, (vela_command){VELA_COMMAND_SET_TRANSFORM,
                                                     drag->moved[i].node, .value = &transform});
    }
    vela_workspace_hold(workspace, false);
    drag->grip = drag->count = 0;
}
