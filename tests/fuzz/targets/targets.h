/* What fuzz_targets is made of. */
#ifndef VELA_TESTS_FUZZ_TARGETS_H
#define VELA_TESTS_FUZZ_TARGETS_H

#include "tests/fuzz/fuzz.h"

/* assets.c */

/* Gives the run new assets with every importer, on a folder or a pack. */
bool fuzz_mount(fuzz_run *run, const char *folder);
/* Writes the stock and the input to the run's folder, and mounts that. */
bool fuzz_mount_files(fuzz_run *run);
/* False if the input has files in .vela: such a scan would move files by the paths in them. */
bool fuzz_may_scan_to_write(const fuzz_run *run);
/* The path of the first file. */
typedef struct fuzz_path {
    char text[64];
} fuzz_path;
fuzz_path fuzz_first_path(const fuzz_run *run);
/* Of the first file, for choices that an input makes alike on each run. */
uint64_t fuzz_hash(const fuzz_run *run);
/* Mounts the files, and loads the first. */
vela_asset fuzz_load(fuzz_run *run);
/* With a component that has a field of each kind. NULL if memory is short. */
vela_scene *fuzz_create_scene(fuzz_run *run);
/* Reads all the content that has loaded, as a renderer would. */
void fuzz_read_content(fuzz_run *run);
/* Spawns a prefab, and plays its clips. Other assets are ignored. */
void fuzz_spawn(fuzz_run *run, vela_asset prefab);
/* Cooks the mounted folder to this file in it. */
#define FUZZ_PACK ".cooked/game.pack"
bool fuzz_cook(fuzz_run *run);

/* The targets, and what converts their seeds. */

bool fuzz_asset(fuzz_run *run);
void fuzz_make_glb(fuzz_run *run, vela_text *input);
bool fuzz_usd_layer(fuzz_run *run);
bool fuzz_usd_stage(fuzz_run *run);
bool fuzz_save(fuzz_run *run);
void fuzz_make_save(fuzz_run *run, vela_text *input);
bool fuzz_move(fuzz_run *run);
bool fuzz_pack(fuzz_run *run);
void fuzz_make_pack(fuzz_run *run, vela_text *input);
bool fuzz_sidecar(fuzz_run *run);
bool fuzz_index(fuzz_run *run);
void fuzz_make_index(fuzz_run *run, vela_text *input);
bool fuzz_effect(fuzz_run *run);
bool fuzz_shader_graph(fuzz_run *run);
bool fuzz_pipeline(fuzz_run *run);
bool fuzz_trigger(fuzz_run *run);
bool fuzz_bindings(fuzz_run *run);
bool fuzz_recording(fuzz_run *run);
bool fuzz_journal(fuzz_run *run);

#endif
