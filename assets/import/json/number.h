#ifndef VELA_ASSETS_IMPORT_JSON_NUMBER_H
#define VELA_ASSETS_IMPORT_JSON_NUMBER_H

#include <vela/common.h>

VELA_BEGIN_DECLARATIONS

/* The value of a JSON number; infinite or zero if a double cannot hold it. Unlike strtod it ignores
 * the locale and needs no final zero, and it is several times as fast. */
double vela_json_parse_number(const char *text, size_t length);

VELA_END_DECLARATIONS

#endif
