/* The asset type "sound", and its cooked form. */
#include "assets/sound/sound.h"

#include "assets/store.h"

/* The samples or the stream follow. */
typedef struct cooked_sound {
    uint32_t frame_count, channel_count, sample_rate, stream_size;
} cooked_sound;

bool vela_sound_check_format(uint64_t frames, uint32_t channels, uint32_t rate, vela_error *error)
{
    if (!frames)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the sound has no samples");
    if (channels != 1 && channels != 2)
        return vela_fail(error, VELA_ERROR_UNSUPPORTED,
                         "the sound has %u channels; it must be mono or stereo", channels);
    if (!rate || rate > VELA_MAX_SAMPLE_RATE)
        return vela_fail(error, VELA_ERROR_UNSUPPORTED,
                         "the sample rate is %u; it must be from 1 to %u", rate,
                         VELA_MAX_SAMPLE_RATE);
    return frames <= VELA_MAX_SOUND_FRAMES ||
           vela_fail(error, VELA_ERROR_LIMIT, "the sound has over %u samples in each channel",
                     VELA_MAX_SOUND_FRAMES);
}

static bool check_sound(void *user, void *content, vela_error *error)
{
    (void)user;
    const vela_sound *sound = content;
    if (!sound->samples == !sound->stream || !sound->stream != !sound->stream_size ||
        sound->stream_size > INT32_MAX)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "a sound has either samples, or a stream of under 2 GiB");
    return vela_sound_check_format(sound->frame_count, sound->channel_count, sound->sample_rate,
                                   error);
}

static bool write_sound(void *user, const void *content, vela_append_function *append, void *sink,
                        vela_error *error)
{
    (void)user;
    const vela_sound *sound = content;
    cooked_sound head = {sound->frame_count, sound->channel_count, sound->sample_rate,
                         sound->stream_size};
    return (append(sink, &head, sizeof head) &&
            append(sink, vela_sound_bytes(sound), vela_sound_size(sound))) ||
           vela_fail_memory(error);
}

static void *read_sound(void *user, vela_import *import, const void *bytes, size_t size,
                        vela_error *error)
{
    (void)user;
    vela_sound *sound = vela_import_allocate(import, 1, sizeof *sound, error);
    if (!sound)
        return NULL;
    if (size >= sizeof(cooked_sound)) {
        const cooked_sound *head = bytes;
        const void *body = head + 1;
        *sound = (vela_sound){.samples = head->stream_size ? NULL : body,
                              .frame_count = head->frame_count,
                              .channel_count = head->channel_count,
                              .sample_rate = head->sample_rate,
                              .stream_size = head->stream_size,
                              .stream = head->stream_size ? body : NULL};
        if (vela_sound_size(sound) == size - sizeof *head)
            return sound;
    }
    vela_error_set(error, VELA_ERROR_FORMAT, "the cooked sound is not of the size that it gives");
    return NULL;
}

vela_asset_type vela_sound_type_register(vela_assets *assets, vela_error *error)
{
    static const vela_asset_type_desc desc = {VELA_SOUND_TYPE, check_sound, .write = write_sound,
                                              .read = read_sound, .version = 1};
    vela_asset_type found = vela_asset_type_find(assets, desc.name);
    return found ? found : vela_asset_type_register(assets, &desc, error);
}

static void *copy_sound(vela_arena *arena, vela_asset_type type, const void *content,
                        vela_error *error)
{
    (void)type;
    const vela_sound *given = content;
    vela_sound sound = {.frame_count = given && given->samples ? given->frame_count : 0,
                        .channel_count = given && given->channel_count ? given->channel_count : 1,
                        .sample_rate = given && given->sample_rate ? given->sample_rate : 48000};
    if (!vela_sound_check_format(sound.frame_count, sound.channel_count, sound.sample_rate, error))
        return NULL;
    sound.samples = vela_arena_copy(arena, given->samples, vela_sound_size(&sound), 1);
    void *copy = sound.samples ? vela_arena_copy(arena, &sound, 1, sizeof sound) : NULL;
    if (!copy)
        vela_fail_memory(error);
    return copy;
}

vela_asset vela_sound_create(vela_assets *assets, const vela_sound *sound, vela_error *error)
{
    vela_asset_type type = vela_sound_type_register(assets, error);
    return type ? vela_asset_make_with(assets, type, copy_sound, sound, error) : (vela_asset){0};
}

const vela_sound *vela_asset_sound(const vela_assets *assets, vela_asset asset)
{
    vela_asset_type type = vela_asset_type_find(assets, VELA_SOUND_TYPE);
    return type ? vela_asset_content(assets, asset, type) : NULL;
}

double vela_sound_duration(const vela_sound *sound)
{
    return sound ? (double)sound->frame_count / sound->sample_rate : 0;
}
