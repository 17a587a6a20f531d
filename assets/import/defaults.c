#include <vela/import.h>

#include "assets/import/gltf/gltf.h"
#include "assets/import/image/image.h"

bool vela_import_register_defaults(vela_assets *assets, vela_error *error)
{
    vela_importer models = {"gltf glb", VELA_ASSET_PREFAB, vela_gltf_import};
    vela_importer images = {VELA_IMAGE_EXTENSIONS, VELA_ASSET_TEXTURE, vela_image_import};
    return vela_importer_register(assets, &models, error) &&
           vela_importer_register(assets, &images, error);
}
