#include "assets/usd/compose/list.h"

/* A set is the numbers whose stamp is the present one, so that emptying it costs nothing. */
static bool begin_set(vela_composer *composer, const vela_indices *list)
{
    uint32_t end = composer->stamps.count;
    for (uint32_t i = 0; i < list->count; i++)
        end = VELA_MAX(end, list->items[i] + 1);
    for (uint32_t i = 0; i < composer->edit.count; i++)
        end = VELA_MAX(end, composer->edit.items[i] + 1);
    if (!vela_composer_reserve(composer, &composer->stamps, end + 1))
        return false;
    if (++composer->stamp == UINT32_MAX) {
        composer->stamps.count = 0;
        composer->stamp = 1;
    }
    memset(composer->stamps.items + composer->stamps.count, 0,
           (end - composer->stamps.count) * sizeof(uint32_t));
    composer->stamps.count = end;
    return true;
}

static bool is_in_set(const vela_composer *composer, uint32_t item)
{
    return composer->stamps.items[item] == composer->stamp;
}

/* Appends to `result` the items that are not in the set, and puts them in it. */
static void take_new(vela_composer *composer, const vela_indices *items, vela_indices *result)
{
    for (uint32_t i = 0; i < items->count; i++) {
        uint32_t item = items->items[i];
        if (!is_in_set(composer, item))
            result->items[result->count++] = item;
        composer->stamps.items[item] = composer->stamp;
    }
}

/* Each item that the order names takes the unnamed ones after it along. Those before the first
 * named one stay in front. */
static void reorder(vela_composer *composer, const vela_indices *list, vela_indices *result)
{
    vela_indices *order = &composer->edit;
    uint32_t *stamps = composer->stamps.items, given = order->count;
    order->count = 0;
    take_new(composer, &(vela_indices){order->items, given}, order);

    /* Past the result, the place in the list of each named item, by its place in the order. While
     * these are found, a named item's stamp holds that place. */
    uint32_t *places = result->items + list->count;
    for (uint32_t i = 0; i < list->count; i++)
        stamps[list->items[i]] = 0;
    for (uint32_t i = 0; i < order->count; i++) {
        stamps[order->items[i]] = i + 1;
        places[i] = list->count;
    }
    for (uint32_t i = 0; i < list->count; i++)
        if (stamps[list->items[i]])
            places[stamps[list->items[i]] - 1] = i;

    for (uint32_t at = 0; at < list->count && !stamps[list->items[at]]; at++)
        result->items[result->count++] = list->items[at];
    for (uint32_t i = 0; i < order->count; i++)
        for (uint32_t at = places[i];
             at < list->count && (at == places[i] || !stamps[list->items[at]]); at++)
            result->items[result->count++] = list->items[at];
    for (uint32_t i = 0; i < order->count; i++)
        stamps[order->items[i]] = 0;
}

void vela_list_edit(vela_composer *composer, vela_indices *list, vela_usd_operation operation)
{
    vela_indices *edit = &composer->edit, *result = &composer->spare;
    if ((edit->count || operation == VELA_USD_EXPLICIT) && begin_set(composer, list) &&
        vela_composer_reserve(composer, result, (size_t)list->count + edit->count + 1) &&
        vela_composer_reserve(composer, list, (size_t)list->count + edit->count + 1)) {
        result->count = 0;
        if (operation == VELA_USD_REORDER) {
            reorder(composer, list, result);
        } else if (operation == VELA_USD_ADD) {
            take_new(composer, list, result);
            take_new(composer, edit, result);
        } else {
            take_new(composer, edit, result);
        }
        uint32_t edited = result->count;
        if (operation == VELA_USD_DELETE || operation == VELA_USD_PREPEND ||
            operation == VELA_USD_APPEND)
            take_new(composer, list, result);

        /* The result is now the edit and then the rest, which deleting and appending turn round. */
        uint32_t first = operation == VELA_USD_DELETE || operation == VELA_USD_APPEND ? edited : 0;
        list->count = result->count - first;
        memcpy(list->items, result->items + first, list->count * sizeof(uint32_t));
        if (operation == VELA_USD_APPEND) {
            memcpy(list->items + list->count, result->items, edited * sizeof(uint32_t));
            list->count += edited;
        }
    }
    edit->count = 0;
}

uint32_t vela_list_token(vela_composer *composer, void *user, const vela_usd_value *value,
                         uint32_t index)
{
    (void)user;
    const char *text = vela_usd_text(*value, index, "");
    vela_usd_token token = vela_usd_intern(composer->names, text, strlen(text));
    return vela_composer_check(composer, token != VELA_USD_NO_TOKEN) ? token : 0;
}

uint32_t vela_list_path(vela_composer *composer, void *user, const vela_usd_value *value,
                        uint32_t index)
{
    (void)composer, (void)user;
    return value->type == VELA_USD_PATH ? vela_usd_path_of(value->texts[index]) : 0;
}

void vela_list_apply(vela_composer *composer, vela_indices *list, const vela_usd_record *spec,
                     vela_usd_token key, vela_list_item_function *item, void *user)
{
    for (vela_usd_operation operation = 0; operation < VELA_USD_OPERATION_COUNT; operation++) {
        const vela_usd_value *value = vela_usd_field_value(spec, key, operation);
        if (!value)
            continue;
        for (uint32_t i = 0; i < value->count; i++) {
            uint32_t number = item(composer, user, value, i);
            if (number)
                vela_composer_push(composer, &composer->edit, number);
        }
        vela_list_edit(composer, list, operation);
    }
}
