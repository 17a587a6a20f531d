/* ".values" files: a tree of globals for the value graph. */
#ifndef VELA_RENDER_VALUE_FILE_H
#define VELA_RENDER_VALUE_FILE_H

#include <vela/asset_type.h>

#include "render/value/values.h"

#define VELA_VALUES_TYPE "values"

bool vela_values_file_register(vela_assets *assets, vela_error *error);

/* Sets a loaded file's values, in place of those that it set before. It changes nothing if one of
 * its paths clashes with one that others have set. */
bool vela_values_file_apply(vela_values *values, const vela_assets *assets, vela_asset file,
                            vela_error *error);

#endif
