/* Cooks a fixture's folder, into a hidden folder inside it. */
#ifndef VELA_TESTS_ASSETS_COOKING_H
#define VELA_TESTS_ASSETS_COOKING_H

#include "tests/assets/import/models.h"

#include <vela/cook.h>
#include <vela/project.h>

#define PACK ".out/game.pack"

/* Fails the test if the cook fails. `name` is the pack's, within the folder. */
vela_cook_counts cook_into(fixture *test, const char *name);
#define assert_cooks(test, to_cook, to_find)                                                       \
    do {                                                                                           \
        vela_cook_counts counts_ = cook_into(test, PACK);                                          \
        assert_int_equal(counts_.cooked, to_cook);                                                 \
        assert_int_equal(counts_.cached, to_find);                                                 \
    } while (0)

/* A vela_assets on a pack, with no importers. The caller destroys it. */
vela_assets *open_pack(fixture *test, const char *name);
vela_asset must_load(vela_assets *assets, const char *path);

/* The caller frees it. */
vela_text read_file(fixture *test, const char *name);
void remove_tree(fixture *test, const char *name);

/* /m.glb, which is model_of_everything, and /side.png. */
void write_everything(fixture *test);
/* A sidecar for `name`. `settings` is "" or "key: value". */
void write_sidecar(fixture *test, const char *name, unsigned number, const char *settings);

#endif
