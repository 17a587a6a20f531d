#include "tests/assets/import/fbx.h"

static const vela_primitive *primitive_of(fixture *test, const vela_prefab *prefab, uint32_t node)
{
    return vela_asset_mesh(test->assets, prefab->nodes[node].mesh)->primitives;
}

static vela_vec3 corner_of(fixture *test, const vela_prefab *prefab, uint32_t node, int corner,
                           const vela_clip *clip, float time)
{
    const vela_primitive *primitive = primitive_of(test, prefab, node);
    vela_affine pose = pose_of(prefab, node, clip, time);
    return vela_affine_point(&pose, primitive->positions[primitive->indices[corner]]);
}

static void units_and_axes_are_baked_in(void **state)
{
    fixture *test = *state;
    fbx build = {0};
    fbx_node(&build, 1, 0, "Floor", FBX_VECTOR("Lcl Translation", 100, 200, 300));
    fbx_triangle(&build, 2, 1);
    fbx_node(&build, 3, 1, "Copy", FBX_VECTOR("Lcl Scaling", 2, 3, 4));
    fbx_connect(&build, 2, 3, NULL);
    const vela_prefab *prefab = fbx_load(test, &build, FBX_Z_UP);
    assert_int_equal(prefab->node_count, 2);
    assert_vec3(prefab->transforms[0].position, 1, 3, -2);
    assert_vec3(prefab->transforms[0].scale, 1, 1, 1);
    assert_vec3(prefab->transforms[1].scale, 2, 4, 3);
    const vela_primitive *floor = primitive_of(test, prefab, 0);
    assert_vec3(floor->positions[floor->indices[2]], 0, 0, -0.01f);
    assert_vec3(floor->normals[0], 0, 1, 0);
    assert_near(floor->uvs[0][floor->indices[2]].y, 0);
    assert_int_equal(prefab->nodes[1].mesh.id, fixture_load(test, "/m.FBX#mesh/Floor").id);

    fbx_node(&build, 1, 0, "Mirrored", "");
    fbx_triangle(&build, 2, 1);
    prefab = fbx_load(test, &build, FBX_METRES FBX_INTEGER("FrontAxisSign", -1));
    vela_vec3 a = corner_of(test, prefab, 0, 0, NULL, 0),
              b = corner_of(test, prefab, 0, 1, NULL, 0),
              c = corner_of(test, prefab, 0, 2, NULL, 0);
    assert_vec3(vela_vec3_cross(vela_vec3_subtract(b, a), vela_vec3_subtract(c, a)), 0, 0, -1);
    assert_vec3(primitive_of(test, prefab, 0)->normals[0], 0, 0, -1);
}

/* The properties that make a transform, for the slow model below. */
enum {
    MOVE,
    TURN,
    SCALE,
    BEFORE,
    AFTER,
    TURN_OFFSET,
    TURN_PIVOT,
    SCALE_OFFSET,
    SCALE_PIVOT,
    MESH_MOVE,
    MESH_TURN,
    MESH_SCALE,
    PROPERTY_COUNT,
};

static const char *const property_names[PROPERTY_COUNT] = {
    "Lcl Translation", "Lcl Rotation",         "Lcl Scaling",       "PreRotation",
    "PostRotation",    "RotationOffset",       "RotationPivot",     "ScalingOffset",
    "ScalingPivot",    "GeometricTranslation", "GeometricRotation", "GeometricScaling"};

static vela_vec3 turned(vela_vec3 point, vela_vec3 degrees, bool undo)
{
    const vela_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 3; i++) {
        vela_vec3 axis = axes[undo ? 2 - i : i];
        float angle = vela_radians(vela_vec3_dot(axis, degrees));
        point = vela_quat_rotate(vela_quat_axis_angle(axis, undo ? -angle : angle), point);
    }
    return point;
}

static vela_vec3 scaled(vela_vec3 point, vela_vec3 by)
{
    return (vela_vec3){point.x * by.x, point.y * by.y, point.z * by.z};
}

/* Autodesk's formula, one factor at a time. */
static vela_vec3 through_node(const vela_vec3 *node, vela_vec3 point)
{
    point = scaled(vela_vec3_subtract(point, node[SCALE_PIVOT]), node[SCALE]);
    point = vela_vec3_add(point, vela_vec3_add(node[SCALE_PIVOT], node[SCALE_OFFSET]));
    point = turned(vela_vec3_subtract(point, node[TURN_PIVOT]), node[AFTER], true);
    point = turned(turned(point, node[TURN], false), node[BEFORE], false);
    point = vela_vec3_add(point, vela_vec3_add(node[TURN_PIVOT], node[TURN_OFFSET]));
    return vela_vec3_add(point, node[MOVE]);
}

static float pick(uint64_t *seed, int property)
{
    float number = (float)(random_bits(seed) % 17) - 8;
    if (property == SCALE || property == MESH_SCALE)
        return number / 8 + (number < 0 ? -0.5f : 0.5f);
    bool angle =
        property == TURN || property == BEFORE || property == AFTER || property == MESH_TURN;
    return angle ? number * 10 : number / 4;
}

static void add_random_node(fbx *build, int id, int count, uint64_t *seed, vela_vec3 *values)
{
    vela_text text = {0};
    for (int i = 0; i < PROPERTY_COUNT; i++) {
        float rest = i == SCALE || i == MESH_SCALE;
        values[i] = i < count ? (vela_vec3){pick(seed, i), pick(seed, i), pick(seed, i)}
                              : (vela_vec3){rest, rest, rest};
        vela_text_printf(&text, "P: '%s','Vector3D','','',%g,%g,%g\n", property_names[i],
                         values[i].x, values[i].y, values[i].z);
    }
    fbx_node(build, id, id - 1, id == 1 ? "Parent" : "Child", text.bytes);
    vela_text_free(&text);
}

/* Plain nodes, those with fixed rotations, and those with pivots each take their own way through
 * Assimp. */
static void pivots_match_the_formula_at_rest_and_in_motion(void **state)
{
    static const int counts[] = {BEFORE, TURN_OFFSET, MESH_MOVE, PROPERTY_COUNT};
    fixture *test = *state;
    for (uint64_t round = 0, seed = 1; round < 16; round++) {
        fbx build = {0};
        vela_vec3 parent[PROPERTY_COUNT], child[PROPERTY_COUNT];
        add_random_node(&build, 1, counts[round % 4], &seed, parent);
        add_random_node(&build, 2, counts[round / 4], &seed, child);
        fbx_triangle(&build, 3, 2);
        fbx_take(&build);
        vela_vec3 start = parent[TURN], end = {start.x, start.y, start.z + 90};
        fbx_animate(&build, 10, 1, "Lcl Rotation", start, end);
        const vela_prefab *prefab = fbx_load(test, &build, FBX_METRES FBX_Z_UP);
        assert_int_equal(prefab->node_count, 2);
        const vela_clip *clip =
            vela_asset_clip(test->assets, fixture_load(test, "/m.FBX#clip/Take"));
        assert_near(clip->duration, 1);
        vela_vec3 corner =
            turned(scaled((vela_vec3){1, 0, 0}, child[MESH_SCALE]), child[MESH_TURN], false);
        corner = through_node(child, vela_vec3_add(corner, child[MESH_MOVE]));
        for (int step = 0; step <= 3; step++) {
            parent[TURN].z = start.z + 30 * step;
            vela_vec3 z_up = through_node(parent, corner);
            vela_vec3 got = corner_of(test, prefab, 1, 1, step ? clip : NULL, step / 3.0f);
            got = vela_vec3_subtract(got, (vela_vec3){z_up.x, z_up.z, -z_up.y});
            if (!(vela_vec3_length(got) < 5e-3))
                fail_msg("round %d, step %d: %g m off", (int)round, step, vela_vec3_length(got));
        }
    }
}

static void a_node_turns_about_its_pivot(void **state)
{
    fixture *test = *state;
    fbx build = {0};
    fbx_node(&build, 1, 0, "Door", FBX_VECTOR("RotationPivot", 1, 0, 0));
    fbx_triangle(&build, 2, 1);
    const vela_prefab *prefab = fbx_load(test, &build, FBX_METRES);
    assert_string_equal(prefab->names[0], "Door");
    assert_vec3(prefab->transforms[0].position, 1, 0, 0);
    assert_vec3(primitive_of(test, prefab, 0)->bounds.min, -1, 0, 0);
}

static vela_vec3 skinned_corner(fixture *test, const vela_prefab *prefab, int corner, float time)
{
    const vela_primitive *primitive = primitive_of(test, prefab, 0);
    const vela_skin *skin = vela_asset_skin(test->assets, prefab->nodes[0].skin);
    uint32_t vertex = primitive->indices[corner];
    vela_vec3 sum = {0};
    for (uint32_t i = 0; i < primitive->influence_count; i++) {
        uint32_t at = vertex * primitive->influence_count + i, joint = primitive->joints[at];
        vela_affine pose = pose_of(prefab, skin->joints[joint],
                                   vela_asset_clip(test->assets, prefab->clips[0]), time);
        pose = vela_affine_multiply(&pose, &skin->inverse_binds[joint]);
        vela_vec3 moved = vela_affine_point(&pose, primitive->positions[vertex]);
        sum = vela_vec3_add(sum, vela_vec3_scale(moved, primitive->weights[at]));
    }
    return sum;
}

#define BOUND_AT(x)                                                                                \
    "Transform: *16 {a: 1,0,0,0,0,1,0,0,0,0,1,0,-" #x ",0,0,1}\n"                                  \
    "TransformLink: *16 {a: 1,0,0,0,0,1,0,0,0,0,1,0," #x ",0,0,1}\n"

static void skins_follow_their_bones(void **state)
{
    fixture *test = *state;
    fbx build = {0};
    fbx_node(&build, 1, 0, "Body", FBX_VECTOR("GeometricScaling", 200, 200, 200));
    fbx_triangle(&build, 2, 1);
    fbx_node(&build, 3, 0, "Hip", "");
    fbx_node(&build, 4, 3, "Knee",
             FBX_VECTOR("Lcl Translation", 50, 0, 0) FBX_VECTOR("RotationPivot", 50, 0, 0));
    fbx_object(&build, 5, 2, "Deformer", "", "Skin", "", "");
    fbx_object(&build, 6, 5, "Deformer", "", "Cluster", "",
               BOUND_AT(0) "Indexes: *1 {a: 2}\nWeights: *1 {a: 0.25}");
    fbx_object(&build, 7, 5, "Deformer", "", "Cluster", "",
               BOUND_AT(50) "Indexes: *2 {a: 1,2}\nWeights: *2 {a: 1,0.25}");
    fbx_connect(&build, 3, 6, NULL);
    fbx_connect(&build, 4, 7, NULL);
    fbx_take(&build);
    fbx_animate(&build, 10, 4, "Lcl Rotation", (vela_vec3){0}, (vela_vec3){0, 0, 90});
    const vela_prefab *prefab = fbx_load(test, &build, FBX_Z_UP);
    assert_int_equal(prefab->nodes[0].skin.id, fixture_load(test, "/m.FBX#skin/Body").id);
    assert_vec3(skinned_corner(test, prefab, 1, 0), 2, 0, 0);
    assert_vec3(skinned_corner(test, prefab, 1, 1), 1, 0, -1);
    assert_vec3(skinned_corner(test, prefab, 2, 1), -0.5f, 0, -0.5f); /* Half with each bone. */
    assert_vec3(skinned_corner(test, prefab, 0, 1), 0, 0, 0);         /* With neither. */
}

static void blend_shapes_are_morph_targets(void **state)
{
    fixture *test = *state;
    fbx build = {0};
    fbx_node(&build, 1, 0, "Face", "");
    fbx_triangle(&build, 2, 1);
    fbx_object(&build, 3, 2, "Deformer", "", "BlendShape", "", "");
    for (int i = 0; i < 2; i++) {
        fbx_object(&build, 4 + i, 3, "Deformer", i ? "Smile" : "Frown", "BlendShapeChannel", "",
                   "");
        fbx_object(&build, 6 + i, 4 + i, "Geometry", "", "Shape", "",
                   i ? "Indexes: *1 {a: 1}\nVertices: *3 {a: 0,0,50}\nNormals: *3 {a: 0,0,0}"
                     : "Indexes: *1 {a: 0}\nVertices: *3 {a: 1,0,0}\nNormals: *3 {a: 0,0,0}");
    }
    fbx_take(&build);
    fbx_animate(&build, 10, 5, "DeformPercent", (vela_vec3){0}, (vela_vec3){80});
    const vela_prefab *prefab = fbx_load(test, &build, FBX_Z_UP);
    const vela_primitive *face = primitive_of(test, prefab, 0);
    assert_vec3(face->targets[1].positions[face->indices[1]], 0, 0.5f, 0);
    assert_vec3(face->targets[1].positions[face->indices[0]], 0, 0, 0);
    const vela_track *track = vela_asset_clip(test->assets, prefab->clips[0])->tracks;
    assert_true(track->target == VELA_TRACK_WEIGHTS && track->width == 2);
    float weights[2];
    sample_track(track, 0.5f, weights);
    assert_near(weights[0], 0);
    assert_near(weights[1], 0.4f);
}

static void cameras_and_lights_look_along_minus_z(void **state)
{
    fixture *test = *state;
    fbx build = {0};
    fbx_node(&build, 1, 0, "Eye", "");
    fbx_object(&build, 2, 1, "NodeAttribute", "", "Camera",
               FBX_NUMBER("FieldOfView", 90) FBX_NUMBER("AspectWidth", 2)
                   FBX_NUMBER("AspectHeight", 1) FBX_NUMBER("NearPlane", 10)
                       FBX_NUMBER("FarPlane", 5000),
               "");
    fbx_node(&build, 3, 1, "Lamp", FBX_VECTOR("Lcl Translation", 100, 0, 0));
    fbx_object(&build, 4, 3, "NodeAttribute", "", "Light",
               FBX_INTEGER("LightType", 2) FBX_NUMBER("Intensity", 200) FBX_NUMBER("OuterAngle", 60)
                   FBX_VECTOR("Color", 1, 0.5, 0),
               "");
    const vela_prefab *prefab = fbx_load(test, &build, FBX_Z_UP);
    const vela_camera *camera = prefab->nodes[0].camera;
    assert_near(camera->field_of_view, 2 * atan(0.5));
    assert_near(camera->near_distance, 0.1);
    assert_near(camera->far_distance, 50);
    vela_affine eye = pose_of(prefab, 0, NULL, 0), lamp = pose_of(prefab, 1, NULL, 0);
    assert_vec3(vela_affine_column(&eye, 2), -1, 0, 0); /* FBX's look along +X, with +Y up. */
    assert_vec3(vela_affine_column(&eye, 1), 0, 0, -1);
    assert_vec3(vela_affine_column(&lamp, 2), 0, 0, -1); /* And its lights along -Y. */
    assert_vec3(vela_affine_column(&lamp, 3), 1, 0, 0);
    const vela_light *light = prefab->nodes[1].light;
    assert_int_equal(light->type, VELA_LIGHT_SPOT);
    assert_vec3(light->color, 1, 0.5f, 0);
    assert_near(light->intensity, 2 * VELA_PI);
    assert_near(light->outer_cone, VELA_PI / 6);
}

static void textures_are_embedded_or_found(void **state)
{
    fixture *test = *state;
    fixture_write_png(test, "m.fbm/glow.png", 7);
    fbx build = {0};
    fbx_node(&build, 1, 0, "Wall", "");
    fbx_triangle(&build, 2, 1);
    fbx_object(&build, 3, 1, "Material", "Brick", "",
               FBX_VECTOR("SpecularColor", 0.25, 0.25, 0.25) FBX_NUMBER("ShininessExponent", 30)
                   FBX_NUMBER("Opacity", 0.5),
               "ShadingModel: 'phong'");
    fbx_object(&build, 4, -1, "Texture", "", "", FBX_VECTOR("Scaling", 2, 3, 1),
               "RelativeFilename: 'art\\red.tga'");
    fbx_object(&build, 5, 4, "Video", "", "Clip", "",
               "RelativeFilename: 'art\\red.tga'\nContent: , 'AAACAAAAAAAAAAAAAQABABgAAAD/'");
    fbx_object(&build, 6, -1, "Texture", "", "", "",
               "RelativeFilename: 'C:\\Users\\Zoë\\GLOW.PNG'");
    fbx_connect(&build, 4, 3, "DiffuseColor");
    fbx_connect(&build, 6, 3, "EmissiveColor");
    fbx_load(test, &build, "");
    const vela_material *brick =
        vela_asset_material(test->assets, fixture_load(test, "/m.FBX#material/Brick"));
    assert_near(brick->specular, 0.5);
    assert_near(brick->roughness, 0.5);
    assert_true(brick->alpha_mode == VELA_ALPHA_BLEND && brick->base_color.w == 0.5f);
    const vela_texture_slot *color = &brick->slots[VELA_SLOT_BASE_COLOR];
    assert_true(color->scale.y == 3 && color->offset.y == -2);
    assert_int_equal(color->texture.id, fixture_load(test, "/m.FBX#texture/red.tga").id);
    assert_memory_equal(vela_asset_texture(test->assets, color->texture)->pixels, "\377\0\0\377",
                        4);
    assert_int_equal(brick->slots[VELA_SLOT_EMISSIVE].texture.id,
                     fixture_load(test, "/m.fbm/glow.png").id);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(units_and_axes_are_baked_in),
        fixture_test(pivots_match_the_formula_at_rest_and_in_motion),
        fixture_test(a_node_turns_about_its_pivot),
        fixture_test(skins_follow_their_bones),
        fixture_test(blend_shapes_are_morph_targets),
        fixture_test(cameras_and_lights_look_along_minus_z),
        fixture_test(textures_are_embedded_or_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
