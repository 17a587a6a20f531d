/* What sound costs the device's thread, beside SDL2_mixer's own channels, and the frame. */
#include <SDL.h>
#include <SDL_mixer.h>
#include <time.h>
#include <vela/vela.h>

#include "bench/harness/harness.h"

enum {
    RATE = 48000,
    ROUNDS = 15,
};

typedef struct session {
    vela_app *app;
    vela_asset noise;
    Mix_Chunk chunk; /* The same noise, in the device's format. */
    uint64_t seed;
} session;

static vela_error error;

static session open_session(const char *driver)
{
    static int16_t samples[RATE];
    static float wide[RATE][2];
    SDL_setenv("SDL_AUDIODRIVER", driver, true);
    session self = {
        vela_app_create_bare(&(vela_app_desc){.width = 8, .height = 8, .headless = true}, &error),
        .chunk = {0, (Uint8 *)wide, sizeof wide, MIX_MAX_VOLUME}};
    bench_require(self.app && vela_sound_open_device(self.app, &error), &error);
    for (int i = 0; i < RATE; i++) {
        samples[i] = (int16_t)random_between(&self.seed, -1000, 1000);
        wide[i][0] = wide[i][1] = (float)samples[i] / 32768;
    }
    self.noise = vela_sound_create(vela_app_assets(self.app), &(vela_sound){samples, RATE}, &error);
    bench_require(self.noise.id, &error);
    return self;
}

static double time_step(session *self)
{
    double start = bench_seconds();
    bench_require(vela_app_step(self->app, NULL, NULL, &error), &error);
    return bench_seconds() - start;
}

typedef struct stopwatch {
    SDL_sem *done;
    double start, seconds;
    int frames;
} stopwatch;

/* SDL's disk driver sleeps after each buffer even with no delay, for longer than mixing takes. */
static double thread_seconds(void)
{
    struct timespec spent;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
    return (double)spent.tv_sec + 1e-9 * (double)spent.tv_nsec;
}

static void count_frames(void *user, Uint8 *bytes, int size)
{
    (void)bytes;
    stopwatch *watch = user;
    if (!watch->start) {
        watch->start = thread_seconds();
    } else if (watch->frames < RATE && (watch->frames += size / (int)sizeof(float[2])) >= RATE) {
        watch->seconds = (thread_seconds() - watch->start) * RATE / watch->frames;
        SDL_SemPost(watch->done);
    }
}

/* The CPU time of the device's thread for a second of sound, in milliseconds. */
static double time_mixing(void)
{
    stopwatch watch = {SDL_CreateSemaphore(0)};
    Mix_SetPostMix(count_frames, &watch);
    SDL_SemWait(watch.done);
    Mix_SetPostMix(NULL, NULL);
    SDL_DestroySemaphore(watch.done);
    return 1000 * watch.seconds;
}

/* Each voice is placed. Vela's also have a pitch, which the peer's cannot. */
static void measure_mixing(bench_suite *suite, uint32_t count)
{
    session self = open_session("disk");
    int first = Mix_AllocateChannels(-1), end = Mix_AllocateChannels(first + (int)count);
    double ours[ROUNDS], peers[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        for (uint32_t i = 0; i < count; i++) {
            vela_sound_desc desc = {.pitch = random_between(&self.seed, 0.8f, 1.25f), .loop = true};
            vela_vec3 place = {random_between(&self.seed, -20, 20), 0, 5};
            bench_require(vela_sound_play_at(self.app, self.noise, place, &desc, &error).id,
                          &error);
        }
        time_step(&self);
        ours[round] = time_mixing();
        vela_sound_stop(self.app, VELA_SOUND_MASTER, 0);
        time_step(&self);

        Mix_Pause(-1); /* Vela's channel. */
        for (int channel = first; channel < end; channel++) {
            Mix_PlayChannel(channel, &self.chunk, -1);
            Mix_SetPosition(channel, (Sint16)random_below(&self.seed, 360), 100);
        }
        peers[round] = time_mixing();
        for (int channel = first; channel < end; channel++)
            Mix_HaltChannel(channel);
        Mix_Resume(-1);
    }
    bench_figure figures[] = {{"vela", bench_median(ours, ROUNDS)},
                              {"SDL2_mixer", bench_median(peers, ROUNDS)}};
    bench_report(suite, "sound-mix", count, "ms", figures, 2);
    vela_app_destroy(self.app);
}

/* A whole frame with nothing to draw, and `count` looping sources over a square kilometre. */
static void measure_frame(bench_suite *suite, uint32_t count)
{
    session self = open_session("dummy");
    vela_scene *scene = vela_app_scene(self.app);
    for (uint32_t i = 0; i < count; i++) {
        vela_node_desc desc = {.position = {random_between(&self.seed, -500, 500), 0,
                                            random_between(&self.seed, -500, 500)}};
        vela_sound_source source = {self.noise, .loop = true};
        bench_require(
            vela_node_set_sound(scene, vela_node_create(scene, &desc, &error), &source, &error),
            &error);
    }
    double times[4 * ROUNDS];
    for (int i = 0; i < 4 * ROUNDS; i++)
        times[i] = 1000 * time_step(&self);
    bench_figure figure = {"vela", bench_median(times, sizeof times / sizeof *times)};
    bench_report(suite, "sound-frame", count, "ms", &figure, 1);
    vela_app_destroy(self.app);
}

int main(int argc, char **argv)
{
    bench_suite suite = bench_begin(argc, argv);
    SDL_setenv("SDL_DISKAUDIOFILE", "/dev/null", true);
    SDL_setenv("SDL_DISKAUDIODELAY", "0", true);
    SDL_LogSetOutputFunction(NULL, NULL);
    for (uint32_t count = 4; count <= VELA_HEARD_VOICES; count *= 4)
        if (bench_wants(&suite, "sound-mix"))
            measure_mixing(&suite, count);
    const uint32_t sizes[] = {suite.size, 500, 5000, 50000};
    for (int i = 0; i < (suite.size ? 1 : 4); i++)
        if (bench_wants(&suite, "sound-frame"))
            measure_frame(&suite, sizes[i]);
    return bench_end(&suite);
}
