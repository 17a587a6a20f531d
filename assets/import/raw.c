#include <vela/import.h>
#include <vela/importer.h>

#include <string.h>

static void *import_raw(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    vela_raw *raw = vela_import_allocate(import, 1, sizeof *raw, error);
    uint8_t *bytes = raw ? vela_import_allocate(import, file->size + 1, 1, error) : NULL;
    if (!bytes)
        return NULL;
    memcpy(bytes, file->bytes, file->size);
    bytes[file->size] = 0;
    *raw = (vela_raw){(uint32_t)file->size, bytes};
    return raw;
}

bool vela_raw_importer_register(vela_assets *assets, const char *extensions, vela_error *error)
{
    vela_importer importer = {extensions, VELA_ASSET_RAW, import_raw, .version = 1};
    return vela_importer_register(assets, &importer, error);
}
