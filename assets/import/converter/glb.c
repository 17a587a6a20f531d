#include "assets/import/converter/glb.h"

#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>

int json_add(json_list *list, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *item = formatted_list(format, values);
    va_end(values);
    for (char *quote = item; (quote = strchr(quote, '\''));)
        *quote = '"';
    vela_text_printf(&list->text, "%s%s", list->count ? "," : "", item);
    free(item);
    return list->count++;
}

const char *json_items(const json_list *list)
{
    return blob_of(&list->text).bytes;
}

char *json_string(const char *text)
{
    vela_text out = {0};
    vela_text_append(&out, "\"");
    while (*text) {
        utf8proc_int32_t code;
        utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, -1, &code);
        if (length < 0 || code < ' ' || strchr("\"'\\", *text))
            vela_text_printf(&out, "\\u%04x", (uint8_t)*text);
        else
            vela_text_append_bytes(&out, text, (size_t)length);
        text += VELA_MAX(length, 1);
    }
    vela_text_append(&out, "\"");
    return blob_of(&out).bytes;
}

char *json_floats(const void *values, size_t count)
{
    vela_text out = {0};
    for (size_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, (const char *)values + i * sizeof value, sizeof value);
        if (!isfinite(value))
            fail("a number in a node or a material is not finite");
        vela_text_printf(&out, "%s%.9g", i ? "," : "", value);
    }
    return blob_of(&out).bytes;
}

int glb_view(glb *out, const void *bytes, size_t size)
{
    size_t offset = out->binary.length;
    vela_text_append_bytes(&out->binary, bytes, size);
    vela_text_append_bytes(&out->binary, "\0\0\0", -size % 4);
    return json_add(&out->views, "{'buffer':0,'byteOffset':%zu,'byteLength':%zu}", offset, size);
}

int glb_accessor(glb *out, glb_component component, uint32_t width, const void *data, size_t count)
{
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    int view = glb_view(out, data, count * width * (component == GLB_UINT16 ? 2 : 4));
    return json_add(&out->accessors, "{'bufferView':%d,'componentType':%d,'type':'%s','count':%zu}",
                    view, component, types[width], count);
}

void glb_send(glb *out)
{
    json_list document = {0};
    json_add(&document,
             "{'asset':{'version':'2.0'},'buffers':[{'byteLength':%zu}],'bufferViews':[%s],"
             "'accessors':[%s],'images':[%s],'samplers':[%s],'textures':[%s],'materials':[%s],"
             "'meshes':[%s],'skins':[%s],'cameras':[%s],'nodes':[%s],'scenes':[{'nodes':[%s]}],"
             "'animations':[%s],'extensions':{'KHR_lights_punctual':{'lights':[%s]}}}",
             out->binary.length, json_items(&out->views), json_items(&out->accessors),
             json_items(&out->images), json_items(&out->samplers), json_items(&out->textures),
             json_items(&out->materials), json_items(&out->meshes), json_items(&out->skins),
             json_items(&out->cameras), json_items(&out->nodes), json_items(&out->roots),
             json_items(&out->animations), json_items(&out->lights));
    vela_text_append_bytes(&document.text, "   ", -document.text.length % 4);
    blob json = blob_of(&document.text), binary = blob_of(&out->binary);
    struct {
        char magic[4];
        uint32_t version, size;
    } header = {{'g', 'l', 'T', 'F'}, 2};
    struct {
        uint32_t size;
        char type[4];
    } chunks[] = {{(uint32_t)json.size, {'J', 'S', 'O', 'N'}}, {(uint32_t)binary.size, "BIN"}};
    size_t size = sizeof header + sizeof chunks + json.size + binary.size;
    if (size > UINT32_MAX)
        fail("it converts to more than the limit of 4 GiB");
    header.size = (uint32_t)size;
    blob pieces[] = {{(char *)&header, sizeof header},
                     {(char *)&chunks[0], sizeof *chunks},
                     json,
                     {(char *)&chunks[1], sizeof *chunks},
                     binary};
    succeed(pieces, VELA_COUNT_OF(pieces));
}
