/* The shader graph: an ordered list of modules (module.h), wired by name, and the GLSL made of it.
 *
 * An input takes the last value of its name that an earlier module of its stage wrote. A fragment
 * input that has none becomes a varying, and a vertex input that has none is an attribute. Modules
 * that lead to neither `clip_position` nor `fragment_color` drop out. */
#ifndef VELA_RENDER_SHADER_H
#define VELA_RENDER_SHADER_H

#include <vela/component.h>
#include <vela/graphviz.h>

#include "base/array.h"
#include "base/text.h"
#include "render/shader/module.h"

typedef struct vela_attribute {
    const char *type, *name;
    uint32_t location;
} vela_attribute;

/* Each list ends with a null name. All of it must outlast the shader. */
typedef struct vela_shader_library {
    const vela_shader_file *files;
    const vela_attribute *attributes;
    const char *const *feature_names; /* Those that are on are also defined as macros. */
} vela_shader_library;

typedef struct vela_shader_desc {
    const vela_shader_library *library;
    const char *const *files; /* Whose modules it has, in order; up to a NULL. */
    uint32_t features;
    vela_allocator allocator;
} vela_shader_desc;

typedef enum vela_wire_kind {
    VELA_WIRE_VALUE,
    VELA_WIRE_VARYING,
} vela_wire_kind;

/* Each edge carries the number of the port that it feeds, as a uint32_t. */
typedef struct vela_shader {
    vela_shader_desc desc;
    vela_graph *graph;
    vela_component module_kind, attribute_kind;
    VELA_ARRAY(vela_vertex) modules; /* Those in use, in order. */
} vela_shader;

/* `shader` is freed even if this fails, as it does on an input with no producer or with two, and on
 * a wire between different types. */
bool vela_shader_wire(vela_shader *shader, const vela_shader_desc *desc, vela_error *error);
void vela_shader_free(vela_shader *shader);

static inline const vela_module *vela_shader_module(const vela_shader *shader, uint32_t position)
{
    return vela_component_get(shader->graph, shader->modules.items[position], shader->module_kind);
}

/* Fails with VELA_ERROR_NOT_FOUND. */
const vela_shader_file *vela_shader_find_file(const vela_shader_library *library, const char *name,
                                              vela_error *error);

/* These append the whole source of a stage: of a wired shader, or of one plain file. */
bool vela_shader_generate(const vela_shader *shader, vela_stage stage, vela_text *source,
                          vela_error *error);
bool vela_shader_expand(const vela_shader_library *library, const char *name, vela_text *source,
                        vela_error *error);

bool vela_shader_write_graphviz(const vela_shader *shader, FILE *file, vela_error *error);

#endif
