/* Effects as assets. An effect's content is a copy of each file that it was made from, so a
 * renderer reads it as the importer did, and a pack needs none of those files. */
#ifndef VELA_RENDER_EFFECT_H
#define VELA_RENDER_EFFECT_H

#include <vela/effect.h>
#include <vela/importer.h>

#include "assets/yaml/yaml.h"
#include "render/shader/program.h"

enum {
    VELA_EFFECT_VERSION = 1 /* Of ".effect", ".shader", ".material" and ".values" files. */
};

/* An asset, or else one that comes with Vela. It is filled up with zeroes, to be a table's key. */
typedef struct vela_effect_name {
    vela_asset asset;
    char builtin[32]; /* Such as "vela/sky.shader". */
} vela_effect_name;

/* settings.c */

/* Start `program` with its arena, folder and reader. It is freed even if this fails. Messages name
 * the file, unless it is the first and `name_first` is false. */
bool vela_program_read(vela_program *program, const char *file, bool name_first, vela_error *error);
/* The same for an effect's content. */
bool vela_program_from_effect(vela_program *program, const vela_effect *effect, vela_error *error);
/* Adds the modules of a GLSL file or a ".shader", by its resolved name. */
bool vela_program_add_listed(vela_program *program, const char *name, vela_error *error);

/* An item of `modules`. */
typedef struct vela_listing {
    const vela_yaml *file, *wires; /* The second may be NULL. */
    bool is_placed;
    float at[2];
} vela_listing;

bool vela_read_listing(const vela_yaml *item, vela_listing *listing, vela_error *error);
/* The numbers of a value: one, true or false, or lists of those. Fails past `most`. */
bool vela_read_numbers(const vela_yaml *node, uint32_t most, float *numbers, uint32_t *count,
                       vela_error *error);

/* effect.c */

/* Fails on a file that is not text. */
bool vela_effect_text_of(const vela_source *source, const char *name, const char **text,
                         size_t *size, vela_error *error);
/* For an importer whose file names an effect. */
bool vela_effect_link(vela_import *import, const char *path, vela_effect_name *name,
                      vela_error *error);

/* material_file.c */

void *vela_material_import(void *user, vela_import *import, vela_source *file, vela_error *error);

#endif
