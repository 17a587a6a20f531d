/* Words what is wrong with a prim's arcs. */
#include "assets/usd/compose/sites/builder.h"

static const char *const verbs[] = {
    [VELA_ARC_LOCAL] = "",
    [VELA_ARC_INHERIT] = " inherits ",
    [VELA_ARC_VARIANT] = " selects ",
    [VELA_ARC_REFERENCE] = " references ",
    [VELA_ARC_PAYLOAD] = " has the payload ",
    [VELA_ARC_SPECIALIZE] = " specializes ",
};

static void describe_step(const vela_usd_names *names, vela_text *text, vela_arc_kind kind,
                          const char *file, vela_usd_path path)
{
    vela_text_printf(text, "%s%s", verbs[kind], file ? file : "");
    if (path) {
        char printed[1024];
        vela_usd_path_print(names, path, printed, sizeof printed);
        vela_text_printf(text, "<%s>", printed);
    }
}

static void describe_chain(const vela_site_builder *builder, vela_site_index at, vela_text *text)
{
    const vela_site *site = vela_builder_site(builder, at);
    vela_arc_kind kind = site->arc;
    if (at) {
        describe_chain(builder, site->parent, text);
    } else if (builder->outer) {
        describe_chain(builder->outer, builder->arc->parent, text);
        kind = builder->arc->kind;
    }
    describe_step(builder->composer->names, text, kind,
                  vela_source_path(builder->composer->sources, site->stack->source), site->path);
}

/* A prefab that is used a thousand times has its fault reported once, with the first chain. */
static bool is_news(vela_composer *composer, const uintptr_t *key, size_t size)
{
    composer->fault_hits++;
    vela_interned *seen =
        composer->records_faults ? vela_composer_intern(composer, key, size) : NULL;
    if (!seen || seen->value)
        return false;
    seen->value = seen;
    return true;
}

static void record(vela_composer *composer, vela_error_code code, vela_text *text)
{
    char *message = vela_composer_check(composer, !text->failed)
                        ? vela_composer_allocate(composer, text->length + 1)
                        : NULL;
    if (message)
        vela_composer_push(
            composer, &composer->faults,
            (vela_stage_fault){code, memcpy(message, text->bytes, text->length + 1)});
    vela_text_free(text);
}

void vela_builder_fault(const vela_site_builder *builder, vela_site_index at, vela_arc_kind kind,
                        const char *file, vela_usd_path path, vela_stage_fault cause)
{
    vela_composer *composer = builder->composer;
    const vela_site *site = vela_builder_site(builder, at);
    uintptr_t key[] = {(uintptr_t)cause.message, (uintptr_t)site->stack, site->path,
                       (uintptr_t)file, path};
    if (!is_news(composer, key, sizeof key))
        return;
    vela_text text = {.allocator = composer->allocator};
    describe_chain(builder, at, &text);
    describe_step(composer->names, &text, kind, file, path);
    vela_text_printf(&text, ": %s", cause.message);
    record(composer, cause.code, &text);
}

void vela_builder_report_stack(const vela_site_builder *builder, vela_site_index at,
                               vela_arc_kind kind, const vela_layer_stack *stack)
{
    vela_composer *composer = builder->composer;
    for (uint32_t i = 0; i < stack->fault_count; i++) {
        uintptr_t key = (uintptr_t)stack->faults[i].message;
        if (!is_news(composer, &key, sizeof key))
            continue;
        vela_text text = {.allocator = composer->allocator};
        if (kind != VELA_ARC_LOCAL)
            describe_chain(builder, at, &text);
        vela_text_printf(&text, "%s%s%s", verbs[kind],
                         kind == VELA_ARC_LOCAL ? "" : "a stack where ", stack->faults[i].message);
        record(composer, stack->faults[i].code, &text);
    }
}

static bool finds_no_prim(const vela_site_builder *builder, vela_site_index top)
{
    const vela_site *site = vela_builder_site(builder, top);
    if (site->arc != VELA_ARC_REFERENCE && site->arc != VELA_ARC_PAYLOAD)
        return false;
    for (vela_site_index at = top; at != VELA_NO_SITE; at = vela_sites_next(builder->tree, at, top))
        if (vela_builder_site(builder, at)->spec_count)
            return false;
    return !vela_site_age(builder->composer->names, builder->tree, top);
}

void vela_builder_review(const vela_site_builder *builder, uint32_t first_new)
{
    for (uint32_t at = 0; at < builder->tree->sites.count; at++) {
        const vela_site *site = vela_builder_site(builder, at);
        vela_stage_fault cause = {VELA_ERROR_UNSUPPORTED};
        if (site->fields & VELA_HAS_CLIPS && vela_site_speaks(site))
            cause.message = "value clips are not supported";
        else if (site->fields & VELA_HAS_RELOCATES && vela_site_speaks(site))
            cause.message = "relocates are not supported";
        if (cause.message)
            vela_builder_fault(builder, at, VELA_ARC_LOCAL, NULL, 0, cause);
        if (at >= first_new && finds_no_prim(builder, at))
            vela_builder_fault(builder, site->parent, site->arc,
                               vela_source_path(builder->composer->sources, site->stack->source),
                               site->path,
                               (vela_stage_fault){VELA_ERROR_NOT_FOUND, "there is no such prim"});
    }
}
