/* Vectors, rotations and transforms, with glTF's conventions: right-handed, Y up, -Z forward,
 * metres and radians. Vectors, quaternions and vela_mat4 have cglm's layout, without its alignment.
 * Everything here is pure, and may be called from any thread. */
#ifndef VELA_MATH_H
#define VELA_MATH_H

#include <vela/common.h>

VELA_BEGIN_DECLARATIONS

#define VELA_PI 3.14159265358979323846f /* Half a turn, in radians. */

/* A point, direction or size in two dimensions. */
typedef struct vela_vec2 {
    float x, y;
} vela_vec2;

/* The same in three, or a colour. */
typedef struct vela_vec3 {
    float x, y, z;
} vela_vec3;

/* Four numbers, such as a colour with alpha. */
typedef struct vela_vec4 {
    float x, y, z, w;
} vela_vec4;

/* A rotation, of length one. */
typedef struct vela_quat {
    float x, y, z, w;
} vela_quat;

/* Scale, then rotate, then move. */
typedef struct vela_transform {
    vela_vec3 position;
    vela_quat rotation;
    vela_vec3 scale;
} vela_transform;

/* The top three rows of a 4x4 matrix: m[row][column], with the translation in column 3. */
typedef struct vela_affine {
    float m[3][4];
} vela_affine;

/* m[column][row], as in cglm and OpenGL. */
typedef struct vela_mat4 {
    float m[4][4];
} vela_mat4;

/* An axis-aligned box. It is empty when min.x > max.x. */
typedef struct vela_box {
    vela_vec3 min, max;
} vela_box;

/* The same angle in radians. */
static inline float vela_radians(float degrees)
{
    return degrees * (VELA_PI / 180.0f);
}

/* a + b. */
static inline vela_vec3 vela_vec3_add(vela_vec3 a, vela_vec3 b)
{
    vela_vec3 sum = {a.x + b.x, a.y + b.y, a.z + b.z};
    return sum;
}

/* a - b, which leads from b to a. */
static inline vela_vec3 vela_vec3_subtract(vela_vec3 a, vela_vec3 b)
{
    vela_vec3 difference = {a.x - b.x, a.y - b.y, a.z - b.z};
    return difference;
}

/* Each component times `factor`. */
static inline vela_vec3 vela_vec3_scale(vela_vec3 v, float factor)
{
    vela_vec3 scaled = {v.x * factor, v.y * factor, v.z * factor};
    return scaled;
}

/* For vectors of length one, the cosine of the angle between them. */
static inline float vela_vec3_dot(vela_vec3 a, vela_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* Right-handed: X cross Y is Z. */
static inline vela_vec3 vela_vec3_cross(vela_vec3 a, vela_vec3 b)
{
    vela_vec3 cross = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return cross;
}

/* The distance from the origin. */
float vela_vec3_length(vela_vec3 v);
/* The zero vector stays zero. */
vela_vec3 vela_vec3_normalize(vela_vec3 v);

/* No rotation. */
static inline vela_quat vela_quat_identity(void)
{
    vela_quat identity = {0, 0, 0, 1};
    return identity;
}

/* Counter-clockwise when `axis`, of any length, points at the viewer. */
vela_quat vela_quat_axis_angle(vela_vec3 axis, float radians);
/* Turns -Z towards `direction`, keeping +Y as near to `up` as it can. */
vela_quat vela_quat_look(vela_vec3 direction, vela_vec3 up);
/* Rotates by `b`, then by `a`. */
vela_quat vela_quat_multiply(vela_quat a, vela_quat b);
/* All zero gives the identity. */
vela_quat vela_quat_normalize(vela_quat q);
/* Takes the shorter way round. */
vela_quat vela_quat_slerp(vela_quat from, vela_quat to, float amount);
vela_vec3 vela_quat_rotate(vela_quat q, vela_vec3 v);

/* At the origin, not turned, with a scale of one. */
static inline vela_transform vela_transform_identity(void)
{
    vela_transform identity = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    return identity;
}

/* The matrix that changes nothing. */
static inline vela_affine vela_affine_identity(void)
{
    vela_affine identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    return identity;
}

/* Columns 0 to 2 are the X, Y and Z axes, and column 3 is the position. */
static inline vela_vec3 vela_affine_column(const vela_affine *a, int column)
{
    vela_vec3 v = {a->m[0][column], a->m[1][column], a->m[2][column]};
    return v;
}

/* Applies all but the translation. */
static inline vela_vec3 vela_affine_direction(const vela_affine *a, vela_vec3 v)
{
    vela_vec3 turned = {a->m[0][0] * v.x + a->m[0][1] * v.y + a->m[0][2] * v.z,
                        a->m[1][0] * v.x + a->m[1][1] * v.y + a->m[1][2] * v.z,
                        a->m[2][0] * v.x + a->m[2][1] * v.y + a->m[2][2] * v.z};
    return turned;
}

/* Applies the whole transform. */
static inline vela_vec3 vela_affine_point(const vela_affine *a, vela_vec3 point)
{
    return vela_vec3_add(vela_affine_direction(a, point), vela_affine_column(a, 3));
}

/* Negative when the matrix mirrors. */
static inline float vela_affine_determinant(const vela_affine *a)
{
    return vela_vec3_dot(vela_vec3_cross(vela_affine_column(a, 0), vela_affine_column(a, 1)),
                         vela_affine_column(a, 2));
}

/* The length of its longest axis. */
float vela_affine_largest_scale(const vela_affine *a);
vela_affine vela_affine_from_transform(const vela_transform *transform);
/* Writes the nearest transform. False if the matrix has shear, which a transform cannot hold. */
bool vela_affine_to_transform(const vela_affine *a, vela_transform *transform);
/* Applies `b`, then `a`. */
vela_affine vela_affine_multiply(const vela_affine *a, const vela_affine *b);
/* False, with `inverse` untouched, if the matrix flattens space. */
bool vela_affine_invert(const vela_affine *a, vela_affine *inverse);
/* Drops the bottom row. */
vela_affine vela_affine_from_mat4(const vela_mat4 *matrix);

/* Adds the bottom row 0, 0, 0, 1. */
vela_mat4 vela_mat4_from_affine(const vela_affine *a);
/* Applies `b`, then `a`. */
vela_mat4 vela_mat4_multiply(const vela_mat4 *a, const vela_mat4 *b);

/* A box that holds nothing, to add points to. */
vela_box vela_box_empty(void);

/* A box around a single point is not empty. */
static inline bool vela_box_is_empty(vela_box box)
{
    return box.min.x > box.max.x;
}

/* The smallest box that holds both. */
vela_box vela_box_add_point(vela_box box, vela_vec3 point);
vela_box vela_box_union(vela_box a, vela_box b);
/* The smallest box that holds all of `box` after the transform. */
vela_box vela_box_transform(vela_box box, const vela_affine *a);

VELA_END_DECLARATIONS

#endif
