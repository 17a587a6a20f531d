/* Values, in the forms that OpenUSD writes. */
#include "assets/usd/text/number.h"
#include "assets/usd/text/writer.h"

typedef vela_usd_writer writer;

void vela_usd_write_line(writer *self)
{
    vela_text_append(self->out, self->line_end);
    for (int i = 0; i < self->depth; i++)
        vela_text_append_bytes(self->out, self->indent, self->indent_length);
}

void vela_usd_write_string(vela_text *out, const char *text)
{
    static const char escaped[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    vela_text_append(out, "\"");
    for (const char *at = text;; text = ++at) {
        while ((unsigned char)*at >= ' ' && *at != '"' && *at != '\\' && vela_character_length(at))
            at += vela_character_length(at);
        vela_text_append_bytes(out, text, (size_t)(at - text));
        if (!*at)
            break;
        const char *known = strchr(escaped, *at);
        if (known)
            vela_text_append_bytes(out, (char[]){'\\', letters[known - escaped]}, 2);
        else
            vela_text_printf(out, "\\x%02x", (unsigned char)*at);
    }
    vela_text_append(out, "\"");
}

void vela_usd_write_asset(vela_text *out, const char *path)
{
    const char *marks = strchr(path, '@') ? "@@@" : "@";
    vela_text_append(out, marks);
    for (const char *run; (run = strstr(path, "@@@")); path = run + 3) {
        vela_text_append_bytes(out, path, (size_t)(run - path));
        vela_text_append(out, "\\@@@");
    }
    vela_text_append(out, path);
    vela_text_append(out, marks);
}

static void write_real(vela_text *out, const char *before, double number)
{
    char text[VELA_USD_NUMBER_ROOM];
    vela_text_append(out, before);
    vela_text_append_bytes(out, text,
                           (size_t)(vela_usd_print_real(text, number, VELA_USD_DOUBLE) - text));
}

static char *print_component(char *at, vela_usd_value value, vela_usd_type scalar, size_t index)
{
    if (scalar == VELA_USD_UINT64)
        return vela_usd_print_integer(at, value.uint64s[index], false);
    if (scalar == VELA_USD_HALF || scalar == VELA_USD_FLOAT || scalar == VELA_USD_DOUBLE)
        return vela_usd_print_real(at, vela_usd_number(value, index, 0), scalar);
    int64_t whole =
        scalar == VELA_USD_INT64 ? value.int64s[index] : (int64_t)vela_usd_number(value, index, 0);
    return vela_usd_print_integer(at, whole < 0 ? -(uint64_t)whole : (uint64_t)whole, whole < 0);
}

static void write_numbers(vela_text *out, vela_usd_value value, size_t index)
{
    const vela_usd_type_info *info = vela_usd_type_describe(value.type);
    int rows = vela_usd_matrix_rows(value.type), count = info->components;
    char text[16 * (VELA_USD_NUMBER_ROOM + 8)], *at = stpcpy(text, rows        ? "( ("
                                                                   : count > 1 ? "("
                                                                               : "");
    for (int i = 0; i < count; i++) {
        if (i)
            at = rows && i % rows == 0 ? stpcpy(at, "), (") : stpcpy(at, ", ");
        at = print_component(at, value, info->scalar, index * (size_t)count + (size_t)i);
    }
    at = stpcpy(at, rows ? ") )" : count > 1 ? ")" : "");
    vela_text_append_bytes(out, text, (size_t)(at - text));
}

static void write_arc(writer *self, const vela_usd_arc *arc, bool is_sublayer)
{
    if (*arc->asset || is_sublayer)
        vela_usd_write_asset(self->out, arc->asset);
    if (*arc->prim || (!*arc->asset && !is_sublayer))
        vela_text_printf(self->out, "<%s>", arc->prim);
    if (arc->offset == 0 && arc->scale == 1 && !arc->custom_data.type)
        return;
    vela_text_append(self->out, " (");
    if (arc->offset != 0)
        write_real(self->out, "offset = ", arc->offset);
    if (arc->scale != 1)
        write_real(self->out, arc->offset != 0 ? "; scale = " : "scale = ", arc->scale);
    if (arc->custom_data.type) {
        self->depth++;
        vela_usd_write_line(self);
        vela_text_append(self->out, "customData = ");
        vela_usd_write_value(self, arc->custom_data);
        self->depth--;
        vela_usd_write_line(self);
    }
    vela_text_append(self->out, ")");
}

static void write_entry(writer *self, const vela_usd_entry *entry)
{
    vela_usd_token type = vela_usd_type_token(entry->value.type, entry->value.is_array);
    vela_text_append(self->out, vela_usd_token_text(self->layer->names, type));
    vela_text_append(self->out, " ");
    if (*entry->key && !entry->key[vela_usd_name_length(entry->key, VELA_USD_PRIM)])
        vela_text_append(self->out, entry->key);
    else
        vela_usd_write_string(self->out, entry->key);
    vela_text_append(self->out, " = ");
    vela_usd_write_value(self, entry->value);
}

static void write_element(writer *self, vela_usd_value value, size_t i, bool is_sublayer)
{
    switch (value.type) {
    case VELA_USD_STRING:
    case VELA_USD_TOKEN:
    case VELA_USD_PATH_EXPRESSION:
        vela_usd_write_string(self->out, value.texts[i]);
        break;
    case VELA_USD_ASSET:
        if (strpbrk(value.texts[i], "\r\n")) /* It was read from a string. */
            vela_usd_write_string(self->out, value.texts[i]);
        else
            vela_usd_write_asset(self->out, value.texts[i]);
        break;
    case VELA_USD_PATH:
        vela_text_printf(self->out, "<%s>", value.texts[i]);
        break;
    case VELA_USD_UNKNOWN:
        vela_text_append(self->out, value.texts[i]);
        break;
    case VELA_USD_BLOCK:
        vela_text_append(self->out, "None");
        break;
    case VELA_USD_ARC:
        write_arc(self, &value.arcs[i], is_sublayer);
        break;
    case VELA_USD_DICTIONARY:
        write_entry(self, &value.entries[i]);
        break;
    case VELA_USD_SAMPLES:
        write_real(self->out, "", value.samples[i].time);
        vela_text_append(self->out, ": ");
        vela_usd_write_value(self, value.samples[i].value);
        break;
    default:
        write_numbers(self->out, value, i);
    }
}

/* One element a line, so that people's changes merge. */
static void write_block(writer *self, vela_usd_value value, bool is_sublayer)
{
    vela_text_append(self->out, value.is_array ? "[" : "{");
    self->depth++;
    for (uint32_t i = 0; i < value.count; i++) {
        vela_usd_write_line(self);
        write_element(self, value, i, is_sublayer);
        vela_text_append(self->out, value.type == VELA_USD_DICTIONARY ? "" : ",");
    }
    self->depth--;
    vela_usd_write_line(self);
    vela_text_append(self->out, value.is_array ? "]" : "}");
}

void vela_usd_write_value(writer *self, vela_usd_value value)
{
    if (value.type == VELA_USD_DICTIONARY || value.type == VELA_USD_SAMPLES) {
        write_block(self, value, false);
    } else if (!value.is_array) {
        write_element(self, value, 0, false);
    } else {
        vela_text_append(self->out, "[");
        for (uint32_t i = 0; i < value.count; i++) {
            if (i)
                vela_text_append_bytes(self->out, ", ", 2);
            write_element(self, value, i, false);
        }
        vela_text_append(self->out, "]");
    }
}

void vela_usd_write_field(writer *self, const vela_usd_field *field)
{
    const vela_usd_key_rule *rule = vela_usd_key_describe(field->key);
    vela_usd_token key = vela_usd_token_of(field->key);
    vela_usd_value value = field->value;
    bool is_links = value.type == VELA_USD_PATH || value.type == VELA_USD_ARC;
    if (rule->is_bare)
        vela_text_append(self->out, value.texts[0]);
    else if (value.type == VELA_USD_BOOL && key != VELA_USD_KEY_DEFAULT)
        vela_text_append(self->out, value.bools[0] ? "true" : "false");
    else if (rule->is_list && !value.count)
        vela_text_append(self->out, "None");
    else if (is_links && (value.count > 1 || key == VELA_USD_KEY_SUB_LAYERS))
        write_block(self, value, key == VELA_USD_KEY_SUB_LAYERS);
    else if (is_links)
        write_element(self, value, 0, false);
    else
        vela_usd_write_value(self, value);
}
