#include "tests/assets/usd/compose/stages.h"

#define assert_near(a, b) assert_true(fabs((a) - (b)) < 1e-5)

static void time_goes_through_every_offset(void **state)
{
    (void)state;
    vela_stage *stage = open_stage(TEXTS(
        "(subLayers = [@1.usda@ (offset = 100)])\nover \"A\" { double hidden = 7\n double b = None "
        "}",
        "def \"A\" (references = @2.usda@</B> (offset = 10; scale = 4)) {}",
        "(timeCodesPerSecond = 48)\ndef \"B\" { double a = 5\n double b = 1\n timecode c = 3\n"
        "double a.timeSamples = { 0: 0, 10: 1, 20: None }\n int held.timeSamples = { 0: 1, 10: 2 "
        "}\n"
        "double hidden.timeSamples = { 0: 1 }\n"
        "quatf q.timeSamples = { 0: (1, 0, 0, 0), 10: (0, 0, 0, 1) } }"));
    assert_near(number_at(stage, "/A", "a", VELA_DEFAULT_TIME), 5);
    assert_near(number_at(stage, "/A", "a", 0), 0);
    assert_near(number_at(stage, "/A", "a", 115), 0.25);
    assert_near(number_at(stage, "/A", "a", 149), 1);
    assert_near(number_at(stage, "/A", "a", 150), -999);
    assert_near(number_at(stage, "/A", "held", 129), 1);
    assert_near(number_at(stage, "/A", "hidden", 110), 7);
    assert_near(number_at(stage, "/A", "c", VELA_DEFAULT_TIME), 116);
    assert_near(number_at(stage, "/A", "q", 115), cos(M_PI / 8));

    vela_property a = vela_prim_property(stage, prim_at(stage, "/A"), "a");
    assert_ptr_equal(a.source.layer, layer_numbered(stage, 2));
    assert_int_equal(a.source.arc, VELA_ARC_REFERENCE);
    assert_true(a.samples.count == 3 && a.samples_source.time.offset == 110);
    vela_property b = vela_prim_property(stage, prim_at(stage, "/A"), "b");
    assert_true(!b.value.type && b.source.layer == layer_numbered(stage, 0));
    assert_ptr_equal(vela_prim_opinion(stage, prim_at(stage, "/A"), "b", 1).layer, a.source.layer);
    vela_stage_destroy(stage);
}

static void metadata_is_merged(void **state)
{
    (void)state;
    vela_stage *stage = open_stage(TEXTS(
        "(subLayers = [@1.usda@]; defaultPrim = \"A\")\nover \"A\" (prepend apiSchemas = [\"X\"]\n"
        "delete apiSchemas = [\"Z\"]\n customData = { dictionary d = { int a = 1 } }) {}",
        "(upAxis = \"Z\")\ndef \"A\" (kind = \"group\"; apiSchemas = [\"Y\", \"Z\"]\n"
        "customData = { dictionary d = { int a = 2\n int b = 3 } }) {}"));
    vela_prim prim = vela_stage_default_prim(stage);
    vela_usd_value value;
    assert_true(vela_prim_metadata(stage, prim, NULL, "apiSchemas", &value, NULL));
    assert_true(value.count == 2 && *value.texts[0] == 'X' && *value.texts[1] == 'Y');
    assert_true(vela_prim_metadata(stage, prim, NULL, "customData", &value, NULL));
    value = vela_usd_lookup(value, "d");
    assert_near(vela_usd_number(vela_usd_lookup(value, "a"), 0, 0), 1);
    assert_near(vela_usd_number(vela_usd_lookup(value, "b"), 0, 0), 3);
    assert_string_equal(vela_prim_field(stage, prim, NULL, "kind").texts[0], "group");
    assert_false(vela_prim_field(stage, vela_stage_root(stage), NULL, "upAxis").type);
    vela_stage_destroy(stage);
}

static void check_world(void *user, vela_prim prim, const vela_usd_matrix *world)
{
    vela_usd_matrix alone = vela_prim_world(user, prim, 5);
    for (int i = 0; i < 16; i++)
        assert_near(alone.m[i / 4][i % 4], world->m[i / 4][i % 4]);
}

static void assert_position(vela_stage *stage, const char *path, double x, double y, double z)
{
    vela_usd_matrix world = vela_prim_world(stage, prim_at(stage, path), 5);
    assert_near(world.m[3][0], x);
    assert_near(world.m[3][1], y);
    assert_near(world.m[3][2], z);
}

static void ops_apply_in_their_order(void **state)
{
    (void)state;
    vela_stage *stage = open_stage(TEXTS(
        "def Xform \"A\" (references = @1.usda@</P>) { float3 xformOp:translate:pivot = (1, 0, 0)\n"
        "float xformOp:rotateZ.timeSamples = { 0: 0, 10: 180 }\n float3 xformOp:scale = (9, 9, 9)\n"
        "uniform token[] xformOpOrder = [\"xformOp:translate:pivot\", \"xformOp:rotateZ\","
        "\"!invert!xformOp:translate:pivot\"] }\n"
        "def Xform \"B\" (references = @1.usda@</P>) { float3 xformOp:rotateYXZ = (90, 90, 0)\n"
        "uniform token[] xformOpOrder = [\"xformOp:rotateYXZ\"] }\n"
        "def Xform \"C\" (references = @1.usda@</P>) { quatd xformOp:orient = (.5, .5, .5, .5)\n"
        "matrix4d xformOp:transform = ((2,0,0,0), (1,1,0,0), (0,0,1,0), (0,0,4,1))\n"
        "uniform token[] xformOpOrder = [\"!invert!xformOp:transform\", \"xformOp:orient\"] }",
        "def \"P\" { def Scope \"S\" { double xformOp:translateX = 50\n"
        "uniform token[] xformOpOrder = [\"xformOp:translateX\"]\n"
        "def Cube \"Tip\" { double xformOp:translateX = 2\n"
        "uniform token[] xformOpOrder = [\"xformOp:translateX\"] }\n"
        "def Cube \"Free\" { double xformOp:translateY = 3\n"
        "uniform token[] xformOpOrder = [\"!resetXformStack!\", \"xformOp:translateY\"] } } }"));
    assert_position(stage, "/A/S/Tip", 1, 1, 0);
    assert_position(stage, "/B/S/Tip", 0, 2, 0);
    assert_position(stage, "/C/S/Tip", -1, 2, -4);
    assert_position(stage, "/A/S/Free", 0, 3, 0);
    assert_true(vela_prim_local(stage, prim_at(stage, "/A"), VELA_DEFAULT_TIME).is_animated);
    assert_false(vela_prim_local(stage, prim_at(stage, "/B"), 5).is_animated);
    assert_true(vela_stage_visit(stage, vela_stage_root(stage), 5, check_world, stage, NULL));
    vela_stage_destroy(stage);
}

static void a_stale_prim_has_nothing(void **state)
{
    (void)state;
    vela_stage *stage = open_stage(TEXTS("def Xform \"Long\" { int a = 1\n def \"Name\" {} }"));
    char path[8];
    assert_int_equal(vela_prim_path(stage, prim_at(stage, "/Long/Name"), path, sizeof path), 10);
    assert_string_equal(path, "/Long/N");
    vela_prim stale = prim_at(stage, "/Long");
    assert_true(vela_prim_revert(stage, stale, NULL, NULL));
    assert_true(vela_stage_define(stage, "/Long/Name", NULL, NULL).id);
    assert_null(vela_prim_describe(stage, stale).name);
    assert_false(vela_prim_get(stage, stale, "a").type || vela_prim_first_child(stage, stale).id ||
                 vela_prim_next(stage, stale, stale).id ||
                 vela_prim_child(stage, stale, "Name").id);
    vela_error error;
    assert_false(vela_prim_override(stage, stale, &error));
    assert_error(error, VELA_ERROR_HANDLE, "no longer");
    vela_stage_destroy(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_goes_through_every_offset),
        cmocka_unit_test(metadata_is_merged),
        cmocka_unit_test(ops_apply_in_their_order),
        cmocka_unit_test(a_stale_prim_has_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
