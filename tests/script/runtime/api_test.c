/* What scripts can reach: nodes, components, assets, input, animation, space and shader values. */
#include "tests/script/game.h"

static int set_up(void **state)
{
    *state = game_create((test_game_desc){.workers = VELA_NO_WORKERS});
    assert_evaluates(*state, "var {scene, assets, shapes, vec3, quat, defineComponent} = vela",
                     "undefined");
    return 0;
}

static int tear_down(void **state)
{
    game_destroy(*state);
    return 0;
}

static void nodes_are_found_made_and_moved(void **state)
{
    test_game *game = *state;
    vela_node ship = vela_node_create(
        game->scene, &(vela_node_desc){"Ship é", .position = {1, 2, 3}, .uuid = {1, 2}}, NULL);
    assert_evaluates(game, "var ship = scene.find('/Ship é'); ship.position", "{x: 1, y: 2, z: 3}");
    assert_evaluates(game, "scene.findUuid('00000000000000010000000000000002') === ship", "true");
    assert_evaluates(game, "[ship.uuid, scene.find('/none')]",
                     "[\"00000000000000010000000000000002\", null]");
    assert_evaluates(game,
                     "var gun = scene.create({name: 'Gun', parent: ship, position: vec3(1, 0, 0)});"
                     "gun.clone(); ship.scale = vec3(2, 2, 2); ship.translate(vec3(0, 1, 0));"
                     "[gun.worldPosition, ship.children, scene.findAll('/**/G*').length, "
                     "gun.find('..') === ship]",
                     "[{x: 3, y: 3, z: 3}, [Node(/Ship é/Gun), Node(/Ship é/Gun[1])], 2, true]");
    assert_true(vela_node_transform(game->scene, ship).position.y == 3);
    assert_evaluates(
        game,
        "var turn = quat.multiply(quat.fromAxis(vec3(1, 2, 3), 0.7), quat.fromAxis(vec3(0, 1, 0), "
        "2));"
        "ship.rotate(vec3(0, 1, 0), 2); ship.rotate(vec3.normalize(vec3(1, 2, 3)), 0.7);"
        "vec3.distance(gun.worldPosition, vec3.add(ship.position, quat.rotate(turn, vec3(2, 0, "
        "0)))) < 1e-5",
        "true");
    assert_throws(game, "'use strict'; ship.position.x = 1", "readonly");
    assert_throws(game, "ship.position = vec3(NaN)", "finite numbers");
    assert_throws(game, "ship.setParent(gun)", "setParent: ");
    assert_throws(game, "scene.create({name: 'half', light: {colour: 1}})", "no field 'colour'");
    assert_null(vela_scene_find(game->scene, "/half").id);

    vela_node_destroy(game->scene, ship, NULL);
    assert_evaluates(game,
                     "for (let i = 0; i < 9; i++) scene.create(); gun.destroy(); [gun.alive, gun]",
                     "[false, Node(destroyed)]");
    static const char *const uses[] = {"gun.position",
                                       "gun.name = 'x'",
                                       "gun.children",
                                       "gun.get('transform')",
                                       "scene.create({parent: gun})",
                                       "gun.animation.play()"};
    for (size_t i = 0; i < VELA_COUNT_OF(uses); i++)
        assert_throws(game, uses[i], "the node has been destroyed");
}

typedef struct every {
    bool flag;
    int32_t whole;
    uint64_t big;
    double exact;
    void *secret;
    vela_vec2 pairs[2];
    char label[8];
    vela_uuid id;
    vela_node friend;
    vela_asset model;
} every;

static void a_component_of_c_needs_no_binding(void **state)
{
    test_game *game = *state;
#define FIELD(name, type, count)                                                                   \
    {                                                                                              \
#name, VELA_FIELD_##type, offsetof(every, name), count                                     \
    }
    static const vela_field fields[] = {
        FIELD(flag, BOOL, 0),    FIELD(whole, INT32, 0),   FIELD(big, UINT64, 0),
        FIELD(exact, DOUBLE, 0), FIELD(pairs, VEC2, 2),    FIELD(label, TEXT, 8),
        FIELD(id, UUID, 0),      FIELD(friend, VERTEX, 0), FIELD(model, ASSET, 0)};
    every initial = {.whole = -7, .secret = game, .label = "né"};
    vela_component_desc desc = {"every", sizeof(every), .initial = &initial, .fields = fields,
                                .field_count = VELA_COUNT_OF(fields)};
    vela_component component = vela_component_register(game->graph, &desc, NULL);
    vela_node node = vela_node_create(game->scene, &(vela_node_desc){"n"}, NULL);
    assert_evaluates(game, "var n = scene.find('/n'); [n.has('every'), n.get('every')]",
                     "[false, undefined]");
    assert_evaluates(
        game,
        "n.set('every', {flag: true, big: 2n ** 64n - 1n, exact: 0.1, pairs: [{x: 1, y: 2}],"
        " id: '0000000000000003000000000000000a', friend: n, model: shapes.box()}); n.get('every')",
        "{flag: true, whole: -7, big: 18446744073709551615n, exact: 0.1, pairs: [{x: 1, y: 2}, {x: "
        "0, y: 0}], "
        "label: \"né\", id: \"0000000000000003000000000000000a\", friend: Node(/n), model: "
        "Asset(mesh)}");
    assert_evaluates(game, "n.set('every', {label: '%😀.'})", "undefined");
    assert_throws(game, "n.set('every', {whole: 1, label: '😀😀'})", "every.label is text[8]");
    assert_throws(game, "n.set('every', {whole: 1.5})", "cannot hold 1.5");
    assert_throws(game, "n.set('world')", "only to be read");
    assert_throws(game, "n.get('evry')", "there is no component 'evry'");
    assert_throws(game, "scene.query({every: 'read'}).each((run) => run.floats('every'))",
                  "no column of plain numbers");

    const every *value = vela_component_get(game->graph, node, component);
    assert_true(value->flag && value->whole == -7 && value->big == UINT64_MAX &&
                value->exact == 0.1);
    assert_true(value->secret == game && value->pairs[0].y == 2 && value->id.high == 3 &&
                value->id.low == 10 && value->friend.id == node.id);
    assert_string_equal(value->label, "%😀.");
    assert_non_null(vela_asset_mesh(game->assets, value->model));
    assert_evaluates(game, "n.remove('every'); n.has('every')", "false");
}

static void a_script_defines_a_component_as_c_would(void **state)
{
    test_game *game = *state;
    typedef struct {
        bool on;
        vela_node target;
        float speeds[3];
    } chase;
    const char *define = "defineComponent('chase', {on: 'bool', target: 'node', speeds: "
                         "'float[3]'}, {speeds: [1, 2]}).name";
    assert_evaluates(game, define, "chase");
    assert_evaluates(game, define, "chase");
    assert_throws(game, "defineComponent('chase', {on: 'float'})", "restart the game");
    assert_throws(game, "defineComponent('other', {name: 'text'})", "cannot have the type");
    assert_evaluates(game,
                     "var n = scene.create({name: 'n'}); n.set('chase', {target: n}); "
                     "n.set(defineComponent('tag', {})); n.get('tag')",
                     "{}");
    vela_component component = vela_component_find(game->graph, "chase");
    vela_node node = vela_scene_find(game->scene, "/n");
    const chase *value = vela_component_get(game->graph, node, component);
    assert_int_equal(vela_component_describe(game->graph, component)->size, sizeof(chase));
    assert_true(value->target.id == node.id && value->speeds[1] == 2);
}

static void assets_load_and_nothing_else_does(void **state)
{
    test_game *game = *state;
    game_write(game, "level.json", "\xef\xbb\xbf{\"name\": \"é\"}");
    game_write(game, "bad.png", "not a picture");
    game_write(game, "../outside.json", "1");
    assert_evaluates(
        game,
        "var got = []; assets.load('/level.json').then((asset) => got.push(asset.json()));"
        "assets.load('/bad.png').catch((error) => got.push(error.message.slice(0, 8))); got",
        "[]");
    game_step(game, 10);
    assert_evaluates(game, "got", "[{name: \"é\"}, \"/bad.png\"]");
    assert_evaluates(
        game, "var level = assets.loadNow('/level.json'); [level.type, level.bytes().length]",
        "[\"raw\", 17]");
    assert_evaluates(game, "level.release(); level.release()", "undefined");
    game_step(game, 2);
    assert_evaluates(game, "level.state", "unloaded");
    assert_throws(game, "assets.loadNow('/../outside.json')", "outside.json");
    assert_throws(game, "assets.loadNow('file:/outside.json')", "not an asset's path");
    assert_throws(game, "scene.create().attach('/level.json')", "not a script");
    assert_evaluates(game,
                     "['require', 'process', 'fetch', 'load', 'readFile', "
                     "'velaHost'].filter((name) => name in globalThis)",
                     "[]");
}

static void a_prefab_carries_scripts(void **state)
{
    test_game *game = *state;
    game_write(game, "door.ts",
               "export default { start({ node }) { console.log(node.path, node.get('lock')); } };");
    game_write(game, "house.usda",
               "#usda 1.0\ndef Xform \"Door\" {\n  asset userProperties:script = @./door.ts@\n  "
               "float userProperties:lock:strength = 7\n}\n");
    assert_evaluates(game,
                     "defineComponent('lock', {strength: 'float'}); scene.create({name: 'House', "
                     "prefab: assets.loadNow('/house.usda')}).name",
                     "House");
    game_step(game, 1);
    assert_logged(game, "/House/Door {strength: 7}\n");
}

static void clips_play_and_rays_hit(void **state)
{
    test_game *game = *state;
    game_write(game, "lift.usda",
               "#usda 1.0\n(\n startTimeCode = 0\n endTimeCode = 1\n timeCodesPerSecond = 1\n "
               "metersPerUnit = 1\n)\n"
               "def Xform \"Car\" {\n  double3 xformOp:translate.timeSamples = {0: (0, 0, 0), 1: "
               "(0, 10, 0)}\n"
               "  uniform token[] xformOpOrder = [\"xformOp:translate\"]\n}\n");
    assert_evaluates(game,
                     "var lift = scene.create({prefab: assets.loadNow('/lift.usda')}); "
                     "lift.animation.play('', {speed: 2}); lift.animation.clips.length",
                     "1");
    game_step(game, 3); /* The first shows the pose at zero. */
    assert_evaluates(
        game, "[lift.find('Car').position.y, lift.animation.state().time].map((x) => x.toFixed(3))",
        "[\"4.000\", \"0.400\"]");
    assert_throws(game, "lift.animation.play('fly')", "fly");

    assert_evaluates(
        game,
        "var box = shapes.box(2); for (let i = 0; i < 100; i++) scene.create({name: 'b' + i, mesh: "
        "box, position: vec3(4 * i, 0, -5)});"
        "var hit = scene.raycast(vec3(8, 0, 0), vec3(0, 0, -1)); [hit.node, hit.distance, "
        "hit.normal.z, scene.raycast(vec3(), vec3(0, 0, -1), {length: 3})]",
        "[Node(/b2), 4, 1, null]");
    assert_evaluates(game,
                     "[scene.inSphere(vec3(4, 0, -5), 1), scene.inBox(vec3(-9, -9, -9), vec3(999, "
                     "9, 9)).length]",
                     "[[Node(/b1)], 100]");
    assert_throws(game, "vela.view.size", "without an app");
}

static const uint8_t *pixel(test_game *game, uint32_t x, uint32_t y)
{
    const vela_texture *picture = vela_app_read_pixels(game->app, NULL);
    return (const uint8_t *)picture->pixels + 4 * (y * picture->width + x);
}

static void an_app_gives_input_and_a_picture(void **state)
{
    (void)state;
    test_game *game = game_create((test_game_desc){.with_app = true});
    game_run(game, "a",
             "import { assets, input, scene, shapes, vec3, view } from 'vela';\n"
             "export default { start() {\n"
             "  scene.create({ name: 'eye', camera: {}, position: vec3(0, 0, 5) });\n"
             "  scene.create({ mesh: shapes.box(), material: assets.createMaterial({ unlit: true "
             "}) }).setValue('base_color', [0, 1, 0, 1]);\n"
             "  view.setBackground([0, 0, 1]); view.setValue('/wind/speed', vec3(1, 2, 3));\n"
             "}, update() {\n"
             "  if (input.pressed('F12')) throw new Error('pressed');\n"
             "  console.log(input.axis('A', 'PadPeriod'), input.held('MouseRight'), "
             "input.gamepad(1).pressed('Right'), input.mousePosition);\n"
             "} };");
    vela_input *input = vela_app_input(game->app);
    vela_input_inject_key(input, VELA_KEY_PAD_PERIOD, true);
    vela_input_inject_mouse_button(input, VELA_MOUSE_RIGHT, true);
    vela_input_inject_gamepad_button(input, 1, VELA_GAMEPAD_RIGHT, true);
    vela_input_inject_motion(input, (vela_vec2){3, 4}, (vela_vec2){0});
    game_step(game, 1);
    assert_logged(game, "1 true true {x: 3, y: 4}\n");
    assert_null(vela_scene_find(game->scene, "/DefaultCamera").id);
    assert_true(pixel(game, 160, 90)[1] > 200 && pixel(game, 160, 90)[0] < 100 &&
                pixel(game, 2, 2)[2] > 247);
    assert_evaluates(
        game,
        "[vela.view.value('/wind/speed'), vela.view.pixelOf(vela.scene.find('/eye'), vela.vec3())]",
        "[[1, 2, 3], {x: 160, y: 90}]");
    assert_throws(game, "vela.input.held('a')", "is none of");

    vela_input_inject_key(input, VELA_KEY_F12, true);
    game_step(game, 1);
    assert_true(pixel(game, 2, 2)[0] > 100 && pixel(game, 2, 2)[2] < 128 &&
                pixel(game, 2, 178)[2] > 247);
    game_edit(game, "a.ts", "export default {};", "/a.ts");
    game_step(game, 1);
    assert_true(pixel(game, 2, 2)[0] < 8);
    game_destroy(game);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(nodes_are_found_made_and_moved),
        TEST(a_component_of_c_needs_no_binding),
        TEST(a_script_defines_a_component_as_c_would),
        TEST(assets_load_and_nothing_else_does),
        TEST(a_prefab_carries_scripts),
        TEST(clips_play_and_rays_hit),
        cmocka_unit_test(an_app_gives_input_and_a_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
