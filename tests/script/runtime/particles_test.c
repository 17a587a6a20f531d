#include "tests/script/game.h"

static void a_script_runs_an_emitter_and_throws_bursts(void **state)
{
    (void)state;
    test_game *game = game_create((test_game_desc){0});
    game_run(game, "main",
             "import { defineScript, nextFrame, particles, scene, vec3 } from 'vela';\n"
             "export default defineScript({ async start() {\n"
             "  const torch = scene.create({ name: 'torch' });\n"
             "  torch.set('emitter', { burst: 3, lifetime: 100 });\n"
             "  particles.burst({ lifetime: 100, additive: true }, vec3(1, 2, 3), 40);\n"
             "  particles.burstFrom(torch, 5);\n"
             "  try { particles.burst({ drag: -1 }, vec3(), 1); }\n"
             "  catch (error) { console.log(String(error).includes('`drag`')); }\n"
             "  await nextFrame();\n"
             "  await nextFrame();\n"
             "  console.log(particles.count(torch), particles.count());\n"
             "  particles.clear();\n"
             "  console.log(particles.count());\n"
             "} });\n");
    game_step(game, 4);
    assert_logged(game, "true\n8 48\n0\n");
    game_destroy(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_runs_an_emitter_and_throws_bursts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
