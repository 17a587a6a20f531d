/* Making a layer say what another does. Specs that agree are not touched, so that their comments
 * and layout, and the nodes made from them, stay as they are. */
#include "editor_stub/document/state.h"

typedef struct conforming {
    vela_usd_layer *layer;
    const vela_usd_layer *model;
    vela_error *error;
} conforming;

static bool conform_fields(const conforming *work, vela_usd_spec spec, vela_usd_spec wanted)
{
    uint32_t count;
    vela_usd_spec_fields(work->layer, spec, &count);
    for (uint32_t i = count; i--;) {
        vela_usd_field own = vela_usd_spec_fields(work->layer, spec, &count)[i];
        if (!vela_usd_spec_get(work->model, wanted, own.key, own.operation).type &&
            !vela_usd_spec_set(work->layer, spec, own.key, own.operation, (vela_usd_value){0},
                               work->error))
            return false;
    }
    const vela_usd_field *fields = vela_usd_spec_fields(work->model, wanted, &count);
    for (const vela_usd_field *field = fields; count--; field++)
        if (!vela_usd_equal(field->value,
                            vela_usd_spec_get(work->layer, spec, field->key, field->operation)) &&
            !vela_usd_spec_set(work->layer, spec, field->key, field->operation, field->value,
                               work->error))
            return false;
    return true;
}

/* The child of `parent` in `layer` that is declared as `spec` is in `other`, or null. */
static vela_usd_spec twin_of(const vela_usd_layer *other, vela_usd_spec spec,
                             const vela_usd_layer *layer, vela_usd_spec parent)
{
    vela_usd_spec_desc a = vela_usd_spec_describe(other, spec);
    vela_usd_spec twin = vela_usd_spec_child(layer, parent, a.kind, a.name);
    vela_usd_spec_desc b = vela_usd_spec_describe(layer, twin);
    return twin && a.kind == b.kind && a.specifier == b.specifier && a.is_custom == b.is_custom &&
                   a.is_uniform == b.is_uniform && strcmp(a.type_name, b.type_name) == 0
               ? twin
               : 0;
}

static bool conform(const conforming *work, vela_usd_spec spec, vela_usd_spec wanted)
{
    vela_usd_layer *layer = work->layer;
    if (!conform_fields(work, spec, wanted))
        return false;
    for (vela_usd_spec child = vela_usd_spec_first_child(layer, spec), next; child; child = next) {
        next = vela_usd_spec_next_sibling(layer, child);
        if (!twin_of(layer, child, work->model, wanted) &&
            !vela_usd_spec_remove(layer, child, work->error))
            return false;
    }
    vela_usd_spec next = vela_usd_spec_first_child(layer, spec);
    for (vela_usd_spec model = vela_usd_spec_first_child(work->model, wanted); model;
         model = vela_usd_spec_next_sibling(work->model, model)) {
        vela_usd_spec child = twin_of(work->model, model, layer, spec);
        if (child
                ? !conform(work, child, model)
                : !(child = vela_usd_spec_copy(layer, spec, NULL, work->model, model, work->error)))
            return false;
        if (child == next)
            next = vela_usd_spec_next_sibling(layer, next);
        else if (!vela_usd_spec_move(layer, child, spec, next, work->error))
            return false;
    }
    return true;
}

bool vela_layer_conform(vela_usd_layer *layer, const vela_usd_layer *model, vela_error *error)
{
    return conform(&(conforming){layer, model, error}, VELA_USD_ROOT, VELA_USD_ROOT);
}
