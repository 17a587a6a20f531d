/* The emitter component: its fields, limits and defaults. */
#include "assets/loading/use/client.h"
#include "scene/particles/particles.h"
#include "scene/scene.h"

#include <math.h>

#define FIELD(member, kind) VELA_DESCRIBE_FIELD(vela_emitter, #member, member, kind)
#define RANGE(member, least, most)                                                                 \
    {                                                                                              \
#member, offsetof(vela_emitter, member), sizeof((vela_emitter){0}.member), least, most     \
    }
#define HUGE_VALUE 1e9f /* Products of a few such are still finite. */

enum {
    MOST_CELLS = 255 /* On a side of a flip-book. */
};

static const vela_field FIELDS[] = {
    FIELD(rate, FLOAT),
    FIELD(rate_per_metre, FLOAT),
    FIELD(burst, UINT32),
    FIELD(burst_interval, FLOAT),
    FIELD(duration, FLOAT),
    FIELD(stopped, BOOL),
    FIELD(prewarm, BOOL),
    FIELD(local, BOOL),
    VELA_DESCRIBE_CHOICE(vela_emitter, "shape", shape, "sphere disc ring box"),
    FIELD(radius, FLOAT),
    FIELD(box, VEC3),
    FIELD(lifetime, FLOAT),
    FIELD(lifetime_variation, FLOAT),
    FIELD(direction, VEC3),
    FIELD(spread, FLOAT),
    FIELD(speed, FLOAT),
    FIELD(speed_variation, FLOAT),
    FIELD(inherit, FLOAT),
    FIELD(gravity, VEC3),
    FIELD(drag, FLOAT),
    FIELD(turbulence, FLOAT),
    FIELD(spin, FLOAT),
    FIELD(size, FLOAT),
    FIELD(middle_size, FLOAT),
    FIELD(end_size, FLOAT),
    FIELD(size_variation, FLOAT),
    FIELD(color, VEC4),
    FIELD(middle_color, VEC4),
    FIELD(end_color, VEC4),
    FIELD(brightness_variation, FLOAT),
    FIELD(fade_in, FLOAT),
    FIELD(fade_out, FLOAT),
    FIELD(additive, BOOL),
    FIELD(lit, BOOL),
    FIELD(flat, BOOL),
    FIELD(stretch, FLOAT),
    FIELD(billow, FLOAT),
    FIELD(softness, FLOAT),
    FIELD(texture, ASSET),
    FIELD(columns, UINT32),
    FIELD(rows, UINT32),
    FIELD(frame_rate, FLOAT),
    FIELD(mesh, ASSET),
    FIELD(layers, UINT32),
    FIELD(seed, UINT32),
};

static const struct range {
    const char *name;
    size_t offset, size;
    float least, most;
} RANGES[] = {
    RANGE(rate, 0, HUGE_VALUE),
    RANGE(rate_per_metre, 0, HUGE_VALUE),
    RANGE(burst_interval, 0, HUGE_VALUE),
    RANGE(duration, 0, HUGE_VALUE),
    RANGE(radius, 0, HUGE_VALUE),
    RANGE(box, 0, HUGE_VALUE),
    RANGE(lifetime, 0, 3600),
    RANGE(lifetime_variation, 0, 1),
    RANGE(direction, -HUGE_VALUE, HUGE_VALUE),
    RANGE(spread, 0, 3.1416f),
    RANGE(speed, -HUGE_VALUE, HUGE_VALUE),
    RANGE(speed_variation, 0, 1),
    RANGE(inherit, -HUGE_VALUE, HUGE_VALUE),
    RANGE(gravity, -HUGE_VALUE, HUGE_VALUE),
    RANGE(drag, 0, HUGE_VALUE),
    RANGE(turbulence, 0, HUGE_VALUE),
    RANGE(spin, -HUGE_VALUE, HUGE_VALUE),
    RANGE(size, -HUGE_VALUE, 10000),
    RANGE(middle_size, -HUGE_VALUE, 10000),
    RANGE(end_size, -HUGE_VALUE, 10000),
    RANGE(size_variation, 0, 1),
    RANGE(color, 0, 60000),
    RANGE(middle_color, 0, 60000),
    RANGE(end_color, 0, 60000),
    RANGE(brightness_variation, 0, 1),
    RANGE(fade_in, -HUGE_VALUE, 1),
    RANGE(fade_out, -HUGE_VALUE, 1),
    RANGE(stretch, 0, 3600),
    RANGE(billow, 0, 1),
    RANGE(softness, -HUGE_VALUE, 10000),
    RANGE(frame_rate, 0, 1000),
};

bool vela_emitter_register(vela_scene *scene, vela_error *error)
{
    vela_component_desc desc = {"vela.emitter", sizeof(vela_emitter), .fields = FIELDS,
                                .field_count = VELA_COUNT_OF(FIELDS)};
    return (scene->builtins.emitter = vela_component_register(scene->graph, &desc, error)).id;
}

static float or_default(float value, float fallback)
{
    return value == 0 ? fallback : fmaxf(value, 0);
}

static bool check_numbers(const vela_emitter *emitter, vela_error *error)
{
    for (const struct range *range = RANGES; range < RANGES + VELA_COUNT_OF(RANGES); range++) {
        for (size_t at = 0; at < range->size; at += sizeof(float)) {
            float value;
            memcpy(&value, (const char *)emitter + range->offset + at, sizeof value);
            if (!(value >= range->least && value <= range->most))
                return vela_fail(error, VELA_ERROR_ARGUMENT,
                                 "an emitter's `%s` has %g, and must be from %g to %g", range->name,
                                 value, range->least, range->most);
        }
    }
    if (emitter->burst_interval > 0 && emitter->burst_interval < 0.001f)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "an emitter's `burst_interval` is under a millisecond: give it a `rate`");
    if ((unsigned)emitter->shape > VELA_EMITTER_BOX)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "an emitter's `shape` is unknown");
    if (emitter->shape != VELA_EMITTER_BOX && vela_vec3_dot(emitter->box, emitter->box) > 0)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "an emitter with a `box` needs the shape VELA_EMITTER_BOX");
    return VELA_MAX(emitter->columns, emitter->rows) <= MOST_CELLS ||
           vela_fail(error, VELA_ERROR_LIMIT, "an emitter's `columns` and `rows` are %d at most",
                     MOST_CELLS);
}

static bool is_null_or(const vela_scene *scene, vela_asset asset, vela_asset_type type)
{
    return !asset.id || (scene->assets && vela_asset_can_be(scene->assets, asset, type));
}

bool vela_emitter_check(const vela_scene *scene, const vela_emitter *emitter, vela_error *error)
{
    if (!check_numbers(emitter, error))
        return false;
    if (!is_null_or(scene, emitter->texture, VELA_ASSET_TEXTURE))
        return vela_fail(error, VELA_ERROR_HANDLE, "an emitter's `texture` is not a texture");
    if (!is_null_or(scene, emitter->mesh, VELA_ASSET_MESH))
        return vela_fail(error, VELA_ERROR_HANDLE, "an emitter's `mesh` is not a mesh");
    double span = fminf(or_default(emitter->lifetime, 1), or_default(emitter->duration, INFINITY));
    double bursts = emitter->burst_interval > 0 ? ceil(span / emitter->burst_interval) : 1;
    double most = emitter->rate * span + emitter->burst * bursts;
    return most <= VELA_MAX_PARTICLES ||
           vela_fail(error, VELA_ERROR_LIMIT,
                     "an emitter would have %.0f particles at once, and the limit is %u", most,
                     VELA_MAX_PARTICLES);
}

static bool is_given(vela_vec4 color)
{
    return color.x + color.y + color.z + color.w > 0;
}

static void fill_in_over_life(vela_emitter *settings, const vela_emitter *given)
{
    settings->size = or_default(given->size, 0.1f);
    settings->end_size =
        or_default(given->end_size, or_default(given->middle_size, settings->size));
    settings->middle_size =
        or_default(given->middle_size, (settings->size + settings->end_size) / 2);

    vela_vec4 first = is_given(given->color) ? given->color : (vela_vec4){1, 1, 1, 1};
    vela_vec4 last = is_given(given->end_color)      ? given->end_color
                     : is_given(given->middle_color) ? given->middle_color
                                                     : first;
    settings->color = first;
    settings->end_color = last;
    if (!is_given(given->middle_color))
        settings->middle_color = (vela_vec4){(first.x + last.x) / 2, (first.y + last.y) / 2,
                                             (first.z + last.z) / 2, (first.w + last.w) / 2};
}

vela_emitter vela_emitter_settings(const vela_emitter *emitter)
{
    vela_emitter settings = *emitter;
    memset(&settings, 0, offsetof(vela_emitter, local));
    fill_in_over_life(&settings, emitter);
    settings.lifetime = or_default(emitter->lifetime, 1);
    settings.direction = vela_vec3_normalize(emitter->direction);
    settings.fade_in = or_default(emitter->fade_in, 0);
    settings.fade_out = or_default(emitter->fade_out, 0.5f);
    settings.columns = VELA_MAX(emitter->columns, 1);
    settings.rows = VELA_MAX(emitter->rows, 1);
    if (emitter->flat && emitter->softness == 0)
        settings.softness = -1;
    return settings;
}

bool vela_node_set_emitter(vela_scene *scene, vela_node node, const vela_emitter *emitter,
                           vela_error *error)
{
    if (!emitter)
        return vela_component_remove(scene->graph, node, scene->builtins.emitter, error);
    return vela_emitter_check(scene, emitter, error) &&
           vela_component_set(scene->graph, node, scene->builtins.emitter, emitter, error);
}

vela_emitter *vela_node_emitter(vela_scene *scene, vela_node node)
{
    return vela_component_edit(scene->graph, node, scene->builtins.emitter);
}
