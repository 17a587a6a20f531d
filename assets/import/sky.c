#include "assets/import/sky.h"

#include "assets/import/image/codecs.h"
#include "assets/yaml/yaml.h"

enum {
    NEWEST_VERSION = 1,
};

/* Links to the image that a node names, and reads its size. */
static vela_asset read_image(vela_import *import, const vela_yaml *node, vela_texture *size,
                             vela_error *error)
{
    const char *path = NULL;
    if (!vela_yaml_text(node, &path, error))
        return (vela_asset){0};
    const vela_source *file = vela_import_read(import, path, error);
    vela_asset image = {0};
    if (file && !vela_image_read(file->bytes, file->size, size, error))
        vela_error_prefix(error, "%s", path);
    else if (file)
        image = vela_import_link(import, VELA_ASSET_TEXTURE, path, error);
    if (!image.id)
        vela_error_prefix(error, "line %u", node->line);
    return image;
}

static bool read_faces(vela_import *import, const vela_yaml *faces, vela_sky *sky,
                       vela_error *error)
{
    static const char *const keys[VELA_SKY_FACES] = {"+x", "-x", "+y", "-y", "+z", "-z"};
    if (!vela_yaml_check_keys(faces, "+x -x +y -y +z -z", error))
        return false;
    for (uint32_t i = 0, side = 0; i < VELA_SKY_FACES; i++) {
        const vela_yaml *face = vela_yaml_get(faces, keys[i]);
        if (!face)
            return vela_yaml_fail(faces, error, "the face %s is missing", keys[i]);
        vela_texture size = {0};
        if (!(sky->faces[i] = read_image(import, face, &size, error)).id)
            return false;
        side = i ? side : size.width;
        if (size.width != size.height)
            return vela_yaml_fail(face, error, "%s is %ux%u, but a face must be square", face->text,
                                  size.width, size.height);
        if (size.width != side)
            return vela_yaml_fail(face, error, "%s is %ux%u, but %s is %ux%u; faces must be equal",
                                  face->text, size.width, size.height,
                                  vela_yaml_get(faces, keys[0])->text, side, side);
    }
    return true;
}

static bool read_panorama(vela_import *import, const vela_yaml *panorama, vela_sky *sky,
                          vela_error *error)
{
    vela_texture size = {0};
    sky->panorama = read_image(import, panorama, &size, error);
    if (sky->panorama.id && size.width / 2 != size.height)
        vela_import_warn(import, "%s is %ux%u, and is stretched: a panorama is 2 to 1",
                         panorama->text, size.width, size.height);
    return sky->panorama.id;
}

static bool read_sky(vela_import *import, const vela_yaml *root, vela_sky *sky, vela_error *error)
{
    const vela_yaml *panorama = vela_yaml_get(root, "panorama");
    const vela_yaml *faces = vela_yaml_get(root, "faces");
    const vela_yaml *intensity = vela_yaml_get(root, "intensity");
    *sky = (vela_sky){.intensity = 1};
    if (!vela_yaml_check_keys(root, "version panorama faces intensity", error) ||
        !vela_yaml_float(intensity, &sky->intensity, error))
        return false;
    if (sky->intensity < 0)
        return vela_yaml_fail(intensity, error, "the intensity must not be negative");
    if (!panorama == !faces)
        return vela_yaml_fail(faces ? faces : root, error, "a sky has either a panorama or faces");
    return faces ? read_faces(import, faces, sky, error)
                 : read_panorama(import, panorama, sky, error);
}

void *vela_sky_import(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    vela_arena scratch = {.allocator = *vela_import_allocator(import)};
    const vela_yaml *root =
        vela_yaml_parse(&scratch, file->bytes, file->size, NEWEST_VERSION, error);
    vela_sky *sky = root ? vela_import_allocate(import, 1, sizeof *sky, error) : NULL;
    bool ok = sky && read_sky(import, root, sky, error);
    vela_arena_free(&scratch);
    return ok ? sky : NULL;
}
