/* The images that materials name. One that fits a slot as it is stays a file of its own, which
 * models share. Those that must be combined or converted become parts of the model. */
#include "assets/import/converter/converter.h"
#include "assets/import/image/codecs.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

/* How far white stands above black in a bump map, as a share of the picture's size. */
#define BUMP_DEPTH 0.01f

/* Assimp calls it "*N" if the file ties it to the texture, which not every exporter does. */
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *reference)
{
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const struct aiTexture *texture = scene->mTextures[i];
        if (reference[0] == '*'
                ? strtoul(reference + 1, NULL, 10) == i
                : strcasecmp(file_name(texture->mFilename.data), file_name(reference)) == 0)
            return texture;
    }
    return NULL;
}

static picture *find_picture(const converter *model, const char *reference)
{
    for (uint32_t i = 0; i < model->pictures.count; i++)
        if (strcmp(model->pictures.items[i]->reference, reference) == 0)
            return model->pictures.items[i];
    return NULL;
}

static picture *add_picture(converter *model, const char *reference, const char *name)
{
    picture *item = allocate(1, sizeof *item);
    *item = (picture){reference, name, .image = -1};
    push(&model->pictures, item);
    return item;
}

static bool leave_out(picture *item, const char *cause)
{
    warn("a texture is left out: %s", cause);
    item->missing = true;
    return false;
}

static bool is_readable_kind(const char *name)
{
    const char *dot = strrchr(name, '.');
    return !dot || strcasestr(" " VELA_IMAGE_EXTENSIONS " ", formatted(" %s ", dot + 1));
}

picture *picture_named(converter *model, const char *reference)
{
    const struct aiTexture *embedded = find_embedded(model->scene, reference);
    const char *key =
        embedded ? formatted("%p", (const void *)embedded) : formatted("%s", reference);
    picture *item = find_picture(model, key);
    if (item)
        return item;
    item = add_picture(model, key, file_name(embedded ? embedded->mFilename.data : key));
    vela_error error;
    if (embedded) {
        item->encoded = (blob){(char *)embedded->pcData, embedded->mWidth};
        if (!vela_image_read((uint8_t *)embedded->pcData, embedded->mWidth, &item->decoded, &error))
            leave_out(item, formatted("%s: %s", item->name, error.message));
    } else if (!is_readable_kind(item->name)) {
        leave_out(item, formatted("%s: it is not a PNG, JPEG, TGA or HDR file", reference));
    }
    return item;
}

static char *uri_of(const char *path)
{
    vela_text uri = {0};
    vela_text_append(&uri, path[0] == '/' || path[0] == '\\' ? "/" : "");
    for (const char *at = path + strspn(path, "/\\"); *at; at++)
        vela_text_printf(&uri, isalnum((uint8_t)*at) || strchr("/.", *at) ? "%c" : "%%%02X",
                         (uint8_t)*at);
    return blob_of(&uri).bytes;
}

int picture_image(converter *model, picture *item)
{
    if (item->missing || item->image >= 0)
        return item->image;
    if (item->encoded.bytes && !item->path)
        return item->image = json_add(
                   &model->out.images, "{'name':%s,'bufferView':%d}", json_string(item->name),
                   glb_view(&model->out, item->encoded.bytes, item->encoded.size));
    blob reply;
    const char *path = find_file(model, VELA_MESSAGE_LINK, item->reference, &reply);
    if (path)
        item->image = json_add(&model->out.images, "{'uri':'%s'}", uri_of(path));
    else
        leave_out(item, reply.bytes);
    return item->image;
}

static void narrow(vela_texture *texture)
{
    uint8_t *bytes = (uint8_t *)texture->pixels;
    size_t count = (size_t)texture->width * texture->height * 4;
    for (size_t i = 0; texture->format != VELA_PIXELS_RGBA8 && i < count; i++)
        bytes[i] = texture->format == VELA_PIXELS_RGBA16
                       ? ((const uint16_t *)texture->pixels)[i] >> 8
                       : (uint8_t)(fminf(((const float *)texture->pixels)[i], 1) * 255);
    texture->format = VELA_PIXELS_RGBA8;
}

bool picture_decode(converter *model, picture *item)
{
    vela_texture *texture = &item->decoded;
    if (item->missing || texture->pixels)
        return !item->missing;
    if (!item->encoded.bytes &&
        !(item->path = find_file(model, VELA_MESSAGE_READ, item->reference, &item->encoded)))
        return leave_out(item, item->encoded.bytes);
    const uint8_t *bytes = (uint8_t *)item->encoded.bytes;
    vela_error error;
    if (vela_image_read(bytes, item->encoded.size, texture, &error)) {
        texture->pixels =
            allocate((size_t)texture->width * texture->height, vela_pixel_size(texture->format));
        if (vela_image_read(bytes, item->encoded.size, texture, &error)) {
            narrow(texture);
            return true;
        }
    }
    fail("%s: %s", item->name, error.message);
}

static size_t pixel_count(const picture *item)
{
    return (size_t)item->decoded.width * item->decoded.height;
}

bool picture_is_normal_map(const picture *item)
{
    const uint8_t *pixel = item->decoded.pixels;
    size_t blue = 0;
    for (size_t i = pixel_count(item); i--; pixel += 4)
        blue += pixel[2] > VELA_MIN(pixel[0], pixel[1]) + 32;
    return blue * 2 > pixel_count(item);
}

/* A cut-out has partial alpha only along its edges. */
vela_alpha_mode picture_alpha_mode(const picture *item)
{
    const uint8_t *pixel = item->decoded.pixels;
    size_t clear = 0, partial = 0;
    for (size_t i = pixel_count(item); i--; pixel += 4) {
        clear += pixel[3] < 16;
        partial += pixel[3] >= 16 && pixel[3] < 240;
    }
    return !clear && !partial                                    ? VELA_ALPHA_OPAQUE
           : clear > partial && partial * 10 < pixel_count(item) ? VELA_ALPHA_MASK
                                                                 : VELA_ALPHA_BLEND;
}

/* The pixel of `item` that lies at (x, y) of `size`, which repeats. White if there is no `item`. */
static const uint8_t *pixel_at(const picture *item, const vela_texture *size, size_t x, size_t y)
{
    static const uint8_t white[] = {255, 255, 255, 255};
    if (!item)
        return white;
    const vela_texture *own = &item->decoded;
    x = x % size->width * own->width / size->width;
    y = y % size->height * own->height / size->height;
    return (const uint8_t *)own->pixels + (y * own->width + x) * 4;
}

static uint8_t grey_of(const uint8_t *pixel)
{
    return (uint8_t)((pixel[0] + pixel[1] + pixel[2]) / 3);
}

typedef struct recipe {
    const char *use;
    const picture *first, *second; /* Either may be NULL. Of neither, nothing is made. */
    bool flag;
    void (*mix)(const struct recipe *, const vela_texture *size, size_t x, size_t y, uint8_t *out);
} recipe;

/* Encodes it as a plain TGA, which costs neither side more than a copy. */
static picture *make_picture(converter *model, const recipe *from)
{
    const picture *a = from->first ? from->first : from->second;
    const picture *b = from->second ? from->second : a;
    if (!a)
        return NULL;
    const char *key = formatted("%p %p %s", (void *)from->first, (void *)from->second, from->use);
    picture *item = find_picture(model, key);
    if (item)
        return item;
    item = add_picture(model, key,
                       a == b ? formatted("%s (%s)", a->name, from->use)
                              : formatted("%s+%s", a->name, b->name));
    uint32_t width = VELA_MAX(a->decoded.width, b->decoded.width);
    uint32_t height = VELA_MAX(a->decoded.height, b->decoded.height);
    uint8_t header[] = {[2] = 2, [12] = width & 255, width >> 8, height & 255, height >> 8, 32,
                        0x28};
    size_t size = (size_t)width * height * 4;
    uint8_t *rgba = allocate(size, 1), *file = allocate(sizeof header + size, 1);
    item->decoded = (vela_texture){width, height, VELA_PIXELS_RGBA8, rgba};
    item->encoded = (blob){memcpy(file, header, sizeof header), sizeof header + size};
    for (size_t i = 0; i < size; i += 4) {
        uint8_t *pixel = rgba + i;
        from->mix(from, &item->decoded, i / 4 % width, i / 4 / width, pixel);
        memcpy(file + sizeof header + i, (uint8_t[]){pixel[2], pixel[1], pixel[0], pixel[3]}, 4);
    }
    return item;
}

static void mix_alpha(const recipe *from, const vela_texture *size, size_t x, size_t y,
                      uint8_t *out)
{
    const uint8_t *opacity = pixel_at(from->second, size, x, y);
    memcpy(out, pixel_at(from->first, size, x, y), 3);
    out[3] = from->flag ? opacity[3] : grey_of(opacity);
}

picture *picture_with_alpha(converter *model, const picture *color, const picture *opacity)
{
    bool has_alpha = picture_alpha_mode(opacity) != VELA_ALPHA_OPAQUE;
    return make_picture(model, &(recipe){"opacity", color, opacity, has_alpha, mix_alpha});
}

static void mix_finish(const recipe *from, const vela_texture *size, size_t x, size_t y,
                       uint8_t *out)
{
    uint8_t roughness = grey_of(pixel_at(from->second, size, x, y));
    out[0] = out[3] = 255;
    out[1] = from->flag ? 255 - roughness : roughness;
    out[2] = grey_of(pixel_at(from->first, size, x, y));
}

picture *picture_of_finish(converter *model, const picture *metallic, const picture *roughness,
                           bool glossiness)
{
    const char *use = glossiness ? "glossiness" : roughness ? "roughness" : "metallic";
    return make_picture(model, &(recipe){use, metallic, roughness, glossiness, mix_finish});
}

static void mix_slopes(const recipe *from, const vela_texture *size, size_t x, size_t y,
                       uint8_t *out)
{
    int left = grey_of(pixel_at(from->first, size, x + size->width - 1, y));
    int right = grey_of(pixel_at(from->first, size, x + 1, y));
    int above = grey_of(pixel_at(from->first, size, x, y + size->height - 1));
    int below = grey_of(pixel_at(from->first, size, x, y + 1));
    float scale = BUMP_DEPTH / (2 * 255);
    vela_vec3 normal = vela_vec3_normalize((vela_vec3){(left - right) * scale * size->width,
                                                       (below - above) * scale * size->height, 1});
    out[0] = (uint8_t)(normal.x * 127.5f + 128);
    out[1] = (uint8_t)(normal.y * 127.5f + 128);
    out[2] = (uint8_t)(normal.z * 127.5f + 128);
    out[3] = 255;
}

picture *picture_of_slopes(converter *model, const picture *heights)
{
    return make_picture(model, &(recipe){"normals", heights, .mix = mix_slopes});
}
