/* The statements of a .usda file. Each keeps its place in the source, so that it can be written
 * again as it was. */
#include "assets/usd/text/scanner.h"

typedef vela_usd_scanner scanner;

static uint32_t offset_of(const scanner *self, const char *at)
{
    return (uint32_t)(at - self->layer->source);
}

static vela_usd_state *state_of(scanner *self, vela_usd_spec spec)
{
    return &self->layer->specs.items[spec].is;
}

static vela_usd_origin *origin_at(scanner *self, uint32_t origin)
{
    return &self->layer->origins.items[origin & ~VELA_USD_REWRITE];
}

/* Zero if memory is short. */
static uint32_t add_origins(scanner *self, uint32_t count)
{
    vela_usd_layer *layer = self->layer;
    uint32_t first = layer->origins.count;
    if (!vela_array_reserve(&layer->allocator, &layer->origins, first + count))
        return vela_fail_memory(self->error);
    memset(layer->origins.items + first, 0, count * sizeof(vela_usd_origin));
    layer->origins.count += count;
    return first;
}

/* Passes the space before a statement or a bracket. */
static void begin(scanner *self, uint32_t origin)
{
    origin_at(self, origin)->lead = offset_of(self, self->at);
    self->at = vela_usd_skip(self->at, true);
    origin_at(self, origin)->start = offset_of(self, self->at);
}

/* Passes the rest of the line, if it has only comments. Returns whether it had. */
static bool end_piece(scanner *self, uint32_t origin)
{
    const char *next = vela_usd_skip(self->at, false);
    bool ends_line = vela_usd_is_line_end(*next) || !*next;
    self->at = ends_line ? next : self->at;
    origin_at(self, origin)->tail = offset_of(self, self->at);
    return ends_line;
}

static bool end_statement(scanner *self, uint32_t origin, char closer)
{
    origin_at(self, origin)->end = offset_of(self, self->at);
    bool is_separated = vela_usd_accept(self, ';', false);
    return end_piece(self, origin) || is_separated || *vela_usd_skip(self->at, false) == closer ||
           vela_usd_scan_expected(self, "the end of the statement");
}

static bool read_bracket(scanner *self, uint32_t origin, char bracket, bool takes_tail)
{
    begin(self, origin);
    if (!vela_usd_expect(self, bracket, false))
        return false;
    origin_at(self, origin)->end = origin_at(self, origin)->tail = offset_of(self, self->at);
    if (takes_tail)
        end_piece(self, origin);
    return true;
}

/* The fields of a spec that is being read have room up to the next power of two. */
static bool add_field(scanner *self, vela_usd_spec spec, vela_usd_field field)
{
    vela_usd_state *is = state_of(self, spec);
    uint32_t count = is->field_count;
    vela_usd_field *fields = (vela_usd_field *)is->fields;
    if (!(count & (count - 1))) {
        if (!(fields =
                  vela_arena_allocate(&self->layer->arena, count ? count * 2 : 1, sizeof field)))
            return vela_fail_memory(self->error);
        for (uint32_t i = 0; i < count; i++)
            fields[i] = is->fields[i];
    }
    is->fields = fields;
    is->field_count = vela_usd_fields_put(fields, count, field);
    if (is->field_count <= VELA_USD_MOST_FIELDS)
        return true;
    vela_error_set(self->error, VELA_ERROR_LIMIT, "a spec is past the limit of %d fields",
                   VELA_USD_MOST_FIELDS);
    return vela_usd_scan_blame(self, self->at);
}

static vela_usd_field field_of(const scanner *self, vela_usd_token key,
                               vela_usd_operation operation, uint32_t origin)
{
    return (vela_usd_field){vela_usd_token_text(self->layer->names, key), operation, origin};
}

/* If `*word` is an operation, the word after it takes its place. */
static vela_usd_operation read_operation(scanner *self, vela_usd_word *word)
{
    vela_usd_operation operation = VELA_USD_IS(*word, "prepend")   ? VELA_USD_PREPEND
                                   : VELA_USD_IS(*word, "append")  ? VELA_USD_APPEND
                                   : VELA_USD_IS(*word, "delete")  ? VELA_USD_DELETE
                                   : VELA_USD_IS(*word, "add")     ? VELA_USD_ADD
                                   : VELA_USD_IS(*word, "reorder") ? VELA_USD_REORDER
                                                                   : VELA_USD_EXPLICIT;
    if (operation)
        *word = vela_usd_scan_word(self, VELA_USD_PRIM);
    return operation;
}

static bool read_comment(scanner *self, vela_usd_spec spec, uint32_t origin)
{
    vela_usd_field field = field_of(self, VELA_USD_KEY_COMMENT, VELA_USD_EXPLICIT, origin);
    return vela_usd_read_value(self, (vela_usd_shape){VELA_USD_STRING}, &field.value) &&
           add_field(self, spec, field);
}

static bool read_metadatum(scanner *self, vela_usd_spec spec, uint32_t origin)
{
    if (*self->at == '"' || *self->at == '\'')
        return read_comment(self, spec, origin);
    vela_usd_word word = vela_usd_scan_word(self, VELA_USD_PRIM);
    vela_usd_operation operation = read_operation(self, &word);
    vela_usd_token key;
    if (!word.length)
        return vela_usd_scan_expected(self, "metadata or ')'");
    if (!vela_usd_scan_intern(self, word, &key))
        return false;
    vela_usd_field field = field_of(self, key, operation, origin);
    const vela_usd_key_rule *rule = vela_usd_key_describe(field.key);
    bool composes = rule->shape.type == VELA_USD_ARC || rule->shape.type == VELA_USD_PATH;
    if (rule->is_statement ||
        (composes && !vela_usd_key_fits(rule, spec, state_of(self, spec)->kind)))
        return vela_usd_scan_fail(self, word.text, "%s cannot be among this metadata", field.key);
    if (operation && rule->key && !rule->is_list)
        return vela_usd_scan_fail(self, word.text, "%s is not a list that can be edited",
                                  field.key);
    return vela_usd_read_field(self, rule, &field) && add_field(self, spec, field);
}

/* Reads it if there is any. A property's starts on the same line, and ends its statement. */
static bool read_metadata(scanner *self, vela_usd_spec spec, uint32_t owner)
{
    bool has_body = !vela_usd_is_property(state_of(self, spec)->kind);
    if (*vela_usd_skip(self->at, has_body) != '(')
        return true;
    uint32_t pair = add_origins(self, 2);
    if (!pair || !read_bracket(self, pair, '(', true))
        return false;
    origin_at(self, owner)->parentheses = pair;
    while (*vela_usd_skip(self->at, true) != ')') {
        uint32_t origin = add_origins(self, 1);
        if (!origin)
            return false;
        begin(self, origin);
        if (!read_metadatum(self, spec, origin) || !end_statement(self, origin, ')'))
            return false;
    }
    return read_bracket(self, pair + 1, ')', has_body);
}

/* Finds or adds the property that a statement names. `*word` is the first after any operation. */
static vela_usd_spec declare_property(scanner *self, vela_usd_spec parent, vela_usd_word word)
{
    vela_usd_state state = {.parent = parent, .kind = VELA_USD_RELATIONSHIP};
    if ((state.is_custom = VELA_USD_IS(word, "custom")))
        word = vela_usd_scan_word(self, VELA_USD_PRIM);
    state.is_uniform = VELA_USD_IS(word, "uniform") || VELA_USD_IS(word, "config");
    if (state.is_uniform || VELA_USD_IS(word, "varying"))
        word = vela_usd_scan_word(self, VELA_USD_PRIM);
    if (!VELA_USD_IS(word, "rel")) {
        vela_usd_shape shape;
        if (!vela_usd_read_type(self, word, &shape, &state.type_name))
            return 0;
        if (shape.type == VELA_USD_DICTIONARY)
            return vela_usd_scan_fail(self, word.text, "no attribute can be a dictionary");
        state.kind = VELA_USD_ATTRIBUTE;
        state.type = (uint8_t)shape.type;
        state.is_array = shape.is_array;
    }
    word = vela_usd_scan_word(self, VELA_USD_ATTRIBUTE);
    if (!word.length)
        return vela_usd_scan_expected(self, "a property's name after its type");
    if (!vela_usd_scan_intern(self, word, &state.name))
        return 0;
    vela_usd_spec spec = vela_usd_child(self->layer, parent, state.kind, state.name);
    if (!spec)
        return (spec = vela_usd_spec_add(self->layer, &state)) ? spec
                                                               : vela_fail_memory(self->error);
    vela_usd_state *is = state_of(self, spec);
    if (is->type_name != state.type_name || is->is_uniform != state.is_uniform)
        return vela_usd_scan_fail(
            self, word.text, "'%.80s' was declared before as %s%.40s",
            vela_usd_token_text(self->layer->names, is->name), is->is_uniform ? "uniform " : "",
            is->type_name ? vela_usd_token_text(self->layer->names, is->type_name) : "rel");
    is->is_custom |= state.is_custom;
    return spec;
}

/* ".connect = ...", and the like. */
static bool read_suffix(scanner *self, vela_usd_spec spec, vela_usd_operation operation,
                        uint32_t origin)
{
    vela_usd_state is = *state_of(self, spec);
    vela_usd_word word = vela_usd_scan_word(self, VELA_USD_PRIM);
    vela_usd_token key = vela_usd_token_find(self->layer->names, word.text, word.length);
    if (key != VELA_USD_KEY_CONNECT &&
        (operation || (key != VELA_USD_KEY_TIME_SAMPLES && key != VELA_USD_KEY_SPLINE))) {
        self->at = word.text;
        return vela_usd_scan_expected(self,
                                      operation ? "connect" : "timeSamples, connect or spline");
    }
    vela_usd_field field = field_of(self, key, operation, origin);
    bool ok =
        key == VELA_USD_KEY_TIME_SAMPLES
            ? vela_usd_expect(self, '=', false) &&
                  vela_usd_read_samples(self, (vela_usd_shape){is.type, is.is_array}, &field.value)
            : vela_usd_read_field(self, vela_usd_key_describe(field.key), &field);
    return ok && add_field(self, spec, field);
}

static bool read_property(scanner *self, vela_usd_spec parent, vela_usd_operation operation,
                          vela_usd_word word, uint32_t origin)
{
    vela_usd_spec spec = declare_property(self, parent, word);
    if (!spec)
        return false;
    vela_usd_state *is = state_of(self, spec);
    bool is_attribute = is->kind == VELA_USD_ATTRIBUTE;
    if (is_attribute && vela_usd_accept(self, '.', false))
        return read_suffix(self, spec, operation, origin);
    if (is_attribute && operation)
        return vela_usd_scan_expected(self,
                                      ".connect, which is all of an attribute that is a list");

    /* A property that is declared twice is written once, if ever its prim is edited. */
    if (!operation)
        is->origin = is->origin ? is->origin | VELA_USD_REWRITE : origin;
    if (operation || *vela_usd_skip(self->at, false) == '=') {
        vela_usd_field field =
            field_of(self, is_attribute ? VELA_USD_KEY_DEFAULT : VELA_USD_KEY_TARGETS, operation,
                     operation ? origin : 0);
        bool ok = is_attribute
                      ? vela_usd_expect(self, '=', false) &&
                            vela_usd_read_value(self, (vela_usd_shape){is->type, is->is_array},
                                                &field.value)
                      : vela_usd_read_field(self, vela_usd_key_describe(field.key), &field);
        if (!ok || !add_field(self, spec, field))
            return false;
    }
    if (!read_metadata(self, spec, origin))
        return false;
    /* The same goes for metadata after a list's operation, which moves to the declaration. */
    if (operation && origin_at(self, origin)->parentheses)
        is->origin |= VELA_USD_REWRITE;
    return true;
}

static bool read_statement(scanner *self, vela_usd_spec parent, uint32_t origin, int depth);

static bool read_statements(scanner *self, vela_usd_spec parent, char closer, int depth)
{
    for (;;) {
        const char *start = vela_usd_skip(self->at, true);
        if (*start == closer || !*start)
            return true;
        uint32_t origin = add_origins(self, 1);
        if (!origin)
            return false;
        *origin_at(self, origin) =
            (vela_usd_origin){offset_of(self, self->at), offset_of(self, start)};
        self->at = start;
        if (!read_statement(self, parent, origin, depth))
            return false;
        /* Variants need nothing between them. */
        bool is_variant = state_of(self, parent)->kind == VELA_USD_VARIANT_SET;
        if (!end_statement(self, origin,
                           (char)(is_variant ? *vela_usd_skip(self->at, false) : closer)))
            return false;
    }
}

/* A prim, a variant set or a variant, from its name on. */
static bool read_container(scanner *self, vela_usd_state state, int depth)
{
    static const char *const kinds[] = {[VELA_USD_PRIM] = "prim",
                                        [VELA_USD_VARIANT_SET] = "variant set",
                                        [VELA_USD_VARIANT] = "variant"};
    const char *start = self->at = vela_usd_skip(self->at, true), *name;
    if (!vela_usd_scan_string(self, VELA_USD_TOKEN, &name))
        return false;
    if (!*name || name[vela_usd_name_length(name, state.kind)])
        return vela_usd_scan_fail(self, start, "USD allows no %s to be named %.*s",
                                  kinds[state.kind], (int)VELA_MIN(self->at - start, 80), start);
    state.name = vela_usd_token_of(name);
    if (vela_usd_child(self->layer, state.parent, state.kind, state.name))
        return vela_usd_scan_fail(self, start, "there is a %s \"%.80s\" here already",
                                  kinds[state.kind], name);
    if (depth >= VELA_USD_MOST_DEPTH) {
        vela_error_set(self->error, VELA_ERROR_LIMIT, "prims nest past the limit of %d",
                       VELA_USD_MOST_DEPTH);
        return vela_usd_scan_blame(self, start);
    }
    vela_usd_spec outer = self->prim, spec = self->prim = vela_usd_spec_add(self->layer, &state);
    uint32_t pair = spec ? add_origins(self, 2) : vela_fail_memory(self->error);
    if (!pair)
        return false;
    origin_at(self, state.origin)->braces = pair;
    if (!(state.kind == VELA_USD_VARIANT_SET ? vela_usd_expect(self, '=', false)
                                             : read_metadata(self, spec, state.origin)) ||
        !read_bracket(self, pair, '{', true) || !read_statements(self, spec, '}', depth + 1))
        return false;
    if (!*vela_usd_skip(self->at, true))
        return vela_usd_scan_fail(self, start, "the file ends before the '}' of this %s",
                                  kinds[state.kind]);
    self->prim = outer;
    return read_bracket(self, pair + 1, '}', false);
}

static bool read_prim(scanner *self, vela_usd_state state, int depth)
{
    self->at = vela_usd_skip(self->at, true);
    vela_usd_word type = vela_usd_scan_word(self, VELA_USD_PRIM);
    for (size_t more; type.length && *self->at == '.' &&
                      (more = vela_usd_name_length(self->at + 1, VELA_USD_PRIM));)
        self->at += 1 + more;
    type.length = (size_t)(self->at - type.text);
    return vela_usd_scan_intern(self, type, &state.type_name) && read_container(self, state, depth);
}

static bool read_statement(scanner *self, vela_usd_spec parent, uint32_t origin, int depth)
{
    vela_usd_state state = {.parent = parent, .origin = origin};
    bool is_root = parent == VELA_USD_ROOT;
    if (state_of(self, parent)->kind == VELA_USD_VARIANT_SET) {
        state.kind = VELA_USD_VARIANT;
        return read_container(self, state, depth);
    }
    vela_usd_word word = vela_usd_scan_word(self, VELA_USD_PRIM);
    state.specifier = VELA_USD_IS(word, "def")     ? VELA_USD_DEF
                      : VELA_USD_IS(word, "class") ? VELA_USD_CLASS
                                                   : VELA_USD_OVER;
    if (state.specifier != VELA_USD_OVER || VELA_USD_IS(word, "over"))
        return read_prim(self, state, depth);
    if (!is_root && VELA_USD_IS(word, "variantSet")) {
        state.kind = VELA_USD_VARIANT_SET;
        return read_container(self, state, depth);
    }
    const char *start = word.text;
    vela_usd_operation operation = read_operation(self, &word);
    bool of_children = is_root ? VELA_USD_IS(word, "rootPrims") : VELA_USD_IS(word, "nameChildren");
    if (operation == VELA_USD_REORDER &&
        (of_children || (!is_root && VELA_USD_IS(word, "properties")))) {
        vela_usd_field field =
            field_of(self, of_children ? VELA_USD_KEY_NAME_CHILDREN : VELA_USD_KEY_PROPERTIES,
                     operation, origin);
        return vela_usd_read_field(self, vela_usd_key_describe(field.key), &field) &&
               add_field(self, parent, field);
    }
    if (!is_root && word.length)
        return read_property(self, parent, operation, word, origin);
    self->at = start;
    return vela_usd_scan_expected(self,
                                  is_root ? "def, over or class" : "a prim, a property or '}'");
}

static bool check_encoding(scanner *self)
{
    const char *at = self->at, *end = at + self->layer->source_size;
    while (at < end) {
        uint64_t words[4] = {0}, suspects = 0;
        if (end - at >= (ptrdiff_t)sizeof words)
            memcpy(words, at, sizeof words);
        for (int i = 0; i < 4; i++) /* The top bit of a byte that is zero or not ASCII. */
            suspects |= words[i] | (words[i] - UINT64_C(0x0101010101010101));
        if (!(suspects & UINT64_C(0x8080808080808080))) {
            at += sizeof words;
            continue;
        }
        int length = *at ? vela_character_length(at) : 0;
        if (!length)
            return vela_usd_scan_fail(self, at, "the byte 0x%02x is not text in UTF-8",
                                      (uint8_t)*at);
        at += length;
    }
    return true;
}

static bool read_header(scanner *self)
{
    const char *at = self->at;
    if (strncmp(at, "#usda 1.", 8) == 0) {
        self->at = vela_usd_skip_comment(at);
        return true;
    }
    bool is_wide = strncmp(at, "\xff\xfe", 2) == 0 || strncmp(at, "\xfe\xff", 2) == 0;
    return vela_usd_scan_fail(
        self, at, "%s",
        !self->layer->source_size              ? "the file is empty"
        : is_wide                              ? "the file is in UTF-16: save it as UTF-8"
        : strncmp(at, "#usda ", 6) == 0        ? "only version 1 of the usda format can be read"
        : strncmp(at, "version http", 12) == 0 ? "this is a Git LFS pointer: run git lfs pull"
                                               : "a USD layer starts with \"#usda 1.0\"");
}

/* The root's origin is the first line, and the second of its braces is the end of the file. */
static bool read_root(scanner *self)
{
    vela_usd_layer *layer = self->layer;
    if (!vela_array_push(&layer->allocator, &layer->origins, (vela_usd_origin){0}))
        return vela_fail_memory(self->error);
    uint32_t origin = add_origins(self, 3);
    if (!origin)
        return false;
    uint32_t end = offset_of(self, self->at);
    *origin_at(self, origin) = (vela_usd_origin){.end = end, .tail = end, .braces = origin + 1};
    state_of(self, VELA_USD_ROOT)->origin = origin;
    if (!read_metadata(self, VELA_USD_ROOT, origin) || !read_statements(self, VELA_USD_ROOT, 0, 0))
        return false;
    begin(self, origin + 2);
    return true;
}

bool vela_usd_read(vela_usd_layer *layer, vela_error *error)
{
    scanner header = {layer->source, layer, error, VELA_USD_ROOT}, whole = header;
    bool ok = read_header(&header) && check_encoding(&whole) && read_root(&header);
    vela_array_free(&layer->allocator, &header.scratch);
    return ok;
}
