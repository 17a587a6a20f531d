/* Colliders as debug lines. It draws the very pieces that queries meet. */
#include "scene/collision/collision.h"

#include <math.h>
#include <vela/debug_draw.h>

enum {
    ARC_SIDES = 12,
    MOST_PIECES = 20000,
};

typedef struct sketch {
    vela_renderer *renderer;
    uint32_t count;
} sketch;

/* Half a circle, from `across` by way of `over`. */
static void draw_arc(vela_renderer *renderer, vela_vec3 middle, vela_vec3 across, vela_vec3 over,
                     const vela_debug_style *style)
{
    vela_vec3 from = vela_vec3_add(middle, across);
    for (int side = 1; side <= ARC_SIDES; side++) {
        float angle = VELA_PI * (float)side / ARC_SIDES;
        vela_vec3 to =
            vela_vec3_along(vela_vec3_along(middle, across, cosf(angle)), over, sinf(angle));
        vela_debug_line(renderer, from, to, style);
        from = to;
    }
}

static void draw_round(vela_renderer *renderer, const vela_hull *hull,
                       const vela_debug_style *style)
{
    vela_quat turn = vela_quat_look(hull->arms[0], (vela_vec3){0, 0, 1});
    vela_vec3 tip = vela_quat_rotate(turn, (vela_vec3){0, 0, -hull->radius});
    for (int end = 0; end < 2; end++) {
        float sign = end ? -1 : 1;
        vela_vec3 middle = vela_vec3_along(hull->center, hull->arms[0], sign);
        vela_debug_circle(renderer, middle, tip, hull->radius, style);
        for (int axis = 0; axis < 2; axis++) {
            float out = sign * hull->radius;
            vela_vec3 across =
                vela_quat_rotate(turn, (vela_vec3){axis ? 0 : out, axis ? out : 0, 0});
            vela_vec3 rim = vela_vec3_add(middle, across);
            draw_arc(renderer, middle, across, vela_vec3_scale(tip, sign), style);
            vela_debug_line(renderer, rim, vela_vec3_along(rim, hull->arms[0], -2 * sign), style);
        }
    }
}

static float draw_piece(void *user, const vela_solid_piece *piece, float reach)
{
    sketch *self = user;
    const vela_hull *hull = &piece->hull;
    const vela_vec3 *arms = hull->arms, at = hull->center;
    vela_solid_role role = piece->solid->role;
    vela_debug_style style = {role == VELA_ROLE_TRIGGER     ? (vela_vec4){1, 0.7f, 0, 1}
                              : role == VELA_ROLE_CHARACTER ? (vela_vec4){0, 0.6f, 1, 1}
                                                            : (vela_vec4){0, 1, 0.1f, 1},
                              .on_top = true};
    if (hull->type == VELA_HULL_ROUND) {
        draw_round(self->renderer, hull, &style);
    } else if (hull->type == VELA_HULL_BOX) {
        vela_affine place = {{{arms[0].x, arms[1].x, arms[2].x, at.x},
                              {arms[0].y, arms[1].y, arms[2].y, at.y},
                              {arms[0].z, arms[1].z, arms[2].z, at.z}}};
        vela_debug_box(self->renderer, (vela_box){{-1, -1, -1}, {1, 1, 1}}, &place, &style);
    } else {
        style.width = 1;
        for (int i = 0; i < 3; i++)
            vela_debug_line(self->renderer, vela_vec3_add(at, arms[i]),
                            vela_vec3_add(at, arms[(i + 1) % 3]), &style);
    }
    return ++self->count < MOST_PIECES ? reach : -1;
}

void vela_debug_colliders(vela_renderer *renderer, const vela_collision *collision,
                          vela_vec3 around, float distance)
{
    if (!collision || !(distance >= 0) || !isfinite(around.x + around.y + around.z))
        return;
    vela_solid_filter all = {collision, .roles = VELA_ROLES_BLOCKING | VELA_ROLE_TRIGGER};
    distance = VELA_MIN(distance, 1e9f);
    vela_course region = {around, .extent = {distance, distance, distance}};
    vela_visit_pieces(&all, &region, 0, draw_piece, &(sketch){renderer});
}
