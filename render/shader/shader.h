/* One variant of a program: its shader graph, and the GLSL that the driver is given.
 *
 * The graph is the program's modules in order, wired by name. An input takes the last value of its
 * name that an earlier module of its stage wrote. A fragment input that has none becomes a varying,
 * and a vertex input that has none is an attribute. Modules that lead to neither `clip_position`
 * nor a colour drop out, unless they discard or set depth. With DEPTH_ONLY there are no colours. */
#ifndef VELA_RENDER_SHADER_H
#define VELA_RENDER_SHADER_H

#include <vela/component.h>
#include <vela/graphviz.h>

#include "base/containers/text.h"
#include "render/shader/builtin.h"
#include "render/shader/program.h"
#include "render/signature/signature.h"

enum {
    VELA_SHADER_OUTPUTS = 4
};

/* The value that goes to each colour attachment. */
extern const char *const vela_output_names[VELA_SHADER_OUTPUTS];

typedef enum vela_wire_kind {
    VELA_WIRE_VALUE,
    VELA_WIRE_VARYING,
} vela_wire_kind;

/* Each edge carries the number of the port that it feeds, as a uint32_t. Plain GLSL has none. */
typedef struct vela_shader {
    const vela_program *program;
    const char *const *features; /* Those that are on, up to a NULL. */
    vela_graph *graph;
    vela_component module_kind, attribute_kind; /* A pointer to the one, and the other itself. */
    VELA_ARRAY(vela_vertex) modules;            /* Those in use, in order. */
    bool depth_only;
    const char *output_types[VELA_SHADER_OUTPUTS]; /* NULL where nothing is produced. */
} vela_shader;

/* wire.c */

/* Both arguments must outlast `shader`, which is freed even if this fails, as it does on an input
 * with no producer or with two, and on a wire between different types. */
bool vela_shader_wire(vela_shader *shader, const vela_program *program, const char *const *features,
                      vela_error *error);
void vela_shader_free(vela_shader *shader);
bool vela_shader_defines(const vela_shader *shader, const char *name, size_t length);
bool vela_shader_show(const vela_shader *shader, vela_graph_viewer viewer, vela_error *error);

/* Those of a mesh with normals and UVs, for which a program is checked as it loads. */
extern const char *const vela_usual_features[];

enum {
    VELA_FROM_NOTHING = -1,
    VELA_FROM_MESH = -2
};

typedef struct vela_module_survey {
    bool is_on, is_used;              /* Its conditions hold; it does not drop out. */
    int32_t sources[VELA_MOST_PORTS]; /* Of inputs: a position in the program, or the above. */
    vela_error fault;
} vela_module_survey;

/* Wires the usual variant, and goes on past faults. `modules` is zeroed, and has one more than the
 * program: its inputs are clip_position and fragment_color. Fails only if memory is short. */
bool vela_shader_survey(const vela_program *program, vela_module_survey *modules,
                        vela_error *error);

static inline const vela_module *vela_shader_module(const vela_shader *shader, uint32_t position)
{
    return (const vela_module *)vela_pointer_at(
        vela_component_get(shader->graph, shader->modules.items[position], shader->module_kind));
}

/* From a line of generated GLSL on, where its lines came from. */
typedef struct vela_line_origin {
    uint32_t line;
    vela_source_line from; /* With no file, they were made up. */
} vela_line_origin;

/* Start one with the allocator of its text. */
typedef struct vela_stage_source {
    vela_text text; /* Empty if the program lacks the stage. */
    VELA_ARRAY(vela_line_origin) origins;
    bool lacks_main;
} vela_stage_source;

/* generate.c */

/* `place` is the program's vertex in the signature. */
bool vela_shader_generate(const vela_shader *shader, const vela_signature *signature,
                          vela_vertex place, vela_shader_stage stage, vela_stage_source *source,
                          vela_error *error);
void vela_stage_source_free(vela_stage_source *source);

/* driver_log.c */

/* Fails with a driver's log, in which each line number is now the user's own file and line. */
bool vela_fail_with_log(const vela_program *program, const vela_stage_source *source,
                        const char *log, vela_error *error);

#endif
