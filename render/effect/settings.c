/* Reads a program from its first file: plain GLSL, or the YAML of a ".shader" or an ".effect". */
#include "render/effect/effect.h"

#include "render/shader/builtin.h"
#include "render/shader/scanner.h"

typedef struct reading {
    vela_program *program;
    uint32_t depth, files; /* Of YAML. */
    vela_error *error;
} reading;

enum {
    MOST_DEPTH = 8
};

static bool has_extension(const char *name, const char *extension)
{
    const char *dot = strrchr(name, '.');
    return dot && !strcasecmp(dot + 1, extension);
}

static bool is_yaml(const char *name)
{
    return has_extension(name, "shader") || has_extension(name, "effect");
}

static bool add_stage(const reading *in, vela_shader_stage stage, const char *name)
{
    vela_program *program = in->program;
    const char *preamble = program->kind != VELA_PROGRAM_SURFACE ? "vela/frame.glsl"
                           : stage == VELA_STAGE_VERTEX          ? "vela/object.glsl"
                                                                 : "vela/samplers.glsl";
    if (!(program->preambles[stage] = vela_program_add_glsl(program, preamble, in->error)) ||
        !(program->stages[stage] = vela_program_add_glsl(program, name, in->error)))
        return false;
    const vela_glsl *file = program->stages[stage];
    return !file->modules.count ||
           vela_fail_at(file->modules.items[0].passage.from, in->error,
                        "a file of modules goes under 'modules', and cannot be a whole stage");
}

static bool add_screen(const reading *in, const char *fragment)
{
    in->program->kind = VELA_PROGRAM_SCREEN;
    return add_stage(in, VELA_STAGE_VERTEX, "vela/screen.vert") &&
           add_stage(in, VELA_STAGE_FRAGMENT, fragment);
}

static bool add_compute(const reading *in, const char *name)
{
    in->program->kind = VELA_PROGRAM_COMPUTE;
    return add_stage(in, VELA_STAGE_COMPUTE, name);
}

static bool add_modules(const reading *in, const char *name)
{
    vela_program *program = in->program;
    const vela_glsl *file = vela_program_add_glsl(program, name, in->error);
    if (!file)
        return false;
    if (!file->modules.count)
        return vela_fail(in->error, VELA_ERROR_FORMAT, "%s has no line '#pragma module'",
                         file->shown);
    for (uint32_t i = 0; i < file->modules.count; i++) {
        const vela_module *module = &file->modules.items[i];
        if (!module->port_count)
            return vela_fail_at(module->function.file ? module->function : module->passage.from,
                                in->error,
                                "a module ends with a void function of 1 to %d parameters, such as "
                                "(in vec2 uv0, inout vec4 base_color)",
                                VELA_MOST_PORTS);
        if (program->modules.count == VELA_MOST_MODULES)
            return vela_fail(in->error, VELA_ERROR_LIMIT, "a program may have %d modules",
                             VELA_MOST_MODULES);
        for (uint32_t other = 0; other < program->modules.count; other++)
            if (program->modules.items[other]->passage.start == module->passage.start)
                return vela_fail(in->error, VELA_ERROR_FORMAT, "%s is listed twice", file->shown);
        if (!vela_array_push(&program->arena.allocator, &program->modules, module))
            return vela_fail_memory(in->error);
    }
    return true;
}

static bool read_program(reading *in, const char *name, bool named);

static bool add_listed(reading *in, const char *name)
{
    return is_yaml(name) ? read_program(in, name, true) : add_modules(in, name);
}

bool vela_program_add_listed(vela_program *program, const char *name, vela_error *error)
{
    return add_listed(&(reading){program, .error = error}, name);
}

/* Adds the file that a node names, as the key asks. */
static bool add_file(reading *in, const char *from, const char *key, const vela_yaml *node)
{
    if (!vela_yaml_expect(node, VELA_YAML_TEXT, in->error))
        return false;
    vela_program *program = in->program;
    const char *name = vela_program_resolve(program, from, node->text, in->error);
    bool ok;
    if (!name)
        return false;
    if (!strcmp(key, "program"))
        ok = read_program(in, name, true);
    else if (!strcmp(key, "modules"))
        ok = add_listed(in, name);
    else if (!strcmp(key, "compute"))
        ok = add_compute(in, name);
    else if (!strcmp(key, "vertex"))
        ok = add_stage(in, VELA_STAGE_VERTEX, name);
    else if (program->stages[VELA_STAGE_VERTEX])
        ok = add_stage(in, VELA_STAGE_FRAGMENT, name);
    else
        ok = add_screen(in, name);
    if (ok && program->modules.count &&
        (program->stages[VELA_STAGE_FRAGMENT] || program->stages[VELA_STAGE_COMPUTE]))
        return vela_yaml_fail(node, in->error, "modules cannot be mixed with whole stages");
    return ok || vela_error_prefix(in->error, "line %u", node->line);
}

bool vela_read_listing(const vela_yaml *item, vela_listing *listing, vela_error *error)
{
    *listing = (vela_listing){item};
    if (item->kind == VELA_YAML_MAP) {
        const vela_yaml *at = vela_yaml_get(item, "at");
        *listing = (vela_listing){vela_yaml_get(item, "file"), vela_yaml_get(item, "wires"), at};
        if (!vela_yaml_check_keys(item, "file at wires", error) ||
            !vela_yaml_floats(at, 2, 2, listing->at, error) ||
            !vela_yaml_expect(listing->wires, VELA_YAML_MAP, error))
            return false;
    }
    if (!listing->file || !*listing->file->text)
        return vela_yaml_fail(item, error, "a module needs a file");
    for (const vela_yaml *wire = listing->wires ? listing->wires->first : NULL; wire;
         wire = wire->next)
        if (!vela_is_word(wire->key, strlen(wire->key)) ||
            (strcmp(wire->text, VELA_NO_VALUE) != 0 &&
             !vela_is_word(wire->text, strlen(wire->text))))
            return vela_yaml_fail(wire, error, "a wire is PARAMETER: VALUE, or PARAMETER: 0");
    return true;
}

/* The modules from `first` on become copies, whose ports are on other values. */
static bool rewire(const reading *in, uint32_t first, const vela_yaml *wires)
{
    vela_program *program = in->program;
    uint32_t count = program->modules.count - first;
    const vela_module **modules = program->modules.items + first;
    vela_module *copies = vela_arena_allocate(&program->arena, count, sizeof *copies);
    if (!copies)
        return vela_fail_memory(in->error);
    for (uint32_t i = 0; i < count; i++)
        copies[i] = *modules[i];
    for (const vela_yaml *wire = wires->first; wire; wire = wire->next) {
        bool found = false;
        for (uint32_t i = 0; i < count; i++)
            found |= vela_module_rewire(&copies[i], modules[i], first + i, wire->key, wire->text);
        if (!found)
            return vela_yaml_fail(wire, in->error, "no module of that file has a parameter '%s'",
                                  wire->key);
    }
    for (uint32_t i = 0; i < count; i++)
        modules[i] = &copies[i];
    return true;
}

static bool add_listing(reading *in, const char *from, const vela_yaml *item)
{
    vela_listing listing;
    uint32_t first = in->program->modules.count;
    return vela_read_listing(item, &listing, in->error) &&
           add_file(in, from, "modules", listing.file) &&
           (!listing.wires || rewire(in, first, listing.wires));
}

static bool read_sources(reading *in, const char *name, const vela_yaml *top)
{
    const vela_yaml *program = vela_yaml_get(top, "program"),
                    *modules = vela_yaml_get(top, "modules");
    const vela_yaml *vertex = vela_yaml_get(top, "vertex"),
                    *compute = vela_yaml_get(top, "compute");
    const vela_yaml *fragment = vela_yaml_get(top, "fragment");
    if (!!program + !!modules + !!fragment + !!compute != 1 || (vertex && !fragment))
        return vela_yaml_fail(top, in->error,
                              "the file needs just one of: program, modules, vertex with fragment, "
                              "fragment, compute");
    uint32_t kind = in->program->kind;
    if (!vela_yaml_choice(vela_yaml_get(top, "draws"), "surfaces screen", &kind, in->error) ||
        !vela_yaml_expect(modules, VELA_YAML_LIST, in->error))
        return false;
    in->program->kind = kind;
    const vela_yaml *last = program ? program : compute ? compute : fragment;
    if (!modules)
        return (!vertex || add_file(in, name, vertex->key, vertex)) &&
               add_file(in, name, last->key, last);
    for (const vela_yaml *item = modules->first; item; item = item->next)
        if (!add_listing(in, name, item))
            return false;
    return modules->count || vela_yaml_fail(modules, in->error, "the list of modules is empty");
}

static bool read_define(const reading *in, const vela_yaml *node, bool listed)
{
    if (!vela_yaml_expect(node, VELA_YAML_TEXT, in->error))
        return false;
    const char *name = listed ? node->text : node->key;
    size_t length = listed ? strcspn(name, "= ") : strlen(name);
    vela_define define = {.value =
                              listed ? name + length + strspn(name + length, "= ") : node->text};
    if (!vela_is_word(name, length) || strpbrk(define.value, "\r\n\\") ||
        strstr(define.value, "/*"))
        return vela_yaml_fail(node, in->error, "'%s' is no define: write NAME or NAME=VALUE", name);
    memcpy(define.name, name, length);
    define.value = define.value[0] ? define.value : "1";
    return vela_array_push(&in->program->arena.allocator, &in->program->defines, define) ||
           vela_fail_memory(in->error);
}

static bool read_defines(const reading *in, const vela_yaml *defines)
{
    if (defines && defines->kind == VELA_YAML_TEXT)
        return read_define(in, defines, true);
    for (const vela_yaml *item = defines ? defines->first : NULL; item; item = item->next)
        if (!read_define(in, item, defines->kind == VELA_YAML_LIST))
            return false;
    return true;
}

bool vela_read_numbers(const vela_yaml *node, uint32_t most, float *numbers, uint32_t *count,
                       vela_error *error)
{
    if (node->kind == VELA_YAML_LIST) {
        for (const vela_yaml *item = node->first; item; item = item->next)
            if (!vela_read_numbers(item, most, numbers, count, error))
                return false;
        return node->count || vela_yaml_fail(node, error, "%s has no numbers", node->key);
    }
    if (*count == most)
        return vela_yaml_fail(node, error, "%s may have %u numbers", node->key, most);
    bool truth = false, is_word = vela_yaml_bool(node, &truth, NULL);
    numbers[*count] = truth;
    return (is_word || vela_yaml_float(node, &numbers[*count], error)) && ++*count;
}

static bool read_default(const reading *in, const vela_yaml *node)
{
    char standard[2 * sizeof(vela_word)];
    snprintf(standard, sizeof standard, "vela_%s", node->key);
    vela_declaration *found = vela_program_declaration(in->program, node->key);
    if (!found && vela_program_declaration(in->program, standard))
        return vela_yaml_fail(node, in->error, "%s is for a material to set", node->key);
    if (!found || found->uniform.kind != VELA_UNIFORM_VALUE || found->uniform.items)
        return vela_yaml_fail(
            node, in->error, "the program has no uniform '%s' that is one number, vector or matrix",
            node->key);
    vela_uniform *value = &found->uniform;
    uint32_t count = 0;
    return vela_read_numbers(node, VELA_COUNT_OF(value->initial), value->initial, &count,
                             in->error) &&
           (vela_uniform_takes(value, count) ||
            vela_yaml_fail(node, in->error, "%s has %u numbers, but is a %s", node->key, count,
                           value->type));
}

static bool read_choice(const reading *in, const vela_yaml *node, const char *words,
                        uint8_t *choice)
{
    uint32_t position = *choice;
    bool ok = vela_yaml_choice(node, words, &position, in->error);
    *choice = (uint8_t)position;
    return ok;
}

static bool read_state(const reading *in, const vela_yaml *top)
{
    vela_program *program = in->program;
    const vela_yaml *queue = vela_yaml_get(top, "queue"), *values = vela_yaml_get(top, "values");
    if (!read_choice(in, vela_yaml_get(top, "blend"), "material none alpha add multiply",
                     &program->raster.blend) ||
        !read_choice(in, vela_yaml_get(top, "cull"), "material none back front",
                     &program->raster.cull) ||
        !read_choice(in, vela_yaml_get(top, "depth"), "material ignore test write",
                     &program->raster.depth) ||
        !vela_yaml_text(queue, &program->queue, in->error) ||
        !vela_yaml_expect(values, VELA_YAML_MAP, in->error))
        return false;
    if (queue && queue->text[0] != '/')
        return vela_yaml_fail(queue, in->error, "a queue is a path such as /solid/opaque");
    vela_raster_state raster = program->raster;
    if (program->kind != VELA_PROGRAM_SURFACE &&
        (queue || raster.blend || raster.cull || raster.depth))
        return vela_yaml_fail(top, in->error,
                              "queue, blend, cull and depth are for surfaces; a pass has its own");
    for (const vela_yaml *item = values ? values->first : NULL; item; item = item->next)
        if (!read_default(in, item))
            return false;
    return true;
}

/* What it names is read first, so that its own settings win. */
static bool read_yaml(reading *in, const char *name, const char *text, size_t size)
{
    const vela_yaml *top =
        vela_yaml_parse(&in->program->arena, text, size, VELA_EFFECT_VERSION, in->error);
    return top &&
           vela_yaml_check_keys(top,
                                "version program modules vertex fragment compute draws defines "
                                "values queue blend cull depth ends",
                                in->error) &&
           read_sources(in, name, top) && read_defines(in, vela_yaml_get(top, "defines")) &&
           read_state(in, top);
}

static bool read_program(reading *in, const char *name, bool named)
{
    if (has_extension(name, "frag"))
        return add_screen(in, name);
    if (has_extension(name, "comp"))
        return add_compute(in, name);
    if (!is_yaml(name))
        return vela_fail(in->error, VELA_ERROR_FORMAT,
                         "%s is not an .effect, .shader, .frag or .comp file", name);
    if (in->depth == MOST_DEPTH || in->files++ == VELA_MOST_SHADER_FILES)
        return vela_fail(in->error, VELA_ERROR_CYCLE,
                         "%s names itself, or programs nest more than %d deep", name, MOST_DEPTH);
    const char *text, *shown = vela_program_show(in->program, name, in->error);
    size_t size;
    if (!shown || !vela_program_read_file(in->program, name, &text, &size, in->error))
        return false;
    in->depth++;
    bool ok = read_yaml(in, name, text, size);
    in->depth--;
    return ok || (named && vela_error_prefix(in->error, "%s", shown));
}

bool vela_program_read(vela_program *program, const char *file, bool name_first, vela_error *error)
{
    const char *name = vela_program_resolve(program, "", file, error);
    return name && (program->name = vela_program_show(program, name, error)) &&
           read_program(&(reading){program, .error = error}, name, name_first);
}

static bool read_copy(void *user, const char *name, const char **text, size_t *size,
                      vela_error *error)
{
    const vela_effect *effect = user;
    uint32_t i = 0;
    while (i + 1 < effect->file_count && strcmp(effect->names[i], name) != 0)
        i++;
    vela_shader_file files[] = {{effect->names[i], effect->texts[i]}, {0}};
    return vela_shader_files_read(files, name, text, size, error);
}

bool vela_program_from_effect(vela_program *program, const vela_effect *effect, vela_error *error)
{
    program->read = read_copy;
    program->reader = (void *)effect;
    return vela_program_read(program, effect->names[0], true, error);
}
