#include "tests/assets/sound/tones.h"

#include <sndfile.h>
#include <vela/sound_asset.h>

static const char *const names[] = {"/a.wav", "/a.ogg", "/a.opus", "/a.flac", "/a.mp3"};

static const vela_sound *load(fixture *test, const char *path)
{
    const vela_sound *sound = vela_asset_sound(test->assets, fixture_load(test, path));
    assert_non_null(sound);
    return sound;
}

static double level_in(const vela_sound *sound, uint32_t channel, double hertz)
{
    static float samples[8192];
    for (size_t i = 0; i < VELA_COUNT_OF(samples); i++)
        samples[i] = (float)sound->samples[(4096 + i) * sound->channel_count + channel] / 32768;
    return level_at(samples, VELA_COUNT_OF(samples), 1, hertz / sound->sample_rate);
}

static void every_format_gives_its_tones(void **state)
{
    fixture *test = *state;
    for (size_t i = 0; i < VELA_COUNT_OF(names); i++) {
        write_tone(test, names[i] + 1, (tone){500, .rate = 24000, .channels = 2});
        const vela_sound *sound = load(test, names[i]);
        assert_within(vela_sound_duration(sound), 1, 1e-3);
        assert_within(level_in(sound, 0, 500), TONE_LEVEL, 0.02);
        assert_within(level_in(sound, 1, 1000), TONE_LEVEL, 0.02);
        assert_within(level_in(sound, 1, 500), 0, 0.02);
    }
}

static void every_kind_of_wave_is_read_and_what_is_too_loud_is_clamped(void **state)
{
    fixture *test = *state;
    const int kinds[] = {SF_FORMAT_PCM_U8, SF_FORMAT_PCM_24, SF_FORMAT_FLOAT, SF_FORMAT_IMA_ADPCM};
    for (size_t i = 0; i < VELA_COUNT_OF(kinds); i++) {
        fixture_reopen(test, NULL);
        write_tone(test, "Café 1.WAV", (tone){500, .format = SF_FORMAT_WAV | kinds[i]});
        assert_within(level_in(load(test, "/Café 1.WAV"), 0, 500), TONE_LEVEL, 0.01);
    }
    write_tone(test, "b.wav", (tone){500, .level = 2, .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT});
    assert_int_equal(load(test, "/b.wav")->samples[24], INT16_MAX);
    assert_int_equal(load(test, "/b.wav")->samples[72], INT16_MIN);
}

static void long_compressed_files_are_streamed_unless_the_sidecar_says(void **state)
{
    fixture *test = *state;
    const char *files[] = {"long.flac", "long.wav", "kept.flac", "bad.flac"};
    for (size_t i = 0; i < VELA_COUNT_OF(files); i++)
        write_tone(test, files[i], (tone){500, 31, .rate = 2000});
    write_sidecar(test, "kept.flac", 1, "stream: false");
    write_sidecar(test, "bad.flac", 2, "stream: maybe");
    assert_non_null(load(test, "/long.flac")->stream);
    assert_within(vela_sound_duration(load(test, "/long.flac")), 31, 0);
    assert_non_null(load(test, "/long.wav")->samples);
    assert_non_null(load(test, "/kept.flac")->samples);
    assert_refused(test, vela_asset_load(test->assets, "/bad.flac", &test->error),
                   VELA_ERROR_FORMAT, "'maybe'");
}

static void assert_file_refused(fixture *test, const char *path, vela_error_code code,
                                const char *words)
{
    assert_refused(test, vela_asset_load(test->assets, path, &test->error), code, words);
}

static void bad_files_are_refused(void **state)
{
    fixture *test = *state;
    fixture_write(test, "empty.wav", "", 0);
    assert_file_refused(test, "/empty.wav", VELA_ERROR_FORMAT, "empty");
    fixture_write(test, "text.ogg", "this is no sound at all", 23);
    assert_file_refused(test, "/text.ogg", VELA_ERROR_FORMAT, "is not WAV");
    write_tone(test, "six.wav", (tone){500, 0.1, .channels = 6});
    assert_file_refused(test, "/six.wav", VELA_ERROR_UNSUPPORTED, "6 channels");
    write_tone(test, "fast.wav", (tone){500, 0.01, .rate = 384000});
    assert_file_refused(test, "/fast.wav", VELA_ERROR_UNSUPPORTED, "384000");
    write_tone(test, "none.wav", (tone){500, 1e-9});
    assert_file_refused(test, "/none.wav", VELA_ERROR_FORMAT, "no samples");
}

/* An MP3 has no end to miss. */
static void files_that_are_cut_short_are_refused(void **state)
{
    fixture *test = *state;
    for (unsigned i = 0; i < 8; i++) {
        const char *name = names[i / 2] + 1;
        write_tone(test, name, (tone){500, 6, .rate = 16000});
        write_sidecar(test, name, 1 + i, i % 2 ? "stream: true" : "");
        vela_text whole = read_file(test, name);
        fixture_write(test, name, whole.bytes, whole.length * 9 / 10);
        vela_text_free(&whole);
        fixture_reopen(test, NULL);
        assert_file_refused(test, names[i / 2], VELA_ERROR_FORMAT, "damaged");
    }
}

static void a_pack_gives_the_same_sounds_with_no_importer(void **state)
{
    fixture *test = *state;
    write_tone(test, "effect.ogg", (tone){500, .channels = 2});
    write_tone(test, "music.ogg", (tone){700});
    write_sidecar(test, "music.ogg", 1, "stream: true");
    assert_cooks(test, 2, 0);
    vela_assets *packed = open_pack(test, PACK);
    assert_true(vela_sound_type_register(packed, NULL));
    const vela_sound *effect = vela_asset_sound(packed, must_load(packed, "/effect.ogg"));
    assert_within(vela_sound_duration(effect), 1, 0);
    assert_memory_equal(effect->samples, load(test, "/effect.ogg")->samples, (size_t)4 * 48000);
    const vela_sound *music = vela_asset_sound(packed, must_load(packed, "/music.ogg"));
    vela_text file = read_file(test, "music.ogg");
    assert_int_equal(music->stream_size, file.length);
    assert_memory_equal(music->stream, file.bytes, file.length);
    vela_text_free(&file);
    vela_assets_destroy(packed);
}

static void sounds_are_made_from_samples_whatever_allocation_fails(void **state)
{
    fixture *test = *state;
    vela_sound given = {(int16_t[]){1, 2, 3}, 3};
    vela_asset made = {0};
    for (long failing = 1; !made.id; failing++) {
        test->memory.fail_at = test->memory.allocations + failing;
        made = vela_sound_create(test->assets, &given, &test->error);
        assert_true(made.id || test->error.code == VELA_ERROR_MEMORY);
    }
    test->memory.fail_at = 0;
    const vela_sound *sound = vela_asset_sound(test->assets, made);
    assert_ptr_not_equal(sound->samples, given.samples);
    assert_memory_equal(sound->samples, given.samples, 6);
    assert_within(vela_sound_duration(sound), 3 / 48000.0, 0);
    assert_refused(test, vela_sound_create(test->assets, NULL, &test->error), VELA_ERROR_ARGUMENT,
                   "no samples");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(every_format_gives_its_tones),
        fixture_test(every_kind_of_wave_is_read_and_what_is_too_loud_is_clamped),
        fixture_test(long_compressed_files_are_streamed_unless_the_sidecar_says),
        fixture_test(bad_files_are_refused),
        fixture_test(files_that_are_cut_short_are_refused),
        fixture_test(a_pack_gives_the_same_sounds_with_no_importer),
        fixture_test(sounds_are_made_from_samples_whatever_allocation_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
