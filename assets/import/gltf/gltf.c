/* The file as a whole: its container, version and required extensions. */
#include "assets/import/gltf/gltf.h"
#include "assets/import/signature.h"

#include <stdio.h>

/* Finds the JSON and the binary chunk of a .glb. Chunks of other types are skipped. */
static bool read_container(vela_gltf *gltf, vela_source *file, vela_gltf_bytes *json)
{
    if (file->size < VELA_GLB_HEADER_SIZE)
        return vela_gltf_fail(gltf, NULL, "the file is cut short inside its header");
    uint32_t version = vela_gltf_word(file->bytes + 4);
    size_t size = vela_gltf_word(file->bytes + 8);
    if (version != 2)
        return vela_gltf_fail_as(gltf, NULL, VELA_ERROR_UNSUPPORTED,
                                 "it is a version %u GLB, and only version 2 is read", version);
    if (size > file->size)
        return vela_gltf_fail(gltf, NULL, "the file is cut short: it has %zu of its %zu bytes",
                              file->size, size);
    *json = (vela_gltf_bytes){0};
    for (size_t at = VELA_GLB_HEADER_SIZE; at + VELA_GLB_CHUNK_HEADER_SIZE <= size;) {
        const uint8_t *header = file->bytes + at;
        vela_gltf_bytes chunk = {header + VELA_GLB_CHUNK_HEADER_SIZE, vela_gltf_word(header), file};
        if (chunk.size > size - at - VELA_GLB_CHUNK_HEADER_SIZE)
            return vela_gltf_fail(gltf, NULL, "the chunk at byte %zu runs past the file's end", at);
        if (at == VELA_GLB_HEADER_SIZE && memcmp(header + 4, "JSON", 4) == 0)
            *json = chunk;
        else if (!gltf->binary_chunk.bytes && memcmp(header + 4, "BIN", 4) == 0)
            gltf->binary_chunk = chunk;
        at += VELA_GLB_CHUNK_HEADER_SIZE + chunk.size;
    }
    if (!json->bytes)
        return vela_gltf_fail(gltf, NULL, "the GLB does not start with a JSON chunk");
    while (json->size && !json->bytes[json->size - 1]) /* Some writers pad with zeroes. */
        json->size--;
    return true;
}

bool vela_gltf_read_document(vela_gltf *gltf, vela_source *file, vela_gltf_bytes *json)
{
    *json = (vela_gltf_bytes){file->bytes, file->size};
    if (!vela_check_has_content(file->bytes, file->size, gltf->error))
        return false;
    if (vela_starts_with(file->bytes, file->size, "glTF") && !read_container(gltf, file, json))
        return false;
    gltf->root =
        vela_json_parse(&gltf->scratch, (const char *)json->bytes, json->size, gltf->error);
    return gltf->root && (gltf->root->type == VELA_JSON_OBJECT ||
                          vela_gltf_fail(gltf, NULL, "it is not glTF: the JSON is not an object"));
}

static void check_version(vela_gltf *gltf)
{
    const vela_json *asset = vela_gltf_require(gltf, gltf->root, "asset", VELA_JSON_OBJECT);
    const vela_json *version = vela_gltf_require(gltf, asset, "version", VELA_JSON_TEXT);
    const vela_json *least = vela_gltf_field(gltf, asset, "minVersion", VELA_JSON_TEXT);
    /* A later minor version must load, unless it says that it needs more. */
    const vela_json *refused = NULL;
    if (version && (version->count < 2 || memcmp(version->text, "2.", 2) != 0))
        refused = version;
    else if (least && !vela_json_is(least, "2.0"))
        refused = least;
    if (refused)
        (void)vela_gltf_fail_as(gltf, refused, VELA_ERROR_UNSUPPORTED,
                                "the file needs glTF %.*s, and only 2.0 is read",
                                (int)VELA_MIN(refused->count, 20), refused->text);
}

static bool is_supported(const vela_json *extension)
{
    static const char *const supported[] = {
        "EXT_mesh_gpu_instancing",
        "EXT_meshopt_compression",
        "KHR_draco_mesh_compression",
        "KHR_lights_punctual",
        "KHR_materials_specular",
        "KHR_materials_unlit",
        "KHR_mesh_quantization",
        "KHR_materials_emissive_strength",
        "KHR_texture_transform",
        "KHR_materials_clearcoat",
        "KHR_materials_ior",
        "KHR_materials_sheen",
        "KHR_materials_transmission",
        "KHR_materials_volume",
        "MSFT_lod",
    };
    for (size_t i = 0; i < VELA_COUNT_OF(supported); i++)
        if (vela_json_is(extension, supported[i]))
            return true;
    return false;
}

static void check_extensions(vela_gltf *gltf)
{
    vela_gltf_list required =
        vela_gltf_array(gltf, gltf->root, "extensionsRequired", VELA_JSON_TEXT);
    char names[400] = "";
    for (size_t i = 0, length = 0; i < required.count && length < sizeof names; i++) {
        const vela_json *name = &required.items[i];
        if (!is_supported(name))
            length += (size_t)snprintf(names + length, sizeof names - length, " \"%.*s\"",
                                       (int)VELA_MIN(name->count, 100), name->text);
    }
    if (names[0])
        (void)vela_gltf_fail_as(gltf, vela_json_member(gltf->root, "extensionsRequired"),
                                VELA_ERROR_UNSUPPORTED, "Vela does not support%s", names);
}

void *vela_gltf_import(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    static void (*const steps[])(vela_gltf *) = {
        check_version,
        check_extensions,
        vela_gltf_read_buffers,
        vela_gltf_read_accessors,
        vela_gltf_read_materials,
        vela_gltf_read_meshes,
        vela_gltf_read_nodes,
        vela_gltf_read_levels,
        vela_gltf_read_animations,
    };
    vela_gltf gltf = {import, {.allocator = *vela_import_allocator(import)}, .error = error};
    gltf.failed = !vela_gltf_read_document(&gltf, file, &(vela_gltf_bytes){0});
    for (size_t i = 0; i < VELA_COUNT_OF(steps) && !gltf.failed; i++)
        steps[i](&gltf);
    vela_prefab *prefab = gltf.failed ? NULL : vela_gltf_read_scenes(&gltf);
    vela_arena_free(&gltf.scratch);
    return gltf.failed ? NULL : prefab;
}
