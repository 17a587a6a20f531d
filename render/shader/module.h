/* Shader modules. A GLSL file holds any number, each a function whose parameters are its typed,
 * named inputs and outputs:
 *
 *     #pragma module fragment COLORS !UNLIT     the stage, then features that must be on or off
 *     #include "material.glsl"                  once for each stage, whoever asks for it
 *     void tint(in vec4 color, inout vec4 base_color) { ... }
 *
 * A module runs to the next such line, and its function is the first to start a line with `void`.
 */
#ifndef VELA_RENDER_MODULE_H
#define VELA_RENDER_MODULE_H

#include "base/memory.h"

enum {
    VELA_MOST_PORTS = 12,
    VELA_LONGEST_WORD = 47,
};

typedef char vela_word[VELA_LONGEST_WORD + 1];

typedef struct vela_shader_file {
    const char *name, *text;
} vela_shader_file;

typedef enum vela_stage {
    VELA_STAGE_VERTEX,
    VELA_STAGE_FRAGMENT,
    VELA_STAGE_COUNT,
} vela_stage;

typedef struct vela_port {
    vela_word type, name;
    bool in, out;
} vela_port;

typedef struct vela_module {
    vela_word name;
    vela_stage stage;
    uint32_t required, excluded; /* Features. */
    const char *text, *end;      /* Within its file. */
    uint32_t port_count;
    vela_port ports[VELA_MOST_PORTS];
} vela_module;

/* Where the first module at or after `text` starts, or NULL. */
const char *vela_module_find(const char *text);

/* Reads the module at `start`. `feature_names` names each bit, and ends with NULL. An error names
 * the file and the line. */
bool vela_module_parse(const vela_shader_file *file, const char *start,
                       const char *const *feature_names, vela_module *module, vela_error *error);

#endif
