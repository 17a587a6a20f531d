#include "tests/script/game.h"

static void a_script_walks_a_character_into_a_trigger_and_asks_about_it(void **state)
{
    (void)state;
    test_game *game = game_create((test_game_desc){0});
    game_run(game, "main",
             "import { collision, defineScript, scene, vec3 } from 'vela';\n"
             "export default defineScript({ start() {\n"
             "  const floor = scene.create({ name: 'floor', position: vec3(0, -0.5, 0) });\n"
             "  floor.set('collider', { type: 1, size: vec3(20, 1, 20) });\n"
             "  const coin = scene.create({ name: 'coin', position: vec3(2, 1, 0) });\n"
             "  coin.set('collider', { type: 2, trigger: true });\n"
             "  const hero = scene.create({ name: 'hero' });\n"
             "  hero.set('character', { walk: vec3(4, 0, 0) });\n"
             "  const ball = { center: vec3(2, 1, 0), radius: 0.25 };\n"
             "  console.log(collision.overlap({ ...ball, triggers: true })[0].name);\n"
             "  for (let i = 0; i < 10; i++)\n"
             "    for (const { phase, trigger, other } of collision.step(0.1)) {\n"
             "      console.log(phase, trigger === coin, other.name);\n"
             "      trigger.destroy();\n"
             "    }\n"
             "  console.log(hero.get('character').ground.name, hero.position.x.toFixed(2));\n"
             "  console.log(collision.sweep(ball, vec3(9, 0, 0)).distance.toFixed(2));\n"
             "  console.log(collision.raycast(ball.center, vec3(0, -1, 0)).node.name);\n"
             "} });\n");
    game_step(game, 1);
    assert_logged(game, "coin\nenter true hero\nleave true hero\nfloor 4.00\n1.35\nfloor\n");
    game_destroy(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_walks_a_character_into_a_trigger_and_asks_about_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
