/* Loads the FILE that a command is given. */
#ifndef VELA_CLI_MODEL_H
#define VELA_CLI_MODEL_H

#include <vela/scene.h>

/* Returns the model's prefab, or null. */
vela_asset cli_model_load(vela_assets *assets, const char *file, vela_error *error);

/* A model in a scene of its own, for commands that need no OpenGL. Its nodes are at the top, so
 * that their paths are the file's own. */
typedef struct cli_model {
    vela_jobs *jobs;
    vela_assets *assets;
    vela_scene *scene;
    vela_asset prefab;
} cli_model;

/* A NULL `file` leaves the scene empty. The model needs closing even if this fails. */
bool cli_model_open(cli_model *model, const char *file, vela_error *error);
void cli_model_close(cli_model *model);

/* Vela's own, the renderer's among them. */
bool cli_register_importers(vela_assets *assets, vela_error *error);

/* Loads a file of any type, which may lie in a pack. */
vela_asset cli_load(vela_assets *assets, const char *file, vela_error *error);

#endif
