/* Reads ".atlas" files. Each image is a part, so that what shows it follows a reload. */
#include "assets/yaml/yaml.h"
#include "render/flat/image/image.h"
#include "render/flat/text/fonts.h"

#include <vela/importer.h>

#define ATLAS_TYPE "atlas"

enum {
    NEWEST_VERSION = 1,
    MOST_FRAMES = 1 << 16,
};

typedef struct atlas_file {
    uint32_t count;
    vela_asset images[];
} atlas_file;

static bool link_texture(vela_import *import, const vela_yaml *node, vela_asset *texture,
                         vela_error *error)
{
    const char *path = NULL;
    if (!node || !vela_yaml_text(node, &path, error))
        return !node;
    *texture = vela_import_link(import, VELA_ASSET_TEXTURE, path, error);
    return texture->id || vela_error_prefix(error, "line %u", node->line);
}

static bool read_part(const vela_yaml *node, vela_atlas_part *part, vela_error *error)
{
    const vela_yaml *region = node->kind == VELA_YAML_LIST ? node : vela_yaml_get(node, "region");
    const vela_yaml *map = region == node ? NULL : node;
    float r[4] = {0}, b[4] = {0};
    part->frames = 1;
    if ((map && !vela_yaml_check_keys(map, "region borders frames columns", error)) ||
        !vela_yaml_floats(region, 4, 4, r, error) ||
        !vela_yaml_floats(vela_yaml_get(map, "borders"), 4, 4, b, error) ||
        !vela_yaml_integer(vela_yaml_get(map, "frames"), 1, MOST_FRAMES, &part->frames, error))
        return false;
    part->columns = part->frames;
    part->region = (vela_rect){r[0], r[1], r[2], r[3]};
    part->borders = (vela_vec4){b[0], b[1], b[2], b[3]};
    if (r[0] < 0 || r[1] < 0 || r[2] <= 0 || r[3] <= 0)
        return vela_yaml_fail(node, error,
                              "'%s' needs a region: [x, y, width, height], in pixels from the top "
                              "left corner",
                              node->key);
    if (b[0] < 0 || b[1] < 0 || b[2] < 0 || b[3] < 0 || b[0] + b[2] > r[2] || b[1] + b[3] > r[3])
        return vela_yaml_fail(node, error,
                              "the borders of '%s' (left, top, right, bottom) must fit its region",
                              node->key);
    return vela_yaml_integer(vela_yaml_get(map, "columns"), 1, MOST_FRAMES, &part->columns, error);
}

static atlas_file *read_atlas(vela_import *import, vela_asset_type part_type, const vela_yaml *root,
                              vela_error *error)
{
    const vela_yaml *images = vela_yaml_get(root, "images");
    vela_atlas_part shared = {0};
    if (!vela_yaml_check_keys(root, "version texture normals images", error) ||
        !link_texture(import, vela_yaml_get(root, "texture"), &shared.texture, error) ||
        !link_texture(import, vela_yaml_get(root, "normals"), &shared.normals, error))
        return NULL;
    if (!shared.texture.id || !images) {
        vela_yaml_fail(root, error, "an atlas needs a 'texture' and 'images'");
        return NULL;
    }
    size_t size = sizeof(atlas_file) + images->count * sizeof(vela_asset);
    atlas_file *content = vela_yaml_expect(images, VELA_YAML_MAP, error)
                              ? vela_import_allocate(import, 1, size, error)
                              : NULL;
    if (!content)
        return NULL;
    content->count = 0;
    for (const vela_yaml *node = images->first; node; node = node->next) {
        size_t name_size = strlen(node->key) + 1;
        vela_atlas_part *part = vela_import_allocate(import, 1, sizeof *part + name_size, error);
        if (!part)
            return NULL;
        *part = shared;
        part->name = memcpy(part + 1, node->key, name_size);
        vela_asset *image = &content->images[content->count++];
        if (!read_part(node, part, error) ||
            !(*image = vela_import_add(import, part_type, node->key, part, error)).id)
            return NULL;
    }
    return content;
}

static void *import_atlas(void *part_type, vela_import *import, vela_source *file,
                          vela_error *error)
{
    vela_arena scratch = {.allocator = *vela_import_allocator(import)};
    const vela_yaml *root =
        vela_yaml_parse(&scratch, file->bytes, file->size, NEWEST_VERSION, error);
    atlas_file *content = root ? read_atlas(import, (uintptr_t)part_type, root, error) : NULL;
    vela_arena_free(&scratch);
    return content;
}

static bool visit_images(void *part_type, void *content, vela_reference_function *visit,
                         void *visitor)
{
    atlas_file *listed = content;
    for (uint32_t i = 0; i < listed->count; i++)
        if (!visit(visitor, &listed->images[i], (uintptr_t)part_type))
            return false;
    return true;
}

static bool visit_textures(void *user, void *content, vela_reference_function *visit, void *visitor)
{
    (void)user;
    vela_atlas_part *part = content;
    return visit(visitor, &part->texture, VELA_ASSET_TEXTURE) &&
           visit(visitor, &part->normals, VELA_ASSET_TEXTURE);
}

static vela_asset_type need_type(vela_assets *assets, vela_asset_type_desc desc, vela_error *error)
{
    vela_asset_type found = vela_asset_type_find(assets, desc.name);
    return found ? found : vela_asset_type_register(assets, &desc, error);
}

bool vela_2d_importers_register(vela_assets *assets, vela_error *error)
{
    if (vela_asset_type_find(assets, VELA_FONT_TYPE))
        return true;
    uintptr_t part =
        need_type(assets, (vela_asset_type_desc){VELA_IMAGE_TYPE, .visit = visit_textures}, error);
    void *user = (void *)part; /* NOLINT(performance-no-int-to-ptr): a number, and no address. */
    vela_asset_type_desc whole = {ATLAS_TYPE, .visit = visit_images, .user = user};
    vela_importer atlases = {"atlas", .run = import_atlas, .user = user, .version = 1,
                             .relink = vela_yaml_relink};
    vela_importer fonts = {"ttf otf ttc", .run = vela_font_import, .version = 1};
    return part && (atlases.type = need_type(assets, whole, error)) &&
           vela_importer_register(assets, &atlases, error) &&
           (fonts.type = need_type(assets, (vela_asset_type_desc){VELA_FONT_TYPE}, error)) &&
           vela_importer_register(assets, &fonts, error);
}

vela_asset vela_atlas_image(const vela_assets *assets, vela_asset atlas, const char *name,
                            vela_error *error)
{
    vela_asset_type type = vela_asset_type_find(assets, ATLAS_TYPE);
    const atlas_file *content = type ? vela_asset_content(assets, atlas, type) : NULL;
    if (!content) {
        vela_error_set(error, VELA_ERROR_HANDLE, "the asset is not a loaded atlas");
        return (vela_asset){0};
    }
    type = vela_asset_type_find(assets, VELA_IMAGE_TYPE);
    for (uint32_t i = 0; name && i < content->count; i++) {
        const vela_atlas_part *part = vela_asset_content(assets, content->images[i], type);
        if (part && !strcmp(part->name, name))
            return content->images[i];
    }
    char path[256];
    vela_asset_path(assets, atlas, path, sizeof path);
    vela_error_set(error, VELA_ERROR_NOT_FOUND, "%s has no image '%s'", path, name ? name : "");
    return (vela_asset){0};
}
