#include <vela/import.h>
#include <vela/usd_assets.h>

#include "assets/import/child/child.h"
#include "assets/import/child/protocol.h"
#include "assets/import/gltf/gltf.h"
#include "assets/import/image/image.h"
#include "assets/import/sky.h"
#include "assets/import/sound.h"
#include "assets/yaml/yaml.h"

bool vela_default_importers_register(vela_assets *assets, vela_error *error)
{
    /* A link to a file of an unknown extension goes to the first importer of its type. */
    static const vela_importer importers[] = {
        {"gltf glb", VELA_ASSET_PREFAB, vela_gltf_import, .version = 3, .relink = vela_gltf_relink},
        {"fbx obj", VELA_ASSET_PREFAB, vela_converter_import, .version = VELA_CONVERTER_VERSION},
        {VELA_IMAGE_EXTENSIONS, VELA_ASSET_TEXTURE, vela_image_import, .version = 1},
        {"sky", VELA_ASSET_SKY, vela_sky_import, .version = 1, .relink = vela_yaml_relink},
    };
    for (size_t i = 0; i < VELA_COUNT_OF(importers); i++)
        if (!vela_importer_register(assets, &importers[i], error))
            return false;
    return vela_usd_importer_register(assets, error) &&
           vela_sound_importer_register(assets, error) &&
           vela_raw_importer_register(assets, "bytes csv json txt xml", error);
}
