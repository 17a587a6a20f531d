/* Materials, with their textures, samplers and images. */
#include "assets/import/gltf/gltf.h"
#include "assets/import/image/image.h"
#include "assets/importer.h"

typedef struct image {
    const vela_json *json;
    vela_asset asset;
    /* Of one that lies inside the model. */
    vela_gltf_bytes encoded;
    vela_texture *texture;
    vela_error *error; /* Its code stays VELA_OK unless decoding fails. */
} image;

typedef struct texture {
    uint32_t image;
    vela_sampler sampler;
} texture;

typedef struct material_reader {
    vela_gltf *gltf;
    VELA_GLTF_TABLE(image) images;
    VELA_GLTF_TABLE(vela_sampler) samplers;
    VELA_GLTF_TABLE(texture) textures;
} material_reader;

/* glTF's samplers hold OpenGL's constants. */
enum {
    NEAREST = 9728,
    LINEAR = 9729,
    NEAREST_MIPMAP_NEAREST = 9984,
    LINEAR_MIPMAP_NEAREST = 9985,
    NEAREST_MIPMAP_LINEAR = 9986,
    LINEAR_MIPMAP_LINEAR = 9987,
    REPEAT = 10497,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648,
};

static vela_wrap read_wrap(vela_gltf *gltf, const vela_json *json, const char *key)
{
    uint32_t code = vela_gltf_integer(gltf, json, key, REPEAT);
    return code == CLAMP_TO_EDGE     ? VELA_WRAP_CLAMP
           : code == MIRRORED_REPEAT ? VELA_WRAP_MIRROR
                                     : VELA_WRAP_REPEAT;
}

static vela_filter filter_of(bool nearest)
{
    return nearest ? VELA_FILTER_NEAREST : VELA_FILTER_LINEAR;
}

static vela_sampler read_sampler(vela_gltf *gltf, const vela_json *json)
{
    uint32_t minify = vela_gltf_integer(gltf, json, "minFilter", LINEAR_MIPMAP_LINEAR);
    return (vela_sampler){
        .wrap_u = read_wrap(gltf, json, "wrapS"),
        .wrap_v = read_wrap(gltf, json, "wrapT"),
        .magnify = filter_of(vela_gltf_integer(gltf, json, "magFilter", LINEAR) == NEAREST),
        .minify = filter_of(minify == NEAREST || minify == NEAREST_MIPMAP_NEAREST ||
                            minify == NEAREST_MIPMAP_LINEAR),
        .mipmap =
            minify == NEAREST || minify == LINEAR
                ? VELA_FILTER_NONE
                : filter_of(minify == NEAREST_MIPMAP_NEAREST || minify == LINEAR_MIPMAP_NEAREST),
    };
}

/* An image in a file of its own is an asset that models share. Any other becomes a part. */
static void open_image(vela_gltf *gltf, image *item)
{
    const vela_json *uri = vela_gltf_field(gltf, item->json, "uri", VELA_JSON_TEXT);
    if (uri && !vela_gltf_is_data_uri(uri)) {
        const char *path = vela_gltf_uri_path(gltf, uri);
        if (path)
            item->asset = vela_import_link(gltf->import, VELA_ASSET_TEXTURE, path, &gltf->cause);
        if (!item->asset.id)
            vela_gltf_blame(gltf, uri);
        return;
    }
    item->encoded = uri ? vela_gltf_uri_data(gltf, uri, false)
                        : vela_gltf_view_data(gltf, vela_gltf_view_of(gltf, item->json));
    item->error = vela_gltf_scratch(gltf, item->json, 1, sizeof *item->error);
    if (vela_gltf_spend(gltf, item->json, item->encoded.size, 1))
        item->texture =
            vela_image_prepare(gltf->import, item->encoded.bytes, item->encoded.size, &gltf->cause);
    if (item->texture)
        item->asset =
            vela_gltf_add(gltf, item->json, VELA_ASSET_TEXTURE, vela_gltf_name(gltf, item->json),
                          item->texture, sizeof *item->texture);
    else
        vela_gltf_blame(gltf, item->json);
}

static void decode_images(void *images, uint32_t first, uint32_t end)
{
    for (const image *item = (image *)images + first; first < end; first++, item++)
        if (item->texture)
            vela_image_read(item->encoded.bytes, item->encoded.size, item->texture, item->error);
}

/* Only the images that textures name are read: the rest are for extensions, such as WebP. */
static void read_images(material_reader *reader)
{
    vela_gltf *gltf = reader->gltf;
    for (uint32_t i = 0; i < reader->images.count && !gltf->failed; i++)
        if (reader->images.items[i].json)
            open_image(gltf, &reader->images.items[i]);
    if (gltf->failed)
        return;
    if (!gltf->import->skips_images)
        vela_parallel_for(vela_import_jobs(gltf->import), reader->images.count, 1, decode_images,
                          reader->images.items);
    for (uint32_t i = 0; i < reader->images.count; i++) {
        const image *item = &reader->images.items[i];
        if (item->error && item->error->code != VELA_OK)
            (void)vela_gltf_fail_as(gltf, item->json, item->error->code, "%s",
                                    item->error->message);
    }
}

static void read_textures(material_reader *reader)
{
    vela_gltf *gltf = reader->gltf;
    vela_gltf_list images = vela_gltf_array(gltf, gltf->root, "images", VELA_JSON_OBJECT);
    vela_gltf_list samplers = vela_gltf_array(gltf, gltf->root, "samplers", VELA_JSON_OBJECT);
    vela_gltf_list textures = vela_gltf_array(gltf, gltf->root, "textures", VELA_JSON_OBJECT);
    vela_gltf_make_table(gltf, &reader->images, images);
    vela_gltf_make_table(gltf, &reader->samplers, samplers);
    vela_gltf_make_table(gltf, &reader->textures, textures);
    for (uint32_t i = 0; i < reader->samplers.count; i++)
        reader->samplers.items[i] = read_sampler(gltf, &samplers.items[i]);
    for (uint32_t i = 0; i < reader->textures.count; i++) {
        texture *item = &reader->textures.items[i];
        uint32_t sampler =
            vela_gltf_index(gltf, &textures.items[i], "sampler", reader->samplers.count);
        if (sampler != VELA_GLTF_NONE)
            item->sampler = reader->samplers.items[sampler];
        item->image = vela_gltf_index(gltf, &textures.items[i], "source", reader->images.count);
        if (item->image != VELA_GLTF_NONE)
            reader->images.items[item->image].json = &images.items[item->image];
    }
}

/* Returns the member, which may have a scale or a strength too. */
static const vela_json *read_slot(material_reader *reader, const vela_json *owner, const char *key,
                                  vela_texture_slot *slot)
{
    vela_gltf *gltf = reader->gltf;
    const vela_json *json = vela_gltf_field(gltf, owner, key, VELA_JSON_OBJECT);
    if (!json)
        return NULL;
    uint32_t index = vela_gltf_required_index(gltf, json, "index", reader->textures.count);
    const vela_json *transform = vela_gltf_extension(gltf, json, "KHR_texture_transform");
    uint32_t uv_set = vela_gltf_integer(gltf, json, "texCoord", 0);
    uv_set = vela_gltf_integer(gltf, transform, "texCoord", uv_set);
    if (index >= reader->textures.count)
        return NULL;
    const texture *item = &reader->textures.items[index];
    if (item->image == VELA_GLTF_NONE || uv_set >= VELA_UV_SETS) {
        vela_import_warn(gltf->import, "textures[%u] is left out of a %s, as it %s", index, key,
                         uv_set >= VELA_UV_SETS ? "uses a UV set past the fourth"
                                                : "has no PNG or JPEG source");
        return json;
    }
    slot->texture = reader->images.items[item->image].asset;
    slot->sampler = item->sampler;
    slot->uv_set = uv_set;
    slot->rotation = vela_gltf_number(gltf, transform, "rotation", 0);
    vela_gltf_numbers(gltf, transform, "offset", &slot->offset, 2);
    vela_gltf_numbers(gltf, transform, "scale", &slot->scale, 2);
    return json;
}

static void read_layers(material_reader *reader, const vela_json *json, vela_material *material)
{
    vela_gltf *gltf = reader->gltf;
    vela_texture_slot *slots = material->slots;
    const vela_json *ior = vela_gltf_extension(gltf, json, "KHR_materials_ior");
    material->ior = vela_gltf_number(gltf, ior, "ior", material->ior);

    const vela_json *specular = vela_gltf_extension(gltf, json, "KHR_materials_specular");
    material->specular = vela_gltf_number(gltf, specular, "specularFactor", 1);
    vela_gltf_numbers(gltf, specular, "specularColorFactor", &material->specular_color, 3);
    read_slot(reader, specular, "specularTexture", &slots[VELA_SLOT_SPECULAR]);
    read_slot(reader, specular, "specularColorTexture", &slots[VELA_SLOT_SPECULAR_COLOR]);

    const vela_json *coat = vela_gltf_extension(gltf, json, "KHR_materials_clearcoat");
    material->clearcoat = vela_gltf_number(gltf, coat, "clearcoatFactor", 0);
    material->clearcoat_roughness = vela_gltf_number(gltf, coat, "clearcoatRoughnessFactor", 0);
    read_slot(reader, coat, "clearcoatTexture", &slots[VELA_SLOT_CLEARCOAT]);
    read_slot(reader, coat, "clearcoatRoughnessTexture", &slots[VELA_SLOT_CLEARCOAT_ROUGHNESS]);
    const vela_json *normal =
        read_slot(reader, coat, "clearcoatNormalTexture", &slots[VELA_SLOT_CLEARCOAT_NORMAL]);
    material->clearcoat_normal_scale = vela_gltf_number(gltf, normal, "scale", 1);

    const vela_json *sheen = vela_gltf_extension(gltf, json, "KHR_materials_sheen");
    vela_gltf_numbers(gltf, sheen, "sheenColorFactor", &material->sheen_color, 3);
    material->sheen_roughness = vela_gltf_number(gltf, sheen, "sheenRoughnessFactor", 0);
    read_slot(reader, sheen, "sheenColorTexture", &slots[VELA_SLOT_SHEEN_COLOR]);
    read_slot(reader, sheen, "sheenRoughnessTexture", &slots[VELA_SLOT_SHEEN_ROUGHNESS]);

    const vela_json *clear = vela_gltf_extension(gltf, json, "KHR_materials_transmission");
    material->transmission = vela_gltf_number(gltf, clear, "transmissionFactor", 0);
    read_slot(reader, clear, "transmissionTexture", &slots[VELA_SLOT_TRANSMISSION]);

    const vela_json *volume = vela_gltf_extension(gltf, json, "KHR_materials_volume");
    material->thickness = vela_gltf_number(gltf, volume, "thicknessFactor", 0);
    material->attenuation_distance = vela_gltf_number(gltf, volume, "attenuationDistance", 0);
    vela_gltf_numbers(gltf, volume, "attenuationColor", &material->attenuation_color, 3);
    read_slot(reader, volume, "thicknessTexture", &slots[VELA_SLOT_THICKNESS]);
}

/* A NULL `json` gives glTF's default, which unlike Vela's is metal. */
static vela_material read_material(material_reader *reader, const vela_json *json)
{
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    vela_gltf *gltf = reader->gltf;
    vela_material material = vela_material_default();
    vela_texture_slot *slots = material.slots;

    const vela_json *pbr = vela_gltf_field(gltf, json, "pbrMetallicRoughness", VELA_JSON_OBJECT);
    vela_gltf_numbers(gltf, pbr, "baseColorFactor", &material.base_color, 4);
    material.metallic = vela_gltf_number(gltf, pbr, "metallicFactor", 1);
    material.roughness = vela_gltf_number(gltf, pbr, "roughnessFactor", 1);
    read_slot(reader, pbr, "baseColorTexture", &slots[VELA_SLOT_BASE_COLOR]);
    read_slot(reader, pbr, "metallicRoughnessTexture", &slots[VELA_SLOT_METALLIC_ROUGHNESS]);

    const vela_json *normal = read_slot(reader, json, "normalTexture", &slots[VELA_SLOT_NORMAL]);
    material.normal_scale = vela_gltf_number(gltf, normal, "scale", 1);
    const vela_json *occlusion =
        read_slot(reader, json, "occlusionTexture", &slots[VELA_SLOT_OCCLUSION]);
    material.occlusion_strength = vela_gltf_number(gltf, occlusion, "strength", 1);

    read_slot(reader, json, "emissiveTexture", &slots[VELA_SLOT_EMISSIVE]);
    vela_gltf_numbers(gltf, json, "emissiveFactor", &material.emissive, 3);
    const vela_json *glow = vela_gltf_extension(gltf, json, "KHR_materials_emissive_strength");
    material.emissive =
        vela_vec3_scale(material.emissive, vela_gltf_number(gltf, glow, "emissiveStrength", 1));

    read_layers(reader, json, &material);

    material.alpha_mode = vela_gltf_choice(gltf, json, "alphaMode", alpha_modes, VELA_ALPHA_OPAQUE);
    material.alpha_cutoff = vela_gltf_number(gltf, json, "alphaCutoff", 0.5f);
    material.double_sided = vela_gltf_flag(gltf, json, "doubleSided");
    material.unlit = vela_gltf_extension(gltf, json, "KHR_materials_unlit") != NULL;
    return material;
}

static vela_asset add_material(material_reader *reader, const vela_json *json, const char *name)
{
    vela_material material = read_material(reader, json);
    return vela_gltf_add(reader->gltf, json, VELA_ASSET_MATERIAL, name, &material, sizeof material);
}

void vela_gltf_read_materials(vela_gltf *gltf)
{
    material_reader reader = {gltf};
    read_textures(&reader);
    read_images(&reader);
    vela_gltf_list list = vela_gltf_array(gltf, gltf->root, "materials", VELA_JSON_OBJECT);
    vela_gltf_make_table(gltf, &gltf->materials, list);
    for (uint32_t i = 0; i < gltf->materials.count && !gltf->failed; i++)
        gltf->materials.items[i] =
            add_material(&reader, &list.items[i], vela_gltf_name(gltf, &list.items[i]));
}

vela_asset vela_gltf_default_material(vela_gltf *gltf)
{
    if (!gltf->default_material.id)
        gltf->default_material = add_material(&(material_reader){gltf}, NULL, "default");
    return gltf->default_material;
}
