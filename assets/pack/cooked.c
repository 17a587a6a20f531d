#include "assets/pack/cooked.h"

void *vela_cooked_import(vela_import *import, const uint8_t *bytes, size_t size,
                         vela_asset_type *type, vela_error *error)
{
    (void)import, (void)bytes, (void)size;
    *type = VELA_ASSET_NONE;
    vela_error_set(error, VELA_ERROR_UNSUPPORTED, "the file is cooked in an unknown way");
    return NULL;
}
