/* A program as its files describe it: GLSL, with what it declares and includes picked out, and the
 * settings of its effect. Nothing here depends on a variant, a pass or a device. */
#ifndef VELA_RENDER_PROGRAM_H
#define VELA_RENDER_PROGRAM_H

#include "base/containers/arena.h"
#include "base/containers/array.h"
#include "render/signature/layout.h"

enum {
    VELA_MOST_PORTS = 16,
    VELA_MOST_MODULES = 512,
    VELA_MOST_UNIFORMS = 1024,
    VELA_MOST_SHADER_FILES = 256,
    VELA_MOST_SHADER_BYTES = 1 << 20, /* Of one file. */
};

typedef enum vela_shader_stage {
    VELA_STAGE_VERTEX,
    VELA_STAGE_FRAGMENT,
    VELA_STAGE_COMPUTE,
    VELA_STAGE_COUNT,
} vela_shader_stage;

typedef struct vela_glsl vela_glsl;

typedef struct vela_source_line {
    const vela_glsl *file;
    uint32_t line;
} vela_source_line;

/* Part of a file's text. */
typedef struct vela_passage {
    vela_source_line from;
    const char *start, *end;
} vela_passage;

/* A passage that is not copied as it stands: an #include, or a declaration that needs a binding. */
typedef struct vela_mark {
    vela_passage passage;
    const vela_glsl *included;
    bool conditional; /* It lies within an #if. */
    uint32_t uniform; /* Its position in the program, if nothing is included. */
} vela_mark;

typedef struct vela_port {
    vela_word type, name;
    bool in, out; /* With neither, it is cut off from the graph and given zero. */
} vela_port;

/* A GLSL function whose parameters are its typed, named inputs and outputs:
 *
 *     #pragma module fragment COLORS !UNLIT     the stage, then what must be defined or not
 *     material uniform float strength = 1.0;    what it needs
 *     void tint(in vec4 color, inout vec4 base_color) { ... }
 *
 * It runs to the next such line, and its function is its last that returns void. */
typedef struct vela_module {
    vela_word name;
    vela_shader_stage stage;
    const char *conditions;
    vela_passage passage;
    vela_source_line function;
    uint32_t port_count;
    vela_port ports[VELA_MOST_PORTS];
} vela_module;

struct vela_glsl {
    const char *name;    /* From the folder of the program's first file. */
    const char *shown;   /* In messages. */
    uint32_t number;     /* Its position in the program. */
    char *text;          /* Comments, values and #version are blanked, and lines end with LF. */
    vela_passage shared; /* All that comes before its first module. */
    VELA_ARRAY(vela_mark) marks;
    VELA_ARRAY(vela_module) modules;
};

typedef struct vela_declaration {
    vela_uniform uniform;
    vela_source_line at;
} vela_declaration;

typedef struct vela_define {
    vela_word name;
    const char *value;
} vela_define;

typedef enum vela_program_kind {
    VELA_PROGRAM_SURFACE,
    VELA_PROGRAM_SCREEN,
    VELA_PROGRAM_COMPUTE,
} vela_program_kind;

/* In each of these, zero leaves the choice to the material. */
typedef enum vela_blend {
    VELA_BLEND_NONE = 1,
    VELA_BLEND_ALPHA,
    VELA_BLEND_ADD,
    VELA_BLEND_MULTIPLY,
} vela_blend;

typedef enum vela_cull {
    VELA_CULL_NONE = 1,
    VELA_CULL_BACK,
    VELA_CULL_FRONT,
} vela_cull;

typedef enum vela_depth_use {
    VELA_DEPTH_IGNORE = 1,
    VELA_DEPTH_TEST,
    VELA_DEPTH_WRITE, /* And test. */
} vela_depth_use;

typedef struct vela_raster_state {
    uint8_t blend, cull, depth;
} vela_raster_state;

/* Gives the bytes of a file, which last until the program has been read. */
typedef bool vela_file_reader(void *user, const char *name, const char **text, size_t *size,
                              vela_error *error);

typedef struct vela_program {
    vela_arena arena;
    const char *name;   /* Of its first file, as shown. */
    const char *folder; /* Shown before the names of files: "" or ending with a slash. */
    vela_file_reader *read;
    void *reader;

    vela_program_kind kind;
    vela_raster_state raster;
    const char *queue; /* NULL leaves it to the material. */
    VELA_ARRAY(vela_define) defines;

    VELA_ARRAY(vela_glsl *) files;
    VELA_ARRAY(vela_declaration) declarations; /* One for each name. */
    VELA_ARRAY(vela_passage) extensions;
    /* It is made of either of these. */
    VELA_ARRAY(const vela_module *) modules;
    const vela_glsl *preambles[VELA_STAGE_COUNT], *stages[VELA_STAGE_COUNT];
} vela_program;

/* program.c */

void vela_program_free(vela_program *program);
/* The name of the file that `path` means within the file `from`. It lies in the arena. */
const char *vela_program_resolve(vela_program *program, const char *from, const char *path,
                                 vela_error *error);
const char *vela_program_show(vela_program *program, const char *name, vela_error *error);
/* Reads a file that comes with Vela, or else asks the reader. */
bool vela_program_read_file(const vela_program *program, const char *name, const char **text,
                            size_t *size, vela_error *error);
/* Reads a GLSL file with all that it includes, unless that is done. */
const vela_glsl *vela_program_add_glsl(vela_program *program, const char *name, vela_error *error);
/* Whether any of its GLSL has this word, so that defining it could matter. */
bool vela_program_mentions(const vela_program *program, const char *word);
/* Whether a passage, or a file that it includes, can discard a fragment or set its depth. */
bool vela_passage_affects_depth(vela_passage passage);
/* NULL if there is none. */
vela_declaration *vela_program_declaration(const vela_program *program, const char *name);

/* modules.c */

/* Stands for the value of a port that is cut off. */
#define VELA_NO_VALUE "0"

/* Puts the ports that `original` calls `own` on another value, in `copy`, which is the module at
 * `position` in its program. Returns whether there was any. */
bool vela_module_rewire(vela_module *copy, const vela_module *original, uint32_t position,
                        const char *own, const char *value);

/* Fails with "FILE:LINE: " and the message. Returns false. */
bool vela_fail_at(vela_source_line at, vela_error *error, const char *format, ...)
    VELA_PRINTF(3, 4);

#endif
