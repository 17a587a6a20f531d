#include "app/sound/mixer.h"
#include "tests/assets/sound/tones.h"

#include <pthread.h>

enum {
    FRAMES = 3000,
};

/* Past its ends is the loop, or silence. */
static double sample_at(const vela_sound *sound, bool loop, long at, uint32_t side)
{
    long length = sound->frame_count;
    at = loop ? (at % length + length) % length : at;
    return at < 0 || at >= length
               ? 0
               : sound->samples[at * sound->channel_count + side % sound->channel_count];
}

static double doubled_at(const vela_sound *sound, bool loop, long at, uint32_t side)
{
    if (at % 2 == 0)
        return sample_at(sound, loop, at / 2, side);
    double sum = 0, total = 0;
    for (long away = 1 - 2 * VELA_DOUBLING_REACH; away < 2 * VELA_DOUBLING_REACH; away += 2) {
        double angle = M_PI * (double)away / 2;
        double weight = sin(angle) / angle * pow(cos(angle / (2 * VELA_DOUBLING_REACH + 1)), 2);
        sum += weight * sample_at(sound, loop, (at + away) / 2, side);
        total += weight;
    }
    return sum / total;
}

static double curve(const vela_sound *sound, bool loop, double place, double step, uint32_t side)
{
    double sum = 0;
    place *= step < 1 ? 2 : 1;
    for (long first = (long)place - 1, at = first; at < first + 4; at++) {
        double term = (step < 1 ? doubled_at : sample_at)(sound, loop, at, side);
        for (long other = first; other < first + 4; other++)
            term *= other == at ? 1 : (place - (double)other) / (double)(at - other);
        sum += term;
    }
    return sum / 32768;
}

static void every_kernel_follows_the_curve_and_keeps_within_its_excerpt(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 300; round++) {
        float step = round < 6 ? VELA_MOST_STEP : random_between(&seed, 0.01f, 3);
        vela_excerpt excerpt = {NULL, 1 + round % 2, random_between(&seed, 0, 1),
                                step, {1, 0.5f},     {-0.01f, 0.005f}};
        uint32_t length = vela_excerpt_length(&excerpt);
        int16_t *samples = malloc(length * excerpt.channel_count * sizeof *samples);
        for (size_t i = 0; i < length * excerpt.channel_count; i++)
            samples[i] = (int16_t)random_bits(&seed);
        excerpt.samples = samples;
        vela_sound sound = {samples, length, excerpt.channel_count};
        float block[2][VELA_BLOCK_FRAMES] = {0};
        VELA_KERNEL_FOR(vela_resample, round / 2 % (vela_simd_best() + 1u))(&excerpt, block);
        for (uint32_t side = 0; side < 2; side++)
            for (int i = 0; i < VELA_BLOCK_FRAMES; i++) {
                double place = VELA_EXCERPT_LEAD + (double)excerpt.first + (double)step * i;
                double gain = excerpt.gains[side] + (double)excerpt.slopes[side] * i;
                assert_within(block[side][i] / 32768,
                              curve(&sound, false, place, step, side) * gain, 3e-4);
            }
        free(samples);
    }
}

static vela_cue cue_of(fixture *test, uint64_t id, vela_sound sound)
{
    vela_asset asset = vela_sound_create(test->assets, &sound, NULL);
    assert_true(asset.id);
    return (vela_cue){{id},
                      asset,
                      vela_asset_revision(test->assets, asset),
                      vela_asset_sound(test->assets, asset),
                      .pitch = 1,
                      .gains = {1, 1}};
}

static vela_cue random_cue(fixture *test, uint64_t id, uint64_t *seed)
{
    static const uint32_t rates[] = {8000, 44100, 48000, VELA_MAX_SAMPLE_RATE};
    int16_t samples[2 * FRAMES];
    for (size_t i = 0; i < VELA_COUNT_OF(samples); i++)
        samples[i] = (int16_t)random_bits(seed);
    vela_cue cue = cue_of(test, id,
                          (vela_sound){samples, 1 + random_below(seed, id % 3 ? FRAMES : 5),
                                       1 + random_below(seed, 2), rates[random_below(seed, 4)]});
    cue.pitch = id % 4 ? random_between(seed, 0.2f, 3) : VELA_MAX_PITCH;
    cue.loop = random_below(seed, 2);
    cue.gains[0] = random_between(seed, 0, 0.1f);
    cue.gains[1] = random_between(seed, 0, 0.1f);
    return cue;
}

/* What does not loop stops with the block in which it ends. */
static double modelled(const vela_cue *cue, int frame, uint32_t side)
{
    double step = (double)cue->pitch * cue->sound->sample_rate / VELA_MIXER_RATE;
    if (!cue->loop && step * (frame - frame % VELA_BLOCK_FRAMES) >= cue->sound->frame_count)
        return 0;
    return curve(cue->sound, cue->loop, step * frame, step, side) * cue->gains[side];
}

static vela_mixer *open_mixer(fixture *test)
{
    vela_allocator allocator = test_allocator(&test->memory);
    vela_mixer *mixer = vela_mixer_create(&allocator, NULL);
    assert_non_null(mixer);
    return mixer;
}

static void the_mix_is_that_of_a_slow_model_in_pieces_of_any_size(void **state)
{
    fixture *test = *state;
    for (uint64_t round = 0, seed = 7; round < 20; round++) {
        vela_mixer *mixer = open_mixer(test);
        vela_cue cues[6];
        for (uint64_t i = 0; i < 6; i++)
            cues[i] = random_cue(test, 1 + i, &seed);
        static float out[FRAMES][2];
        for (uint32_t done = 0, count; done < FRAMES; done += count) {
            count = 1 + random_below(&seed, VELA_MIN(300, FRAMES - done));
            assert_true(vela_mixer_set_cues(mixer, test->assets, cues, 6, NULL));
            vela_mixer_render(mixer, out[done], count);
        }
        for (int i = 0; i < 2 * FRAMES; i++) {
            double sum = 0;
            for (int cue = 0; cue < 6; cue++)
                sum += modelled(&cues[cue], i / 2, i % 2);
            assert_within(out[i / 2][i % 2], sum, 2e-4);
        }
        vela_mixer_destroy(mixer);
    }
}

static void a_tone_at_a_low_rate_has_no_loud_mirror_image(void **state)
{
    fixture *test = *state;
    static const struct {
        uint32_t rate, hertz;
    } tones[] = {{22050, 2000}, {22050, 5000}, {22050, 8000}, {32000, 12000}, {44100, 10000}};
    enum {
        A_SECOND = 50 /* Parts, each with a whole number of cycles. */
    };
    for (size_t i = 0; i < VELA_COUNT_OF(tones); i++) {
        uint32_t rate = tones[i].rate, hertz = tones[i].hertz;
        int16_t samples[VELA_MIXER_RATE / A_SECOND];
        for (uint32_t at = 0; at < rate / A_SECOND; at++)
            samples[at] = (int16_t)lround(16384 * sin(2 * M_PI * hertz * at / rate));
        vela_cue cue = cue_of(test, 1, (vela_sound){samples, rate / A_SECOND, 1, rate});
        cue.loop = true;
        vela_mixer *mixer = open_mixer(test);
        static float out[2 * 4800];
        assert_true(vela_mixer_set_cues(mixer, test->assets, &cue, 1, NULL));
        vela_mixer_render(mixer, out, 4800);
        assert_within(level_at(out, 4800, 2, (double)hertz / VELA_MIXER_RATE), 0.5, 0.02);
        for (uint32_t mirror = rate; mirror <= 2 * rate; mirror += rate)
            assert_within(level_at(out, 4800, 2, (double)(mirror - hertz) / VELA_MIXER_RATE), 0,
                          0.01);
        vela_mixer_destroy(mixer);
    }
}

static void changes_make_no_clicks_and_the_mix_never_clips(void **state)
{
    fixture *test = *state;
    vela_mixer *mixer = open_mixer(test);
    vela_cue cue = cue_of(test, 1, (vela_sound){(int16_t[]){16384, 16384}, 2});
    cue.loop = true;
    cue.time = 1.0 / 48000;
    const float gains[] = {1, 0.2f, 8, 0}, levels[] = {0.5f, 0.1f, 1, 0};
    float last = 0, out[2];
    for (int i = 0; i < 4; i++) {
        cue.gains[0] = gains[i];
        assert_true(vela_mixer_set_cues(mixer, test->assets, &cue, gains[i] > 0, NULL));
        for (int frame = 0; frame < 4800; frame++, last = out[0]) {
            vela_mixer_render(mixer, out, 1);
            assert_within(out[0], last, 0.015);
            assert_true(out[0] <= 1);
        }
        assert_within(last, levels[i], 1e-3);
    }
    vela_mixer_destroy(mixer);
}

typedef struct player {
    vela_mixer *mixer;
    atomic_int rounds;
    atomic_bool done;
} player;

static void *render_all_along(void *user)
{
    player *self = user;
    for (float out[2 * 100]; !self->done; self->rounds++) {
        vela_mixer_render(self->mixer, out, 100);
        sched_yield();
    }
    return NULL;
}

static void sounds_are_freed_and_tracks_run_short_while_another_thread_mixes(void **state)
{
    fixture *test = *state;
    player self = {open_mixer(test)};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, render_all_along, &self), 0);
    for (uint64_t id = 1, seed = 3; id < 2000 || self.rounds < 20;) {
        vela_cue cues[VELA_HEARD_VOICES] = {random_cue(test, id++, &seed)};
        for (uint32_t i = 1; i < VELA_HEARD_VOICES; i++) {
            cues[i] = cues[0];
            cues[i].voice.id = id++;
        }
        assert_true(vela_mixer_set_cues(self.mixer, test->assets, cues, VELA_HEARD_VOICES, NULL));
        assert_true(vela_asset_release(test->assets, cues[0].asset, NULL));
    }
    self.done = true;
    pthread_join(thread, NULL);

    long held = test->memory.live_blocks;
    static float out[2 * 4800];
    for (int i = 0; i < 2; i++) {
        assert_true(vela_mixer_set_cues(self.mixer, test->assets, NULL, 0, NULL));
        vela_mixer_render(self.mixer, out, 4800);
    }
    assert_true(test->memory.live_blocks < held);
    assert_within(level_at(out, 4800, 2, 0), 0, 0);
    vela_mixer_destroy(self.mixer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_follows_the_curve_and_keeps_within_its_excerpt),
        fixture_test(a_tone_at_a_low_rate_has_no_loud_mirror_image),
        fixture_test(the_mix_is_that_of_a_slow_model_in_pieces_of_any_size),
        fixture_test(changes_make_no_clicks_and_the_mix_never_clips),
        fixture_test(sounds_are_freed_and_tracks_run_short_while_another_thread_mixes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
