/* Reads the YAML of a pipeline. */
#include "render/plan/file.h"

#include "assets/yaml/yaml.h"
#include "base/containers/text.h"

enum {
    VERSION = 1,
    MOST_BASES = 8,
};

typedef struct reader {
    vela_pipeline *pipeline;
    const char *file;
    vela_import *import;
    vela_error *error;
    vela_arena *arena;
    uint32_t depth; /* How many files extend this one. */
} reader;

static vela_origin origin_of(const reader *r, const vela_yaml *node)
{
    return (vela_origin){r->file, node->line};
}

static bool blame(const reader *r, const vela_yaml *node)
{
    return vela_origin_blame((vela_origin){.line = node->line}, r->error);
}

static bool text(const reader *r, const vela_yaml *map, const char *key, const char **value)
{
    return vela_yaml_text(vela_yaml_get(map, key), value, r->error);
}

static bool flag(const reader *r, const vela_yaml *map, const char *key, bool *value)
{
    return vela_yaml_bool(vela_yaml_get(map, key), value, r->error);
}

static bool count(const reader *r, const vela_yaml *map, const char *key, uint32_t *value)
{
    return vela_yaml_integer(vela_yaml_get(map, key), 0, INT32_MAX, value, r->error);
}

/* `value` is an enumeration. */
static bool choice(const reader *r, const vela_yaml *map, const char *key, const char *words,
                   void *value)
{
    return vela_yaml_choice(vela_yaml_get(map, key), words, value, r->error);
}

static bool counts(const reader *r, const vela_yaml *list, uint32_t least, uint32_t most,
                   uint32_t *values)
{
    if (list && (list->kind != VELA_YAML_LIST || list->count < least || list->count > most))
        return vela_yaml_fail(list, r->error, "'%s' takes a list of %s%u whole numbers", list->key,
                              least < most ? "up to " : "", most);
    for (const vela_yaml *item = list ? list->first : NULL; item; item = item->next)
        if (!vela_yaml_integer(item, 1, INT32_MAX, values++, r->error))
            return false;
    return true;
}

typedef bool item_reader(const reader *r, const vela_yaml *item, const char *parent);

static bool each(const reader *r, const vela_yaml *map, const char *key, vela_yaml_kind kind,
                 item_reader *read, const char *parent)
{
    const vela_yaml *items = vela_yaml_get(map, key);
    bool ok = vela_yaml_expect(items, kind, r->error);
    for (const vela_yaml *item = items ? items->first : NULL; ok && item; item = item->next)
        ok = read(r, item, parent);
    return ok;
}

static bool read_switch(const reader *r, const vela_yaml *node, const char *parent)
{
    (void)parent;
    vela_switch added = {node->key}, *inherited = vela_pipeline_switch(r->pipeline, node->key);
    if (inherited)
        return vela_yaml_bool(node, &inherited->on, r->error);
    return vela_yaml_bool(node, &added.on, r->error) &&
           (vela_pipeline_add_switch(r->pipeline, added, r->error) || blame(r, node));
}

static bool read_resource(const reader *r, const vela_yaml *node, const char *parent)
{
    (void)parent;
    vela_declared_resource resource = {{node->key, .scale = 1}, origin_of(r, node)};
    vela_resource_desc *desc = &resource.desc;
    uint32_t size[2] = {0};
    if (!vela_yaml_check_keys(
            node, "format lifetime size scale layers cube mipmaps multisampled bytes square",
            r->error) ||
        !choice(r, node, "format",
                "rgba16f rgba32f rgba8 srgb8_alpha8 r11g11b10f rg16f r8 r16f r32f rgb10a2 "
                "r32ui rg32ui rgba32ui depth32f buffer",
                &desc->format) ||
        !choice(r, node, "lifetime", "transient persistent imported", &desc->lifetime) ||
        !counts(r, vela_yaml_get(node, "size"), 2, 2, size) ||
        !vela_yaml_float(vela_yaml_get(node, "scale"), &desc->scale, r->error) ||
        !count(r, node, "square", &desc->square) || !count(r, node, "layers", &desc->layers) ||
        !flag(r, node, "cube", &desc->cube) || !flag(r, node, "mipmaps", &desc->mipmaps) ||
        !count(r, node, "bytes", &desc->bytes) ||
        !flag(r, node, "multisampled", &desc->multisampled))
        return false;
    if (desc->scale == 0)
        return vela_yaml_fail(node, r->error, "'scale' must be above 0");
    desc->width = size[0];
    desc->height = size[1];
    return vela_pipeline_add_resource(r->pipeline, &resource, r->error) || blame(r, node);
}

static bool read_queue(const reader *r, const vela_yaml *node, const char *parent)
{
    (void)parent;
    vela_queue_desc queue = {node->key};
    return vela_yaml_check_keys(node, "order signature", r->error) &&
           text(r, node, "signature", &queue.signature) &&
           choice(r, node, "order", "by_state back_to_front front_to_back", &queue.order) &&
           (vela_pipeline_add_queue(r->pipeline, &queue, r->error) || blame(r, node));
}

static bool read_removal(const reader *r, const vela_yaml *node, const char *parent)
{
    (void)parent;
    const char *name = NULL;
    return vela_yaml_text(node, &name, r->error) &&
           (vela_pipeline_remove(r->pipeline, name, r->error) || blame(r, node));
}

/* A name alone, or a mapping with these keys. */
static bool read_resource_name(const reader *r, const vela_yaml *node, const char *keys,
                               const char **name)
{
    if (node->kind != VELA_YAML_MAP)
        return vela_yaml_text(node, name, r->error);
    return vela_yaml_check_keys(node, keys, r->error) && text(r, node, "resource", name) &&
           (*name || vela_yaml_fail(node, r->error, "'resource' is missing"));
}

static bool read_attachment(const reader *r, const vela_yaml *node, vela_attachment *attachment)
{
    if (!read_resource_name(r, node, "resource load store clear level layer",
                            &attachment->resource))
        return false;
    if (node->kind != VELA_YAML_MAP)
        return true;
    const vela_yaml *clear = vela_yaml_get(node, "clear");
    float color[4] = {0};
    attachment->load = clear ? VELA_LOAD_CLEAR : VELA_LOAD_AUTOMATIC;
    bool ok = choice(r, node, "load", "automatic keep clear discard", &attachment->load) &&
              choice(r, node, "store", "automatic keep discard", &attachment->store) &&
              vela_yaml_floats(clear, 1, 4, color, r->error) &&
              count(r, node, "level", &attachment->level) &&
              count(r, node, "layer", &attachment->layer);
    attachment->clear = (vela_vec4){color[0], color[1], color[2], color[3]};
    return ok;
}

static bool fits(const reader *r, const vela_yaml *node, uint32_t most)
{
    return node->count <= most ||
           vela_yaml_fail(node, r->error, "'%s' takes at most %u resources", node->key, most);
}

static bool read_attachments(const reader *r, const vela_yaml *node, vela_pass_desc *pass)
{
    const vela_yaml *color = vela_yaml_get(node, "color"), *depth = vela_yaml_get(node, "depth");
    if (depth && !read_attachment(r, depth, &pass->depth))
        return false;
    if (!color || color->kind != VELA_YAML_LIST)
        return !color || read_attachment(r, color, pass->colors);
    bool ok = fits(r, color, VELA_MAX_PASS_COLORS);
    vela_attachment *attachment = pass->colors;
    for (const vela_yaml *item = color->first; ok && item; item = item->next)
        ok = read_attachment(r, item, attachment++);
    return ok;
}

/* A resource, a list of them, or a mapping from the program's names to them. */
static bool read_bindings(const reader *r, const vela_yaml *node, const char *keys, uint32_t most,
                          vela_pass_binding *binding)
{
    if (!node || node->kind == VELA_YAML_TEXT)
        return vela_yaml_text(node, &binding->resource, r->error);
    bool ok = fits(r, node, most);
    for (const vela_yaml *item = node->first; ok && item; item = item->next, binding++) {
        binding->name = node->kind == VELA_YAML_MAP ? item->key : NULL;
        ok = read_resource_name(r, item, keys, &binding->resource) &&
             (item->kind != VELA_YAML_MAP || (count(r, item, "level", &binding->level) &&
                                              text(r, item, "define", &binding->define)));
    }
    return ok;
}

/* A file has an extension or a UUID; anything else is built in. */
static bool is_file(const reader *r, const char *name)
{
    return r->import && strpbrk(name, ".:");
}

/* The import takes paths from its own file, which may extend one in another folder. */
static const char *from_import(const reader *r, const char *name)
{
    size_t folder = r->file && !strchr(name, ':') && *name != '/' ? strlen(r->file) : 0;
    while (folder && !strchr("/\\", r->file[folder - 1]))
        folder--;
    size_t size = folder + strlen(name) + 1;
    char *path = vela_arena_allocate(r->arena, size, 1);
    if (path)
        snprintf(path, size, "%.*s%s", (int)folder, folder ? r->file : "", name);
    else
        vela_fail_memory(r->error);
    return path;
}

static bool read_program(const reader *r, const vela_yaml *node, vela_pass_desc *pass)
{
    const char *name = "";
    if (!node || !vela_yaml_text(node, &name, r->error))
        return !node;
    if (!is_file(r, name)) {
        pass->builtin_program = name;
        return true;
    }
    if (!(name = from_import(r, name)))
        return false;
    pass->program = vela_import_link(r->import, VELA_ASSET_EFFECT, name, r->error);
    return pass->program.id || blame(r, node);
}

static bool read_work(const reader *r, const vela_yaml *node, vela_pass_desc *pass)
{
    const vela_yaml *copy = vela_yaml_get(node, "copy"), *compute = vela_yaml_get(node, "compute");
    const vela_yaml *program = vela_yaml_get(node, "program");
    const vela_yaml *reads = vela_yaml_get(node, "reads"), *writes = vela_yaml_get(node, "writes");
    if (!!copy + !!compute + !!program > 1 || (copy && (reads || writes)))
        return vela_yaml_fail(node, r->error,
                              "a stage takes only one of 'program', 'compute' and 'copy', and a "
                              "copy has no 'reads' or 'writes'");
    pass->kind = copy ? VELA_PASS_COPY : compute ? VELA_PASS_COMPUTE : VELA_PASS_RASTER;
    if (copy)
        return vela_yaml_check_keys(copy, "from to", r->error) &&
               text(r, copy, "from", &pass->reads->resource) &&
               text(r, copy, "to", &pass->writes->resource);
    return read_program(r, compute ? compute : program, pass) &&
           read_bindings(r, reads, "resource define", VELA_MAX_PASS_READS, pass->reads) &&
           read_bindings(r, writes, "resource level", VELA_MAX_PASS_WRITES, pass->writes);
}

/* A name or a list of them, kept with spaces between. */
static bool read_defines(const reader *r, const vela_yaml *node, const char **defines)
{
    if (!node || node->kind != VELA_YAML_LIST)
        return vela_yaml_text(node, defines, r->error);
    vela_text joined = {r->arena->allocator};
    bool ok = true;
    for (const vela_yaml *item = node->first; ok && item; item = item->next) {
        const char *name = "";
        ok = vela_yaml_text(item, &name, r->error);
        vela_text_printf(&joined, "%s ", name);
    }
    if (ok && node->first &&
        (joined.failed ||
         !(*defines = vela_arena_copy_text(r->arena, joined.bytes, joined.length))))
        ok = vela_fail_memory(r->error);
    vela_text_free(&joined);
    return ok;
}

static bool read_variant(const reader *r, const vela_yaml *node, vela_pass_desc *pass)
{
    bool writes = false;
    if (!flag(r, node, "depth_write", &writes))
        return false;
    if (vela_yaml_get(node, "depth_write"))
        pass->depth_write = writes ? VELA_DEPTH_WRITE_ALWAYS : VELA_DEPTH_WRITE_NEVER;
    return read_defines(r, vela_yaml_get(node, "defines"), &pass->defines) &&
           choice(r, node, "from", "camera sun local_lights", &pass->from) &&
           text(r, node, "only", &pass->only) && text(r, node, "except", &pass->except) &&
           choice(r, node, "depth_test", "automatic nearer equal farther always",
                  &pass->depth_test);
}

static bool add_entry(const reader *r, const vela_yaml *node, vela_pass_entry *entry,
                      const char *parent)
{
    vela_place place = {0};
    if (!text(r, node, "name", &entry->pass.name) || !text(r, node, "when", &entry->pass.when) ||
        !text(r, node, "before", &place.before) || !text(r, node, "after", &place.after) ||
        !text(r, node, "within", &place.within))
        return false;
    if (parent && (place.before || place.after || place.within))
        return vela_yaml_fail(node, r->error,
                              "only the file's own 'stages' take 'before', 'after' or 'within'");
    place.within = parent ? parent : place.within;
    entry->origin = origin_of(r, node);
    return vela_pipeline_add(r->pipeline, entry, place, r->error) || blame(r, node);
}

static bool read_stage(const reader *r, const vela_yaml *node, const char *parent)
{
    vela_pass_entry entry = {.rank = VELA_RANK_PASS};
    vela_pass_desc *pass = &entry.pass;
    return vela_yaml_check_keys(node,
                                "name when redundant always queue program compute copy color depth "
                                "reads writes blend groups subpasses before after within "
                                "defines only except depth_test depth_write from draw",
                                r->error) &&
           text(r, node, "redundant", &pass->redundant) && flag(r, node, "always", &pass->always) &&
           text(r, node, "queue", &pass->queue) && read_work(r, node, pass) &&
           read_attachments(r, node, pass) && read_variant(r, node, pass) &&
           choice(r, node, "draw", "nothing sprites lines canvases", &pass->draw) &&
           choice(r, node, "blend", "replace cover add", &pass->blend) &&
           counts(r, vela_yaml_get(node, "groups"), 1, 3, pass->groups) &&
           add_entry(r, node, &entry, parent) &&
           each(r, node, "subpasses", VELA_YAML_LIST, read_stage, pass->name);
}

static bool read_flow(const reader *r, const vela_yaml *node, const char *parent)
{
    vela_pass_entry entry = {.rank = VELA_RANK_FLOW};
    return vela_yaml_check_keys(node, "name run when stages before after", r->error) &&
           choice(r, node, "run", "each_camera each_frame once on_request", &entry.cadence) &&
           add_entry(r, node, &entry, parent) &&
           each(r, node, "stages", VELA_YAML_LIST, read_stage, entry.pass.name);
}

static bool read_file(const reader *r, const void *bytes, size_t size);

static bool read_base_file(const reader *r, const char *name)
{
    if (r->depth == MOST_BASES)
        return vela_fail(r->error, VELA_ERROR_CYCLE,
                         "a pipeline extends itself, or more than %d others", MOST_BASES);
    reader base = *r;
    base.depth++;
    const vela_source *source = (base.file = from_import(r, name))
                                    ? vela_import_read(r->import, base.file, r->error)
                                    : NULL;
    return source && (read_file(&base, source->bytes, source->size) ||
                      vela_error_prefix(r->error, "%s", name));
}

static bool read_base(const reader *r, const vela_yaml *node)
{
    const char *name = "";
    if (!node || !vela_yaml_text(node, &name, r->error))
        return !node;
    return (is_file(r, name) ? read_base_file(r, name)
                             : vela_pipeline_read_builtin(r->pipeline, name, r->error)) ||
           blame(r, node);
}

static bool read_file(const reader *r, const void *bytes, size_t size)
{
    const vela_yaml *top = vela_yaml_parse(r->arena, bytes, size, VERSION, r->error);
    return top &&
           vela_yaml_check_keys(
               top, "version extends remove switches resources queues flows stages", r->error) &&
           read_base(r, vela_yaml_get(top, "extends")) &&
           each(r, top, "remove", VELA_YAML_LIST, read_removal, NULL) &&
           each(r, top, "switches", VELA_YAML_MAP, read_switch, NULL) &&
           each(r, top, "resources", VELA_YAML_MAP, read_resource, NULL) &&
           each(r, top, "queues", VELA_YAML_MAP, read_queue, NULL) &&
           each(r, top, "flows", VELA_YAML_LIST, read_flow, NULL) &&
           each(r, top, "stages", VELA_YAML_LIST, read_stage, NULL) &&
           (r->pipeline->entries.count ||
            vela_yaml_fail(top, r->error, "the pipeline has no flows"));
}

bool vela_pipeline_read(vela_pipeline *pipeline, const void *bytes, size_t size, const char *file,
                        vela_import *import, vela_error *error)
{
    vela_arena arena = {pipeline->arena.allocator};
    bool ok = read_file(&(reader){pipeline, file, import, error, &arena}, bytes, size);
    vela_pipeline_settle(pipeline);
    vela_arena_free(&arena);
    return ok;
}
