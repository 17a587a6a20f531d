#ifndef VELA_APP_APP_H
#define VELA_APP_APP_H

#include <vela/app.h>

#include "app/actions/actions.h"
#include "app/default_camera.h"
#include "app/fixed_steps.h"
#include "app/replay/recording.h"
#include "app/saves.h"
#include "app/sound/sound.h"
#include "app/window.h"
#include "base/containers/array.h"

struct vela_app {
    vela_allocator allocator;
    vela_window window;
    vela_jobs *jobs;
    vela_task_graph *tasks;
    vela_assets *assets;
    vela_scene *scene;
    vela_renderer *renderer;
    vela_app_sound sound;

    VELA_ARRAY(vela_app_extension) extensions;

    vela_view view;
    vela_default_camera default_camera;

    vela_actions actions;
    vela_fixed_steps steps;
    vela_recorder recorder;
    vela_replay replay;
    vela_saves saves;

    uint32_t frame_limit;
    bool draw_last_only;
    char *screenshot; /* Or NULL. */

    float frame_dt, time_scale;
    double time;
    uint64_t frame_count, last_frame_nanoseconds;
    bool stepping, quit;

    uint32_t drawn_width, drawn_height; /* Zero until a frame has been drawn. */
    vela_texture picture;
};

#endif
