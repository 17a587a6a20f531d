/* test_soak_soak [FRAMES [CHORE]] */
#include "tests/soak/soak.h"

#include "base/containers/hash.h"

static uint32_t frame_count = 300;
static const char *only;

static void a_long_game_stays_flat(void **state)
{
    (void)state;
    skip_drawing(true);
    world *w = world_create((world_desc){1, only, .hurried = true});
    while (w->frame < THINGS) /* It then has all the things that it ever will. */
        world_step(w);
    if (!w->serial)
        fail_msg("there is no chore '%s'", only);
    w->desc.hurried = false;
    uint32_t length = frame_count / STRETCHES;
    history past = {clock()};
    while (past.count < STRETCHES) {
        for (uint32_t frame = 0; frame < length; frame++) {
            world_step(w);
            if (w->frame % (length < 1000 ? 10 : 110) == 1)
                note_gauges(&past, w->app);
        }
        end_stretch(&past, length);
    }
    printf("%u frames, with %u hot reloads.\n", w->frame, w->reloads);
    world_destroy(w);
    assert_flat(&past);
    assert_all_given_back();
}

static void engines_come_and_go_without_trace(void **state)
{
    (void)state;
    skip_drawing(true);
    uint32_t length = VELA_MAX(frame_count / 1000 / STRETCHES, 1);
    history past = {clock()};
    while (past.count < (frame_count < 10000 ? 2 : STRETCHES)) {
        for (uint32_t life = 0; life < length; life++) {
            world *w = world_create((world_desc){2, only, .hurried = true});
            for (uint32_t frame = 0; frame < 2; frame++)
                world_step(w);
            world_destroy(w);
            assert_all_given_back();
            note_gauges(&past, NULL);
        }
        end_stretch(&past, length);
    }
    printf("%u engines.\n", length * (uint32_t)past.count);
    assert_flat(&past);
}

static uint64_t next_picture(world *w)
{
    world_step(w);
    const vela_texture *picture = vela_app_read_pixels(w->app, &w->error);
    check(w, picture);
    return vela_hash_bytes(picture->pixels, vela_texture_size(picture));
}

/* The second starts late and outlives the first. */
static void two_engines_draw_what_each_would_alone(void **state)
{
    (void)state;
    skip_drawing(false);
    uint32_t length = VELA_MAX(frame_count / 500, 4), lag = 2;
    const world_desc descs[] = {{3, only, true}, {4, only, true}};
    uint64_t(*alone)[2] = calloc(length, sizeof *alone);
    assert_non_null(alone);
    for (int i = 0; i < 2; i++) {
        world *w = world_create(descs[i]);
        for (uint32_t frame = 0; frame < length; frame++)
            alone[frame][i] = next_picture(w);
        world_destroy(w);
    }
    assert_true(alone[0][0] != alone[0][1] && (only || alone[0][0] != alone[1][0]));

    world *worlds[2] = {0};
    for (uint32_t time = 0; time < length + lag; time++) {
        for (uint32_t i = 0; i < 2; i++) {
            uint32_t frame = time - i * lag;
            if (frame >= length)
                continue;
            if (frame == 0)
                worlds[i] = world_create(descs[i]);
            if (next_picture(worlds[i]) != alone[frame][i])
                fail_msg("engine %u differs in frame %u", i, frame);
            if (frame == length - 1)
                world_destroy(worlds[i]);
        }
    }
    printf("Two engines each drew %u frames as they do alone.\n", length);
    free(alone);
    assert_all_given_back();
}

int main(int argc, char **argv)
{
    frame_count = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : frame_count;
    only = argc > 2 ? argv[2] : NULL;
    if (frame_count < 100 || argc > 3) {
        fprintf(stderr, "usage: %s [FRAMES [CHORE]], with 100 frames or more\n", argv[0]);
        return 2;
    }
    /* Sounds are mixed and not heard, and SDL leaves the desktop alone. */
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", 1);
    setvbuf(stdout, NULL, _IOLBF, 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_game_stays_flat),
        cmocka_unit_test(engines_come_and_go_without_trace),
        cmocka_unit_test(two_engines_draw_what_each_would_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
