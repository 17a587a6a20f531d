/* Layers from bytes and files, and back. */
#include "assets/identity/disk.h"
#include "assets/identity/write.h"
#include "assets/usd/links/links.h"
#include "assets/usd/text/text.h"
#include "jobs/replacement.h"

#include <inttypes.h>
#include <strings.h>
#include <sys/stat.h>

/* Takes `bytes`, which are the layer's allocator's and have room for one more. */
static bool adopt(vela_usd_layer *layer, char *bytes, size_t size, vela_error *error)
{
    layer->source = bytes;
    if ((layer->is_binary = vela_usd_is_binary(bytes, size))) {
        vela_text text = {layer->allocator};
        bool ok = vela_usd_convert(bytes, size, &text, error);
        vela_free(&layer->allocator, bytes);
        layer->source = bytes = text.bytes;
        size = text.length;
        if (!ok)
            return vela_error_prefix(error, "%s", vela_usd_layer_name(layer));
    }
    /* OpenUSD refuses a byte order mark, so it is not written back. */
    if (size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0)
        memmove(bytes, bytes + 3, size -= 3);
    bytes[size] = 0;
    layer->source_size = (uint32_t)size;
    return vela_usd_read(layer, error);
}

static bool check_size(const vela_usd_layer *layer, size_t size, vela_error *error)
{
    return size < VELA_USD_SIZE_LIMIT ||
           vela_fail(error, VELA_ERROR_LIMIT, "%s: it is past the limit of %" PRIu64 " GiB",
                     vela_usd_layer_name(layer), VELA_USD_SIZE_LIMIT >> 30);
}

static bool read_bytes(vela_usd_layer *layer, const void *bytes, size_t size, vela_error *error)
{
    if (!check_size(layer, size, error))
        return false;
    char *copy = vela_allocate(&layer->allocator, size + 1, 1);
    if (!copy)
        return vela_fail_memory(error);
    return adopt(layer, size ? memcpy(copy, bytes, size) : copy, size, error);
}

vela_usd_layer *vela_usd_layer_parse(const vela_usd_layer_desc *desc, const void *bytes,
                                     size_t size, vela_error *error)
{
    vela_usd_layer *layer = vela_usd_layer_create(desc, error);
    if (!layer || read_bytes(layer, bytes, size, error))
        return layer;
    vela_usd_layer_destroy(layer);
    return NULL;
}

static bool read_file(vela_usd_layer *layer, const char *file, vela_error *error)
{
    vela_source source;
    if (!(layer->file = vela_copy_string(&layer->allocator, file ? file : "")))
        return vela_fail_memory(error);
    if (!vela_disk_read(&layer->allocator, layer->file, VELA_USD_SIZE_LIMIT, &source, error))
        return vela_error_prefix(error, "%s", vela_usd_layer_name(layer));
    layer->source = (char *)source.bytes;
    layer->file_hash = vela_hash_bytes_128(source.bytes, source.size, 0);
    if (!vela_resize(&layer->allocator, &layer->source, source.size + 1, 1))
        return vela_fail_memory(error);
    return adopt(layer, layer->source, source.size, error);
}

vela_usd_layer *vela_usd_layer_open(const vela_usd_layer_desc *desc, const char *file,
                                    vela_error *error)
{
    vela_usd_layer *layer = vela_usd_layer_create(desc, error);
    if (!layer || read_file(layer, file, error))
        return layer;
    vela_usd_layer_destroy(layer);
    return NULL;
}

bool vela_usd_layer_print(const vela_usd_layer *layer, vela_usd_text_function *take, void *user,
                          vela_error *error)
{
    vela_text text = {layer->allocator};
    vela_usd_write(layer, &text);
    bool ok = !text.failed || vela_fail_memory(error);
    if (ok)
        take(user, text.bytes, text.length);
    vela_text_free(&text);
    return ok;
}

static bool holds_what_was_read(const vela_usd_layer *layer, const char *file)
{
    vela_source now;
    if (!layer->file || !vela_disk_read(&layer->allocator, file, VELA_USD_SIZE_LIMIT, &now, NULL))
        return false;
    vela_uuid hash = vela_hash_bytes_128(now.bytes, now.size, 0);
    vela_free(&layer->allocator, (void *)now.bytes);
    return vela_uuid_equal(hash, layer->file_hash);
}

bool vela_usd_layer_is_outdated(const vela_usd_layer *layer)
{
    return layer->file && !holds_what_was_read(layer, layer->file);
}

static bool check_destination(const vela_usd_layer *layer, const char *file, bool overwrite,
                              vela_error *error)
{
    const char *dot = strrchr(file, '.');
    bool is_own = layer->file && strcmp(file, layer->file) == 0;
    if ((dot && (strcasecmp(dot, ".usdc") == 0 || strcasecmp(dot, ".usdz") == 0)) ||
        (is_own && layer->is_binary))
        return vela_fail(error, VELA_ERROR_UNSUPPORTED,
                         "Vela writes only text: save it as a .usda");
    if (!vela_disk_check_writable(file, error))
        return false;
    if (overwrite || vela_disk_look(file, NULL) == VELA_ENTRY_NONE ||
        holds_what_was_read(layer, file))
        return true;
    return vela_fail(error, VELA_ERROR_EXISTS, "%s, and saving would overwrite that",
                     is_own ? "someone else has changed the file" : "there is such a file already");
}

/* The look at the old file comes last, to leave another writer as little time as may be. */
static bool replace(const vela_usd_layer *layer, const char *file, bool overwrite,
                    const vela_text *text, vela_error *error)
{
    vela_replacement replacement;
    int status = vela_replacement_begin(&replacement, file, VELA_TURNS_NONE);
    if (status)
        return vela_disk_fail(status, error);
    vela_replacement_write(&replacement, text->bytes, text->length);
    bool is_allowed = check_destination(layer, file, overwrite, error);
    if (!is_allowed)
        replacement.status = -1;
    status = vela_replacement_end(&replacement, true);
    return is_allowed && (!status || vela_disk_fail(status, error));
}

bool vela_usd_layer_save(vela_usd_layer *layer, const vela_usd_save_desc *desc, vela_error *error)
{
    const char *given = desc && desc->file ? desc->file : layer->file;
    if (!given)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "%s: it has no file yet, so name one",
                         vela_usd_layer_name(layer));
    char *file = vela_copy_string(&layer->allocator, given);
    vela_text text = {layer->allocator};
    vela_usd_write(layer, &text);
    bool ok =
        ((file && !text.failed) || vela_fail_memory(error)) &&
        (!desc || !desc->assets || vela_usd_links_pin(desc->assets, layer, file, &text, error)) &&
        check_size(layer, text.length, error) &&
        (replace(layer, file, desc && desc->overwrite, &text, error) ||
         vela_error_prefix(error, "%s", file));
    if (ok) {
        layer->file_hash = vela_hash_bytes_128(text.bytes, text.length, 0);
        layer->saved_serial = layer->serial;
        layer->is_binary = false;
    }
    if (ok && (!layer->file || strcmp(file, layer->file) != 0)) {
        vela_free(&layer->allocator, layer->file);
        layer->file = file;
    } else {
        vela_free(&layer->allocator, file);
    }
    vela_text_free(&text);
    return ok;
}
