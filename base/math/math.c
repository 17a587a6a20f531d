/* Vela's value types over cglm, whose arrays need alignment that ours do not promise. */
#include <vela/math.h>

#include <cglm/cglm.h>
#include <string.h>

#include "base/math/centered_box.h"

/* Axes whose cosine is below this count as perpendicular. Rounding in exported files is well below
 * it, and what it ignores is a tenth of a millimetre on a metre. */
static const float SHEAR_TOLERANCE = 1e-4f;

typedef union aligned_quat {
    vela_quat value;
    versor cglm;
} aligned_quat;

typedef union aligned_vec3 {
    vela_vec3 value;
    vec3 cglm;
} aligned_vec3;

typedef union aligned_mat4 {
    vela_mat4 value;
    mat4 cglm;
} aligned_mat4;

float vela_vec3_length(vela_vec3 v)
{
    /* In double, so that the squares neither overflow nor vanish. */
    return (float)sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
}

vela_vec3 vela_vec3_normalize(vela_vec3 v)
{
    float length = vela_vec3_length(v);
    return length > 0 ? (vela_vec3){v.x / length, v.y / length, v.z / length} : v;
}

vela_quat vela_quat_axis_angle(vela_vec3 axis, float radians)
{
    vela_vec3 v = vela_vec3_scale(vela_vec3_normalize(axis), sinf(radians / 2));
    if (vela_vec3_dot(v, v) == 0)
        return vela_quat_identity();
    return (vela_quat){v.x, v.y, v.z, cosf(radians / 2)};
}

static vela_vec3 any_perpendicular(vela_vec3 v)
{
    vela_vec3 other = fabsf(v.z) < 0.9f ? (vela_vec3){0, 0, -1} : (vela_vec3){0, 1, 0};
    return vela_vec3_normalize(vela_vec3_cross(other, v));
}

/* The rotation that takes axis `main` to `along`, and the axis after it as near to `towards` as it
 * can. `along` has length one; `towards` may be anything. */
static vela_quat rotation_from_axes(int main, vela_vec3 along, vela_vec3 towards)
{
    aligned_vec3 axes[3];
    vela_vec3 third = vela_vec3_cross(along, vela_vec3_normalize(towards));
    if (vela_vec3_length(third) < 1e-5f)
        third = vela_vec3_cross(along, any_perpendicular(along));
    third = vela_vec3_normalize(third);
    axes[main].value = along;
    axes[(main + 1) % 3].value = vela_vec3_cross(third, along);
    axes[(main + 2) % 3].value = third;

    mat3 basis;
    aligned_quat rotation;
    for (int i = 0; i < 3; i++)
        glm_vec3_copy(axes[i].cglm, basis[i]);
    glm_mat3_quat(basis, rotation.cglm);
    return vela_quat_normalize(rotation.value);
}

vela_quat vela_quat_look(vela_vec3 direction, vela_vec3 up)
{
    vela_vec3 back = vela_vec3_normalize(vela_vec3_scale(direction, -1));
    if (vela_vec3_dot(back, back) == 0)
        return vela_quat_identity();
    return rotation_from_axes(2, back, vela_vec3_cross(up, back));
}

vela_quat vela_quat_multiply(vela_quat a, vela_quat b)
{
    aligned_quat left = {a}, right = {b}, product;
    glm_quat_mul(left.cglm, right.cglm, product.cglm);
    return product.value;
}

vela_quat vela_quat_normalize(vela_quat q)
{
    aligned_quat unit = {q};
    glm_quat_normalize(unit.cglm);
    return unit.value;
}

vela_quat vela_quat_slerp(vela_quat from, vela_quat to, float amount)
{
    aligned_quat start = {from}, end = {to}, between;
    /* cglm 0.8 forgets the sign when the two are nearly opposite, so settle it here. */
    if (glm_quat_dot(start.cglm, end.cglm) < 0)
        glm_vec4_negate(end.cglm);
    glm_quat_slerp(start.cglm, end.cglm, amount, between.cglm);
    return vela_quat_normalize(between.value);
}

vela_vec3 vela_quat_rotate(vela_quat q, vela_vec3 v)
{
    aligned_quat rotation = {q};
    aligned_vec3 vector = {v}, turned;
    glm_quat_rotatev(rotation.cglm, vector.cglm, turned.cglm);
    return turned.value;
}

float vela_affine_largest_scale(const vela_affine *a)
{
    float longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        vela_vec3 column = vela_affine_column(a, axis);
        float square = vela_vec3_dot(column, column);
        longest = square > longest ? square : longest;
    }
    return sqrtf(longest);
}

vela_affine vela_affine_from_transform(const vela_transform *transform)
{
    aligned_quat rotation = {vela_quat_normalize(transform->rotation)};
    aligned_vec3 position = {transform->position}, scale = {transform->scale};
    aligned_mat4 matrix;
    glm_quat_mat4(rotation.cglm, matrix.cglm);
    glm_scale(matrix.cglm, scale.cglm);
    glm_vec3_copy(position.cglm, matrix.cglm[3]);
    return vela_affine_from_mat4(&matrix.value);
}

bool vela_affine_to_transform(const vela_affine *a, vela_transform *transform)
{
    vela_vec3 axes[3];
    aligned_vec3 scale;
    for (int i = 0; i < 3; i++) {
        axes[i] = vela_vec3_normalize(vela_affine_column(a, i));
        scale.cglm[i] = vela_vec3_length(vela_affine_column(a, i));
    }
    if (vela_vec3_dot(vela_vec3_cross(axes[0], axes[1]), axes[2]) < 0) {
        axes[0] = vela_vec3_scale(axes[0], -1);
        scale.cglm[0] = -scale.cglm[0];
    }

    bool exact = true;
    for (int i = 0; i < 3; i++)
        exact &= fabsf(vela_vec3_dot(axes[i], axes[(i + 1) % 3])) < SHEAR_TOLERANCE;

    /* An axis scaled to nothing has no direction: build the rotation on those that have one. */
    int main = 0;
    while (main < 3 && scale.cglm[main] == 0)
        main++;
    if (main == 0 && scale.cglm[1] == 0 && scale.cglm[2] != 0)
        main = 2;
    *transform = (vela_transform){
        .position = vela_affine_column(a, 3),
        .rotation = main < 3 ? rotation_from_axes(main, axes[main], axes[(main + 1) % 3])
                             : vela_quat_identity(),
        .scale = scale.value,
    };
    return exact;
}

vela_affine vela_affine_multiply(const vela_affine *a, const vela_affine *b)
{
    vela_affine product;
    for (int row = 0; row < 3; row++) {
        const float *left = a->m[row];
        for (int column = 0; column < 4; column++)
            product.m[row][column] = left[0] * b->m[0][column] + left[1] * b->m[1][column] +
                                     left[2] * b->m[2][column] + (column == 3 ? left[3] : 0);
    }
    return product;
}

bool vela_affine_invert(const vela_affine *a, vela_affine *inverse)
{
    /* Rounding leaves a flattened matrix that has been turned with a tiny determinant, not none. */
    double squarest = 1;
    for (int column = 0; column < 3; column++)
        squarest *= vela_vec3_length(vela_affine_column(a, column));
    float determinant = vela_affine_determinant(a), scale = 1 / determinant;
    if (!isfinite(scale) || scale == 0 || fabsf(determinant) < 1e-6 * squarest)
        return false;
    vela_affine result;
    for (int row = 0; row < 3; row++) {
        vela_vec3 v = vela_vec3_scale(vela_vec3_cross(vela_affine_column(a, (row + 1) % 3),
                                                      vela_affine_column(a, (row + 2) % 3)),
                                      scale);
        const float values[] = {v.x, v.y, v.z, -vela_vec3_dot(v, vela_affine_column(a, 3))};
        memcpy(result.m[row], values, sizeof values);
    }
    *inverse = result;
    return true;
}

vela_affine vela_affine_from_mat4(const vela_mat4 *matrix)
{
    vela_affine a;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            a.m[row][column] = matrix->m[column][row];
    return a;
}

vela_mat4 vela_mat4_from_affine(const vela_affine *a)
{
    vela_mat4 matrix = {.m[3][3] = 1};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            matrix.m[column][row] = a->m[row][column];
    return matrix;
}

vela_mat4 vela_mat4_multiply(const vela_mat4 *a, const vela_mat4 *b)
{
    aligned_mat4 left = {*a}, right = {*b}, product;
    glm_mat4_mul(left.cglm, right.cglm, product.cglm);
    return product.value;
}

vela_box vela_box_empty(void)
{
    return (vela_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

vela_box vela_box_union(vela_box a, vela_box b)
{
    return (vela_box){
        {glm_min(b.min.x, a.min.x), glm_min(b.min.y, a.min.y), glm_min(b.min.z, a.min.z)},
        {glm_max(b.max.x, a.max.x), glm_max(b.max.y, a.max.y), glm_max(b.max.z, a.max.z)},
    };
}

vela_box vela_box_add_point(vela_box box, vela_vec3 point)
{
    return vela_box_union(box, (vela_box){point, point});
}

vela_box vela_box_transform(vela_box box, const vela_affine *a)
{
    if (vela_box_is_empty(box))
        return box;
    vela_centered_box moved = vela_centered_box_transform(vela_centered_box_of(box), a);
    return (vela_box){vela_vec3_subtract(moved.center, moved.half_size),
                      vela_vec3_add(moved.center, moved.half_size)};
}
