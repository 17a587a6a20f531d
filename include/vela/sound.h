/* Playing sounds (sound_asset.h): effects, sources on nodes, music and volumes (docs/sound.md).
 *
 * Call these between frames, or where the scene is yours alone, as in an update. They are heard
 * once the frame's systems have run. All that they report follows the frames' time and not the
 * device's, so a game behaves the same with no device, and in a replay. */
#ifndef VELA_SOUND_H
#define VELA_SOUND_H

#include <vela/app.h>
#include <vela/sound_asset.h>

VELA_BEGIN_DECLARATIONS

#define VELA_MAX_VOICES 65536u /* That play at once. */
#define VELA_HEARD_VOICES 64u  /* The rest keep time in silence. */
#define VELA_MAX_PITCH 8.0f    /* Three octaves up. */
#define VELA_MAX_VOLUME 16.0f  /* Times the samples. */

/* One playing of a sound. Zero is null. It goes stale when that ends, and is then ignored. */
typedef struct vela_voice {
    uint64_t id;
} vela_voice;

typedef enum vela_sound_group {
    VELA_SOUND_EFFECTS,
    VELA_SOUND_MUSIC,
    VELA_SOUND_AMBIENCE,
    VELA_SOUND_SPEECH,
    VELA_SOUND_INTERFACE,
    VELA_SOUND_MASTER, /* Stands over all the others. Nothing plays in it. */
} vela_sound_group;

/* Zero gives the default for each field. */
typedef struct vela_sound_desc {
    float volume; /* Multiplies the samples. Default: 1. */
    float pitch;  /* Multiplies the speed: 2 is an octave up. Default: 1. */
    bool loop;
    vela_sound_group group;
    int32_t priority; /* When too many play, higher ones are heard first. */
    float fade_in;    /* Seconds. */
    /* For a sound that has a place. */
    vela_node node;      /* It follows this node. */
    float near_distance; /* Metres within which it is at full volume. Default: 5. */
    float far_distance;  /* Metres at which it has faded out. Default: 20 times the near. */
} vela_sound_desc;

/* Plays a sound, which begins once it has loaded and stops if it is freed. `desc` may be NULL.
 * Fails on an asset that is no sound, has failed or is streamed, on a number out of range, on a
 * stale node, and past VELA_MAX_VOICES. */
vela_voice vela_sound_play(vela_app *app, vela_asset sound, const vela_sound_desc *desc,
                           vela_error *error);
/* The same at a point: of the world, or of the space of `desc->node`. */
vela_voice vela_sound_play_at(vela_app *app, vela_asset sound, vela_vec3 position,
                              const vela_sound_desc *desc, vela_error *error);

/* True until it ends, even while it is paused, loading, fading out or too far to hear. */
bool vela_voice_is_playing(const vela_app *app, vela_voice voice);
/* Seconds into the sound; a loop starts again from zero. Zero if it is stale. */
double vela_voice_time(const vela_app *app, vela_voice voice);
/* Fades out over so many seconds, which may be zero, and ends. */
void vela_voice_stop(vela_app *app, vela_voice voice, float fade);
void vela_voice_set_paused(vela_app *app, vela_voice voice, bool paused);
/* Here zero is silence. Values are clamped to their range, and one that is no number is ignored. */
void vela_voice_set_volume(vela_app *app, vela_voice voice, float volume);
void vela_voice_set_pitch(vela_app *app, vela_voice voice, float pitch);

/* Zero gives the default for each field. */
typedef struct vela_music_desc {
    float volume; /* Default: 1. */
    float fade;   /* Seconds over which the last music fades out, and this one in. */
    bool once;    /* Do not loop. */
} vela_music_desc;

/* Makes a sound, streamed or not, the music. If it is that already, it plays on. `desc` may be
 * NULL. Fails as vela_sound_play does. */
vela_voice vela_music_play(vela_app *app, vela_asset sound, const vela_music_desc *desc,
                           vela_error *error);
void vela_music_stop(vela_app *app, float fade);

/* Volumes start at one, and are clamped as a voice's is. What is no group is ignored. */
void vela_sound_set_volume(vela_app *app, vela_sound_group group, float volume);
float vela_sound_volume(const vela_app *app, vela_sound_group group);
/* Holds the group's voices, and those begun in it meanwhile, where they are. */
void vela_sound_set_paused(vela_app *app, vela_sound_group group, bool paused);
bool vela_sound_is_paused(const vela_app *app, vela_sound_group group);
/* vela_voice_stop for all in the group. */
void vela_sound_stop(vela_app *app, vela_sound_group group, float fade);

/* Hears from a node, whose +X is to the right. With null, or once it is gone, from the camera. */
void vela_sound_set_listener(vela_app *app, vela_node node);

/* The component "vela.sound", which plays while its node is enabled. The fields are as in
 * vela_sound_desc. */
typedef struct vela_sound_source {
    vela_asset sound;
    float volume, pitch;
    bool loop;
    bool everywhere; /* It has no place. */
    vela_sound_group group;
    int32_t priority;
    float fade_in, near_distance, far_distance;
    vela_voice voice; /* Set by the frame that starts it. Not saved. */
} vela_sound_source;

/* Adds or replaces the component, which starts it anew, or with NULL removes it. Fails as
 * vela_sound_play does. */
bool vela_node_set_sound(vela_scene *scene, vela_node node, const vela_sound_source *source,
                         vela_error *error);
/* The node's source, to change as it plays, or NULL. It lasts as pointers do in component.h. */
vela_sound_source *vela_node_sound(vela_scene *scene, vela_node node);
/* An app's scene has the component; this gives it to another. It may be called again. Fails if
 * memory is short. */
vela_component vela_sound_component_register(vela_scene *scene, vela_error *error);

/* An app with a window opens the audio device when it first has something to play, and without one
 * logs a warning and stays silent. This opens it now, even for a headless app, or says why not. */
bool vela_sound_open_device(vela_app *app, vela_error *error);

VELA_END_DECLARATIONS

#endif
