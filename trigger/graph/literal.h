/* Names and values, as files and exported code spell them. */
#ifndef VELA_TRIGGER_GRAPH_LITERAL_H
#define VELA_TRIGGER_GRAPH_LITERAL_H

#include <vela/trigger_graph.h>

#include "assets/yaml/yaml.h"
#include "base/containers/text.h"

#define VELA_NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* No name holds "__" or ends with "_", so two that are joined by "__" make an identifier that no
 * other pair does, and that is no language's keyword. */
bool vela_trigger_check_name(const char *name, vela_error *error);
bool vela_trigger_check_utf8(const char *text, vela_error *error);

static inline bool vela_trigger_holds_text(vela_trigger_type type)
{
    return type == VELA_TRIGGER_TEXT || type == VELA_TRIGGER_NODE;
}

vela_trigger_value vela_trigger_default(vela_trigger_type type);
bool vela_trigger_check_value(vela_trigger_type type, vela_trigger_value value, vela_error *error);
bool vela_trigger_same_value(vela_trigger_type type, vela_trigger_value a, vela_trigger_value b);

/* Its text points into the YAML. */
bool vela_trigger_read_value(const vela_yaml *node, vela_trigger_type type,
                             vela_trigger_value *value, vela_error *error);
/* Reads "TYPE" or "[TYPE, VALUE]". */
bool vela_trigger_read_typed(const vela_yaml *node, vela_trigger_type *type,
                             vela_trigger_value *value, vela_error *error);

void vela_trigger_write_number(vela_text *out, double number, bool is_float);
/* In double quotes and on one line: for C, or else for both JavaScript and YAML. */
void vela_trigger_write_quoted(vela_text *out, const char *text, bool for_c);
/* As YAML. */
void vela_trigger_write_value(vela_text *out, vela_trigger_type type, vela_trigger_value value);

#endif
