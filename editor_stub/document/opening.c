/* Opening a scene and placing a model, in the background. Layers are parsed and composed there.
 * Models go into the assets of the document's owner, so each is a message to it. */
#include "editor_stub/document/state.h"

#include <errno.h>
#include <strings.h>
#include <unistd.h>
#include <vela/loading.h>

#define BUILD_SECONDS 0.008 /* Of a frame, for making nodes. */
#define BUILD_STEPS 16      /* Between looks at the clock. */

typedef struct request {
    const char *path;
    const vela_usd_layer_desc *desc;
    vela_usd_layer *layer;
    vela_asset asset;
    bool is_loading;
} request;

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static bool is_layer(const char *path)
{
    return has_extension(path, ".usda") || has_extension(path, ".usd") ||
           has_extension(path, ".usdc") || has_extension(path, ".usdz");
}

static bool poll_asset(void *data, void *message, vela_error *error)
{
    vela_document *document = data;
    vela_document_task *task = &document->task;
    request *asked = message;
    if (!asked->asset.id) {
        if (!vela_document_reserve(&task->held, &task->held_capacity, task->held_count + 1,
                                   sizeof *task->held, error) ||
            !(asked->asset = vela_asset_request(document->assets, asked->path, 0, error)).id)
            return false;
        task->held[task->held_count++] = asked->asset;
    }
    asked->is_loading = vela_asset_state(document->assets, asked->asset) == VELA_LOADING;
    task->requests += task->gathers || !asked->is_loading;
    return !vela_asset_failure(document->assets, asked->asset, error);
}

static bool await_asset(vela_document *document, const char *path, vela_error *error)
{
    request asked = {path};
    while (vela_document_go_on(document, error) &&
           vela_active_call(document->active, poll_asset, &asked, error)) {
        if (!asked.is_loading)
            return true;
        if (document->task.gathers) {
            document->task.has_put_off = true;
            return vela_error_set(error, VELA_ERROR_NOT_FOUND, "it is still loading");
        }
        vela_document_nap();
    }
    return false;
}

static bool open_mounted(void *data, void *message, vela_error *error)
{
    vela_document *document = data;
    request *asked = message;
    document->task.requests++;
    asked->layer =
        vela_assets_open_mounted_layer(document->assets, asked->path, asked->desc, error);
    return asked->layer;
}

/* The stage keeps this function, and calls it on the owner's thread once it is the document's. */
static vela_usd_layer *open_layer(void *user, const char *path, const vela_usd_layer_desc *desc,
                                  vela_error *error)
{
    vela_document *document = user;
    if (!vela_lane_is_current(document->background))
        return vela_assets_open_mounted_layer(document->assets, path, desc, error);
    if (!vela_document_go_on(document, error))
        return NULL;
    /* How many files there are is known only at the end. */
    document->task.progress = 0.9f * document->task.progress + 0.05f;
    if (is_layer(path))
        return vela_assets_open_mounted_layer(document->task.assets, path, desc, error);
    request asked = {path, desc};
    if (await_asset(document, path, error))
        vela_active_call(document->active, open_mounted, &asked, error);
    return asked.layer;
}

static bool compose(vela_document *document, vela_error *error)
{
    vela_document_task *task = &document->task;
    const char *path = task->path.text;
    vela_document_path file;
    if (*path != '/' || strstr(path, "/../") || !is_layer(path))
        return vela_error_set(error, VELA_ERROR_ARGUMENT,
                              "a scene is a layer in the project, such as /levels/farm.usda");
    if (!vela_document_join(&file, document->folder.text, path, error) ||
        !vela_document_open_project(document, error))
        return false;
    bool is_new = access(file.text, F_OK) != 0 && errno == ENOENT;
    vela_stage_desc desc = {.path = path, .is_new = is_new, .open = open_layer, .user = document};
    /* Waiting for each model in turn would take a frame or more for each. */
    task->gathers = true;
    task->has_put_off = false;
    task->stage = vela_stage_open(&desc, error);
    task->gathers = false;
    if (task->stage && task->has_put_off) {
        vela_stage_destroy(task->stage);
        task->stage = vela_stage_open(&desc, error);
    }
    return task->stage && vela_document_check_files(task, error);
}

/* The layers' marks go with the layers. */
static vela_history take_file_steps(vela_history *history)
{
    vela_history kept = *history;
    kept.count = kept.applied = 0;
    for (size_t i = 0; i < history->count; i++) {
        if (history->changes[i].file_step) {
            kept.changes[kept.count++] = history->changes[i];
            kept.applied += i < history->applied;
        }
    }
    *history = (vela_history){0};
    return kept;
}

/* A frame's share of the new scene's nodes. */
static bool build(vela_document *document, bool *is_whole, vela_error *error)
{
    vela_document_task *task = &document->task;
    /* Stopping destroys the nodes that were made while playing, as the new ones would be. */
    if (document->before_play)
        vela_document_stop(document, NULL);
    if (!task->live) {
        task->live =
            vela_live_stage_begin(document->desc.scene, (vela_node){0}, task->stage, error);
        task->stage = NULL;
    }
    float progress = 0;
    double end = vela_document_clock() + BUILD_SECONDS;
    do {
        if (!task->live || !vela_live_stage_build(task->live, BUILD_STEPS, &progress, error))
            return false;
    } while (progress < 1 && vela_document_clock() < end);
    task->progress = 0.5f + progress / 2;
    *is_whole = progress >= 1;
    return true;
}

static bool take_stage(vela_document *document, vela_error *error)
{
    vela_document_task *task = &document->task;
    bool is_whole;
    if (!build(document, &is_whole, error))
        return false;
    if (!is_whole)
        return true;
    vela_history kept = task->reopens ? take_file_steps(&document->history) : (vela_history){0};
    vela_stage *stage = vela_live_stage_stage(task->live);
    vela_document_put_away(document);
    document->history = kept;
    document->live = task->live;
    document->stage = stage;
    vela_document_track_files(document, NULL); /* The first edit tries again. */
    task->live = NULL;
    if (task->reopens)
        vela_document_set_target(document, task->target.text, NULL);
    document->openings += !task->reopens;
    vela_journal_open(document);
    vela_document_note_change(document, true);
    uint32_t count;
    const vela_stage_fault *faults = vela_stage_faults(stage, &count);
    for (uint32_t i = 0; i < count; i++)
        vela_log(&document->desc.logger, VELA_LOG_WARNING, "%s", faults[i].message);
    return true;
}

bool vela_document_open(vela_document *document, const char *path, vela_error *error)
{
    return vela_document_start(document, "Opening", path, compose, take_stage, error);
}

bool vela_document_is_opening(const vela_document *document)
{
    return document->task.name && document->task.run == compose;
}

static bool load_model(vela_document *document, vela_error *error)
{
    return await_asset(document, document->task.path.text, error);
}

static bool place_model(vela_document *document, vela_error *error)
{
    const vela_document_task *task = &document->task;
    /* It is a step of its own, although the user may be in the middle of a drag by now. */
    bool in_gesture = document->history.in_gesture;
    vela_document_end_gesture(document);
    vela_node node =
        vela_document_place(document, task->parent, task->path.text, task->position, error);
    document->history.in_gesture = in_gesture;
    return node.id;
}

bool vela_document_place_later(vela_document *document, vela_node parent, const char *path,
                               vela_vec3 position, vela_error *error)
{
    if (!vela_document_require_editable(document, error) ||
        !vela_document_start(document, "Placing", path, load_model, place_model, error))
        return false;
    document->task.parent = parent;
    document->task.position = position;
    return true;
}
