/* Values, read straight into their types. */
#include "assets/usd/text/number.h"
#include "assets/usd/text/scanner.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

typedef vela_usd_scanner scanner;

static bool accept_word(scanner *self, const char *word)
{
    size_t length = strlen(word);
    bool found = *self->at == *word && strncmp(self->at, word, length) == 0 &&
                 vela_usd_name_length(self->at, VELA_USD_PRIM) == length;
    self->at += found ? length : 0;
    return found;
}

/* OpenUSD takes words and strings for bools, and strings for the numbers that are not finite. */
static bool read_spelled_number(scanner *self, vela_usd_type scalar, double *number)
{
    static const char *const truths[] = {"false", "true", "no", "yes", "0", "1"};
    const char *start = self->at;
    vela_usd_word word = vela_usd_scan_word(self, VELA_USD_PRIM);
    if (*start == '"' || *start == '\'') {
        if (!vela_usd_scan_string(self, VELA_USD_STRING, &word.text))
            return false;
        word.length = strlen(word.text);
        if (vela_usd_scan_number(word.text, number) == word.text + word.length &&
            !isfinite(*number))
            return true;
    }
    for (size_t i = 0; scalar == VELA_USD_BOOL && i < VELA_COUNT_OF(truths); i++)
        if (word.length == strlen(truths[i]) &&
            strncasecmp(word.text, truths[i], word.length) == 0) {
            *number = (double)(i % 2);
            return true;
        }
    self->at = start;
    return vela_usd_scan_expected(self, scalar == VELA_USD_BOOL ? "true or false" : "a number");
}

static bool read_rare_component(scanner *self, vela_usd_type scalar, void *component)
{
    const char *start = self->at;
    double number = 0;
    const char *end = vela_usd_scan_number(start, &number);
    if (end)
        self->at = end;
    else if (!read_spelled_number(self, scalar, &number))
        return false;
    bool fits;
    if ((scalar == VELA_USD_INT64 || (scalar == VELA_USD_UINT64 && *start != '-')) &&
        start + strspn(start, "-0123456789") == end) {
        errno = 0; /* A double would lose the last digits. */
        *(uint64_t *)component = scalar == VELA_USD_INT64 ? (uint64_t)strtoll(start, NULL, 10)
                                                          : strtoull(start, NULL, 10);
        fits = !errno;
    } else {
        fits = vela_usd_put_number(scalar, number, component);
    }
    return fits || vela_usd_scan_fail(self, start, "%.*s does not fit in the type %s",
                                      (int)VELA_MIN(self->at - start, 40), start,
                                      vela_usd_type_describe(scalar)->name);
}

VELA_ALWAYS_INLINE bool read_component(scanner *self, vela_usd_type scalar, void *component)
{
    double number;
    const char *end = vela_usd_scan_number(self->at, &number);
    if (VELA_LIKELY(end && scalar == VELA_USD_FLOAT))
        *(float *)component = (float)number;
    else if (end && scalar == VELA_USD_DOUBLE)
        *(double *)component = number;
    else if (end && scalar == VELA_USD_INT && fabs(number) < 0x1p31)
        *(int32_t *)component = (int32_t)number;
    else
        return read_rare_component(self, scalar, component);
    self->at = end;
    return true;
}

/* Passes a comma and the space after it. */
VELA_ALWAYS_INLINE bool accept_comma(scanner *self)
{
    const char *at = self->at;
    if (VELA_LIKELY(at[0] == ',' && at[1] == ' ' && at[2] > '#' && at[2] != '/')) {
        self->at += 2;
        return true;
    }
    bool found = vela_usd_accept(self, ',', true);
    self->at = vela_usd_skip(self->at, true);
    return found;
}

static bool fail_tuple(scanner *self, int count)
{
    char what[48] = "a tuple of exactly ? items";
    *strchr(what, '?') = (char)('0' + count);
    return vela_usd_scan_expected(self, what);
}

VELA_ALWAYS_INLINE bool open_tuple(scanner *self, int count)
{
    if (VELA_UNLIKELY(*self->at != '('))
        return fail_tuple(self, count);
    self->at++;
    if (VELA_UNLIKELY(*self->at <= '#' || *self->at == '/'))
        self->at = vela_usd_skip(self->at, true);
    return true;
}

VELA_ALWAYS_INLINE bool close_tuple(scanner *self, int count)
{
    if (VELA_UNLIKELY(*self->at != ')')) {
        accept_comma(self);
        if (*self->at != ')')
            return fail_tuple(self, count);
    }
    self->at++;
    return true;
}

VELA_ALWAYS_INLINE bool read_tuple(scanner *self, vela_usd_type scalar, int count, char *to)
{
    size_t size = scalar == VELA_USD_DOUBLE ? 8 : 4;
    if (!open_tuple(self, count))
        return false;
    for (int i = 0; i < count; i++, to += size)
        if ((i && !accept_comma(self) && !fail_tuple(self, count)) ||
            !read_component(self, scalar, to))
            return false;
    return close_tuple(self, count);
}

static bool read_matrix(scanner *self, int rows, char *to)
{
    if (!open_tuple(self, rows))
        return false;
    for (int row = 0; row < rows; row++, to += (size_t)rows * sizeof(double))
        if ((row && !accept_comma(self) && !fail_tuple(self, rows)) ||
            !read_tuple(self, VELA_USD_DOUBLE, rows, to))
            return false;
    return close_tuple(self, rows);
}

static bool read_dictionary(scanner *self, vela_usd_value *value);

/* What each element of a list is. */
typedef struct element_form {
    vela_usd_type type;
    const vela_usd_type_info *info;
    vela_usd_token key;   /* Of the field, if it is one of paths or arcs. */
    vela_usd_shape shape; /* Of the attribute, if the elements are its samples. */
} element_form;

static element_form form_of(vela_usd_type type)
{
    return (element_form){type, vela_usd_type_describe(type)};
}

static bool read_arc_options(scanner *self, vela_usd_token key, vela_usd_arc *arc)
{
    while (!vela_usd_accept(self, ')', true)) {
        self->at = vela_usd_skip(self->at, true);
        double *number = accept_word(self, "offset")  ? &arc->offset
                         : accept_word(self, "scale") ? &arc->scale
                                                      : NULL;
        if (!number && !(key == VELA_USD_KEY_REFERENCES && accept_word(self, "customData")))
            return vela_usd_scan_expected(self, "offset, scale or ')'");
        if (!vela_usd_expect(self, '=', false))
            return false;
        self->at = vela_usd_skip(self->at, false);
        if (!(number ? read_rare_component(self, VELA_USD_DOUBLE, number)
                     : read_dictionary(self, &arc->custom_data)))
            return false;
        vela_usd_accept(self, ';', false);
    }
    return true;
}

static bool read_arc(scanner *self, vela_usd_token key, vela_usd_arc *arc)
{
    const char *empty = vela_usd_token_text(self->layer->names, 0), *start = self->at;
    *arc = (vela_usd_arc){empty, empty, .scale = 1};
    if (*start != '<' || key == VELA_USD_KEY_SUB_LAYERS) {
        if (!vela_usd_scan_asset(self, &arc->asset))
            return false;
        if (!*arc->asset && key != VELA_USD_KEY_SUB_LAYERS)
            return vela_usd_scan_fail(self, start, "an arc within the layer is written without @@");
    }
    if (key != VELA_USD_KEY_SUB_LAYERS && vela_usd_accept(self, '<', false)) {
        self->at--;
        if (!vela_usd_scan_path(self, true, true, &arc->prim))
            return false;
    }
    return !vela_usd_accept(self, '(', false) || read_arc_options(self, key, arc);
}

static bool read_sample(scanner *self, vela_usd_shape shape, vela_usd_sample *sample)
{
    return read_component(self, VELA_USD_DOUBLE, &sample->time) &&
           vela_usd_expect(self, ':', false) && vela_usd_read_value(self, shape, &sample->value);
}

static bool read_other_element(scanner *self, const element_form *form, void *element)
{
    switch (form->info->scalar) {
    case VELA_USD_NONE:
        return vela_usd_scan_expected(self, "None, as this type has no values");
    case VELA_USD_DOUBLE:
        return read_matrix(self, vela_usd_matrix_rows(form->type), element);
    case VELA_USD_ARC:
        return read_arc(self, form->key, element);
    case VELA_USD_SAMPLES:
        return read_sample(self, form->shape, element);
    case VELA_USD_PATH:
        return vela_usd_scan_path(
            self, false,
            form->key == VELA_USD_KEY_INHERITS || form->key == VELA_USD_KEY_SPECIALIZES, element);
    case VELA_USD_ASSET:
        if (*self->at != '"' && *self->at != '\'')
            return vela_usd_scan_asset(self, element); /* fall through */
    default:
        return vela_usd_scan_string(self, form->type, element);
    }
}

VELA_ALWAYS_INLINE bool read_element(scanner *self, const element_form *form, void *element)
{
    if (!vela_usd_is_numeric(form->type) || vela_usd_matrix_rows(form->type))
        return read_other_element(self, form, element);
    return form->info->components == 1
               ? read_component(self, form->info->scalar, element)
               : read_tuple(self, form->info->scalar, form->info->components, element);
}

static bool push(scanner *self, const void *element, size_t size)
{
    if (!vela_array_reserve(&self->layer->allocator, &self->scratch, self->scratch.count + size))
        return vela_fail_memory(self->error);
    vela_copy_value(self->scratch.items + self->scratch.count, element, size);
    self->scratch.count += (uint32_t)size;
    return true;
}

/* Moves what was pushed since `base` into the layer. */
static bool pop(scanner *self, uint32_t base, const element_form *form, vela_usd_value *value)
{
    size_t size = self->scratch.count - base;
    void *elements =
        vela_arena_copy(&self->layer->arena, size ? self->scratch.items + base : NULL, size, 1);
    self->scratch.count = base;
    *value = vela_usd_array(form->type, elements, size ? (uint32_t)size / form->info->size : 0);
    return elements || vela_fail_memory(self->error);
}

static bool read_list(scanner *self, const element_form *form, char opener, vela_usd_value *value)
{
    const char closer = (char)(opener + 2);
    uint32_t base = self->scratch.count;
    if (!vela_usd_expect(self, opener, false))
        return false;
    self->at = vela_usd_skip(self->at, true);
    while (*self->at != closer) {
        double element[16]; /* The largest there is. The stack may move while one is read. */
        if (!read_element(self, form, element) || !push(self, element, form->info->size))
            return false;
        if (!accept_comma(self) && *self->at != closer)
            return vela_usd_scan_expected(self, closer == ']' ? "',' or ']'" : "',' or '}'");
    }
    self->at++;
    return pop(self, base, form, value);
}

static bool read_single(scanner *self, const element_form *form, vela_usd_value *value)
{
    void *element = vela_arena_allocate(&self->layer->arena, 1, form->info->size);
    *value = vela_usd_single(form->type, element);
    return element ? read_element(self, form, element) : vela_fail_memory(self->error);
}

static bool read_typed(scanner *self, vela_usd_shape shape, vela_usd_value *value)
{
    self->at = vela_usd_skip(self->at, false);
    if (shape.type == VELA_USD_DICTIONARY)
        return read_dictionary(self, value);
    if (shape.type == VELA_USD_UNKNOWN)
        return vela_usd_scan_unknown(self, value);
    element_form form = form_of(shape.type);
    return shape.is_array ? read_list(self, &form, '[', value) : read_single(self, &form, value);
}

bool vela_usd_read_type(scanner *self, vela_usd_word word, vela_usd_shape *shape,
                        vela_usd_token *name)
{
    vela_usd_names *names = self->layer->names;
    if (!word.length)
        return vela_usd_scan_expected(self, "a type");
    if (!vela_usd_scan_intern(self, word, name))
        return false;
    shape->is_array = vela_usd_accept(self, '[', false);
    if (shape->is_array && !vela_usd_expect(self, ']', false))
        return false;
    vela_usd_token row = (*name - VELA_USD_KEY_COUNT) / 2;
    shape->type =
        row <= VELA_USD_DICTIONARY ? row : vela_usd_type_find(vela_usd_token_text(names, *name));
    if (shape->type) {
        *name = vela_usd_type_token(shape->type, shape->is_array);
        return true;
    }
    shape->type = VELA_USD_UNKNOWN;
    uint32_t base = self->scratch.count;
    bool ok = !shape->is_array ||
              (push(self, word.text, word.length) && push(self, "[]", 2) &&
               vela_usd_scan_intern(
                   self, (vela_usd_word){self->scratch.items + base, word.length + 2}, name));
    self->scratch.count = base;
    return ok;
}

static bool read_entry(scanner *self, vela_usd_entry *entry)
{
    vela_usd_shape shape = {0};
    vela_usd_token token = 0;
    vela_usd_word word = vela_usd_scan_word(self, VELA_USD_PRIM);
    if (!vela_usd_read_type(self, word, &shape, &token))
        return false;
    if (shape.type == VELA_USD_UNKNOWN || !vela_usd_type_describe(shape.type)->size)
        return vela_usd_scan_fail(self, word.text,
                                  "an entry starts with its type, and '%.40s' is none",
                                  vela_usd_token_text(self->layer->names, token));
    word = vela_usd_scan_word(self, VELA_USD_PRIM);
    if (word.length && vela_usd_scan_intern(self, word, &token))
        entry->key = vela_usd_token_text(self->layer->names, token);
    else if (word.length || !vela_usd_scan_string(self, VELA_USD_TOKEN, &entry->key))
        return false;
    return vela_usd_expect(self, '=', false) && read_typed(self, shape, &entry->value);
}

static bool read_dictionary(scanner *self, vela_usd_value *value)
{
    uint32_t base = self->scratch.count;
    if (!vela_usd_expect(self, '{', false))
        return false;
    if (++self->depth > VELA_USD_MOST_DEPTH) {
        vela_error_set(self->error, VELA_ERROR_LIMIT, "dictionaries nest past the limit of %d",
                       VELA_USD_MOST_DEPTH);
        return vela_usd_scan_blame(self, self->at);
    }
    while (!vela_usd_accept(self, '}', true)) {
        vela_usd_entry entry;
        self->at = vela_usd_skip(self->at, true);
        if (!read_entry(self, &entry) || !push(self, &entry, sizeof entry))
            return false;
        vela_usd_accept(self, ';', false);
    }
    self->depth--;
    element_form form = form_of(VELA_USD_DICTIONARY);
    return pop(self, base, &form, value) &&
           vela_usd_entries_settle(&self->layer->allocator, (vela_usd_entry *)value->entries,
                                   &value->count, self->error);
}

bool vela_usd_read_value(scanner *self, vela_usd_shape shape, vela_usd_value *value)
{
    const char *start = self->at = vela_usd_skip(self->at, false);
    if (VELA_UNLIKELY(*start >= 'A' && *start != '[')) {
        *value = (vela_usd_value){VELA_USD_BLOCK};
        if (accept_word(self, "None"))
            return true;
        if (accept_word(self, "AnimationBlock") || (shape.is_array && accept_word(self, "edit")))
            shape.type = VELA_USD_UNKNOWN;
        self->at = start;
    }
    return read_typed(self, shape, value) &&
           (self->at > start || vela_usd_scan_expected(self, "a value"));
}

bool vela_usd_read_samples(scanner *self, vela_usd_shape shape, vela_usd_value *value)
{
    const char *start = self->at;
    element_form form = form_of(VELA_USD_SAMPLES);
    form.shape = shape;
    return read_list(self, &form, '{', value) &&
           (vela_usd_samples_settle(&self->layer->allocator, (vela_usd_sample *)value->samples,
                                    &value->count, self->error) ||
            vela_usd_scan_blame(self, start));
}

/* A list may also be one item, or None. */
static bool read_items(scanner *self, const vela_usd_key_rule *rule, vela_usd_field *field)
{
    const char *start = self->at;
    element_form form = form_of(rule->shape.type);
    form.key = vela_usd_token_of(field->key);
    bool ok = accept_word(self, "None") ? pop(self, self->scratch.count, &form, &field->value)
              : *start == '['           ? read_list(self, &form, '[', &field->value)
                                        : read_single(self, &form, &field->value);
    field->value.is_array = true;
    return ok && (!rule->is_list ||
                  vela_usd_list_check(&self->layer->allocator, field->value, self->error) ||
                  vela_usd_scan_blame(self, start));
}

static bool read_bare_token(scanner *self, vela_usd_value *value)
{
    vela_usd_word word = vela_usd_scan_word(self, VELA_USD_PRIM);
    vela_usd_token token;
    if (!word.length)
        return vela_usd_scan_expected(self, "a word");
    if (!vela_usd_scan_intern(self, word, &token))
        return false;
    *value =
        vela_usd_single(VELA_USD_TOKEN, vela_arena_copy(&self->layer->arena,
                                                        &self->layer->names->texts.items[token], 1,
                                                        sizeof(char *)));
    return value->data || vela_fail_memory(self->error);
}

/* What the value of a key that we do not know looks like. */
static vela_usd_type guess_type(const char *at)
{
    double number;
    if (*at == '"' || *at == '\'')
        return VELA_USD_STRING;
    if (*at == '{' && vela_usd_name_length(vela_usd_skip(at + 1, true), VELA_USD_PRIM))
        return VELA_USD_DICTIONARY;
    return *at <= '9' && vela_usd_scan_number(at, &number) ? VELA_USD_DOUBLE : VELA_USD_UNKNOWN;
}

bool vela_usd_read_field(scanner *self, const vela_usd_key_rule *rule, vela_usd_field *field)
{
    if (!vela_usd_expect(self, '=', false))
        return false;
    self->at = vela_usd_skip(self->at, false);
    if (rule->shape.is_array)
        return read_items(self, rule, field);
    if (rule->is_bare)
        return read_bare_token(self, &field->value);
    return read_typed(self, rule->key ? rule->shape : (vela_usd_shape){guess_type(self->at)},
                      &field->value);
}
