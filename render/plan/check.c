/* Finds the faults of a pipeline, so that none is left for a frame to find. */
#include "render/plan/plan.h"

#include "render/shader/scanner.h"

#include <stdio.h>

enum {
    LARGEST_SIDE = 16384, /* What OpenGL 4.5 promises, as are the next two. */
    MOST_LAYERS = 2048,
    MOST_GROUPS = 65535,
    MOST_LEVELS = 15,
    LARGEST_SCALE = 4,
    TRIAL_BITS = 6,
};

static const char *const condition_names[] = {
    "sky",          "present",     "plain",         "post",         "bloom",
    "fxaa",         "sun_shadows", "local_shadows", "local_lights", "transmission",
    "multisampled", "flat",        "low",           "medium",       "high"};

static const char *condition_name(const vela_pipeline *pipeline, uint32_t bit)
{
    uint32_t builtin = VELA_COUNT_OF(condition_names);
    if (bit < builtin)
        return condition_names[bit];
    return bit - builtin < pipeline->switches.count ? pipeline->switches.items[bit - builtin].name
                                                    : NULL;
}

static bool take_word(const char **text, const char *word)
{
    size_t length = strlen(word);
    if (strncmp(*text, word, length) != 0 || ((*text)[length] && (*text)[length] != ' '))
        return false;
    *text += length + strspn(*text + length, " ");
    return true;
}

static bool parse_test(const vela_pipeline *pipeline, const char *text, vela_test *test,
                       vela_error *error)
{
    *test = (vela_test){0};
    for (const char *at = text; at;) {
        bool negated = take_word(&at, "not");
        uint32_t bit = 0;
        while (condition_name(pipeline, bit) && !take_word(&at, condition_name(pipeline, bit)))
            bit++;
        bool last = !*at;
        if (!condition_name(pipeline, bit) || test->asked >> bit & 1 ||
            !(last || take_word(&at, "and")))
            return vela_fail(
                error, VELA_ERROR_FORMAT,
                "'%s' is not a condition: join sky, present, plain, post, bloom, fxaa, "
                "sun_shadows, local_shadows, local_lights, transmission, multisampled, flat, low, "
                "medium, high or switches, each once, with 'and' and 'not'",
                text);
        test->asked |= 1u << bit;
        test->expected |= (uint32_t)!negated << bit;
        if (last)
            break;
    }
    return true;
}

bool vela_define_terms_parse(const char *text, bool selection, vela_define_terms *terms,
                             vela_error *error)
{
    terms->count = 0;
    for (const char *at = text; at && (*at || selection);) {
        if (terms->count == VELA_MOST_TERMS)
            return vela_fail(error, VELA_ERROR_LIMIT, "'%s' has more than %d defines", text,
                             VELA_MOST_TERMS);
        vela_define_term *term = &terms->items[terms->count++];
        term->negated = selection && take_word(&at, "not");
        term->supports = selection && take_word(&at, "supports");
        size_t length = strcspn(at, " ");
        snprintf(term->name, sizeof term->name, "%.*s", (int)length, at);
        bool named = vela_is_word(at, length) && take_word(&at, term->name);
        if (named && !*at)
            break;
        if (!named || (selection && !take_word(&at, "and")))
            return vela_fail(error, VELA_ERROR_FORMAT, "'%s' is not %s", text,
                             selection ? "a selection, like 'supports GBUFFER and not MASK'"
                                       : "a list of names for defines");
    }
    return true;
}

static const char *fault_of_resource(const vela_resource_desc *desc)
{
    bool layered = desc->layers || desc->cube;
    if (desc->format >= VELA_FORMAT_COUNT || desc->lifetime > VELA_IMPORTED)
        return "its format or lifetime is unknown";
    if ((desc->format == VELA_FORMAT_BUFFER) != (desc->bytes != 0) || desc->bytes % 4)
        return "a buffer, and nothing else, has bytes: a multiple of four";
    if (desc->bytes &&
        (desc->width || desc->scale != 1 || layered || desc->mipmaps || desc->multisampled))
        return "a buffer has only bytes and a lifetime";
    if (!desc->width != !desc->height || VELA_MAX(desc->width, desc->height) > LARGEST_SIDE)
        return "each side must be from 1 to 16384";
    if (!(desc->scale > 0 && desc->scale <= LARGEST_SCALE) || (desc->width && desc->scale != 1))
        return "it takes either a size, or a scale above 0 and up to 4";
    if (desc->square && (desc->width || desc->bytes || desc->square < VELA_SMALLEST_SQUARE ||
                         desc->square > LARGEST_SIDE || desc->square & (desc->square - 1)))
        return "'square' is a power of two from 512 to 16384, in place of a size";
    if (desc->layers > MOST_LAYERS)
        return "it has more than 2048 layers";
    if (desc->cube && (desc->layers || !desc->width || desc->width != desc->height))
        return "a cube has a square size, and no layers";
    if (desc->multisampled && (layered || desc->mipmaps || desc->lifetime != VELA_TRANSIENT))
        return "a multisampled texture is transient, and has no layers or mipmaps";
    if (desc->mipmaps && desc->format == VELA_FORMAT_DEPTH32F)
        return "depth has no mipmaps";
    if (vela_format_is_whole(desc->format) && desc->mipmaps)
        return "whole numbers have no mipmaps";
    if (desc->lifetime == VELA_IMPORTED && !desc->width && !desc->bytes)
        return "an imported texture needs a size";
    return NULL;
}

static bool check_resources(const vela_pipeline *pipeline, vela_error *error)
{
    for (uint32_t i = VELA_WINDOW + 1; i < pipeline->resources.count; i++) {
        const vela_declared_resource *resource = &pipeline->resources.items[i];
        const char *fault = fault_of_resource(&resource->desc);
        if (fault) {
            vela_error_set(error, VELA_ERROR_FORMAT, "resource '%s': %s", resource->desc.name,
                           fault);
            return vela_origin_blame(resource->origin, error);
        }
    }
    return true;
}

static uint32_t level_count(const vela_resource_desc *desc)
{
    if (!desc->mipmaps)
        return 1;
    return desc->width ? vela_level_count(desc->width, desc->height) : MOST_LEVELS;
}

static const char *fault_of_use(const vela_pass_entry *entry, uint32_t port, vela_mention use,
                                const vela_resource_desc *desc)
{
    bool copy = entry->pass.kind == VELA_PASS_COPY, depth = desc->format == VELA_FORMAT_DEPTH32F;
    if (use.level >= level_count(desc) || use.layer >= vela_layer_count(desc))
        return "has no such level or layer";
    if (port <= VELA_PORT_DEPTH && (desc->bytes || depth != (port == VELA_PORT_DEPTH)))
        return port == VELA_PORT_DEPTH ? "is not of a depth format" : "is not of a colour format";
    if (port >= VELA_PORT_WRITES && !copy &&
        (depth || desc->multisampled || desc->format == VELA_FORMAT_SRGB8_ALPHA8))
        return "cannot be written as an image, being sRGB, depth or multisampled";
    if (port == VELA_PORT_DEPTH && entry->pass.from && !desc->square &&
        (!desc->width || desc->width != desc->height))
        return "must be square, to hold the maps of lights";
    if (use.define &&
        (copy || !vela_port_reads(port) || !vela_is_word(use.define, strlen(use.define))))
        return "can have a 'define' only as a read of a program, and that must be a name";
    if (use.load > VELA_LOAD_DISCARD || use.store > VELA_STORE_DISCARD)
        return "has an unknown load or store";
    if (use.store == VELA_STORE_DISCARD && desc->lifetime != VELA_TRANSIENT)
        return "outlasts the pass, so its store cannot be 'discard'";
    return NULL;
}

static bool same_size(const vela_resource_desc *a, const vela_resource_desc *b)
{
    return a->width == b->width && a->height == b->height && a->scale == b->scale &&
           a->square == b->square;
}

static bool check_uses(const vela_pipeline *pipeline, const vela_pass_entry *entry,
                       vela_cadence cadence, vela_error *error)
{
    const vela_resource_desc *attached = NULL;
    for (uint32_t port = 0; port < VELA_PORT_COUNT; port++) {
        vela_mention use = vela_pass_mention(&entry->pass, port);
        const vela_declared_resource *resource = vela_pipeline_resource(pipeline, use.resource);
        if (!use.resource)
            continue;
        if (!resource)
            return vela_fail(error, VELA_ERROR_NOT_FOUND, "there is no resource named '%s'",
                             use.resource);
        const vela_resource_desc *desc = &resource->desc;
        const char *fault = fault_of_use(entry, port, use, desc);
        ptrdiff_t number = resource - pipeline->resources.items;
        if (number == VELA_WINDOW && (port != VELA_PORT_WRITES || cadence != VELA_EACH_FRAME))
            fault = "can only be copied to, by a flow that runs each frame";
        if (number == VELA_PICTURE && cadence >= VELA_ONCE)
            fault = "is only for flows that run for each camera or frame";
        if (port <= VELA_PORT_DEPTH && attached &&
            (!same_size(attached, desc) || attached->multisampled != desc->multisampled))
            fault = "differs from the other attachments in size or samples";
        if (fault)
            return vela_fail(error, VELA_ERROR_FORMAT, "'%s' %s", use.resource, fault);
        attached = desc;
    }
    return true;
}

static const char *fault_of_copy(const vela_pipeline *pipeline, const vela_pass_desc *pass)
{
    const vela_declared_resource *source = vela_pipeline_resource(pipeline, pass->reads->resource);
    const vela_declared_resource *target = vela_pipeline_resource(pipeline, pass->writes->resource);
    if (!source || !target || source == target || pass->reads[1].resource ||
        pass->writes[1].resource || pass->writes->level)
        return "a copy is from one whole resource to another";
    const vela_resource_desc *from = &source->desc, *to = &target->desc;
    if (vela_same_shape(from, to))
        return NULL;
    if (from->bytes || to->bytes || from->layers || to->layers || from->cube || to->cube ||
        to->multisampled)
        return "a copy of a buffer or of layers, or to samples, needs two resources that are alike";
    if ((from->format == VELA_FORMAT_DEPTH32F) != (to->format == VELA_FORMAT_DEPTH32F))
        return "depth and colour cannot be copied to each other";
    if (vela_format_is_whole(from->format) || vela_format_is_whole(to->format))
        return "a copy of whole numbers needs two resources that are alike";
    if (from->multisampled && (!same_size(from, to) || from->format != to->format))
        return "samples can only be copied to the same size and format";
    return NULL;
}

static const char *fault_of_pass(const vela_pipeline *pipeline, const vela_pass_entry *entry,
                                 vela_cadence cadence)
{
    const vela_pass_desc *pass = &entry->pass;
    bool program = pass->builtin_program || pass->program.id;
    bool attached = pass->colors->resource || pass->depth.resource;
    bool holds = vela_entry_end(pipeline, entry) > entry + 1, within = entry->rank > VELA_RANK_PASS;
    int works =
        !!pass->queue + !!pass->builtin_program + !!pass->program.id + !!pass->run + !!pass->draw;
    if (pass->kind > VELA_PASS_COPY || pass->blend > VELA_PASS_ADDS)
        return "its kind or blend is unknown";
    if (pass->depth_test > VELA_DEPTH_TEST_ALWAYS || pass->depth_write > VELA_DEPTH_WRITE_ALWAYS)
        return "its depth test or write is unknown";
    if ((pass->only || pass->except) && !pass->queue)
        return "'only' and 'except' choose among the surfaces of a queue";
    if ((pass->defines || pass->depth_test || pass->depth_write) && !pass->queue && !program)
        return "'defines', 'depth_test' and 'depth_write' go with a queue or a program";
    if (pass->from && (pass->from >= VELA_FROM_COUNT || !pass->queue || !pass->depth.resource))
        return "'from' goes with a queue and a depth attachment of the stage's own";
    if (pass->redundant && pass->reads->define)
        return "to be redundant, its first read cannot be optional";
    if (works + holds + (pass->kind == VELA_PASS_COPY) > 1)
        return "it takes only one of a queue, a program, a function, a copy and subpasses";
    bool draws = pass->kind == VELA_PASS_RASTER && works;
    if (within && (attached || !(draws || pass->kind == VELA_PASS_COPY) || pass->redundant))
        return "a subpass draws a queue or a program, to the attachments of its pass, or copies";
    if (holds && (pass->reads->resource || pass->writes->resource))
        return "its subpasses say what they read and write";
    if (!within && attached != (pass->kind == VELA_PASS_RASTER))
        return "a raster pass, and no other, has a colour or a depth attachment";
    if (pass->draw &&
        (pass->draw > VELA_DRAW_CANVASES || !(within || pass->colors->resource) ||
         cadence > (pass->draw == VELA_DRAW_CANVASES ? VELA_EACH_FRAME : VELA_EACH_CAMERA)))
        return "'draw' needs a colour, in a flow that runs for each camera or, for canvases, for "
               "each frame";
    if (pass->queue && (cadence != VELA_EACH_CAMERA || pass->kind != VELA_PASS_RASTER))
        return "only a raster pass of a flow that runs for each camera can draw a queue";
    if (pass->redundant && (!pass->reads->resource || !pass->colors->resource))
        return "to be redundant it needs a read and a colour";
    if (pass->kind == VELA_PASS_COPY)
        return fault_of_copy(pipeline, pass);
    if (VELA_MAX(pass->groups[0], VELA_MAX(pass->groups[1], pass->groups[2])) > MOST_GROUPS)
        return "it has more than 65535 groups on an axis";
    const vela_declared_resource *first = vela_pipeline_resource(pipeline, pass->writes->resource);
    if (pass->kind == VELA_PASS_COMPUTE &&
        (!works || (program && !pass->groups[0] && (!first || first->desc.bytes))))
        return "a compute pass needs a program, and either groups or a texture as its first write";
    return NULL;
}

static bool check_entry(const vela_pipeline *pipeline, vela_pass_entry *entry, vela_cadence cadence,
                        vela_error *error)
{
    if (!parse_test(pipeline, entry->pass.when, &entry->when, error) ||
        !parse_test(pipeline, entry->pass.redundant, &entry->redundant, error))
        return false;
    if (!entry->rank)
        return cadence <= VELA_ON_REQUEST ||
               vela_fail(error, VELA_ERROR_ARGUMENT, "its cadence is unknown");
    vela_define_terms terms;
    if (!vela_define_terms_parse(entry->pass.defines, false, &terms, error) ||
        !vela_define_terms_parse(entry->pass.only, true, &terms, error) ||
        !vela_define_terms_parse(entry->pass.except, true, &terms, error) ||
        !check_uses(pipeline, entry, cadence, error))
        return false;
    const char *fault = fault_of_pass(pipeline, entry, cadence);
    return !fault || vela_fail(error, VELA_ERROR_FORMAT, "%s", fault);
}

static bool check_entries(vela_pipeline *pipeline, vela_error *error)
{
    vela_cadence cadence = VELA_EACH_FRAME;
    bool cameras_begun = false;
    for (uint32_t i = 0; i < pipeline->entries.count; i++) {
        vela_pass_entry *entry = &pipeline->entries.items[i];
        if (!entry->rank && !entry->cadence && cadence && cameras_begun) {
            vela_error_set(error, VELA_ERROR_FORMAT,
                           "flows that run for each camera must be listed together");
            return vela_entry_blame(entry, error);
        }
        cadence = entry->rank ? cadence : entry->cadence;
        cameras_begun |= cadence == VELA_EACH_CAMERA;
        if (!check_entry(pipeline, entry, cadence, error))
            return vela_entry_blame(entry, error);
    }
    return true;
}

uint32_t vela_pipeline_asked(const vela_pipeline *pipeline)
{
    uint32_t asked = 0;
    for (uint32_t i = 0; i < pipeline->entries.count; i++)
        asked |= pipeline->entries.items[i].when.asked | pipeline->entries.items[i].redundant.asked;
    return asked & VELA_WHEN_TIERS ? asked | VELA_WHEN_TIERS : asked;
}

uint32_t vela_pipeline_switched(const vela_pipeline *pipeline)
{
    uint32_t on = 0;
    for (uint32_t i = 0; i < pipeline->switches.count; i++)
        on |= pipeline->switches.items[i].on ? VELA_WHEN_SWITCH << i : 0;
    return on;
}

/* Says under which of the conditions the fault appears. */
static bool explain(const vela_pipeline *pipeline, uint32_t asked, uint32_t conditions,
                    vela_error *error)
{
    for (uint32_t bit = 0, said = 0; error && asked >> bit; bit++) {
        if (!(asked >> bit & 1))
            continue;
        size_t length = strlen(error->message);
        snprintf(error->message + length, sizeof error->message - length, "%s%s%s%s",
                 said++ ? " and " : " (when ", conditions >> bit & 1 ? "" : "not ",
                 condition_name(pipeline, bit), asked >> bit == 1 ? ")" : "");
    }
    return false;
}

static bool compiles(const vela_pipeline *pipeline, uint32_t conditions, vela_error *error)
{
    vela_plan plan;
    bool ok = vela_plan_compile(&plan, pipeline, conditions, pipeline->arena.allocator, error);
    vela_plan_free(&plan);
    return ok;
}

static bool is_possible(uint32_t asked, uint32_t conditions)
{
    bool without_post = asked & ~conditions & VELA_WHEN_POST;
    if ((conditions & (VELA_WHEN_BLOOM | VELA_WHEN_MULTISAMPLED) && conditions & VELA_WHEN_PLAIN) ||
        (conditions & (VELA_WHEN_BLOOM | VELA_WHEN_FXAA) && without_post))
        return false;
    return !(asked & VELA_WHEN_TIERS) || __builtin_popcount(conditions & VELA_WHEN_TIERS) == 1;
}

/* Those conditions that, changed alone, would have avoided the fault. */
static uint32_t conditions_to_blame(const vela_pipeline *pipeline, uint32_t asked,
                                    uint32_t conditions)
{
    uint32_t blamed = 0, tier = conditions & VELA_WHEN_TIERS;
    for (uint32_t flag = 1; flag <= asked; flag <<= 1) {
        bool is_tier = flag & VELA_WHEN_TIERS;
        if (flag & asked &&
            compiles(pipeline, is_tier ? conditions ^ tier ^ flag : conditions ^ flag, NULL))
            blamed |= is_tier ? tier : flag;
    }
    return blamed;
}

/* A row of an orthogonal array: each condition is the parity of some bits of the row's number. The
 * first six take a bit each. The rest take other odd numbers of bits, so no three conditions depend
 * on each other, and the rows have every choice for them. */
static uint32_t trial_conditions(uint32_t varied, uint32_t row)
{
    uint32_t conditions = 0, column = 0, mixed = 0;
    for (; varied; varied &= varied - 1, column++) {
        if (column >= TRIAL_BITS)
            do
                mixed++;
            while (!__builtin_parity(mixed) || __builtin_popcount(mixed) == 1);
        if (__builtin_parity(row & (column < TRIAL_BITS ? 1u << column : mixed)))
            conditions |= varied & -varied;
    }
    return conditions;
}

bool vela_pipeline_check_declarations(vela_pipeline *pipeline, vela_error *error)
{
    return check_resources(pipeline, error) && check_entries(pipeline, error);
}

bool vela_pipeline_check(vela_pipeline *pipeline, vela_error *error)
{
    if (!vela_pipeline_check_declarations(pipeline, error))
        return false;
    uint32_t asked = vela_pipeline_asked(pipeline), varied = asked & ~(uint32_t)VELA_WHEN_TIERS;
    uint32_t rows = 1u << VELA_MIN(__builtin_popcount(varied), TRIAL_BITS);
    for (uint32_t trial = 0; trial < (asked == varied ? rows : 3 * rows); trial++) {
        uint32_t conditions =
            trial_conditions(varied, trial % rows) | (asked & VELA_WHEN_LOW << trial / rows);
        if (is_possible(asked, conditions) && !compiles(pipeline, conditions, error))
            return error && error->code != VELA_ERROR_MEMORY &&
                   explain(pipeline, conditions_to_blame(pipeline, asked, conditions), conditions,
                           error);
    }
    return true;
}
