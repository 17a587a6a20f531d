#include "assets/import/json/json.h"

#include "assets/import/json/number.h"
#include "base/containers/array.h"

#include <yajl/yajl_parse.h>

enum {
    LONGEST_KEY = (1 << 24) - 1
};

typedef struct parser {
    vela_arena *arena;
    const char *bytes;
    size_t size;
    /* The open containers, each followed by its items so far. */
    VELA_ARRAY(vela_json) stack;
    uint32_t open[VELA_JSON_MAX_DEPTH], depth;
    const char *key;
    uint32_t key_length;
    bool too_deep;
} parser;

static inline int push(parser *state, vela_json value)
{
    value.key = state->key;
    value.key_length = state->key_length;
    return vela_array_push(&state->arena->allocator, &state->stack, value);
}

/* yajl hands over text with escapes in a buffer that it reuses, and other text where it lies. */
static const char *hold(parser *state, const unsigned char *text, size_t length)
{
    if ((uintptr_t)text - (uintptr_t)state->bytes < state->size)
        return (const char *)text;
    return vela_arena_copy(state->arena, text, length, 1);
}

static int on_null(void *state)
{
    return push(state, (vela_json){.type = VELA_JSON_NULL});
}

static int on_bool(void *state, int truth)
{
    return push(state, (vela_json){.type = VELA_JSON_BOOL, .truth = truth});
}

static int on_number(void *state, const char *text, size_t length)
{
    double number = vela_json_parse_number(text, length);
    return push(state, (vela_json){.type = VELA_JSON_NUMBER, .number = number});
}

static int on_text(void *state, const unsigned char *text, size_t length)
{
    const char *held = hold(state, text, length);
    return held &&
           push(state,
                (vela_json){.type = VELA_JSON_TEXT, .text = held, .count = (uint32_t)length});
}

static int on_key(void *user, const unsigned char *text, size_t length)
{
    parser *state = user;
    state->key = hold(state, text, length);
    state->key_length = (uint32_t)VELA_MIN(length, LONGEST_KEY);
    return state->key != NULL;
}

static int begin(parser *state, vela_json_type type)
{
    state->too_deep = state->depth == VELA_JSON_MAX_DEPTH;
    if (state->too_deep)
        return false;
    state->open[state->depth++] = state->stack.count;
    return push(state, (vela_json){.type = type});
}

static int on_object(void *state)
{
    return begin(state, VELA_JSON_OBJECT);
}

static int on_array(void *state)
{
    return begin(state, VELA_JSON_ARRAY);
}

static int on_end(void *user)
{
    parser *state = user;
    uint32_t position = state->open[--state->depth];
    vela_json *container = &state->stack.items[position];
    container->count = state->stack.count - position - 1;
    container->items =
        vela_arena_copy(state->arena, container + 1, container->count, sizeof *container);
    state->stack.count = position + 1;
    return container->items != NULL;
}

static void fail_at(const parser *state, size_t offset, vela_error_code code, const char *cause,
                    vela_error *error)
{
    size_t line = 1, column = 0;
    for (size_t i = 0; i < VELA_MIN(offset, state->size); i++) {
        line += state->bytes[i] == '\n';
        column = state->bytes[i] == '\n' ? 0 : column + ((state->bytes[i] & 0xc0) != 0x80);
    }
    vela_error_set(error, code, "line %zu, column %zu: %.*s", line, VELA_MAX(column, 1),
                   (int)strcspn(cause, "\n"), cause);
}

static bool run(parser *state, yajl_handle yajl, vela_error *error)
{
    yajl_status status = yajl_parse(yajl, (const unsigned char *)state->bytes, state->size);
    size_t offset = yajl_get_bytes_consumed(yajl);
    bool read_all = status == yajl_status_ok;
    if (read_all && (status = yajl_complete_parse(yajl)) == yajl_status_ok)
        return true;
    if (state->too_deep) {
        fail_at(state, offset, VELA_ERROR_LIMIT, "the JSON is nested more than 128 deep", error);
    } else if (status == yajl_status_client_canceled) {
        vela_fail_memory(error);
    } else if (read_all) {
        fail_at(state, offset, VELA_ERROR_FORMAT, "the JSON is cut short", error);
    } else {
        unsigned char *cause = yajl_get_error(yajl, false, NULL, 0);
        fail_at(state, offset, VELA_ERROR_FORMAT, cause ? (char *)cause : "syntax error", error);
        yajl_free_error(yajl, cause);
        vela_error_prefix(error, "not valid JSON");
    }
    return false;
}

const vela_json *vela_json_parse(vela_arena *arena, const char *bytes, size_t size,
                                 vela_error *error)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_bool,
        .yajl_number = on_number,
        .yajl_string = on_text,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_end,
        .yajl_start_array = on_array,
        .yajl_end_array = on_end,
    };
    if (size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2))) {
        vela_error_set(error, VELA_ERROR_FORMAT, "the text is UTF-16; save it as UTF-8");
        return NULL;
    }
    size_t mark = size >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3) ? 3 : 0;
    parser state = {arena, bytes + mark, size - mark};
    /* yajl's few blocks come from malloc, as it does not survive an allocator that refuses. */
    yajl_handle yajl = yajl_alloc(&callbacks, NULL, &state);
    const vela_json *root = NULL;
    if (run(&state, yajl, error) &&
        !(root = vela_arena_copy(arena, state.stack.items, 1, sizeof *root)))
        vela_fail_memory(error);
    yajl_free(yajl);
    vela_array_free(&arena->allocator, &state.stack);
    return root;
}

/* Fills `trail` with the values from below `at` down to `value`, and returns where it ends. */
static const vela_json **trace(const vela_json *at, const vela_json *value, const vela_json **trail)
{
    if (at == value)
        return trail;
    for (uint32_t i = 0; at->type >= VELA_JSON_ARRAY && i < at->count; i++) {
        *trail = &at->items[i];
        const vela_json **end = trace(*trail, value, trail + 1);
        if (end)
            return end;
    }
    return NULL;
}

void vela_json_append_place(vela_text *place, const vela_json *root, const vela_json *value)
{
    const vela_json *trail[VELA_JSON_MAX_DEPTH + 1] = {root};
    const vela_json **end = trace(root, value, trail + 1);
    for (const vela_json **step = trail + 1; end && step < end; step++) {
        if (step[-1]->type == VELA_JSON_ARRAY)
            vela_text_printf(place, "[%td]", *step - step[-1]->items);
        else
            vela_text_printf(place, "%s%.*s", step > trail + 1 ? "." : "", (int)(*step)->key_length,
                             (*step)->key);
    }
}
