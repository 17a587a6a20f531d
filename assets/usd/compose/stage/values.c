/* Reading values from a prim's opinions. */
#include "assets/usd/compose/stage/stage.h"

vela_usd_token vela_stage_token(const vela_stage *stage, const char *name)
{
    if (!name)
        return 0;
    return *name ? vela_usd_token_find(stage->names, name, strlen(name)) : VELA_USD_NO_TOKEN;
}

static vela_usd_spec spec_of(const vela_form_opinion *opinion, vela_usd_token property)
{
    return property ? vela_usd_child(opinion->layer, opinion->spec, VELA_USD_ATTRIBUTE, property)
                    : opinion->spec;
}

const vela_usd_record *vela_opinion_record(const vela_form_opinion *opinion,
                                           vela_usd_token property)
{
    vela_usd_spec spec = spec_of(opinion, property);
    return spec ? vela_usd_record_of(opinion->layer, spec) : NULL;
}

static vela_opinion publish(const vela_form_opinion *opinion, vela_usd_spec spec)
{
    return (vela_opinion){opinion->layer, spec, opinion->arc,
                          opinion->time ? *opinion->time : VELA_SAME_TIME};
}

vela_opinion vela_prim_opinion(const vela_stage *stage, vela_prim prim, const char *property,
                               uint32_t index)
{
    const vela_form *form = vela_stage_form(stage, prim);
    vela_usd_token name = vela_stage_token(stage, property);
    for (uint32_t i = name ? 0 : index, seen = i; i < form->opinion_count; i++) {
        vela_usd_spec spec = spec_of(&form->opinions[i], name);
        if (spec && seen++ == index)
            return publish(&form->opinions[i], spec);
    }
    return (vela_opinion){0};
}

static vela_usd_value unblocked(vela_usd_value value)
{
    return value.type == VELA_USD_BLOCK ? (vela_usd_value){0} : value;
}

static const vela_usd_value *samples_of(const vela_usd_record *record)
{
    const vela_usd_value *samples =
        vela_usd_field_value(record, VELA_USD_KEY_TIME_SAMPLES, VELA_USD_EXPLICIT);
    return samples && samples->type == VELA_USD_SAMPLES && samples->count ? samples : NULL;
}

/* All but `desc`. Returns the strongest spec. */
static vela_opinion resolve(const vela_form *form, vela_usd_token name, vela_property *property)
{
    vela_opinion strongest = {0};
    for (uint32_t i = 0; name && i < form->opinion_count && !property->source.layer; i++) {
        const vela_form_opinion *opinion = &form->opinions[i];
        vela_usd_spec spec = spec_of(opinion, name);
        if (!spec)
            continue;
        if (!strongest.layer)
            strongest = publish(opinion, spec);
        const vela_usd_record *record = vela_usd_record_of(opinion->layer, spec);
        const vela_usd_value *samples = property->samples.type ? NULL : samples_of(record);
        if (samples) {
            property->samples = *samples;
            property->samples_source = publish(opinion, spec);
        }
        const vela_usd_value *value =
            vela_usd_field_value(record, VELA_USD_KEY_DEFAULT, VELA_USD_EXPLICIT);
        if (value) {
            property->value = unblocked(*value);
            property->source = publish(opinion, spec);
        }
    }
    return strongest;
}

vela_property vela_prim_property(const vela_stage *stage, vela_prim prim, const char *name)
{
    vela_property property = {0};
    vela_opinion strongest =
        resolve(vela_stage_form(stage, prim), vela_stage_token(stage, name), &property);
    if (strongest.layer)
        property.desc = vela_usd_spec_describe(strongest.layer, strongest.spec);
    return property;
}

vela_usd_value vela_prim_get(const vela_stage *stage, vela_prim prim, const char *name)
{
    return name ? unblocked(vela_prim_field(stage, prim, name, "default")) : (vela_usd_value){0};
}

vela_usd_value vela_prim_field(const vela_stage *stage, vela_prim prim, const char *property,
                               const char *key)
{
    const vela_form *form = vela_stage_form(stage, prim);
    vela_usd_token name = vela_stage_token(stage, property), field = vela_stage_token(stage, key);
    for (uint32_t i = 0; i < form->opinion_count; i++) {
        const vela_usd_record *record = vela_opinion_record(&form->opinions[i], name);
        const vela_usd_value *value =
            record ? vela_usd_field_value(record, field, VELA_USD_EXPLICIT) : NULL;
        if (value)
            return *value;
    }
    return (vela_usd_value){0};
}

static bool can_blend(vela_usd_value a, vela_usd_value b)
{
    vela_usd_type scalar = vela_usd_type_describe(a.type)->scalar;
    return a.type == b.type && a.count == b.count &&
           (scalar == VELA_USD_HALF || scalar == VELA_USD_FLOAT || scalar == VELA_USD_DOUBLE);
}

vela_blend vela_form_sample(const vela_form *form, vela_usd_token name, double time)
{
    vela_property property = {0};
    resolve(form, name, &property);
    vela_blend blend = {property.value, .time = property.source.time,
                        .is_animated = property.samples.type};
    if (!blend.is_animated || isnan(time))
        return blend;

    blend.time = property.samples_source.time;
    time = (time - blend.time.offset) / blend.time.scale;
    const vela_usd_sample *sample = property.samples.samples;
    const vela_usd_sample *last = sample + property.samples.count - 1;
    /* The last that is not later, allowing for the rounding of the time's map. */
    for (uint32_t count = property.samples.count; count > 1; count -= count / 2)
        if (sample[count / 2].time <= time + 1e-9)
            sample += count / 2;
    blend.value = unblocked(sample->value);
    if (sample < last && time > sample->time && can_blend(blend.value, sample[1].value)) {
        blend.later = sample[1].value;
        blend.amount = (time - sample->time) / (sample[1].time - sample->time);
    }
    return blend;
}

/* How much of each quaternion, starting at `first`, gives the shorter arc between them. */
static void weigh_rotations(const vela_blend *blend, size_t first, double *earlier, double *later)
{
    double cosine = 0;
    for (size_t i = first; i < first + 4; i++)
        cosine += vela_usd_number(blend->value, i, 0) * vela_usd_number(blend->later, i, 0);
    if (1 - fabs(cosine) > 1e-5) {
        double angle = acos(fabs(cosine));
        *earlier = sin(*earlier * angle) / sin(angle);
        *later = sin(*later * angle) / sin(angle);
    }
    if (cosine < 0)
        *later = -*later;
}

vela_usd_value vela_blend_value(const vela_blend *blend, void *room)
{
    vela_usd_value value = blend->value;
    if (!blend->later.type)
        return value;
    const vela_usd_type_info *type = vela_usd_type_describe(value.type);
    bool is_rotation = value.type >= VELA_USD_QUATH && value.type <= VELA_USD_QUATD;
    size_t count = (size_t)value.count * type->components, run = is_rotation ? 4 : count;
    for (size_t first = 0; first < count; first += run) {
        double earlier = 1 - blend->amount, later = blend->amount;
        if (is_rotation)
            weigh_rotations(blend, first, &earlier, &later);
        if (type->scalar == VELA_USD_DOUBLE)
            for (size_t i = first; i < first + run; i++)
                ((double *)room)[i] = earlier * value.doubles[i] + later * blend->later.doubles[i];
        else
            for (size_t i = first; i < first + run; i++)
                ((float *)room)[i] =
                    (float)(earlier * value.floats[i] + later * blend->later.floats[i]);
    }
    value.data = room;
    return value;
}

bool vela_prim_get_at(vela_stage *stage, vela_prim prim, const char *name, double time,
                      vela_usd_value *value, vela_error *error)
{
    if (!vela_stage_require(stage, prim, error))
        return false;
    vela_blend blend =
        vela_form_sample(vela_stage_form(stage, prim), vela_stage_token(stage, name), time);
    bool is_time = blend.value.type == VELA_USD_TIMECODE;
    void *room = NULL;
    if (blend.later.type || is_time) {
        vela_arena *arena = &stage->answers[VELA_ANSWER_VALUE];
        vela_arena_reset(arena);
        room = vela_arena_allocate(arena, blend.value.count,
                                   vela_usd_type_describe(blend.value.type)->size);
        if (!room)
            return vela_fail_memory(error);
    }
    *value = vela_blend_value(&blend, room);
    if (is_time) {
        for (uint32_t i = 0; i < value->count; i++)
            ((double *)room)[i] = value->doubles[i] * blend.time.scale + blend.time.offset;
        value->data = room;
    }
    return true;
}
