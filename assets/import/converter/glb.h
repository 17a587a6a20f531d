/* Writing a GLB. In the JSON that is passed in as a format, ' stands for ". */
#ifndef VELA_ASSETS_IMPORT_CONVERTER_GLB_H
#define VELA_ASSETS_IMPORT_CONVERTER_GLB_H

#include "assets/import/converter/parent.h"

/* The items of a JSON array, or the members of an object. */
typedef struct json_list {
    vela_text text;
    int count;
} json_list;

/* Returns the item's index. */
int json_add(json_list *list, const char *format, ...) VELA_PRINTF(2, 3);
const char *json_items(const json_list *list);
/* With its quotes. A byte that is not UTF-8 is taken as Latin-1. */
char *json_string(const char *text);
char *json_floats(const void *values, size_t count);

typedef struct glb {
    json_list views, accessors, images, samplers, textures, materials, meshes, skins, cameras,
        lights, nodes, roots, animations;
    vela_text binary;
} glb;

typedef enum glb_component {
    GLB_UINT16 = 5123,
    GLB_UINT32 = 5125,
    GLB_FLOAT = 5126,
} glb_component;

/* Both copy the data, and return an index. `width` components make each of `count` elements. */
int glb_view(glb *out, const void *bytes, size_t size);
int glb_accessor(glb *out, glb_component component, uint32_t width, const void *data, size_t count);
_Noreturn void glb_send(glb *out);

#endif
