/* Phong, and the physical materials of 3ds Max, Maya and MTL, as metallic-roughness. */
#include "assets/import/converter/converter.h"

#include <assimp/material.h>
#include <math.h>

typedef struct surface {
    converter *model;
    const struct aiMaterial *source;
    vela_material factors;
    json_list members, metallic_roughness;
} surface;

/* A texture, as a material uses it. */
typedef struct map {
    picture *picture; /* NULL if there is none. */
    vela_vec2 offset, scale;
    float rotation, bump;
    unsigned uv_set;
    bool clamp;
} map;

/* Reads the first of the properties that the material has. The keys end with NULL. */
static bool read_floats(const surface *paint, const char *const *keys, void *out, unsigned count)
{
    for (; *keys; keys++) {
        float values[4];
        unsigned found = count;
        if (aiGetMaterialFloatArray(paint->source, *keys, 0, 0, values, &found) == AI_SUCCESS &&
            found == count) {
            memcpy(out, values, count * sizeof *values);
            return true;
        }
    }
    return false;
}

#define read_number(paint, out, ...) read_floats(paint, (const char *[]){__VA_ARGS__, NULL}, out, 1)
#define read_color(paint, out, ...) read_floats(paint, (const char *[]){__VA_ARGS__, NULL}, out, 3)
#define MAX_PBR "$raw.3dsMax|main|"
#define MAX_PHYSICAL "$raw.3dsMax|Parameters|"
#define MAYA "$raw.Maya|"

static float saturate(float value)
{
    return fminf(fmaxf(value, 0), 1);
}

static float brightest(vela_vec3 color)
{
    return fmaxf(color.x, fmaxf(color.y, color.z));
}

/* A highlight of half strength stands for the 4% that most things reflect, and the exponent for the
 * roughness that makes it as wide. Blender's numbers go back through its own formulas. */
static void read_phong(surface *paint)
{
    vela_material *out = &paint->factors;
    bool obj = paint->model->obj, blender = paint->model->from_blender;
    vela_vec3 highlight = {0};
    float strength = 1, exponent = obj ? 0 : 20, illumination = 2;
    read_color(paint, &highlight, "$clr.specular");
    read_number(paint, &strength, "$mat.shinpercent");
    read_number(paint, &exponent, "$mat.shininess", "$raw.Shininess");
    read_number(paint, &illumination, "$mat.illum");
    exponent = fmaxf(exponent, 0);
    out->specular = saturate(2 * strength * (blender && !obj ? 2 : brightest(highlight)));
    if (illumination < 2)
        out->specular = 0;
    if (blender)
        out->roughness = 1 - sqrtf(exponent / (obj ? 1000 : 100));
    else if (out->specular)
        out->roughness = powf(2 / (exponent + 2), 0.25f);
    if (blender && !obj)
        read_number(paint, &out->metallic, "$mat.reflectivity");
}

static void read_physical(surface *paint)
{
    vela_material *out = &paint->factors;
    read_color(paint, &out->base_color, MAX_PBR "basecolor", MAX_PHYSICAL "base_color",
               MAYA "baseColor", "$clr.base", "$clr.diffuse");
    read_color(paint, &out->emissive, MAX_PBR "emit_color", "$clr.emissive");
    read_number(paint, &out->metallic, MAX_PBR "metalness", MAX_PHYSICAL "metalness",
                MAYA "metalness", "$mat.metallicFactor");
    /* For FBX, Assimp's own key for roughness may be only its guess from the exponent. */
    if (!read_number(paint, &out->roughness, MAX_PBR "roughness", MAX_PBR "glossiness",
                     MAX_PHYSICAL "roughness", MAYA "specularRoughness", MAYA "roughness",
                     paint->model->obj ? "$mat.roughnessFactor" : NULL))
        return;
    float inverted = 0;
    read_number(paint, &inverted, MAX_PBR "useGlossiness", MAX_PHYSICAL "roughness_inv");
    out->roughness = inverted == 1 ? 1 - out->roughness : out->roughness;
    out->specular = 1;
}

static map read_map(surface *paint, enum aiTextureType type, enum aiTextureType otherwise)
{
    map out = {.scale = {1, 1}, .bump = 1};
    struct aiString path;
    if (!aiGetMaterialTextureCount(paint->source, type))
        type = otherwise;
    if (aiGetMaterialString(paint->source, AI_MATKEY_TEXTURE(type, 0), &path) != AI_SUCCESS ||
        !path.length)
        return out;
    if (paint->model->obj) {
        obj_map options = read_obj_map(path.data);
        return (map){picture_named(paint->model, options.reference), options.offset, options.scale,
                     .bump = options.bump, .clamp = options.clamp};
    }
    float numbers[5] = {0, 0, 1, 1, 0};
    aiGetMaterialFloatArray(paint->source, AI_MATKEY_UVTRANSFORM(type, 0), numbers, &(unsigned){5});
    int uv_set = 0;
    aiGetMaterialIntegerArray(paint->source, AI_MATKEY_UVWSRC(type, 0), &uv_set, NULL);
    read_number(paint, &out.bump, "$mat.bumpscaling");
    return (map){picture_named(paint->model, path.data),
                 {numbers[0], numbers[1]},
                 {numbers[2], numbers[3]},
                 vela_radians(numbers[4]),
                 out.bump,
                 (unsigned)uv_set};
}

/* Drops the picture if it cannot be had. */
static bool decode(surface *paint, map *texture)
{
    if (texture->picture && !picture_decode(paint->model, texture->picture))
        texture->picture = NULL;
    return texture->picture;
}

/* False if there is no picture to be had. `more` is further members, each after a comma. */
static bool write_slot(surface *paint, json_list *owner, const char *key, map texture,
                       const char *more)
{
    glb *out = &paint->model->out;
    int image = texture.picture ? picture_image(paint->model, texture.picture) : -1;
    if (image < 0)
        return false;
    int sampler = json_add(&out->samplers, texture.clamp ? "{'wrapS':33071,'wrapT':33071}" : "{}");
    /* The same placement, for UVs whose v has been turned over. */
    vela_vec2 offset = {texture.offset.x - sinf(texture.rotation) * texture.scale.y,
                        1 - texture.offset.y - cosf(texture.rotation) * texture.scale.y};
    json_add(owner,
             "'%s':{'index':%d,'texCoord':%u%s,'extensions':{'KHR_texture_transform':"
             "{'offset':[%s],'scale':[%s],'rotation':%s}}}",
             key, json_add(&out->textures, "{'source':%d,'sampler':%d}", image, sampler),
             texture.uv_set, more, json_floats(&offset, 2), json_floats(&texture.scale, 2),
             json_floats(&texture.rotation, 1));
    return true;
}

/* In the programs that write these formats a texture takes the place of its colour, whatever is
 * left there. The same goes for the other slots. */
static void write_color(surface *paint)
{
    vela_material *out = &paint->factors;
    map color = read_map(paint, aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE);
    map opacity = read_map(paint, aiTextureType_OPACITY, aiTextureType_NONE);
    read_number(paint, &out->base_color.w, "$mat.opacity");
    if (opacity.picture)
        out->base_color.w = out->base_color.w > 0 ? out->base_color.w : 1;
    bool tinted = false;
    if (decode(paint, &opacity)) {
        tinted = !decode(paint, &color);
        if (color.picture != opacity.picture) {
            picture *both = picture_with_alpha(paint->model, color.picture, opacity.picture);
            color = tinted ? opacity : color;
            color.picture = both;
        }
        out->alpha_mode = picture_alpha_mode(color.picture);
    }
    if (write_slot(paint, &paint->metallic_roughness, "baseColorTexture", color, "") && !tinted)
        out->base_color = (vela_vec4){1, 1, 1, out->base_color.w};
    if (out->base_color.w < 1)
        out->alpha_mode = VELA_ALPHA_BLEND;
}

static void write_finish(surface *paint)
{
    map metallic = read_map(paint, aiTextureType_METALNESS, aiTextureType_NONE);
    map roughness = read_map(paint, aiTextureType_DIFFUSE_ROUGHNESS, aiTextureType_SHININESS);
    bool blender = paint->model->from_blender; /* It puts roughness where shininess belongs. */
    bool glossiness =
        !blender && !aiGetMaterialTextureCount(paint->source, aiTextureType_DIFFUSE_ROUGHNESS);
    const struct aiMaterialProperty *mirror;
    if (!blender && aiGetMaterialProperty(paint->source, "$raw.ReflectionFactor|file",
                                          aiTextureType_UNKNOWN, 0, &mirror) == AI_SUCCESS)
        metallic.picture = NULL;
    if (decode(paint, &metallic))
        paint->factors.metallic = 1;
    if (decode(paint, &roughness))
        paint->factors.roughness = 1;
    map both = roughness.picture ? roughness : metallic;
    both.picture = picture_of_finish(paint->model, metallic.picture, roughness.picture,
                                     glossiness && roughness.picture);
    write_slot(paint, &paint->metallic_roughness, "metallicRoughnessTexture", both, "");
}

/* Normal maps are as often in the slot for bump maps as in their own, so the pixels decide. */
static void write_normals(surface *paint)
{
    map normals = read_map(paint, aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA);
    if (!normals.picture) {
        normals = read_map(paint, aiTextureType_HEIGHT, aiTextureType_NONE);
        if (decode(paint, &normals) && !picture_is_normal_map(normals.picture))
            normals.picture = picture_of_slopes(paint->model, normals.picture);
    }
    write_slot(paint, &paint->members, "normalTexture", normals,
               formatted(",'scale':%s", json_floats(&normals.bump, 1)));
}

static void write_maps(surface *paint)
{
    write_color(paint);
    write_finish(paint);
    write_normals(paint);
    write_slot(paint, &paint->members, "occlusionTexture",
               read_map(paint, aiTextureType_AMBIENT_OCCLUSION, aiTextureType_NONE), "");
    if (write_slot(paint, &paint->members, "emissiveTexture",
                   read_map(paint, aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE), "")) {
        float strength = fmaxf(brightest(paint->factors.emissive), 1);
        paint->factors.emissive = (vela_vec3){strength, strength, strength};
    }
}

int write_material(converter *model, uint32_t index)
{
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND"};
    if (model->materials[index])
        return model->materials[index] - 1;
    surface paint = {model,
                     model->scene->mMaterials[index],
                     {.base_color = {1, 1, 1, 1}, .roughness = 1, .specular = 1}};
    struct aiString name = {0};
    aiGetMaterialString(paint.source, AI_MATKEY_NAME, &name);
    bool plain = strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0;
    if (!plain) {
        read_phong(&paint);
        read_physical(&paint);
        write_maps(&paint);
    }
    const vela_material *out = &paint.factors;
    float factors[] = {saturate(out->metallic), saturate(out->roughness), out->specular};
    json_add(&paint.metallic_roughness,
             "'baseColorFactor':[%s],'metallicFactor':%s,'roughnessFactor':%s",
             json_floats(&out->base_color, 4), json_floats(factors, 1),
             json_floats(factors + 1, 1));
    /* Neither format says which faces to cull, and modelling programs show both. */
    json_add(&paint.members,
             "'name':%s,'pbrMetallicRoughness':{%s},'emissiveFactor':[%s],'alphaMode':'%s',"
             "'doubleSided':true,'extensions':{'KHR_materials_specular':{'specularFactor':%s}}",
             json_string(plain ? "default" : name.data), json_items(&paint.metallic_roughness),
             json_floats(&out->emissive, 3), alpha_modes[out->alpha_mode],
             json_floats(factors + 2, 1));
    json_add(&model->out.materials, "{%s}", json_items(&paint.members));
    model->materials[index] = model->out.materials.count;
    return model->materials[index] - 1;
}
