/* Bindings as text: in code, on the screen and in files. */
#include "app/actions/actions.h"

#include "assets/identity/write.h"
#include "assets/yaml/yaml.h"

#define FILE_VERSION 1

/* Reads the `length` bytes of one binding onto the end of the others. */
static bool parse_binding(const char *text, size_t length, vela_bindings *bindings,
                          vela_error *error)
{
    uint32_t first = bindings->count;
    for (const char *name = text; name <= text + length;) {
        size_t size = strcspn(name, "/,");
        vela_control control = vela_find_control(name, size);
        if (!control)
            return vela_fail(error, VELA_ERROR_FORMAT, "no key, button or stick is named '%.*s'",
                             (int)size, name);
        if (vela_control_is_planar(control) && size < length)
            return vela_fail(error, VELA_ERROR_FORMAT, "%s moves two ways, so it must stand alone",
                             vela_name_control(control).text);
        if (bindings->count == VELA_MAX_ACTION_CONTROLS)
            return vela_fail(error, VELA_ERROR_LIMIT, "an action may have %d controls",
                             VELA_MAX_ACTION_CONTROLS);
        bindings->slots[bindings->count] =
            (vela_action_slot){control, (uint8_t)(bindings->count - first)};
        bindings->count++;
        name += size + 1;
    }
    uint32_t parts = bindings->count - first;
    for (uint32_t i = first; i < bindings->count; i++)
        bindings->slots[i].parts = (uint8_t)parts;
    return parts <= 2 || parts == VELA_WAYS ||
           vela_fail(error, VELA_ERROR_FORMAT,
                     "'%.*s' should be one control, negative/positive, or up/left/down/right",
                     (int)length, text);
}

bool vela_bindings_parse(const char *text, vela_bindings *bindings, vela_error *error)
{
    *bindings = (vela_bindings){0};
    while (*(text += strspn(text, " \t"))) {
        size_t length = strcspn(text, ",");
        if (!parse_binding(text, length, bindings, error))
            return false;
        text += length + (text[length] == ',');
    }
    return true;
}

void vela_action_set_bindings(vela_actions *actions, vela_action *action,
                              const vela_bindings *bindings)
{
    if (actions->listener == action) /* Its slot may be gone. */
        actions->listener = NULL;
    action->bindings = *bindings;
}

bool vela_action_bind(vela_input *input, const char *name, const char *bindings, vela_error *error)
{
    vela_action *action = vela_actions_find(input, name, error);
    if (!action)
        return false;
    vela_bindings parsed = action->defaults;
    if (bindings && !vela_bindings_parse(bindings, &parsed, error))
        return vela_error_prefix(error, "action '%s'", name);
    vela_action_set_bindings(input->actions, action, &parsed);
    return true;
}

static const vela_bindings *bindings_of(const vela_input *input, const char *name)
{
    static const vela_bindings none;
    const vela_action *action = vela_actions_find(input, name, NULL);
    return action ? &action->bindings : &none;
}

static vela_action_text print(const vela_action_slot *slots, uint32_t count,
                              vela_control_name (*name)(vela_control control))
{
    _Static_assert(sizeof(vela_action_text) >=
                       VELA_MAX_ACTION_CONTROLS * (sizeof(vela_control_name) + 2),
                   "there is room for every name, and what parts them");
    vela_action_text printed = {""};
    char *end = printed.text;
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            end = stpcpy(end, slots[i].part ? "/" : ", ");
        end = stpcpy(end, name(slots[i].control).text);
    }
    return printed;
}

vela_action_text vela_action_bindings(const vela_input *input, const char *name)
{
    const vela_bindings *bindings = bindings_of(input, name);
    return print(bindings->slots, bindings->count, vela_name_control);
}

vela_action_text vela_action_prompt(const vela_input *input, const char *name)
{
    const vela_bindings *bindings = bindings_of(input, name);
    const vela_action_slot *best = bindings->slots;
    for (uint32_t i = bindings->count; i--;) {
        const vela_action_slot *slot = &bindings->slots[i];
        if (!slot->part &&
            vela_control_is_on_gamepad(slot->control) == input->actions->gamepad_was_last)
            best = slot;
    }
    return print(best, best->parts, vela_label_control);
}

uint32_t vela_action_slot_count(const vela_input *input, const char *name)
{
    return bindings_of(input, name)->count;
}

vela_action_text vela_action_label(const vela_input *input, const char *name, uint32_t slot)
{
    const vela_bindings *bindings = bindings_of(input, name);
    return slot < bindings->count ? print(&bindings->slots[slot], 1, vela_label_control)
                                  : (vela_action_text){""};
}

const char *vela_action_conflict(const vela_input *input, const char *name, uint32_t slot)
{
    const vela_action *action = vela_actions_find(input, name, NULL);
    if (!action || slot >= action->bindings.count)
        return NULL;
    vela_control control = action->bindings.slots[slot].control;
    for (uint32_t i = 0; i < input->actions->count; i++) {
        const vela_action *other = &input->actions->all[i];
        bool apart = vela_control_is_on_gamepad(control) && other->gamepad != action->gamepad &&
                     VELA_MAX(other->gamepad, action->gamepad) != VELA_ANY_GAMEPAD;
        for (uint32_t j = 0; other != action && !apart && j < other->bindings.count; j++)
            if (other->bindings.slots[j].control == control)
                return other->name;
    }
    return NULL;
}

bool vela_actions_save(const vela_input *input, const char *file, vela_error *error)
{
    const vela_actions *actions = input->actions;
    if (!file)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "there is no file to save the bindings in");
    vela_text text = {actions->allocator};
    vela_text_printf(&text, "version: %d\nactions:\n", FILE_VERSION);
    for (const vela_action *action = actions->all; action < actions->all + actions->count; action++)
        if (memcmp(&action->bindings, &action->defaults, sizeof action->bindings) != 0)
            vela_text_printf(&text, "  \"%s\": \"%s\"\n", action->name,
                             vela_action_bindings(input, action->name).text);
    bool saved = text.failed ? vela_fail_memory(error)
                             : vela_disk_write(file, &(vela_bytes){text.bytes, text.length}, 1,
                                               VELA_WRITE_SOURCE, error);
    vela_text_free(&text);
    return saved || vela_error_prefix(error, "%s", file);
}

static bool read_bindings(const vela_input *input, const vela_yaml *top, vela_bindings *bindings,
                          vela_error *error)
{
    const vela_yaml *map = vela_yaml_get(top, "actions");
    if (!vela_yaml_check_keys(top, "version actions", error) ||
        !vela_yaml_expect(map, VELA_YAML_MAP, error))
        return false;
    for (const vela_yaml *entry = map ? map->first : NULL; entry; entry = entry->next) {
        const vela_action *action = vela_actions_find(input, entry->key, NULL);
        if (!action)
            continue;
        if (!vela_yaml_expect(entry, VELA_YAML_TEXT, error))
            return false;
        if (!vela_bindings_parse(entry->text, &bindings[action - input->actions->all], error))
            return vela_error_prefix(error, "line %u", entry->line);
    }
    return true;
}

static bool read_file(const vela_input *input, const char *file, vela_bindings *bindings,
                      vela_error *error)
{
    const vela_allocator *allocator = &input->actions->allocator;
    vela_source source;
    vela_error cause;
    if (!vela_disk_read(allocator, file, VELA_YAML_MOST_BYTES, &source, &cause))
        return cause.code == VELA_ERROR_NOT_FOUND ||
               vela_fail(error, cause.code, "%s", cause.message);
    vela_arena arena = {*allocator};
    const vela_yaml *top = vela_yaml_parse(&arena, source.bytes, source.size, FILE_VERSION, error);
    bool understood = top && read_bindings(input, top, bindings, error);
    vela_arena_free(&arena);
    vela_free(allocator, (void *)source.bytes);
    return understood;
}

bool vela_actions_load(vela_input *input, const char *file, vela_error *error)
{
    vela_actions *actions = input->actions;
    if (!file)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "there is no file to load the bindings from");
    vela_bindings bindings[VELA_MAX_ACTIONS];
    for (uint32_t i = 0; i < actions->count; i++)
        bindings[i] = actions->all[i].defaults;
    if (!read_file(input, file, bindings, error))
        return vela_error_prefix(error, "%s", file);
    for (uint32_t i = 0; i < actions->count; i++)
        vela_action_set_bindings(actions, &actions->all[i], &bindings[i]);
    return true;
}
