#include "editor_stub/panels/fields.h"

#include <math.h>
#include <string.h>
#include <vela/loading.h>

#define DEGREE (M_PI / 180)

vela_quat vela_rotation_of_degrees(vela_vec3 degrees)
{
    vela_vec3 radians = vela_vec3_scale(degrees, (float)DEGREE);
    return vela_quat_multiply(
        vela_quat_axis_angle((vela_vec3){0, 1, 0}, radians.y),
        vela_quat_multiply(vela_quat_axis_angle((vela_vec3){1, 0, 0}, radians.x),
                           vela_quat_axis_angle((vela_vec3){0, 0, 1}, radians.z)));
}

/* To a thousandth, and never a negative zero. */
static float tidy_degrees(float sine, float cosine)
{
    return (float)(round((double)atan2f(sine, cosine) / DEGREE * 1000) / 1000 + 0.0);
}

vela_vec3 vela_degrees_of_rotation(vela_quat rotation)
{
    vela_vec3 x = vela_quat_rotate(rotation, (vela_vec3){1, 0, 0});
    vela_vec3 y = vela_quat_rotate(rotation, (vela_vec3){0, 1, 0});
    vela_vec3 z = vela_quat_rotate(rotation, (vela_vec3){0, 0, 1});
    float level = hypotf(z.x, z.z), pitch = tidy_degrees(-z.y, level);
    if (level < 1e-4f) /* Straight up or down, the other two turn about one axis. */
        return (vela_vec3){pitch, tidy_degrees(-x.z, x.x), 0};
    return (vela_vec3){pitch, tidy_degrees(z.x, z.z), tidy_degrees(x.y, y.y)};
}

static bool edit_floats(const char *label, float *values, uint32_t count, float speed)
{
    bool changed = vela_gui_numbers(label, VELA_FIELD_FLOAT, values, count, speed);
    for (uint32_t i = 0; i < count; i++)
        changed &= isfinite(values[i]) != 0;
    return changed;
}

static bool edit_rotation(vela_field_widgets *widgets, const char *label, vela_quat *rotation)
{
    vela_quat a = *rotation, b = vela_rotation_of_degrees(widgets->degrees);
    float sign = copysignf(1, a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
    float apart = fabsf(a.x - sign * b.x) + fabsf(a.y - sign * b.y) + fabsf(a.z - sign * b.z) +
                  fabsf(a.w - sign * b.w);
    vela_vec3 degrees = apart < 1e-5f ? widgets->degrees : vela_degrees_of_rotation(a);
    float angles[] = {degrees.x, degrees.y, degrees.z};
    if (!edit_floats(label, angles, 3, 0.5f))
        return false;
    widgets->degrees = (vela_vec3){angles[0], angles[1], angles[2]};
    *rotation = vela_rotation_of_degrees(widgets->degrees);
    return true;
}

bool vela_word_at(const char *words, uint32_t position, char word[VELA_WORD_SIZE])
{
    for (words += strspn(words, " "); position && *words; position--) {
        words += strcspn(words, " ");
        words += strspn(words, " ");
    }
    snprintf(word, VELA_WORD_SIZE, "%.*s", (int)strcspn(words, " "), words);
    return *words;
}

static bool edit_choice(const vela_field *field, uint32_t *value)
{
    char name[VELA_WORD_SIZE];
    uint32_t before = *value;
    if (!vela_word_at(field->names, before, name))
        snprintf(name, sizeof name, "%lld",
                 field->type == VELA_FIELD_INT32 ? (int32_t)before : (long long)before);
    if (!vela_gui_begin_combo(field->name, name))
        return false;
    for (uint32_t i = 0; vela_word_at(field->names, i, name); i++)
        if (vela_gui_selectable(name, i == before))
            *value = i;
    vela_gui_end_combo();
    return *value != before;
}

static bool edit_uuid(const vela_workspace *workspace, const char *label, vela_uuid *id)
{
    char text[64];
    snprintf(text, sizeof text, "%s", vela_uuid_format(*id).digits);
    vela_uuid typed;
    if (vela_gui_text_field(label, text, sizeof text) != VELA_GUI_ENTERED)
        return false;
    if (!vela_uuid_parse(text, &typed)) {
        vela_log(&workspace->logger, VELA_LOG_ERROR, "%s: '%s' is not a UUID", label, text);
        return false;
    }
    *id = typed;
    return true;
}

static bool edit_node(const vela_workspace *workspace, const char *label, vela_node *node)
{
    const char *name = vela_vertex_name(vela_scene_graph(workspace->frame->scene), *node);
    if (vela_gui_begin_combo(label, name ? name : "(drop a node here)")) {
        bool cleared = vela_gui_selectable("None", !name);
        vela_gui_end_combo();
        node->id = cleared ? 0 : node->id;
        return cleared;
    }
    const void *dropped = vela_gui_drop_target(VELA_DRAG_NODE);
    if (dropped)
        memcpy(node, dropped, sizeof *node);
    return dropped;
}

static bool edit_asset(vela_field_widgets *widgets, const vela_workspace *workspace,
                       const char *label, vela_asset *asset)
{
    vela_assets *assets = workspace->frame->assets;
    char before[1024] = "", text[sizeof before];
    if (asset->id && !vela_asset_path(assets, *asset, before, sizeof before))
        snprintf(before, sizeof before, "(has no file)");
    memcpy(text, before, sizeof text);
    bool entered = vela_gui_text_field(label, text, sizeof text) == VELA_GUI_ENTERED;
    if (*before)
        vela_gui_tooltip(before);
    const char *dropped = vela_gui_drop_target(VELA_DRAG_ASSET), *path = dropped ? dropped : text;
    if (!(entered || dropped) || !strcmp(path, before))
        return false;
    if (!*path) {
        *asset = (vela_asset){0};
        return true;
    }
    vela_error error;
    widgets->requested = vela_asset_request(assets, path, 0, &error);
    if (!vela_report(workspace, widgets->requested.id, &error))
        return false;
    vela_asset_type had = vela_asset_type_of(assets, *asset);
    vela_asset_type given = vela_asset_expected_type(assets, widgets->requested);
    if (had && given && had != given) {
        vela_log(&workspace->logger, VELA_LOG_ERROR,
                 "%s is another type of asset than %s holds: empty the field first", path, label);
        return false;
    }
    *asset = widgets->requested;
    return true;
}

bool vela_field_widget(vela_field_widgets *widgets, vela_workspace *workspace,
                       const vela_field *field, void *item, float width)
{
    const char *label = field->name;
    vela_gui_next_width(width);
    if (field->names)
        return edit_choice(field, item);
    switch (field->type) {
    case VELA_FIELD_BOOL:
        return vela_gui_check_field(label, item);
    case VELA_FIELD_INT32:
    case VELA_FIELD_UINT32:
    case VELA_FIELD_INT64:
    case VELA_FIELD_UINT64:
        return vela_gui_numbers(label, field->type, item, 1, 0.1f);
    case VELA_FIELD_DOUBLE:
        return vela_gui_numbers(label, field->type, item, 1, 0.01f) && isfinite(*(double *)item);
    case VELA_FIELD_FLOAT:
    case VELA_FIELD_VEC2:
    case VELA_FIELD_VEC3:
    case VELA_FIELD_VEC4:
        return edit_floats(label, item, vela_field_type_size(field->type) / sizeof(float), 0.01f);
    case VELA_FIELD_QUAT:
        return edit_rotation(widgets, label, item);
    case VELA_FIELD_TEXT:
        return vela_gui_text_field(label, item, field->count ? field->count : 1) ==
               VELA_GUI_ENTERED;
    case VELA_FIELD_UUID:
        return edit_uuid(workspace, label, item);
    case VELA_FIELD_VERTEX:
        return edit_node(workspace, label, item);
    case VELA_FIELD_ASSET:
        return edit_asset(widgets, workspace, label, item);
    }
    return false;
}
