/* Reads sound files with libsndfile. SDL2_mixer decodes only while an audio device is open, which
 * a cook or a headless game cannot count on. */
#include "assets/import/sound.h"

#include "assets/import/signature.h"
#include "assets/sound/sound.h"

#include <math.h>
#include <sndfile.h>
#include <vela/importer.h>

enum {
    LONGEST_UNSTREAMED_SECONDS = 30,
    FRAMES_AT_A_TIME = 2048,
};

typedef struct cursor {
    const vela_source *file;
    sf_count_t position;
} cursor;

static sf_count_t measure(void *user)
{
    return (sf_count_t)((const cursor *)user)->file->size;
}

static sf_count_t tell(void *user)
{
    return ((const cursor *)user)->position;
}

static sf_count_t seek(sf_count_t offset, int whence, void *user)
{
    sf_count_t base = whence == SEEK_CUR ? tell(user) : whence == SEEK_END ? measure(user) : 0;
    if (__builtin_add_overflow(base, offset, &offset) || offset < 0)
        return -1;
    return ((cursor *)user)->position = offset;
}

static sf_count_t take(void *bytes, sf_count_t count, void *user)
{
    cursor *at = user;
    count = VELA_MIN(count, measure(user) - at->position);
    if (count <= 0)
        return 0;
    memcpy(bytes, at->file->bytes + at->position, (size_t)count);
    at->position += count;
    return count;
}

static bool fail_cut_short(vela_error *error)
{
    return vela_fail(error, VELA_ERROR_FORMAT, "the sound is damaged or cut short");
}

/* libsndfile would take what is there. A program that writes to a pipe leaves a huge size. */
static bool is_partial_wave(const vela_source *file)
{
    uint32_t size;
    if (file->size < 8 || !vela_starts_with(file->bytes, file->size, "RIFF"))
        return false;
    memcpy(&size, file->bytes + 4, sizeof size);
    return size > file->size && size < 0x7fff0000;
}

static bool choose_streaming(const vela_import *import, const SF_INFO *info, bool *streamed,
                             vela_error *error)
{
    const char *setting = vela_import_setting(import, "stream");
    if (!setting || strcmp(setting, "auto") == 0)
        *streamed = info->frames > (sf_count_t)info->samplerate * LONGEST_UNSTREAMED_SECONDS;
    else if (strcmp(setting, "true") == 0 || strcmp(setting, "false") == 0)
        *streamed = setting[0] == 't';
    else
        return vela_fail(error, VELA_ERROR_FORMAT,
                         "the setting 'stream' is auto, true or false, not '%s'", setting);
    /* A file that is not compressed is no smaller than its samples. */
    int container = info->format & SF_FORMAT_TYPEMASK;
    *streamed &=
        container == SF_FORMAT_OGG || container == SF_FORMAT_FLAC || container == SF_FORMAT_MPEG;
    return true;
}

static int16_t quantize(float sample)
{
    float scaled = sample * 32768;
    if (!(fabsf(scaled) < INT16_MAX))
        return scaled > 0 ? INT16_MAX : scaled < 0 ? INT16_MIN : 0;
    return (int16_t)(scaled + copysignf(0.5f, scaled));
}

/* As floats, since libsndfile's own conversion wraps round where a lossy format overshoots. */
static bool decode(vela_import *import, SNDFILE *reader, bool is_length_exact, vela_sound *sound,
                   vela_error *error)
{
    int16_t *samples = vela_import_allocate(import, vela_sound_size(sound), 1, error);
    if (!samples)
        return false;
    sound->samples = samples;
    uint32_t done = 0;
    for (sf_count_t count = 1; count > 0 && done < sound->frame_count; done += (uint32_t)count) {
        float block[2 * FRAMES_AT_A_TIME];
        if (!vela_import_spend(import, 0, 0, error)) /* Notices a cancelled load. */
            return false;
        count =
            sf_readf_float(reader, block, VELA_MIN(FRAMES_AT_A_TIME, sound->frame_count - done));
        for (sf_count_t i = 0; i < count * sound->channel_count; i++)
            *samples++ = quantize(block[i]);
    }
    if (!done || (is_length_exact && done < sound->frame_count))
        return fail_cut_short(error);
    sound->frame_count = done;
    return true;
}

static bool read_sound(vela_import *import, vela_source *file, SNDFILE *reader, const SF_INFO *info,
                       vela_sound *sound, vela_error *error)
{
    if (info->frames == SF_COUNT_MAX || is_partial_wave(file))
        return fail_cut_short(error);
    if (!info->frames)
        return vela_fail(error, VELA_ERROR_FORMAT, "the file has no samples");
    *sound = (vela_sound){.frame_count = (uint32_t)info->frames,
                          .channel_count = (uint32_t)info->channels,
                          .sample_rate = (uint32_t)info->samplerate};
    bool streamed;
    if (!vela_sound_check_format((uint64_t)info->frames, sound->channel_count, sound->sample_rate,
                                 error) ||
        !choose_streaming(import, info, &streamed, error))
        return false;
    /* That of an MP3 may be a guess from its first frame. */
    bool is_length_exact = (info->format & SF_FORMAT_TYPEMASK) != SF_FORMAT_MPEG;
    if (!streamed)
        return decode(import, reader, is_length_exact, sound, error);
    float last[2];
    if (is_length_exact &&
        (sf_seek(reader, info->frames - 1, SEEK_SET) < 0 || sf_readf_float(reader, last, 1) != 1))
        return fail_cut_short(error);
    file->keep = true;
    sound->stream = file->bytes;
    sound->stream_size = (uint32_t)VELA_MIN(file->size, UINT32_MAX);
    return true;
}

static void *import_sound(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    vela_sound *sound = vela_import_allocate(import, 1, sizeof *sound, error);
    if (!sound || !vela_check_has_content(file->bytes, file->size, error))
        return NULL;
    SF_VIRTUAL_IO functions = {measure, seek, take, NULL, tell};
    SF_INFO info = {0};
    cursor at = {file};
    SNDFILE *reader = sf_open_virtual(&functions, SFM_READ, &info, &at);
    if (!reader) { /* Its reason is in a global, which other imports may be writing. */
        vela_error_set(error, VELA_ERROR_FORMAT, "it is damaged, or is not WAV, Ogg, FLAC or MP3");
        return NULL;
    }
    bool ok = read_sound(import, file, reader, &info, sound, error);
    sf_close(reader);
    return ok ? sound : NULL;
}

bool vela_sound_importer_register(vela_assets *assets, vela_error *error)
{
    vela_importer importer = {"wav ogg oga opus flac mp3", vela_sound_type_register(assets, error),
                              import_sound, .version = 1};
    return importer.type && vela_importer_register(assets, &importer, error);
}
