/* The xformOps of a prim as a node's transform. */
#include "assets/usd/schema/read/reader.h"

#include "base/math/finite.h"

/* Ops that are a transform as it stands are taken so: a matrix would lose the last bits, and which
 * axes are mirrored. */
static bool read_plain(const vela_usd_reader *reader, vela_prim prim, double time,
                       vela_usd_pose *pose)
{
    static const char *const ops[] = {"!resetXformStack!", "xformOp:translate", "xformOp:orient",
                                      "xformOp:scale"};
    vela_usd_value order = vela_prim_get(reader->stage, prim, "xformOpOrder"), values[4] = {0};
    uint32_t taken = 0;
    for (int i = 0; i < 4 && taken < order.count; i++) {
        if (strcmp(vela_usd_text(order, taken, ""), ops[i]) != 0)
            continue;
        taken++;
        pose->ignores_parent |= !i;
        vela_property op = vela_prim_property(reader->stage, prim, ops[i]);
        pose->is_animated |= op.samples.count > 0;
        values[i] = op.value;
    }
    if (taken < order.count || (pose->is_animated && !isnan(time)))
        return false;
    vela_quat turn = {
        (float)vela_usd_number(values[2], 1, 0), (float)vela_usd_number(values[2], 2, 0),
        (float)vela_usd_number(values[2], 3, 0), (float)vela_usd_number(values[2], 0, 1)};
    float square = turn.x * turn.x + turn.y * turn.y + turn.z * turn.z + turn.w * turn.w;
    pose->transform = (vela_transform){vela_usd_vec3(values[1], 0, (vela_vec3){0}), turn,
                                       vela_usd_vec3(values[3], 0, (vela_vec3){1, 1, 1})};
    return fabsf(square - 1) < 1e-5f;
}

static void take_matrix(vela_usd_pose *pose, const vela_affine *matrix)
{
    pose->matrix = *matrix;
    pose->is_sheared = !vela_affine_to_transform(matrix, &pose->transform);
}

static void read_matrix(const vela_usd_reader *reader, vela_prim prim, double time,
                        vela_usd_pose *pose)
{
    vela_prim_transform local = vela_prim_local(reader->stage, prim, time);
    vela_affine matrix;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            matrix.m[row][column] = (float)local.matrix.m[column][row];
    take_matrix(pose, &matrix);
    pose->ignores_parent = local.ignores_parent;
    pose->is_animated = local.is_animated;
}

void vela_usd_pose_within(vela_usd_pose *pose, const vela_transform *outer)
{
    vela_affine space = vela_affine_from_transform(outer);
    vela_transform *own = &pose->transform;
    vela_vec3 scale = outer->scale;
    vela_quat turn = own->rotation;
    bool commutes =
        (scale.x == scale.y && scale.y == scale.z) || (turn.x == 0 && turn.y == 0 && turn.z == 0);
    if (pose->is_sheared || !commutes) {
        vela_affine inner = pose->is_sheared ? pose->matrix : vela_affine_from_transform(own);
        vela_affine both = vela_affine_multiply(&space, &inner);
        take_matrix(pose, &both);
        return;
    }
    *own =
        (vela_transform){vela_affine_point(&space, own->position),
                         vela_quat_multiply(outer->rotation, turn),
                         {own->scale.x * scale.x, own->scale.y * scale.y, own->scale.z * scale.z}};
}

vela_usd_pose vela_usd_read_pose(vela_usd_reader *reader, vela_prim prim, double time, bool is_top)
{
    vela_usd_pose pose = {vela_transform_identity()};
    if (vela_prim_describe(reader->stage, prim).is_xformable &&
        !read_plain(reader, prim, time, &pose))
        read_matrix(reader, prim, time, &pose);
    if (reader->has_axes && (is_top || pose.ignores_parent))
        vela_usd_pose_within(&pose, &reader->axes);
    if (vela_all_finite((const float *)&pose.transform, sizeof pose.transform / sizeof(float)) &&
        vela_all_finite((const float *)&pose.matrix, sizeof pose.matrix / sizeof(float)))
        return pose;
    vela_usd_warn(reader, prim, "its transform is not finite, and is left out");
    return (vela_usd_pose){vela_transform_identity()};
}
