#include "tests/assets/fixture.h"

#include <vela/shapes.h>

/* The volume comes out right only if the surface is closed and every triangle faces outwards. */
static void check_shape(fixture *test, vela_asset asset, vela_vec3 reach, float volume)
{
    const vela_mesh *mesh = vela_asset_mesh(test->assets, asset);
    assert_non_null(mesh);
    assert_vec3(mesh->bounds.max, reach.x, reach.y, reach.z);
    assert_vec3(mesh->bounds.min, -reach.x, -reach.y, -reach.z);
    const vela_primitive *shape = mesh->primitives;
    float sum = 0;
    for (const uint32_t *at = shape->indices; at < shape->indices + shape->index_count; at += 3) {
        vela_vec3 origin = shape->positions[at[0]];
        vela_vec3 face = vela_vec3_cross(vela_vec3_subtract(shape->positions[at[1]], origin),
                                         vela_vec3_subtract(shape->positions[at[2]], origin));
        sum += vela_vec3_dot(origin, face) / 6;
        for (int corner = 0; corner < 3; corner++) {
            assert_near(vela_vec3_length(shape->normals[at[corner]]), 1);
            assert_true(vela_vec3_dot(shape->normals[at[corner]], vela_vec3_normalize(face)) >
                        0.95f);
        }
        vela_vec2 a = shape->uvs[0][at[0]], b = shape->uvs[0][at[1]], c = shape->uvs[0][at[2]];
        assert_true((b.x - a.x) * (c.y - a.y) < (b.y - a.y) * (c.x - a.x)); /* Not mirrored. */
    }
    assert_true(fabsf(sum - volume) <= volume * 0.02f);
}

static void shapes_have_their_size_and_face_outwards(void **state)
{
    fixture *test = *state;
    vela_assets *assets = test->assets;
    check_shape(test, vela_mesh_box(assets, 2, 4, 6, NULL), (vela_vec3){1, 2, 3}, 48);
    check_shape(test, vela_mesh_plane(assets, 2, 6, NULL), (vela_vec3){1, 0, 3}, 0);
    check_shape(test, vela_mesh_sphere(assets, 3, NULL), (vela_vec3){3, 3, 3}, 36 * VELA_PI);
    check_shape(test, vela_mesh_cylinder(assets, 2, 6, NULL), (vela_vec3){2, 3, 2}, 24 * VELA_PI);
    check_shape(test, vela_mesh_cone(assets, 2, 6, NULL), (vela_vec3){2, 3, 2}, 8 * VELA_PI);
    check_shape(test, vela_mesh_capsule(assets, 3, 8, NULL), (vela_vec3){3, 4, 3}, 54 * VELA_PI);
    check_shape(test, vela_mesh_torus(assets, 3, 1, NULL), (vela_vec3){4, 1, 4},
                6 * VELA_PI * VELA_PI);
}

static void impossible_sizes_are_refused(void **state)
{
    fixture *test = *state;
    vela_error *error = &test->error;
    assert_refused(test, vela_mesh_box(test->assets, 1, 0, 1, error), VELA_ERROR_ARGUMENT, "box");
    assert_refused(test, vela_mesh_sphere(test->assets, NAN, error), VELA_ERROR_ARGUMENT, "sphere");
    assert_refused(test, vela_mesh_capsule(test->assets, 1, 1, error), VELA_ERROR_ARGUMENT,
                   "twice");
    assert_refused(test, vela_mesh_torus(test->assets, 1, 2, error), VELA_ERROR_ARGUMENT, "tube");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(shapes_have_their_size_and_face_outwards),
        fixture_test(impossible_sizes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
