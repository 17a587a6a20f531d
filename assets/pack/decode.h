/* From a record to a content struct, by its schema. */
#ifndef VELA_ASSETS_PACK_DECODE_H
#define VELA_ASSETS_PACK_DECODE_H

#include "assets/pack/schema.h"

#include <vela/importer.h>

/* Each array of the result is as long as its counts say, or NULL; their values are not checked.
 * It lies in the import's memory, and points into `record`, which is aligned to 8. */
void *vela_decode(vela_import *import, const vela_schema *schema, vela_tagged record,
                  vela_error *error);

/* Fails unless `record` is whole fields, none of which is essential but for `known`. */
bool vela_record_check(vela_tagged record, uint16_t known, vela_error *error);
bool vela_fail_malformed(vela_error *error);

#endif
