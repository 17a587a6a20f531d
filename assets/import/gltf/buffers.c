/* Buffers and their views, with EXT_meshopt_compression. */
#include "assets/import/gltf/gltf.h"

#include <meshoptimizer.h>

typedef enum meshopt_mode {
    MODE_ATTRIBUTES,
    MODE_TRIANGLES,
    MODE_INDICES,
} meshopt_mode;

typedef enum meshopt_filter {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL,
} meshopt_filter;

/* Reads a bufferView, or the extension object of a compressed one, which has the same members. */
static vela_gltf_view read_view(vela_gltf *gltf, const vela_json *json)
{
    vela_gltf_view view = {json};
    view.buffer = vela_gltf_required_index(gltf, json, "buffer", gltf->buffers.count);
    view.offset = vela_gltf_integer(gltf, json, "byteOffset", 0);
    view.size = vela_gltf_integer(gltf, json, "byteLength", VELA_GLTF_REQUIRED);
    view.stride = vela_gltf_integer(gltf, json, "byteStride", 0);
    size_t end = (size_t)view.offset + view.size;
    if (!gltf->failed && end > gltf->buffers.items[view.buffer].size)
        (void)vela_gltf_fail(gltf, json,
                             "it is out of range: it ends at byte %zu of a buffer of %u", end,
                             gltf->buffers.items[view.buffer].size);
    return view;
}

void vela_gltf_read_buffers(vela_gltf *gltf)
{
    vela_gltf_list buffers = vela_gltf_array(gltf, gltf->root, "buffers", VELA_JSON_OBJECT);
    vela_gltf_make_table(gltf, &gltf->buffers, buffers);
    for (uint32_t i = 0; i < gltf->buffers.count; i++) {
        const vela_json *json = &buffers.items[i];
        gltf->buffers.items[i] = (vela_gltf_buffer){
            json, vela_gltf_integer(gltf, json, "byteLength", VELA_GLTF_REQUIRED)};
    }
    vela_gltf_list views = vela_gltf_array(gltf, gltf->root, "bufferViews", VELA_JSON_OBJECT);
    vela_gltf_make_table(gltf, &gltf->views, views);
    for (uint32_t i = 0; i < gltf->views.count && !gltf->failed; i++)
        gltf->views.items[i] = read_view(gltf, &views.items[i]);
}

vela_gltf_view *vela_gltf_view_of(vela_gltf *gltf, const vela_json *object)
{
    uint32_t index = vela_gltf_required_index(gltf, object, "bufferView", gltf->views.count);
    return index == VELA_GLTF_NONE ? NULL : &gltf->views.items[index];
}

static vela_gltf_bytes read_side_file(vela_gltf *gltf, const vela_json *uri, uint32_t size)
{
    const char *path = vela_gltf_uri_path(gltf, uri);
    vela_source *file = path ? vela_import_read(gltf->import, path, &gltf->cause) : NULL;
    if (!file) {
        vela_gltf_blame(gltf, uri);
        return (vela_gltf_bytes){0};
    }
    if (file->size < size)
        (void)vela_gltf_fail(gltf, uri, "%s: the file is cut short: it has %zu of its %u bytes",
                             path, file->size, size);
    return (vela_gltf_bytes){file->bytes, file->size, file};
}

static bool load_buffer(vela_gltf *gltf, vela_gltf_buffer *buffer)
{
    const vela_json *uri = vela_gltf_field(gltf, buffer->json, "uri", VELA_JSON_TEXT);
    if (uri)
        buffer->data = vela_gltf_is_data_uri(uri) ? vela_gltf_uri_data(gltf, uri, true)
                                                  : read_side_file(gltf, uri, buffer->size);
    else if (buffer == gltf->buffers.items && gltf->binary_chunk.bytes)
        buffer->data = gltf->binary_chunk;
    else
        return vela_gltf_fail(gltf, buffer->json,
                              "it has no \"uri\", and no GLB chunk is its data");
    if (buffer->data.size < buffer->size)
        return vela_gltf_fail(gltf, buffer->json,
                              "the data is cut short: it has %zu of its %u bytes",
                              buffer->data.size, buffer->size);
    return !gltf->failed;
}

static vela_gltf_bytes slice(vela_gltf *gltf, const vela_gltf_view *view)
{
    vela_gltf_buffer *buffer = gltf->failed ? NULL : &gltf->buffers.items[view->buffer];
    if (!buffer || (!buffer->data.bytes && !load_buffer(gltf, buffer)))
        return (vela_gltf_bytes){0};
    return (vela_gltf_bytes){buffer->data.bytes + view->offset, view->size, buffer->data.source};
}

/* The extension's rules, which the decoders assert rather than check. */
static bool is_decodable(meshopt_mode mode, meshopt_filter filter, uint32_t count, uint32_t stride)
{
    if (mode != MODE_ATTRIBUTES)
        return (stride == 2 || stride == 4) && filter == FILTER_NONE &&
               (mode == MODE_INDICES || count % 3 == 0);
    return stride && stride % 4 == 0 && stride <= 256 &&
           (filter != FILTER_OCTAHEDRAL || stride <= 8) &&
           (filter != FILTER_QUATERNION || stride == 8);
}

static vela_gltf_bytes decompress(vela_gltf *gltf, const vela_json *json, uint32_t size)
{
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const unfilters[])(void *, size_t, size_t) = {
        NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp};

    vela_gltf_view packed = read_view(gltf, json);
    uint32_t count = vela_gltf_integer(gltf, json, "count", VELA_GLTF_REQUIRED);
    meshopt_mode mode = vela_gltf_choice(gltf, json, "mode", modes, VELA_GLTF_REQUIRED);
    meshopt_filter filter = vela_gltf_choice(gltf, json, "filter", filters, FILTER_NONE);
    if (!is_decodable(mode, filter, count, packed.stride))
        (void)vela_gltf_fail(gltf, json,
                             "its mode, filter, count and byteStride do not go together");
    if ((size_t)count * packed.stride < size)
        (void)vela_gltf_fail(gltf, json, "it decodes to fewer bytes than its view's byteLength");
    vela_gltf_bytes in = slice(gltf, &packed);
    uint8_t *out = vela_gltf_allocate(gltf, json, count, packed.stride);
    if (!out || (decoders[mode](out, count, packed.stride, in.bytes, in.size) != 0 &&
                 !vela_gltf_fail(gltf, json, "the compressed data is damaged")))
        return (vela_gltf_bytes){0};
    if (unfilters[filter])
        unfilters[filter](out, count, packed.stride);
    return (vela_gltf_bytes){out, size};
}

vela_gltf_bytes vela_gltf_view_data(vela_gltf *gltf, vela_gltf_view *view)
{
    if (!view || gltf->failed)
        return (vela_gltf_bytes){0};
    if (!view->data.bytes) {
        const vela_json *packed = vela_gltf_extension(gltf, view->json, "EXT_meshopt_compression");
        view->data = packed ? decompress(gltf, packed, view->size) : slice(gltf, view);
    }
    return view->data;
}
