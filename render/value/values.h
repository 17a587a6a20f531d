/* The value graph: a tree of groups and lists of numbers, found by path, which fills the blocks of
 * frames and passes. A uniform's name is a path with '_' for each '/'. In a pass, the path is tried
 * first below the group that has the pass's name. */
#ifndef VELA_RENDER_VALUES_H
#define VELA_RENDER_VALUES_H

#include <vela/graphviz.h>
#include <vela/log.h>

#include "render/signature/signature.h"

enum {
    VELA_MOST_NUMBERS = VELA_LARGEST_BLOCK / sizeof(float),
    VELA_LONGEST_VALUE_PATH = 255,
};

typedef struct vela_values {
    vela_allocator allocator;
    vela_graph *graph;
    vela_component numbers_kind;
    uint64_t revision; /* Changes with any number. */
    uint64_t shape;    /* Changes when a value comes or goes, or changes its length. */
} vela_values;

/* `values` must not move, and is freed even if this fails. */
bool vela_values_start(vela_values *values, vela_allocator allocator, vela_error *error);
void vela_values_free(vela_values *values);

/* What a user may set: a well-formed path outside "/vela", and finite numbers. */
bool vela_values_check(const char *path, const float *numbers, uint32_t count, vela_error *error);
/* Fails if the path is that of a group, runs through a value, or gives another's uniform. The
 * values of the file `leaving`, if that is not zero, are not in the way. */
bool vela_values_check_place(const vela_values *values, const char *path, uint64_t leaving,
                             vela_error *error);

/* `owner` is the file that sets it, or zero. */
bool vela_values_set(vela_values *values, const char *path, const float *numbers, uint32_t count,
                     uint64_t owner, vela_error *error);
/* NULL if there is none. Valid until the next change. */
const float *vela_values_get(const vela_values *values, const char *path, uint32_t *count);
/* Removes those that a file was the last to set. */
void vela_values_remove_owned(vela_values *values, uint64_t owner);

/* Brings the bytes of a frame's or a pass's block up to date. Names are looked up only after a
 * change of shape, when a value that does not fit its uniform is logged and left out. */
bool vela_values_fill(const vela_values *values, vela_signature *signature, uint32_t block,
                      const vela_logger *logger, vela_error *error);

bool vela_values_show(const vela_values *values, const vela_signature *signature,
                      vela_graph_viewer viewer, vela_error *error);

#endif
