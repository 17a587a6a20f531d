/* A skin, a rig and two clips, all made in code. Each tentacle mixes the clips differently, and
 * carries a ball on its last joint. A model from a file needs only vela_animation_play. */
#include <math.h>

#include "examples/pipelines/show.h"

enum {
    JOINTS = 6,
    RINGS = 25,
    AROUND = 16,
    VERTICES = RINGS * AROUND,
};

#define BONE 0.5f /* Metres. */

static vela_asset make_mesh(vela_assets *assets, vela_error *error)
{
    vela_vec3 positions[VERTICES], normals[VERTICES];
    uint16_t joints[VERTICES][4];
    float weights[VERTICES][4];
    uint32_t indices[6 * VERTICES], count = 0;
    for (uint32_t i = 0; i < VERTICES; i++) {
        uint32_t ring = i / AROUND, next = ring * AROUND + (i + 1) % AROUND;
        float along = (float)ring / (RINGS - 1) * (JOINTS - 1), radius = 0.3f - 0.05f * along;
        float angle = 2 * VELA_PI * (float)(i % AROUND) / AROUND, share = along - floorf(along);
        normals[i] = (vela_vec3){sinf(angle), 0.1f, cosf(angle)};
        positions[i] = (vela_vec3){radius * normals[i].x, along * BONE, radius * normals[i].z};
        for (int k = 0; k < 4; k++) {
            joints[i][k] = k < 2 ? (uint16_t)fminf(along + (float)k, JOINTS - 1) : 0;
            weights[i][k] = k == 0 ? 1 - share : k == 1 ? share : 0;
        }
        const uint32_t quad[] = {i, next, next + AROUND, i, next + AROUND, i + AROUND};
        for (int corner = 0; ring < RINGS - 1 && corner < 6; corner++)
            indices[count++] = quad[corner];
    }
    vela_material skin = vela_material_default();
    skin.base_color = (vela_vec4){0.5f, 0.05f, 0.25f, 1};
    skin.roughness = 0.35f;
    vela_primitive tube = {.material = vela_material_create(assets, &skin, error),
                           .vertex_count = VERTICES,
                           .index_count = count,
                           .indices = indices,
                           .positions = positions,
                           .normals = normals,
                           .influence_count = 4,
                           .joints = joints[0],
                           .weights = weights[0]};
    return vela_mesh_create(assets, &(vela_mesh){&tube, 1}, error);
}

static vela_asset make_skin(vela_assets *assets, vela_error *error)
{
    uint32_t joints[JOINTS];
    vela_affine inverse_binds[JOINTS];
    for (uint32_t i = 0; i < JOINTS; i++) {
        joints[i] = i;
        inverse_binds[i] = vela_affine_identity();
        inverse_binds[i].m[1][3] = -BONE * (float)i;
    }
    return vela_skin_create(assets, &(vela_skin){JOINTS, joints, inverse_binds}, error);
}

/* Every joint but the first turns one way, and then the other. */
static vela_asset make_clip(vela_assets *assets, vela_vec3 axis, float radians, vela_error *error)
{
    static const float times[] = {0, 1.5f, 3};
    vela_quat there = vela_quat_axis_angle(axis, radians);
    vela_quat keys[] = {there, vela_quat_axis_angle(axis, -radians), there};
    vela_track tracks[JOINTS - 1];
    for (uint32_t i = 1; i < JOINTS; i++)
        tracks[i - 1] =
            (vela_track){i, VELA_TRACK_ROTATION, VELA_INTERPOLATION_LINEAR, 3, 4, times, &keys->x};
    return vela_clip_create(assets, &(vela_clip){0, JOINTS - 1, tracks}, error);
}

static bool set_up(vela_app *app, vela_error *error)
{
    vela_assets *assets = vela_app_assets(app);
    vela_scene *scene = vela_app_scene(app);
    vela_asset mesh = make_mesh(assets, error), skin = make_skin(assets, error);
    vela_asset ball = vela_mesh_sphere(assets, 0.16f, error);
    vela_play_desc sway = {.clip = make_clip(assets, (vela_vec3){0, 0, 1}, 0.4f, error),
                           .loop = true};
    vela_play_desc nod = {
        .clip = make_clip(assets, (vela_vec3){1, 0, 0}, 0.7f, error), .loop = true, .mix = true};
    vela_node_create(scene, &(vela_node_desc){.mesh = vela_mesh_plane(assets, 9, 4, error)}, error);
    for (int i = 0; i < 5 && !error->code; i++) {
        vela_node_desc desc = {.position = {1.3f * (float)(i - 2)}, .mesh = mesh};
        vela_node rig = vela_node_create(scene, &desc, error), joints[JOINTS];
        for (int k = 0; k < JOINTS; k++) {
            desc = (vela_node_desc){.parent = k ? joints[k - 1] : rig, .position.y = k ? BONE : 0};
            joints[k] = vela_node_create(scene, &desc, error);
        }
        vela_node_create(scene, &(vela_node_desc){.parent = joints[JOINTS - 1], .mesh = ball},
                         error);
        vela_node_set_skin(scene, rig, skin, joints, JOINTS, error);
        vela_node_set_rig(scene, rig, joints, JOINTS, error);
        sway.time = 0.375f * (float)i;
        nod.weight = 0.1f + 0.15f * (float)i;
        vela_animation_play(scene, rig, &sway, error);
        vela_animation_play(scene, rig, &nod, error);
    }
    return !error->code;
}

int main(int argc, char **argv)
{
    return show(set_up, argc > 1 ? argv[1] : NULL);
}
