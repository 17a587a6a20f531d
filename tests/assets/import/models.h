/* Builds glTF files. JSON is written with ' for ". */
#ifndef VELA_TESTS_ASSETS_MODELS_H
#define VELA_TESTS_ASSETS_MODELS_H

#include "base/containers/text.h"
#include "tests/assets/fixture.h"

enum {
    INT8 = 5120,
    UINT8,
    INT16,
    UINT16,
    UINT32 = 5125,
    FLOAT,
};

/* Start one zeroed. Views and accessors are numbered in the order added. */
typedef struct model {
    vela_text binary, views, accessors;
    int view_count;
} model;

/* `more` is "" or further members, each with a comma before it. Returns the view's index. */
int model_view(model *build, const void *bytes, size_t size, const char *more);
void model_accessor(model *build, const char *members, ...) VELA_PRINTF(2, 3);
/* A view, and an accessor of all of it. */
void model_array(model *build, int component, const char *type, const void *bytes, size_t size);
#define model_floats(build, type, ...)                                                             \
    model_array(build, FLOAT, type, (float[]){__VA_ARGS__}, sizeof(float[]){__VA_ARGS__})
/* A triangle's positions. */
void model_triangle(model *build);
void model_png(model *build, uint8_t red);

/* Ends the builder, and gives a .glb with these further members. The caller frees it. */
vela_text model_finish(model *build, const char *members);
/* The same, written as /m.glb and loaded afresh. */
const vela_prefab *model_load(fixture *test, model *build, const char *members);
/* Writes JSON to a file. */
void model_write_json(fixture *test, const char *name, const char *json);

/* A .glb that uses most of the format, and needs the file side.png. */
vela_text model_of_everything(void);

#endif
