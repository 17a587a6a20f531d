/* Flattens a layer and its sublayers into a stack. */
#include "assets/usd/compose/composer.h"

typedef struct gathering {
    vela_composer *composer;
    VELA_ARRAY(vela_stack_layer) layers;
    VELA_ARRAY(vela_stage_fault) faults;
} gathering;

typedef struct sublayer_chain {
    const struct sublayer_chain *outer;
    uint32_t source, length;
} sublayer_chain;

static vela_usd_value root_field(const vela_usd_layer *layer, vela_usd_token key)
{
    const vela_usd_value *value =
        vela_usd_field_value(vela_usd_record_of(layer, VELA_USD_ROOT), key, VELA_USD_EXPLICIT);
    return value ? *value : (vela_usd_value){0};
}

double vela_layer_time_codes_per_second(const vela_usd_layer *layer)
{
    double frames = vela_usd_number(root_field(layer, VELA_USD_KEY_FRAMES_PER_SECOND), 0, 24);
    double codes =
        vela_usd_number(root_field(layer, VELA_USD_KEY_TIME_CODES_PER_SECOND), 0, frames);
    return codes > 0 && isfinite(codes) ? codes : 24;
}

vela_usd_path vela_layer_default_prim(vela_composer *composer, const vela_usd_layer *layer)
{
    const char *text = vela_usd_text(root_field(layer, VELA_USD_KEY_DEFAULT_PRIM), 0, "");
    if (!*text)
        return 0;
    vela_error error;
    vela_usd_path path =
        vela_usd_path_parse(composer->names, text, strlen(text), VELA_USD_ROOT_PATH, &error);
    vela_composer_check(composer, path || error.code != VELA_ERROR_MEMORY);
    return path;
}

static void describe_chain(const vela_layer_sources *sources, const sublayer_chain *chain,
                           vela_text *text)
{
    if (chain->outer) {
        describe_chain(sources, chain->outer, text);
        vela_text_append(text, " has the sublayer ");
    }
    vela_text_append(text, vela_source_path(sources, chain->source));
}

static void add_fault(gathering *gather, const sublayer_chain *chain, vela_error_code code,
                      const char *cause)
{
    vela_composer *composer = gather->composer;
    vela_text text = {.allocator = composer->allocator};
    describe_chain(composer->sources, chain, &text);
    vela_text_printf(&text, ": %s", cause);
    const vela_interned *message = vela_composer_check(composer, !text.failed)
                                       ? vela_composer_intern(composer, text.bytes, text.length + 1)
                                       : NULL;
    if (message)
        vela_composer_push(composer, &gather->faults, (vela_stage_fault){code, message->bytes});
    vela_text_free(&text);
}

static void gather_layer(gathering *gather, const sublayer_chain *chain, vela_time_map time);

static void gather_sublayer(gathering *gather, const sublayer_chain *chain, vela_time_map time,
                            const vela_usd_arc *link)
{
    vela_composer *composer = gather->composer;
    vela_layer_sources *sources = composer->sources;
    if (vela_is_expression(link->asset)) {
        add_fault(gather, chain, VELA_ERROR_UNSUPPORTED,
                  "a sublayer's path is a variable expression, and those are not supported");
        return;
    }
    vela_usd_token path =
        vela_link_intern(composer->names, vela_source_path(sources, chain->source), link->asset);
    uint32_t source =
        path == VELA_USD_NO_TOKEN ? VELA_NO_SOURCE : vela_sources_require(sources, path);
    if (!vela_composer_check(composer, source != VELA_NO_SOURCE))
        return;

    sublayer_chain inner = {chain, source, chain->length + 1};
    vela_layer_source found = sources->all.items[source];
    if (found.is_muted)
        return;
    if (!found.layer) {
        add_fault(gather, &inner, found.failure.code, found.failure.message);
        return;
    }
    for (const sublayer_chain *outer = chain; outer; outer = outer->outer) {
        if (outer->source == source) {
            add_fault(gather, &inner, VELA_ERROR_CYCLE, "this makes a cycle");
            return;
        }
    }
    vela_time_map own = {link->offset, link->scale};
    if (!vela_time_is_valid(own)) {
        add_fault(gather, &inner, VELA_ERROR_FORMAT, "its time scale is not a positive number");
        own = VELA_SAME_TIME;
    }
    own.scale *= vela_layer_time_codes_per_second(sources->all.items[chain->source].layer) /
                 vela_layer_time_codes_per_second(found.layer);
    gather_layer(gather, &inner, vela_time_compose(time, own));
}

static void gather_layer(gathering *gather, const sublayer_chain *chain, vela_time_map time)
{
    vela_composer *composer = gather->composer;
    vela_usd_layer *layer = composer->sources->all.items[chain->source].layer;
    if (gather->layers.count == VELA_MOST_STACK_LAYERS)
        vela_composer_refuse(composer, VELA_MOST_STACK_LAYERS, "sublayers under one layer");
    if (chain->length == VELA_USD_MOST_DEPTH)
        vela_composer_refuse(composer, VELA_USD_MOST_DEPTH, "levels of sublayers");
    vela_composer_push(composer, &gather->layers, (vela_stack_layer){layer, chain->source, time});

    if (root_field(layer, VELA_USD_KEY_RELOCATES).type)
        add_fault(gather, chain, VELA_ERROR_UNSUPPORTED, "relocates are not supported");
    if (root_field(layer, VELA_USD_KEY_EXPRESSION_VARIABLES).type)
        add_fault(gather, chain, VELA_ERROR_UNSUPPORTED, "expression variables are not supported");
    vela_usd_value links = root_field(layer, VELA_USD_KEY_SUB_LAYERS);
    for (uint32_t i = 0; links.type == VELA_USD_ARC && i < links.count && !composer->failed; i++)
        gather_sublayer(gather, chain, time, &links.arcs[i]);
}

static void *keep(vela_composer *composer, const void *items, size_t size)
{
    void *copy = size ? vela_composer_allocate(composer, size) : NULL;
    return copy ? memcpy(copy, items, size) : NULL;
}

const vela_layer_stack *vela_composer_stack(vela_composer *composer, uint32_t number)
{
    while (composer->stacks.count <= number)
        if (!vela_composer_push(composer, &composer->stacks, NULL))
            return NULL;
    if (composer->stacks.items[number])
        return composer->stacks.items[number];

    uint32_t source = number == VELA_STAGE_STACK ? 0 : number - 1;
    gathering gather = {composer};
    gather_layer(&gather, &(sublayer_chain){.source = source}, VELA_SAME_TIME);
    vela_layer_stack stack = {
        number,
        source,
        gather.layers.count,
        keep(composer, gather.layers.items, gather.layers.count * sizeof *gather.layers.items),
        keep(composer, gather.faults.items, gather.faults.count * sizeof *gather.faults.items),
        gather.faults.count,
    };
    vela_array_free(&composer->allocator, &gather.layers);
    vela_array_free(&composer->allocator, &gather.faults);
    if (!composer->failed)
        composer->stacks.items[number] = keep(composer, &stack, sizeof stack);
    return composer->stacks.items[number];
}
