/* Imports ".executors" files. */
#include "render/executor/file.h"

#include <strings.h>
#include <vela/importer.h>

#include "assets/yaml/yaml.h"

#define MEBIBYTE (1 << 20)

enum {
    VERSION = 1,
    MOST_RULES = 256,
    LARGEST_BUDGET = 1 << 20, /* MiB. */
};

/* It is to be a step of a path. */
static bool read_name(const vela_yaml *node, char name[VELA_EXECUTOR_NAME_SIZE], vela_error *error)
{
    const char *text = "";
    if (!node || !vela_yaml_text(node, &text, error))
        return !node;
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_-");
    if (!length || text[length] || length >= VELA_EXECUTOR_NAME_SIZE)
        return vela_yaml_fail(node, error,
                              "'%s' is not a name: use up to %d of a to z, digits, '_' and '-'",
                              text, VELA_EXECUTOR_NAME_SIZE - 1);
    memcpy(name, text, length + 1);
    return true;
}

static bool read_queue(const vela_yaml *node, vela_device_rule *rule, vela_error *error)
{
    vela_queue_rule *queue = &rule->queues[rule->queue_count];
    if (!vela_yaml_check_keys(node, "name lane", error) ||
        !read_name(vela_yaml_get(node, "name"), queue->name, error) ||
        !read_name(vela_yaml_get(node, "lane"), queue->lane, error))
        return false;
    if (!queue->name[0])
        return vela_yaml_fail(node, error, "a queue needs a name");
    if (!strcmp(queue->name, "main"))
        return vela_yaml_fail(node, error, "'main' is the renderer's own queue");
    for (uint32_t i = 0; i < rule->queue_count; i++)
        if (!strcmp(rule->queues[i].name, queue->name))
            return vela_yaml_fail(node, error, "the device has two queues called '%s'",
                                  queue->name);
    rule->queue_count++;
    return true;
}

static bool read_queues(const vela_yaml *list, vela_device_rule *rule, vela_error *error)
{
    if (!list || !vela_yaml_expect(list, VELA_YAML_LIST, error))
        return !list;
    if (list->count > VELA_MOST_DEVICE_QUEUES)
        return vela_yaml_fail(list, error, "a device may have up to %d queues",
                              VELA_MOST_DEVICE_QUEUES);
    rule->has_queues = true;
    for (const vela_yaml *node = list->first; node; node = node->next)
        if (!read_queue(node, rule, error))
            return false;
    return true;
}

static bool read_budget(const vela_yaml *node, vela_device_rule *rule, vela_error *error)
{
    double mebibytes = 0;
    if (!node || !vela_yaml_number(node, &mebibytes, error))
        return !node;
    if (mebibytes * MEBIBYTE < VELA_LEAST_UPLOAD_BUDGET || mebibytes > LARGEST_BUDGET)
        return vela_yaml_fail(node, error, "upload_mib must be from 0.004 to %d, not %s",
                              LARGEST_BUDGET, node->text);
    rule->upload_budget = (uint64_t)(mebibytes * MEBIBYTE);
    return true;
}

static bool read_device(const vela_yaml *node, vela_device_rule *rule, vela_error *error)
{
    const char *text = "";
    if (!node || !vela_yaml_text(node, &text, error))
        return !node;
    for (int number = 0; number < VELA_MOST_DEVICES; number++) {
        snprintf(rule->device, sizeof rule->device, "gpu%d", number);
        if (!strcasecmp(text + (text[0] == '/'), rule->device))
            return true;
    }
    return vela_yaml_fail(node, error, "device must be gpu0, gpu1 and so on, not '%s'", text);
}

static bool read_rule(const vela_yaml *node, vela_device_rule *rule, vela_error *error)
{
    const char *name = "";
    *rule = (vela_device_rule){.tier = VELA_TIER_COUNT};
    if (!vela_yaml_check_keys(node, "device name tier upload_mib queues", error) ||
        !vela_yaml_text(vela_yaml_get(node, "name"), &name, error))
        return false;
    if (snprintf(rule->name, sizeof rule->name, "%s", name) >= (int)sizeof rule->name)
        return vela_yaml_fail(node, error, "no device has a name that long");
    return read_device(vela_yaml_get(node, "device"), rule, error) &&
           vela_yaml_choice(vela_yaml_get(node, "tier"), "low medium high", &rule->tier, error) &&
           read_budget(vela_yaml_get(node, "upload_mib"), rule, error) &&
           read_queues(vela_yaml_get(node, "queues"), rule, error);
}

static vela_executor_file *read_file(vela_import *import, const vela_yaml *top, vela_error *error)
{
    const vela_yaml *list = vela_yaml_get(top, "devices");
    if (!vela_yaml_check_keys(top, "version devices", error) ||
        (list && !vela_yaml_expect(list, VELA_YAML_LIST, error)))
        return NULL;
    uint32_t count = list ? list->count : 0;
    if (count > MOST_RULES) {
        vela_yaml_fail(list, error, "a file may list up to %d devices", MOST_RULES);
        return NULL;
    }
    vela_executor_file *file =
        vela_import_allocate(import, 1, sizeof *file + count * sizeof *file->rules, error);
    if (!file)
        return NULL;
    file->rule_count = 0;
    for (const vela_yaml *node = list ? list->first : NULL; node; node = node->next)
        if (!read_rule(node, &file->rules[file->rule_count++], error))
            return NULL;
    return file;
}

static void *import_file(void *user, vela_import *import, vela_source *source, vela_error *error)
{
    (void)user;
    vela_arena arena = {.allocator = *vela_import_allocator(import)};
    const vela_yaml *top = vela_yaml_parse(&arena, source->bytes, source->size, VERSION, error);
    vela_executor_file *file = top ? read_file(import, top, error) : NULL;
    vela_arena_free(&arena);
    return file;
}

bool vela_executors_importer_register(vela_assets *assets, vela_error *error)
{
    vela_importer importer = {"executors", vela_asset_type_find(assets, VELA_EXECUTORS_TYPE),
                              import_file, .version = VERSION};
    if (!importer.type)
        importer.type =
            vela_asset_type_register(assets, &(vela_asset_type_desc){VELA_EXECUTORS_TYPE}, error);
    return importer.type && vela_importer_register(assets, &importer, error);
}
