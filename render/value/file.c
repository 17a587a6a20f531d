#include "render/value/file.h"

#include "render/effect/effect.h"

typedef struct setting {
    const struct setting *next;
    char path[VELA_LONGEST_VALUE_PATH + 2];
    uint32_t count;
    float numbers[];
} setting;

typedef struct reading {
    vela_import *import;
    const setting **link;
    vela_values so_far; /* To find clashes within the file. */
    float numbers[VELA_MOST_NUMBERS];
    vela_error *error;
} reading;

static bool read_setting(reading *in, const vela_yaml *node, const char *path)
{
    uint32_t count = 0, known;
    if (!vela_read_numbers(node, VELA_MOST_NUMBERS, in->numbers, &count, in->error))
        return false;
    if (vela_values_get(&in->so_far, path, &known))
        return vela_yaml_fail(node, in->error, "%s is set twice", path);
    if (!vela_values_check(path, in->numbers, count, in->error) ||
        !vela_values_set(&in->so_far, path, in->numbers, count, 0, in->error))
        return vela_error_prefix(in->error, "line %u", node->line);
    size_t size = count * sizeof *in->numbers;
    setting *item = vela_import_allocate(in->import, 1, sizeof *item + size, in->error);
    if (!item)
        return false;
    *item = (setting){.count = count};
    snprintf(item->path, sizeof item->path, "%s", path);
    memcpy(item->numbers, in->numbers, size);
    *in->link = item;
    in->link = &item->next;
    return true;
}

static bool read_group(reading *in, const vela_yaml *group, const char *above)
{
    for (const vela_yaml *node = group ? group->first : NULL; node; node = node->next) {
        char path[VELA_LONGEST_VALUE_PATH + 2];
        if (snprintf(path, sizeof path, "%s/%s", above, node->key + (node->key[0] == '/')) >
            VELA_LONGEST_VALUE_PATH)
            return vela_yaml_fail(node, in->error, "a path may have %d bytes",
                                  VELA_LONGEST_VALUE_PATH);
        if (!(node->kind == VELA_YAML_MAP ? read_group : read_setting)(in, node, path))
            return false;
    }
    return true;
}

/* The content is a pointer to the first setting. */
static void *import_values(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    const setting **first = vela_import_allocate(import, 1, sizeof(setting *), error);
    if (!first)
        return NULL;
    *first = NULL;
    reading in = {import, first, .error = error};
    vela_arena arena = {*vela_import_allocator(import)};
    const vela_yaml *top =
        vela_yaml_parse(&arena, file->bytes, file->size, VELA_EFFECT_VERSION, error);
    bool ok = top && vela_yaml_check_keys(top, "version values", error) &&
              vela_yaml_expect(vela_yaml_get(top, "values"), VELA_YAML_MAP, error) &&
              vela_values_start(&in.so_far, arena.allocator, error) &&
              read_group(&in, vela_yaml_get(top, "values"), "");
    vela_values_free(&in.so_far);
    vela_arena_free(&arena);
    return ok ? first : NULL;
}

bool vela_values_file_register(vela_assets *assets, vela_error *error)
{
    vela_importer importer = {"values", .run = import_values, .version = 1};
    importer.type =
        vela_asset_type_register(assets, &(vela_asset_type_desc){VELA_VALUES_TYPE}, error);
    return importer.type && vela_importer_register(assets, &importer, error);
}

bool vela_values_file_apply(vela_values *values, const vela_assets *assets, vela_asset file,
                            vela_error *error)
{
    const setting *const *first =
        assets ? vela_asset_content(assets, file, vela_asset_type_find(assets, VELA_VALUES_TYPE))
               : NULL;
    if (!first)
        return vela_fail(error, VELA_ERROR_HANDLE, "the asset is not a loaded .values file");
    for (const setting *item = *first; item; item = item->next)
        if (!vela_values_check_place(values, item->path, file.id, error))
            return false;
    vela_values_remove_owned(values, file.id);
    for (const setting *item = *first; item; item = item->next)
        if (!vela_values_set(values, item->path, item->numbers, item->count, file.id, error))
            return false;
    return true;
}
