/* Saved bindings, and recordings of input. */
#include "tests/fuzz/targets/targets.h"

#include "app/actions/actions.h"
#include "app/replay/recording.h"

#include <limits.h>
#include <stdlib.h>

enum {
    MOST_FRAMES = 200
};

typedef struct player {
    vela_input input;
    vela_actions actions;
} player;

static player *create_player(const fuzz_run *run)
{
    player *made = calloc(1, sizeof *made);
    fuzz_require(made);
    made->input.actions = &made->actions;
    made->actions.allocator = run->allocator;
    fuzz_require(vela_action_add(&made->input, "jump", "Space, Gamepad South", NULL));
    fuzz_require(vela_action_add(&made->input, "move", "W/A/S/D, Left Stick", NULL));
    return made;
}

bool fuzz_bindings(fuzz_run *run)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/bindings", run->folder);
    fuzz_write(run->folder, "bindings", run->files.items[0].bytes, run->files.items[0].size);
    player *first = create_player(run), *second = create_player(run);
    bool ok = fuzz_check(run, vela_actions_load(&first->input, path, &run->error));
    fuzz_expect(run,
                vela_actions_save(&first->input, path, &run->error) &&
                    vela_actions_load(&second->input, path, &run->error),
                "bindings that were saved load");
    const char *name;
    for (uint32_t i = 0; (name = vela_action_at(&first->input, i)); i++) {
        vela_action_text before = vela_action_bindings(&first->input, name);
        vela_action_text after = vela_action_bindings(&second->input, name);
        fuzz_require(strcmp(before.text, after.text) == 0);
    }
    free(first);
    free(second);
    return ok;
}

bool fuzz_recording(fuzz_run *run)
{
    const fuzz_file *file = &run->files.items[0];
    vela_replay replay = {run->allocator};
    player *playing = create_player(run);
    bool ok = fuzz_check(run, vela_replay_parse(&replay, file->bytes, file->size, &run->error));
    for (int frame = 0; ok && frame < MOST_FRAMES && vela_replay_is_playing(&replay); frame++) {
        playing->input.seconds = vela_replay_next_frame(&replay, &playing->input).seconds;
        vela_input_advance(&playing->input);
        vela_actions_update(&playing->input);
    }
    vela_replay_close(&replay);
    free(playing);
    return ok;
}
