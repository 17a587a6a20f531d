#include "app/sound/device.h"

#include "base/memory.h"

#include <SDL.h>
#include <SDL_mixer.h>
#include <math.h>

enum {
    BUFFER_FRAMES = 512,
    FRAME_SIZE = 2 * sizeof(float),
    /* The channel of the app whose turn it is at the stream is put in a group. So apps take turns
     * with no global of ours. */
    NO_GROUP = -1,
    STREAMING_GROUP = 1,
};

struct vela_audio_device {
    vela_allocator allocator;
    bool has_audio, is_open;
    int channel;
    Mix_Chunk carrier; /* Silence that loops on the channel, and that the mixer writes over. */
    float silence[2 * BUFFER_FRAMES];

    vela_voice voice;
    uint64_t revision;
    void *file; /* A copy, as a reload may free the original while it is being read. */
    Mix_Music *music;
    bool is_finishing;
};

static void render(int channel, void *samples, int size, void *mixer)
{
    (void)channel;
    vela_mixer_render(mixer, samples, (size_t)size / FRAME_SIZE);
}

static bool start(vela_audio_device *device, vela_mixer *mixer)
{
    device->has_audio = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    /* SDL converts for a device that wants another format. SDL2_mixer counts its openings. */
    device->is_open = device->has_audio && Mix_OpenAudioDevice(VELA_MIXER_RATE, AUDIO_F32SYS, 2,
                                                               BUFFER_FRAMES, NULL, 0) == 0;
    if (!device->is_open)
        return false;
    device->carrier = (Mix_Chunk){
        .abuf = (Uint8 *)device->silence, .alen = sizeof device->silence, .volume = MIX_MAX_VOLUME};
    device->channel = Mix_PlayChannel(-1, &device->carrier, -1);
    return device->channel >= 0 && Mix_RegisterEffect(device->channel, render, NULL, mixer);
}

vela_audio_device *vela_audio_device_open(const vela_allocator *allocator, vela_mixer *mixer,
                                          vela_error *error)
{
    vela_audio_device *device = vela_allocate_zeroed(allocator, 1, sizeof *device);
    if (!device) {
        vela_fail_memory(error);
        return NULL;
    }
    device->allocator = *allocator;
    device->channel = -1;
    if (start(device, mixer))
        return device;
    vela_error_set(error, VELA_ERROR_UNSUPPORTED, "cannot open an audio device: %s",
                   SDL_GetError());
    vela_audio_device_close(device);
    return NULL;
}

/* Freeing music halts it only if it is what plays, so this never stops another app's. */
static void end_stream(vela_audio_device *device)
{
    if (device->music) {
        Mix_FreeMusic(device->music);
        Mix_GroupChannel(device->channel, NO_GROUP);
    }
    vela_free(&device->allocator, device->file);
    device->music = device->file = NULL;
    device->voice = (vela_voice){0};
}

void vela_audio_device_close(vela_audio_device *device)
{
    if (!device)
        return;
    end_stream(device);
    if (device->channel >= 0) /* It waits for the device's thread, and takes the effect away. */
        Mix_HaltChannel(device->channel);
    if (device->is_open)
        Mix_CloseAudio();
    if (device->has_audio)
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    vela_allocator allocator = device->allocator;
    vela_free(&allocator, device);
}

static bool fail_to_stream(vela_error *error)
{
    return vela_fail(error, VELA_ERROR_FORMAT, "it cannot be streamed: %s", SDL_GetError());
}

static bool load_stream(vela_audio_device *device, const vela_cue *cue, vela_error *error)
{
    end_stream(device);
    device->voice = cue->voice;
    device->revision = cue->revision;
    uint32_t size = cue->sound->stream_size;
    if (!(device->file = vela_allocate(&device->allocator, size, 1)))
        return vela_fail_memory(error);
    memcpy(device->file, cue->sound->stream, size);
    device->music = Mix_LoadMUS_RW(SDL_RWFromConstMem(device->file, (int)size), true);
    return device->music || fail_to_stream(error);
}

static bool take_turn(vela_audio_device *device, const vela_cue *cue, vela_error *error)
{
    Mix_HaltMusic();
    Mix_GroupChannels(0, Mix_AllocateChannels(-1) - 1, NO_GROUP);
    Mix_GroupChannel(device->channel, STREAMING_GROUP);
    return Mix_FadeInMusicPos(device->music, cue->loop ? -1 : 1, 0, cue->time) == 0 ||
           fail_to_stream(error);
}

bool vela_audio_device_stream(vela_audio_device *device, const vela_cue *cue, vela_error *error)
{
    if (!cue) {
        if (device->voice.id && !(device->is_finishing && Mix_PlayingMusic()))
            end_stream(device);
        return true;
    }
    device->is_finishing = cue->is_last;
    bool is_new = cue->voice.id != device->voice.id || cue->revision != device->revision;
    if (is_new && !load_stream(device, cue, error))
        return false;
    int streaming = Mix_GroupOldest(STREAMING_GROUP);
    bool begins = is_new || streaming < 0;
    if (!device->music || (!begins && streaming != device->channel))
        return true;
    Mix_VolumeMusic((int)lroundf(VELA_MIN(cue->gains[0], 1) * MIX_MAX_VOLUME));
    if (begins && !take_turn(device, cue, error))
        return false;
    if (cue->paused)
        Mix_PauseMusic();
    else if (Mix_PausedMusic())
        Mix_ResumeMusic();
    return true;
}
