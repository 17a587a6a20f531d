#include "tests/assets/usd/compose/stages.h"

static vela_usd_layer *open_text(void *user, const char *path, const vela_usd_layer_desc *desc,
                                 vela_error *error)
{
    const layer_texts *files = user;
    char *end;
    unsigned long number = strtoul(path, &end, 10);
    if (strcmp(end, ".usda") != 0 || number >= MOST_TEXTS || !files->texts[number]) {
        vela_error_set(error, VELA_ERROR_NOT_FOUND, "no such file");
        return NULL;
    }
    vela_text text = {0};
    vela_text_printf(&text, "%s%s", *files->texts[number] == '#' ? "" : "#usda 1.0\n",
                     files->texts[number]);
    vela_usd_layer *layer = vela_usd_layer_parse(desc, text.bytes, text.length, error);
    vela_text_free(&text);
    return layer;
}

vela_stage *try_stage(layer_texts *files, vela_stage_desc desc, vela_error *error)
{
    desc.path = "0.usda";
    desc.open = open_text;
    desc.user = files;
    return vela_stage_open(&desc, error);
}

vela_stage *open_stage(layer_texts *files)
{
    vela_error error;
    vela_stage *stage = try_stage(files, (vela_stage_desc){0}, &error);
    if (!stage)
        fail_msg("%s", error.message);
    return stage;
}

vela_prim prim_at(const vela_stage *stage, const char *path)
{
    vela_prim prim = vela_stage_find(stage, path);
    if (!prim.id)
        fail_msg("there is no prim %s", path);
    return prim;
}

double number_at(vela_stage *stage, const char *path, const char *name, double time)
{
    vela_usd_value value;
    assert_true(vela_prim_get_at(stage, prim_at(stage, path), name, time, &value, NULL));
    return vela_usd_number(value, 0, -999);
}

vela_usd_layer *layer_numbered(const vela_stage *stage, int number)
{
    vela_stage_layer found;
    for (uint32_t i = 0; (found = vela_stage_layer_at(stage, i)).path; i++)
        if (strtol(found.path, NULL, 10) == number)
            break;
    return found.layer;
}

static void take_text(void *user, const char *text, size_t length)
{
    vela_text_append_bytes(user, text, length);
}

vela_text print_layer(const vela_usd_layer *layer)
{
    vela_text text = {0};
    assert_true(vela_usd_layer_print(layer, take_text, &text, NULL));
    return text;
}

void describe_prim(vela_stage *stage, vela_prim prim, vela_text *text)
{
    char path[1024];
    vela_prim_path(stage, prim, path, sizeof path);
    vela_text_printf(text, "%s:", path);
    vela_opinion opinion;
    for (uint32_t i = 0; (opinion = vela_prim_opinion(stage, prim, NULL, i)).layer; i++) {
        vela_usd_spec_path(opinion.layer, opinion.spec, path, sizeof path);
        vela_text_printf(text, " %c%s", *vela_stage_layer_path(stage, opinion.layer), path);
    }
    vela_usd_value names, targets;
    assert_true(vela_prim_properties(stage, prim, &names, NULL));
    for (uint32_t i = 0; i < names.count; i++) {
        assert_true(vela_prim_targets(stage, prim, names.texts[i], &targets, NULL));
        for (uint32_t target = 0; target < targets.count; target++)
            vela_text_printf(text, " %s->%s", names.texts[i], targets.texts[target]);
    }
    vela_text_append(text, "; ");
}

vela_text describe_stage(vela_stage *stage)
{
    vela_text text = {0};
    vela_text_append(&text, "");
    vela_prim root = vela_stage_root(stage);
    for (vela_prim prim = root; (prim = vela_prim_next(stage, prim, root)).id;)
        describe_prim(stage, prim, &text);
    return text;
}

void assert_stage(vela_stage *stage, const char *expected)
{
    vela_text text = describe_stage(stage);
    assert_string_equal(text.bytes ? text.bytes : "", expected);
    vela_text_free(&text);
}
