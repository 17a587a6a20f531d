/* Writing a layer. Whatever was not edited is copied from the source, and what was keeps the
 * comments round it, so that a save changes only the lines that it must. */
#include "assets/usd/text/scanner.h"
#include "assets/usd/text/writer.h"

typedef vela_usd_writer writer;

static const vela_usd_origin *origin_at(const writer *self, uint32_t origin)
{
    static const vela_usd_origin none;
    origin &= ~VELA_USD_REWRITE;
    return origin ? &self->layer->origins.items[origin] : &none;
}

static bool is_current(uint32_t origin)
{
    return origin && !(origin & VELA_USD_REWRITE);
}

static void give_pieces(writer *self)
{
    if (self->run_end > self->run_start)
        self->take(self->user, self->source + self->run_start, self->run_end - self->run_start,
                   true);
    if (self->out->length)
        self->take(self->user, self->out->bytes, self->out->length, false);
    self->out->length = 0;
}

static void copy(writer *self, uint32_t from, uint32_t to)
{
    if (to <= from)
        return;
    if (!self->take) {
        vela_text_append_bytes(self->out, self->source + from, to - from);
        return;
    }
    if (self->out->length || from != self->run_end) {
        give_pieces(self);
        self->run_start = from;
    }
    self->run_end = to;
}

static void append(writer *self, const char *text)
{
    vela_text_append(self->out, text);
}

static void append_token(writer *self, vela_usd_token token, const char *after)
{
    append(self, vela_usd_token_text(self->layer->names, token));
    append(self, after);
}

/* Starts the line of a statement or a closing bracket, after its comments. What `has_moved` is
 * indented anew. */
static void write_lead(writer *self, const vela_usd_origin *origin, bool has_moved)
{
    const char *source = self->source;
    uint32_t from = origin->lead, to = origin->start;
    if (from < to && vela_usd_is_line_end(source[from]) && !has_moved) {
        copy(self, from, to);
        return;
    }
    while (to > from && (source[to - 1] == ' ' || source[to - 1] == '\t'))
        to--;
    to -= to > from && source[to - 1] == '\n';
    to -= to > from && source[to - 1] == '\r';
    if (from < to && !vela_usd_is_line_end(source[from]))
        append(self, self->line_end);
    copy(self, from, to);
    vela_usd_write_line(self);
}

static void write_tail(writer *self, const vela_usd_origin *origin)
{
    copy(self, origin->end, origin->tail);
}

/* A path may be relative in the source, and would then lead elsewhere after a move. */
static bool copy_field(writer *self, const vela_usd_field *field, bool has_moved)
{
    const vela_usd_origin *origin = origin_at(self, field->origin);
    if (!is_current(field->origin) || (has_moved && field->value.type == VELA_USD_PATH))
        return false;
    copy(self, origin->start, origin->end);
    return true;
}

static void write_operation(writer *self, const vela_usd_field *field)
{
    append(self, vela_usd_operation_names[field->operation]);
    append(self, field->operation ? " " : "");
}

static void write_keyed(writer *self, const vela_usd_field *field, const char *key, bool has_moved)
{
    write_lead(self, origin_at(self, field->origin), has_moved);
    if (!copy_field(self, field, has_moved)) {
        if (vela_usd_token_of(field->key) != VELA_USD_KEY_COMMENT) {
            write_operation(self, field);
            append(self, key);
            append(self, " = ");
        }
        vela_usd_write_field(self, field);
    }
    write_tail(self, origin_at(self, field->origin));
}

static bool is_metadata(const vela_usd_field *field)
{
    return !vela_usd_key_describe(field->key)->is_statement;
}

static bool has_metadata(const vela_usd_state *is)
{
    for (uint32_t i = 0; i < is->field_count; i++)
        if (is_metadata(&is->fields[i]))
            return true;
    return false;
}

static bool has_comments(const writer *self, uint32_t from, uint32_t to)
{
    return to > from && strspn(self->source + from, " \t\r\n") < to - from;
}

static void write_metadata(writer *self, const vela_usd_state *is, bool has_moved)
{
    uint32_t pair = origin_at(self, is->origin)->parentheses;
    const vela_usd_origin *open = origin_at(self, pair),
                          *close = origin_at(self, pair ? pair + 1 : 0);
    if (!has_metadata(is) && !has_comments(self, open->lead, open->start) &&
        !has_comments(self, open->end, open->tail) &&
        !has_comments(self, close->lead, close->start) &&
        !has_comments(self, close->end, close->tail))
        return;
    if (pair)
        copy(self, open->lead, open->start);
    else
        append(self, is->parent ? " " : self->line_end);
    append(self, "(");
    write_tail(self, open);
    self->depth++;
    for (uint32_t i = 0; i < is->field_count; i++)
        if (is_metadata(&is->fields[i]))
            write_keyed(self, &is->fields[i], is->fields[i].key, has_moved);
    self->depth--;
    write_lead(self, close, has_moved);
    append(self, ")");
    write_tail(self, close);
}

static void write_property_name(writer *self, const vela_usd_state *is)
{
    if (is->kind == VELA_USD_RELATIONSHIP) {
        append(self, "rel ");
    } else {
        append(self, is->is_uniform ? "uniform " : "");
        append_token(self, is->type_name, " ");
    }
    append_token(self, is->name, "");
}

/* The field that is written in a property's declaration. */
static bool is_declared(const vela_usd_field *field)
{
    vela_usd_token key = vela_usd_token_of(field->key);
    return key == VELA_USD_KEY_DEFAULT || (key == VELA_USD_KEY_TARGETS && !field->operation);
}

static void write_declaration(writer *self, const vela_usd_record *record, bool has_moved)
{
    const vela_usd_state *is = &record->is;
    const vela_usd_origin *origin = origin_at(self, is->origin);
    const vela_usd_field *declared = NULL;
    for (uint32_t i = 0; i < is->field_count; i++)
        declared = is_declared(&is->fields[i]) ? &is->fields[i] : declared;
    if (!origin->end && !declared && !is->is_custom && is->field_count && !has_metadata(is))
        return; /* Its other statements declare it. */
    write_lead(self, declared && !origin->end ? origin_at(self, declared->origin) : origin,
               has_moved);
    if (is_current(is->origin) && !record->edits &&
        !(has_moved && is->kind == VELA_USD_RELATIONSHIP)) {
        copy(self, origin->start, origin->end);
    } else {
        append(self, is->is_custom ? "custom " : "");
        write_property_name(self, is);
        if (declared) {
            append(self, " = ");
            vela_usd_write_field(self, declared);
        }
        write_metadata(self, is, has_moved);
    }
    write_tail(self, origin);
}

static void write_property(writer *self, const vela_usd_record *record, bool has_moved)
{
    const vela_usd_state *is = &record->is;
    write_declaration(self, record, has_moved);
    for (uint32_t i = 0; i < is->field_count; i++) {
        const vela_usd_field *field = &is->fields[i];
        if (is_declared(field) || is_metadata(field))
            continue;
        write_lead(self, origin_at(self, field->origin), has_moved);
        if (is->origin & VELA_USD_REWRITE || !copy_field(self, field, has_moved)) {
            write_operation(self, field);
            write_property_name(self, is);
            if (is->kind == VELA_USD_ATTRIBUTE) {
                append(self, ".");
                append(self, field->key);
            }
            append(self, " = ");
            vela_usd_write_field(self, field);
        }
        write_tail(self, origin_at(self, field->origin));
    }
}

static void write_container(writer *self, const vela_usd_record *record, bool has_moved);

/* The `reorder` statements go among the children, where they stood. */
static void write_body(writer *self, const vela_usd_record *record, bool has_moved)
{
    const vela_usd_state *is = &record->is;
    uint32_t next_field = 0;
    for (vela_usd_spec spec = record->first;; spec = vela_usd_record_of(self->layer, spec)->next) {
        const vela_usd_record *child = vela_usd_record_of(self->layer, spec);
        for (; next_field < is->field_count; next_field++) {
            const vela_usd_field *field = &is->fields[next_field];
            if (is_metadata(field))
                continue;
            if (spec &&
                origin_at(self, field->origin)->start > origin_at(self, child->is.origin)->start)
                break;
            write_keyed(self, field, is->parent ? field->key : "rootPrims", has_moved);
        }
        if (!spec)
            return;
        bool child_has_moved = has_moved || child->is.origin & VELA_USD_REWRITE;
        if (vela_usd_is_property(child->is.kind))
            write_property(self, child, child_has_moved);
        else
            write_container(self, child, child_has_moved);
    }
}

static void write_head(writer *self, const vela_usd_state *is)
{
    static const char *const specifiers[] = {"over ", "def ", "class "};
    if (is->kind != VELA_USD_VARIANT)
        append(self, is->kind == VELA_USD_PRIM ? specifiers[is->specifier] : "variantSet ");
    if (is->type_name)
        append_token(self, is->type_name, " ");
    append(self, "\"");
    append_token(self, is->name, is->kind == VELA_USD_VARIANT_SET ? "\" =" : "\"");
}

static void write_container(writer *self, const vela_usd_record *record, bool has_moved)
{
    const vela_usd_state *is = &record->is;
    const vela_usd_origin *origin = origin_at(self, is->origin);
    if (is->kind == VELA_USD_VARIANT_SET && !record->first && (record->edits || !origin->end))
        return; /* The grammar has no empty one. */
    if (!origin->end && is->kind != VELA_USD_VARIANT &&
        (is->previous || is->parent == VELA_USD_ROOT))
        append(self, self->line_end);
    write_lead(self, origin, has_moved);
    if (is->origin && !record->edits && !has_moved) {
        copy(self, origin->start, origin->tail);
        return;
    }
    write_head(self, is);
    write_metadata(self, is, has_moved);
    const vela_usd_origin *open = origin_at(self, origin->braces);
    if (origin->braces && !has_moved)
        copy(self, open->lead, open->start);
    else if (is->kind == VELA_USD_PRIM ||
             (open->lead < open->start && self->source[open->lead] != ' '))
        write_lead(self, open, true);
    else
        append(self, " ");
    append(self, "{");
    write_tail(self, open);
    self->depth++;
    write_body(self, record, has_moved);
    self->depth--;
    write_lead(self, origin->braces ? open + 1 : open, has_moved);
    append(self, "}");
    write_tail(self, origin);
}

static void learn_habits(writer *self)
{
    const vela_usd_layer *layer = self->layer;
    if (!layer->source)
        return;
    if (layer->source[strcspn(layer->source, "\r\n")] == '\r')
        self->line_end = "\r\n";
    for (uint32_t i = 1; i < layer->origins.count; i++) {
        const char *start = layer->source + layer->origins.items[i].start, *at = start;
        while (at > layer->source && (at[-1] == ' ' || at[-1] == '\t'))
            at--;
        if (at < start && at[-1] == '\n') {
            self->indent = at;
            self->indent_length = (size_t)VELA_MIN(start - at, 8);
            return;
        }
    }
}

static void write_layer(writer *self)
{
    const vela_usd_layer *layer = self->layer;
    const vela_usd_record *root = vela_usd_record_of(layer, VELA_USD_ROOT);
    const vela_usd_origin *origin = origin_at(self, root->is.origin);
    if (layer->source && !root->edits) {
        copy(self, 0, layer->source_size);
        return;
    }
    learn_habits(self);
    if (layer->source)
        copy(self, 0, origin->end);
    else
        append(self, "#usda 1.0");
    write_metadata(self, &root->is, false);
    write_body(self, root, false);
    const vela_usd_origin *end = origin_at(self, layer->source ? origin->braces + 1 : 0);
    if (end->start > end->lead)
        copy(self, end->lead, end->start);
    else
        append(self, self->line_end);
}

static writer start(const vela_usd_layer *layer, vela_text *out)
{
    return (writer){layer, layer->source ? layer->source : "", out, "\n", "    ", 4};
}

void vela_usd_write(const vela_usd_layer *layer, vela_text *out)
{
    writer self = start(layer, out);
    write_layer(&self);
}

bool vela_usd_layer_print_pieces(const vela_usd_layer *layer, vela_usd_piece_function *take,
                                 void *user, vela_error *error)
{
    vela_text text = {layer->allocator};
    writer self = start(layer, &text);
    self.take = take;
    self.user = user;
    write_layer(&self);
    give_pieces(&self);
    bool ok = !text.failed || vela_fail_memory(error);
    vela_text_free(&text);
    return ok;
}
