#include "app/sound/mixer.h"

#include "assets/sound/sound.h"
#include "base/containers/array.h"

#include <math.h>
#include <uv.h>

enum {
    /* Beside those that are heard, there are those that are fading out or finishing. */
    MOST_TRACKS = 3 * VELA_HEARD_VOICES,
};

#define ONE_FRAME 0x1p32 /* Places in a sound are 32.32 bits, so that they never drift. */
/* The share of the way that a gain goes in each block: smooth, and yet done in about a frame. */
#define GLIDE 0.36f
#define SILENCE 1e-4f
#define LIMITER_RECOVERY (4.0f / VELA_MIXER_RATE)

typedef struct copy {
    vela_asset asset;
    uint64_t revision;
    int16_t *samples;
} copy;

typedef enum track_state {
    TRACK_CUED,
    TRACK_FINISHING,
    TRACK_FADING,
} track_state;

typedef struct track {
    vela_voice voice;
    const int16_t *samples;
    uint32_t frame_count, channel_count;
    uint64_t place, step;
    float gains[2], targets[2];
    track_state state;
    bool loop;
} track;

struct vela_mixer {
    vela_allocator allocator;
    VELA_ARRAY(copy) copies; /* The app's thread alone uses the list. */

    uv_mutex_t lock; /* Guards the tracks. Nothing is allocated under it. */
    track tracks[MOST_TRACKS];
    uint32_t track_count;

    vela_resample_kernel *resample;
    float block[2][VELA_BLOCK_FRAMES];
    uint32_t frames_left; /* At the end of the block. */
    float limiter;
};

vela_mixer *vela_mixer_create(const vela_allocator *allocator, vela_error *error)
{
    vela_mixer *mixer = vela_allocate_zeroed(allocator, 1, sizeof *mixer);
    if (!mixer || uv_mutex_init(&mixer->lock) != 0) {
        vela_free(allocator, mixer);
        vela_fail_memory(error);
        return NULL;
    }
    mixer->allocator = *allocator;
    mixer->resample = VELA_KERNEL_FOR(vela_resample, vela_simd_best());
    mixer->limiter = 1;
    return mixer;
}

void vela_mixer_destroy(vela_mixer *mixer)
{
    if (!mixer)
        return;
    vela_allocator allocator = mixer->allocator;
    for (uint32_t i = 0; i < mixer->copies.count; i++)
        vela_free(&allocator, mixer->copies.items[i].samples);
    vela_array_free(&allocator, &mixer->copies);
    uv_mutex_destroy(&mixer->lock);
    vela_free(&allocator, mixer);
}

static const int16_t *need_copy(vela_mixer *mixer, const vela_cue *cue)
{
    for (uint32_t i = 0; i < mixer->copies.count; i++) {
        const copy *known = &mixer->copies.items[i];
        if (known->asset.id == cue->asset.id && known->revision == cue->revision)
            return known->samples;
    }
    size_t size = vela_sound_size(cue->sound);
    copy made = {cue->asset, cue->revision, vela_allocate(&mixer->allocator, size, 1)};
    if (made.samples && vela_array_push(&mixer->allocator, &mixer->copies, made))
        return memcpy(made.samples, cue->sound->samples, size);
    vela_free(&mixer->allocator, made.samples);
    return NULL;
}

static bool is_in_use(vela_mixer *mixer, const int16_t *samples)
{
    bool used = false;
    uv_mutex_lock(&mixer->lock);
    for (uint32_t i = 0; i < mixer->track_count; i++)
        used |= mixer->tracks[i].samples == samples;
    uv_mutex_unlock(&mixer->lock);
    return used;
}

static void drop_old_copies(vela_mixer *mixer, const vela_assets *assets)
{
    for (uint32_t i = mixer->copies.count; i--;) {
        copy *old = &mixer->copies.items[i];
        if (vela_asset_revision(assets, old->asset) == old->revision ||
            is_in_use(mixer, old->samples))
            continue;
        vela_free(&mixer->allocator, old->samples);
        *old = mixer->copies.items[--mixer->copies.count];
    }
}

static float loudness(const track *of)
{
    return VELA_MAX(of->gains[0], of->gains[1]);
}

/* With no room it takes that of the quietest track that has no cue. There always is one. */
static track *add_track(vela_mixer *mixer)
{
    if (mixer->track_count < MOST_TRACKS)
        return &mixer->tracks[mixer->track_count++];
    track *quietest = NULL;
    for (track *other = mixer->tracks; other < mixer->tracks + MOST_TRACKS; other++)
        if (other->state != TRACK_CUED && (!quietest || loudness(other) < loudness(quietest)))
            quietest = other;
    return quietest;
}

static void follow_cue(track *played, const vela_cue *cue)
{
    played->step = (uint64_t)(ONE_FRAME * cue->pitch * cue->sound->sample_rate / VELA_MIXER_RATE);
    played->loop = cue->loop;
    played->state = cue->is_last ? TRACK_FINISHING : TRACK_CUED;
    memcpy(played->targets, cue->gains, sizeof cue->gains);
}

/* One that starts at its start keeps its attack. One that joins midway glides in. */
static track begin_track(const vela_cue *cue, const int16_t *samples)
{
    track begun = {cue->voice, samples, cue->sound->frame_count, cue->sound->channel_count,
                   .place = (uint64_t)(ONE_FRAME * cue->time * cue->sound->sample_rate)};
    follow_cue(&begun, cue);
    if (!begun.place)
        memcpy(begun.gains, cue->gains, sizeof cue->gains);
    return begun;
}

bool vela_mixer_set_cues(vela_mixer *mixer, const vela_assets *assets, const vela_cue *cues,
                         uint32_t count, vela_error *error)
{
    drop_old_copies(mixer, assets);
    const int16_t *samples[VELA_HEARD_VOICES];
    for (uint32_t i = 0; i < count; i++)
        if (!(samples[i] = need_copy(mixer, &cues[i])))
            return vela_fail_memory(error);

    bool has_track[VELA_HEARD_VOICES] = {0};
    uv_mutex_lock(&mixer->lock);
    for (track *played = mixer->tracks; played < mixer->tracks + mixer->track_count; played++) {
        if (played->state != TRACK_CUED)
            continue;
        uint32_t i = 0;
        while (i < count && (cues[i].voice.id != played->voice.id || samples[i] != played->samples))
            i++;
        if (i < count) {
            follow_cue(played, &cues[i]);
            has_track[i] = true;
        } else {
            played->state = TRACK_FADING;
            played->targets[0] = played->targets[1] = 0;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        if (!has_track[i])
            *add_track(mixer) = begin_track(&cues[i], samples[i]);
    uv_mutex_unlock(&mixer->lock);
    return true;
}

/* The frames of an excerpt. If that passes an end of the sound, they are put together in `room`,
 * with silence or the loop beyond it. */
static const int16_t *read_excerpt(const track *played, uint32_t count, int16_t *room)
{
    int64_t length = played->frame_count, width = played->channel_count;
    int64_t frame = (int64_t)(played->place >> 32) - VELA_EXCERPT_LEAD;
    if (frame >= 0 && frame + count <= length)
        return played->samples + frame * width;
    memset(room, 0, (size_t)(count * width) * sizeof *room);
    int64_t done = played->loop ? 0 : VELA_MAX(-frame, 0);
    frame = played->loop ? (frame % length + length) % length : frame + done;
    do {
        int64_t run = VELA_MIN(count - done, length - frame);
        memcpy(room + done * width, played->samples + frame * width,
               (size_t)(run * width) * sizeof *room);
        done += run;
        frame = 0;
    } while (played->loop && done < count);
    return room;
}

/* False once it has nothing more to give. */
static bool mix_track(vela_mixer *mixer, track *played)
{
    uint64_t end = (uint64_t)played->frame_count << 32;
    if (played->loop && played->place >= end)
        played->place %= end;
    if (played->place >= end || (played->state == TRACK_FADING && loudness(played) < SILENCE))
        return false;
    vela_excerpt excerpt = {.channel_count = played->channel_count,
                            (float)((uint32_t)played->place / ONE_FRAME),
                            (float)((double)played->step / ONE_FRAME)};
    int16_t room[2 * VELA_LONGEST_EXCERPT];
    excerpt.samples = read_excerpt(played, vela_excerpt_length(&excerpt), room);
    for (uint32_t side = 0; side < 2; side++) {
        float gap = played->targets[side] - played->gains[side];
        float change = fabsf(gap) < SILENCE ? gap : gap * GLIDE;
        excerpt.gains[side] = played->gains[side] / 32768;
        excerpt.slopes[side] = change / (32768 * VELA_BLOCK_FRAMES);
        played->gains[side] += change;
    }
    mixer->resample(&excerpt, mixer->block);
    played->place += played->step * VELA_BLOCK_FRAMES;
    return true;
}

/* A track that has run out stays while it is cued, or the next cue would start it again. */
static void mix_block(vela_mixer *mixer)
{
    memset(mixer->block, 0, sizeof mixer->block);
    uv_mutex_lock(&mixer->lock);
    for (uint32_t i = mixer->track_count; i--;)
        if (!mix_track(mixer, &mixer->tracks[i]) && mixer->tracks[i].state != TRACK_CUED)
            mixer->tracks[i] = mixer->tracks[--mixer->track_count];
    uv_mutex_unlock(&mixer->lock);
    mixer->frames_left = VELA_BLOCK_FRAMES;
}

void vela_mixer_render(vela_mixer *mixer, float *samples, size_t frame_count)
{
    for (; frame_count; frame_count--) {
        if (!mixer->frames_left)
            mix_block(mixer);
        uint32_t i = VELA_BLOCK_FRAMES - mixer->frames_left--;
        float left = mixer->block[0][i], right = mixer->block[1][i];
        /* Too much at once is turned down for a moment, rather than clipped. */
        float peak = VELA_MAX(fabsf(left), fabsf(right));
        mixer->limiter = VELA_MIN(mixer->limiter + LIMITER_RECOVERY, 1);
        if (peak * mixer->limiter > 1)
            mixer->limiter = 1 / peak;
        *samples++ = left * mixer->limiter;
        *samples++ = right * mixer->limiter;
    }
}
