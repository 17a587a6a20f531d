/* Input as a text file: what changed, and then how long the frames were. See docs/replays.md. */
#ifndef VELA_APP_REPLAY_RECORDING_H
#define VELA_APP_REPLAY_RECORDING_H

#include <stdio.h>

#include "app/input/input.h"
#include "base/containers/array.h"

#define VELA_RECORDING_MAGIC "vela-input"
#define VELA_RECORDING_VERSION 1

/* What a recording holds of a frame, besides its input. */
typedef struct vela_recorded_frame {
    float seconds;
    uint32_t width, height; /* Zero in a recording that does not say. */
} vela_recorded_frame;

/* It starts zeroed, and must not move while open. */
typedef struct vela_recorder {
    FILE *file; /* NULL while closed. */
    vela_recorded_frame last;
    uint32_t unwritten_frames; /* Like the last, with no change between them. */
} vela_recorder;

bool vela_recorder_open(vela_recorder *recorder, const char *file, vela_input *input,
                        vela_error *error);
/* Call it as each frame begins. Fails if any write since the last call has. */
bool vela_recorder_add_frame(vela_recorder *recorder, vela_recorded_frame frame, vela_error *error);
void vela_recorder_close(vela_recorder *recorder);

/* Frames that are alike, after the changes up to `changes_end`. */
typedef struct vela_replay_stretch {
    uint32_t changes_end, frames;
    vela_recorded_frame frame;
} vela_replay_stretch;

/* Start one as (vela_replay){.allocator = ...}. It needs closing even if reading fails. */
typedef struct vela_replay {
    vela_allocator allocator;
    char *text; /* Which the changes point into. */
    VELA_ARRAY(vela_input_change) changes;
    VELA_ARRAY(vela_replay_stretch) stretches;
    uint32_t next_change, next_stretch;
} vela_replay;

/* These check all of the recording, so that playing it cannot fail. */
bool vela_replay_open(vela_replay *replay, const char *file, vela_error *error);
bool vela_replay_parse(vela_replay *replay, const void *bytes, size_t size, vela_error *error);
void vela_replay_close(vela_replay *replay);

static inline bool vela_replay_is_playing(const vela_replay *replay)
{
    return replay->next_stretch < replay->stretches.count;
}

/* While it is playing: makes the changes that come before the next frame. */
vela_recorded_frame vela_replay_next_frame(vela_replay *replay, vela_input *input);

#endif
