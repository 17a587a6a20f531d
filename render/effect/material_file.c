/* Reads a ".material" file. */
#include "render/effect/effect.h"

#include "assets/content.h"
#include "render/shader/scanner.h"

typedef struct reading {
    vela_import *import;
    vela_material *material;
    vela_material_value *values;
    vela_error *error;
} reading;

static bool read_factors(const reading *in, const vela_yaml *top)
{
    vela_material *material = in->material;
    vela_error *error = in->error;
    uint32_t alpha = material->alpha_mode;
    for (const vela_material_factor *factor = vela_material_factors; factor->name; factor++) {
        const vela_yaml *node = vela_yaml_get(top, factor->name);
        float *numbers = vela_factor_numbers(material, factor);
        if (!(factor->count == 1 ? vela_yaml_float(node, numbers, error)
                                 : vela_yaml_floats(node, 3, factor->count, numbers, error)))
            return false;
    }
    bool ok =
        vela_yaml_choice(vela_yaml_get(top, "alpha_mode"), "opaque mask blend", &alpha, error) &&
        vela_yaml_bool(vela_yaml_get(top, "double_sided"), &material->double_sided, error) &&
        vela_yaml_bool(vela_yaml_get(top, "unlit"), &material->unlit, error);
    material->alpha_mode = alpha;
    return ok;
}

/* One that comes with Vela becomes a part of the file, as a material holds only a handle. */
static bool read_effect(const reading *in, const vela_yaml *node)
{
    struct part {
        vela_effect effect;
        vela_effect_name name;
        const char *file, *text;
    } * part;
    if (!node)
        return true;
    if (!vela_yaml_expect(node, VELA_YAML_TEXT, in->error) ||
        !(part = vela_import_allocate(in->import, 1, sizeof *part, in->error)))
        return false;
    *part = (struct part){{1, &part->file, &part->text}, .file = part->name.builtin, ""};
    if (!vela_effect_link(in->import, node->text, &part->name, in->error))
        return vela_error_prefix(in->error, "line %u", node->line);
    in->material->effect =
        part->name.asset.id ? part->name.asset
                            : vela_import_add(in->import, VELA_ASSET_EFFECT, NULL, part, in->error);
    return in->material->effect.id;
}

static vela_material_value *add_value(const reading *in, const vela_yaml *node, const char *name)
{
    if (!vela_is_word(name, strlen(name))) {
        vela_yaml_fail(node, in->error, "'%s' is not a name of up to %d letters, digits and '_'",
                       name, VELA_MAX_VALUE_NAME);
        return NULL;
    }
    vela_material_value *value = &in->values[in->material->value_count++];
    memset(value, 0, sizeof *value);
    memcpy(value->name, name, strlen(name));
    return value;
}

static bool read_value(const reading *in, const vela_yaml *node)
{
    vela_material_value *value = add_value(in, node, node->key);
    return value && vela_read_numbers(node, VELA_COUNT_OF(value->numbers), value->numbers,
                                      &value->count, in->error);
}

static bool read_define(const reading *in, const vela_yaml *node)
{
    return vela_yaml_expect(node, VELA_YAML_TEXT, in->error) && add_value(in, node, node->text);
}

static bool read_image(const reading *in, const vela_yaml *node, const char *keys,
                       vela_asset *texture, vela_sampler *sampler)
{
    const vela_yaml *file = node->kind == VELA_YAML_MAP ? vela_yaml_get(node, "file") : node;
    uint32_t wrap = VELA_WRAP_REPEAT, filter = VELA_FILTER_LINEAR;
    if ((file != node && !vela_yaml_check_keys(node, keys, in->error)) ||
        !vela_yaml_choice(vela_yaml_get(node, "wrap"), "repeat clamp mirror", &wrap, in->error) ||
        !vela_yaml_choice(vela_yaml_get(node, "filter"), "linear nearest", &filter, in->error))
        return false;
    if (!file || !file->text[0])
        return vela_yaml_fail(node, in->error, "%s needs the name of a file", node->key);
    *sampler = (vela_sampler){wrap, wrap, filter, filter, filter};
    *texture = vela_import_link(in->import, VELA_ASSET_TEXTURE, file->text, in->error);
    return texture->id || vela_error_prefix(in->error, "line %u", file->line);
}

static bool read_slot(const reading *in, const vela_yaml *node, vela_texture_slot *slot)
{
    vela_error *error = in->error;
    return read_image(in, node, "file wrap filter uv_set offset scale rotation", &slot->texture,
                      &slot->sampler) &&
           vela_yaml_integer(vela_yaml_get(node, "uv_set"), 0, VELA_UV_SETS - 1, &slot->uv_set,
                             error) &&
           vela_yaml_floats(vela_yaml_get(node, "offset"), 2, 2, (float *)&slot->offset, error) &&
           vela_yaml_floats(vela_yaml_get(node, "scale"), 2, 2, (float *)&slot->scale, error) &&
           vela_yaml_float(vela_yaml_get(node, "rotation"), &slot->rotation, error);
}

static bool read_texture(const reading *in, const vela_yaml *node)
{
    for (vela_slot slot = 0; slot < VELA_SLOT_COUNT; slot++)
        if (!strcmp(node->key, vela_slot_names[slot]))
            return read_slot(in, node, &in->material->slots[slot]);
    vela_material_value *value = add_value(in, node, node->key);
    return value &&
           read_image(in, node, "file wrap filter linear", &value->texture, &value->sampler) &&
           vela_yaml_bool(vela_yaml_get(node, "linear"), &value->linear, in->error);
}

static bool read_named(reading *in, const vela_yaml *top)
{
    const struct {
        const vela_yaml *node;
        vela_yaml_kind kind;
        bool (*read)(const reading *in, const vela_yaml *node);
    } sections[] = {{vela_yaml_get(top, "values"), VELA_YAML_MAP, read_value},
                    {vela_yaml_get(top, "textures"), VELA_YAML_MAP, read_texture},
                    {vela_yaml_get(top, "defines"), VELA_YAML_LIST, read_define}};
    size_t most = 0;
    for (size_t i = 0; i < VELA_COUNT_OF(sections); i++)
        most += sections[i].node ? sections[i].node->count : 0;
    if (!(in->values = vela_import_allocate(in->import, most, sizeof *in->values, in->error)))
        return false;
    in->material->values = in->values;
    for (size_t i = 0; i < VELA_COUNT_OF(sections); i++) {
        const vela_yaml *section = sections[i].node;
        if (!vela_yaml_expect(section, sections[i].kind, in->error))
            return false;
        for (const vela_yaml *item = section ? section->first : NULL; item; item = item->next)
            if (!sections[i].read(in, item))
                return false;
    }
    return true;
}

static bool check_keys(const vela_yaml *top, vela_error *error)
{
    char keys[512] = "version effect alpha_mode double_sided unlit values textures defines";
    for (const vela_material_factor *factor = vela_material_factors; factor->name; factor++)
        snprintf(keys + strlen(keys), sizeof keys - strlen(keys), " %s", factor->name);
    return vela_yaml_check_keys(top, keys, error);
}

void *vela_material_import(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    reading in = {import, vela_import_allocate(import, 1, sizeof *in.material, error),
                  .error = error};
    if (!in.material)
        return NULL;
    *in.material = vela_material_default();
    vela_arena arena = {*vela_import_allocator(import)};
    const vela_yaml *top =
        vela_yaml_parse(&arena, file->bytes, file->size, VELA_EFFECT_VERSION, error);
    bool ok = top && check_keys(top, error) && read_factors(&in, top) &&
              read_effect(&in, vela_yaml_get(top, "effect")) && read_named(&in, top);
    vela_arena_free(&arena);
    return ok ? in.material : NULL;
}
