#include "render/value/values.h"

#include <math.h>
#include <vela/graphviz.h>
#include <vela/path.h>

typedef struct leaf {
    VELA_ARRAY(float) numbers;
    uint64_t owner;
} leaf;

static void free_leaf(void *allocator, void *value)
{
    vela_array_free(allocator, &((leaf *)value)->numbers);
}

static const leaf *leaf_at(const vela_values *values, vela_vertex vertex)
{
    return vela_component_get(values->graph, vertex, values->numbers_kind);
}

bool vela_values_start(vela_values *values, vela_allocator allocator, vela_error *error)
{
    *values = (vela_values){allocator, .revision = 1, .shape = 1};
    vela_graph_desc graph = {VELA_TRAITS_TREE | VELA_TRAIT_COMPONENT | VELA_TRAIT_POLYMORPHIC,
                             .allocator = allocator};
    vela_component_desc kind = {"value", sizeof(leaf), VELA_STORAGE_KIND, .destroy = free_leaf,
                                .user = &values->allocator};
    return (values->graph = vela_graph_create(&graph, error)) &&
           (values->numbers_kind = vela_component_register(values->graph, &kind, error)).id;
}

void vela_values_free(vela_values *values)
{
    vela_graph_destroy(values->graph);
}

bool vela_values_check(const char *path, const float *numbers, uint32_t count, vela_error *error)
{
    size_t length = path ? strlen(path) : 0;
    if (length < 2 || length > VELA_LONGEST_VALUE_PATH || path[0] != '/' ||
        path[length - 1] == '/' || strstr(path, "//") || strpbrk(path, ".[]\\"))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "'%s' is not a path such as /fog/density, of up to %d bytes with no '.', "
                         "'[', ']' or '\\'",
                         path ? path : "", VELA_LONGEST_VALUE_PATH);
    if (!strncmp(path, "/vela", strlen("/vela")) && strchr("/_", path[strlen("/vela")]))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "%s is the renderer's to set", path);
    if (!numbers || !count || count > VELA_MOST_NUMBERS)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "%s needs 1 to %d numbers", path,
                         VELA_MOST_NUMBERS);
    for (uint32_t i = 0; i < count; i++)
        if (!isfinite(numbers[i]))
            return vela_fail(error, VELA_ERROR_ARGUMENT, "a number of %s is not finite", path);
    return true;
}

/* The value below `parent` whose path, with '_' between its steps, is `name`. */
static vela_vertex find_uniform(const vela_values *values, vela_vertex parent, const char *name)
{
    for (size_t length = 1; name[length - 1]; length++) {
        if (name[length] && name[length] != '_')
            continue;
        vela_vertex found = vela_vertex_find_child(values->graph, parent, name, length);
        if (found.id && name[length])
            found = find_uniform(values, found, name + length + 1);
        if (leaf_at(values, found))
            return found;
    }
    return (vela_vertex){0};
}

/* Follows a path for as long as it exists, and leaves the rest of it. */
static vela_vertex follow(const vela_values *values, const char **path)
{
    vela_vertex at = {0};
    while (**path) {
        size_t length = strcspn(*path + 1, "/");
        vela_vertex next = vela_vertex_find_child(values->graph, at, *path + 1, length);
        if (!next.id)
            break;
        at = next;
        *path += 1 + length;
    }
    return at;
}

/* Whether a vertex is, or holds, a value that is not about to go. */
static bool stays(const vela_values *values, vela_vertex top, uint64_t leaving)
{
    for (vela_vertex at = top; at.id; at = vela_vertex_next_within(values->graph, top, at))
        if (leaf_at(values, at) && (!leaving || leaf_at(values, at)->owner != leaving))
            return true;
    return false;
}

bool vela_values_check_place(const vela_values *values, const char *path, uint64_t leaving,
                             vela_error *error)
{
    const char *rest = path;
    vela_vertex reached = follow(values, &rest);
    if (!*rest)
        return leaf_at(values, reached) || !stays(values, reached, leaving) ||
               vela_fail(error, VELA_ERROR_EXISTS, "%s is a group of values", path);
    if (leaf_at(values, reached) && stays(values, reached, leaving))
        return vela_fail(error, VELA_ERROR_EXISTS, "%s lies within the value %.*s", path,
                         (int)(rest - path), path);
    char name[VELA_LONGEST_VALUE_PATH + 1], other[sizeof name];
    snprintf(name, sizeof name, "%s", path + 1);
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '_';
    vela_vertex rival = find_uniform(values, (vela_vertex){0}, name);
    vela_vertex_path(values->graph, rival, other, sizeof other);
    return !stays(values, rival, leaving) ||
           vela_fail(error, VELA_ERROR_EXISTS, "%s and %s would both be the uniform %s", other,
                     path, name);
}

/* Removes a vertex, and the groups that this leaves empty. */
static void prune(vela_values *values, vela_vertex vertex)
{
    while (vertex.id && !vela_vertex_first_child(values->graph, vertex).id) {
        vela_vertex parent = vela_vertex_parent(values->graph, vertex);
        vela_vertex_remove(values->graph, vertex, NULL);
        vertex = parent;
    }
}

static vela_vertex add_leaf(vela_values *values, const char *path, vela_error *error)
{
    if (!vela_values_check_place(values, path, 0, error))
        return (vela_vertex){0};
    vela_vertex at = follow(values, &path);
    while (*path) {
        char name[VELA_LONGEST_VALUE_PATH + 1];
        path += 1 + snprintf(name, sizeof name, "%.*s", (int)strcspn(path + 1, "/"), path + 1);
        vela_vertex_desc desc = {name, at,
                                 .kind = *path ? (vela_component){0} : values->numbers_kind};
        if (!(at = vela_vertex_add(values->graph, &desc, error)).id) {
            prune(values, desc.parent);
            break;
        }
    }
    return at;
}

bool vela_values_set(vela_values *values, const char *path, const float *numbers, uint32_t count,
                     uint64_t owner, vela_error *error)
{
    vela_vertex vertex = vela_graph_find(values->graph, (vela_vertex){0}, path);
    if (!leaf_at(values, vertex) && !(vertex = add_leaf(values, path, error)).id)
        return false;
    leaf *value = vela_component_edit(values->graph, vertex, values->numbers_kind);
    if (!vela_array_reserve(&values->allocator, &value->numbers, count)) {
        if (!value->numbers.count)
            prune(values, vertex);
        return vela_fail_memory(error);
    }
    bool resized = value->numbers.count != count;
    values->shape += resized;
    values->revision +=
        resized || memcmp(value->numbers.items, numbers, count * sizeof *numbers) != 0;
    memcpy(value->numbers.items, numbers, count * sizeof *numbers);
    value->numbers.count = count;
    value->owner = owner;
    return true;
}

const float *vela_values_get(const vela_values *values, const char *path, uint32_t *count)
{
    const leaf *value = leaf_at(values, vela_graph_find(values->graph, (vela_vertex){0}, path));
    *count = value ? value->numbers.count : 0;
    return value ? value->numbers.items : NULL;
}

void vela_values_remove_owned(vela_values *values, uint64_t owner)
{
    for (uint32_t index = 1; index < vela_graph_index_limit(values->graph); index++) {
        vela_vertex vertex = vela_graph_vertex_at(values->graph, index);
        const leaf *value = leaf_at(values, vertex);
        if (value && value->owner == owner)
            prune(values, vertex);
    }
    values->shape++;
    values->revision++;
}

static void resolve(const vela_values *values, vela_vertex group, vela_block_entry *entry,
                    const vela_logger *logger)
{
    const vela_uniform *uniform = &entry->uniform;
    entry->source = group.id ? find_uniform(values, group, uniform->name) : group;
    if (!entry->source.id)
        entry->source = find_uniform(values, (vela_vertex){0}, uniform->name);
    const leaf *value = leaf_at(values, entry->source);
    if (!value || vela_uniform_takes(uniform, value->numbers.count))
        return;
    char path[VELA_LONGEST_VALUE_PATH + 1];
    vela_vertex_path(values->graph, entry->source, path, sizeof path);
    vela_log(logger, VELA_LOG_WARNING, "%s is left out: it has %u numbers, but %s is a %s", path,
             value->numbers.count, uniform->name, uniform->type);
    entry->source = (vela_vertex){0};
}

bool vela_values_fill(const vela_values *values, vela_signature *signature, uint32_t number,
                      const vela_logger *logger, vela_error *error)
{
    vela_block *block = vela_signature_block(signature, number);
    if (block->filled == values->revision || !block->size)
        return true;
    uint8_t *bytes = vela_block_edit(&signature->allocator, block, 0, (block->size + 15) & ~15u);
    if (!bytes)
        return vela_fail_memory(error);
    const char *name = vela_vertex_name(signature->graph, block->vertex);
    vela_vertex group = {0};
    if (block->rate == VELA_RATE_PASS)
        group = vela_vertex_find_child(values->graph, group, name, strlen(name));
    for (uint32_t i = 0; i < block->entries.count; i++) {
        vela_block_entry *entry = &block->entries.items[i];
        if (entry->uniform.kind != VELA_UNIFORM_VALUE)
            continue;
        if (block->resolved != values->shape) {
            resolve(values, group, entry, logger);
            vela_uniform_reset(&entry->uniform, entry->placement, bytes);
        }
        const leaf *value = leaf_at(values, entry->source);
        if (value)
            vela_uniform_write(&entry->uniform, entry->placement, value->numbers.items,
                               value->numbers.count, bytes);
    }
    block->resolved = values->shape;
    block->filled = values->revision;
    return true;
}

typedef struct drawing {
    const vela_values *values;
    const vela_signature *signature;
} drawing;

static void describe(void *user, vela_vertex vertex, char *text, size_t size)
{
    const drawing *d = user;
    const leaf *value = leaf_at(d->values, vertex);
    size_t length = 0;
    text[0] = 0;
    for (uint32_t i = 0; value && i < VELA_MIN(value->numbers.count, 5) && length < size; i++)
        length += (size_t)(i < 4 ? snprintf(text + length, size - length, "%s%.3g", i ? " " : "",
                                            value->numbers.items[i])
                                 : snprintf(text + length, size - length, " ..."));
    for (uint32_t number = 0; number < d->signature->blocks.count; number++) {
        const vela_block *block = vela_signature_block(d->signature, number);
        for (uint32_t i = 0; i < block->entries.count && length < size; i++)
            if (block->entries.items[i].source.id == vertex.id)
                length += (size_t)snprintf(text + length, size - length, "\nto %s +%u",
                                           vela_vertex_name(d->signature->graph, block->vertex),
                                           block->entries.items[i].placement.offset);
    }
}

bool vela_values_show(const vela_values *values, const vela_signature *signature,
                      vela_graph_viewer viewer, vela_error *error)
{
    vela_graph_legend legend = {"value", describe, &(drawing){values, signature}};
    return vela_graph_show(values->graph, &legend, viewer, error);
}
