/* A renderer's executors, kept up with the machine and the file, and the bakes placed on them. */
#ifndef VELA_RENDER_HARDWARE_H
#define VELA_RENDER_HARDWARE_H

#include <vela/async.h>
#include <vela/graphviz.h>

#include "render/content/catalog.h"
#include "render/executor/executors.h"

/* The last bake of a texture. */
typedef struct vela_bake {
    vela_asset texture;
    char executor[3 * VELA_EXECUTOR_NAME_SIZE];
    struct vela_bake_work *work; /* NULL once it has been delivered. */
    vela_error outcome;
} vela_bake;

typedef struct vela_hardware {
    vela_allocator allocator;
    vela_logger logger;
    vela_assets *assets; /* May be NULL. */
    const vela_catalog *catalog;
    vela_executors executors;
    bool searched; /* For other devices. */
    vela_asset file;
    uint64_t file_revision; /* The one that `executors` follows. */
    VELA_ARRAY(vela_bake) bakes;
} vela_hardware;

vela_hardware *vela_renderer_hardware(const vela_renderer *renderer);

/* With the renderer's context current. `hardware` is freed even if this fails. */
bool vela_hardware_start(vela_hardware *hardware, const vela_renderer_desc *desc,
                         const vela_device_facts *drawing, const vela_catalog *catalog,
                         vela_error *error);
void vela_hardware_free(vela_hardware *hardware);
/* Before each frame: follows the file, and delivers the bakes that have ended. */
void vela_hardware_update(vela_hardware *hardware);
/* Completes the graph, which until then has only what frames need. */
bool vela_hardware_survey(vela_hardware *hardware, vela_error *error);

/* bake.c */

/* NULL if the texture has had none. */
vela_bake *vela_bake_of(const vela_hardware *hardware, vela_asset texture);
void vela_bakes_deliver(vela_hardware *hardware);
/* Cancels those that have not begun, and waits for the rest. */
void vela_bakes_free(vela_hardware *hardware);

/* show.c */

bool vela_hardware_show(vela_hardware *hardware, vela_graph_viewer viewer, vela_error *error);
bool vela_hardware_show_content(const vela_hardware *hardware, vela_graph_viewer viewer,
                                vela_error *error);

#endif
