/* URIs: data held in one, or the path of a file. */
#include "assets/import/gltf/gltf.h"

#include <ctype.h>
#include <strings.h>

bool vela_gltf_is_data_uri(const vela_json *uri)
{
    return uri->count >= 5 && strncasecmp(uri->text, "data:", 5) == 0;
}

static int hex_value(char digit)
{
    return digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10;
}

/* A percent sign that two hex digits do not follow is taken as itself, as browsers do. */
size_t vela_gltf_decode_percents(const char *text, size_t length, uint8_t *out)
{
    size_t size = 0;
    for (size_t i = 0; i < length; i++) {
        bool escape = text[i] == '%' && length - i > 2 && isxdigit((unsigned char)text[i + 1]) &&
                      isxdigit((unsigned char)text[i + 2]);
        out[size++] =
            (uint8_t)(escape ? hex_value(text[i + 1]) * 16 + hex_value(text[i + 2]) : text[i]);
        i += escape ? 2 : 0;
    }
    return size;
}

/* Returns the size, or SIZE_MAX. `out` may be `text`. */
static size_t decode_base64(const uint8_t *text, size_t length, uint8_t *out)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    int8_t values[256];
    memset(values, -1, sizeof values);
    for (int8_t i = 0; i < 64; i++)
        values[(uint8_t)digits[i]] = i;

    size_t size = 0;
    uint32_t bits = 0, held = 0;
    for (size_t i = 0; i < length; i++) {
        if (values[text[i]] >= 0) {
            bits = bits << 6 | (uint32_t)values[text[i]];
            held += 6;
        } else if (text[i] != '=' && !isspace(text[i])) {
            return SIZE_MAX;
        }
        if (held >= 8) {
            held -= 8;
            out[size++] = (uint8_t)(bits >> held);
        }
    }
    return size;
}

vela_gltf_bytes vela_gltf_uri_data(vela_gltf *gltf, const vela_json *uri, bool lasting)
{
    const char *comma = memchr(uri->text, ',', uri->count);
    if (!comma) {
        (void)vela_gltf_fail(gltf, uri, "the data URI has no comma");
        return (vela_gltf_bytes){0};
    }
    const char *text = comma + 1;
    size_t size = uri->count - (size_t)(text - uri->text);
    bool base64 = comma - uri->text >= 7 && strncasecmp(comma - 7, ";base64", 7) == 0;
    bool escaped = !base64 || memchr(text, '%', size);
    uint8_t *out = (lasting ? vela_gltf_allocate
                            : vela_gltf_scratch)(gltf, uri, escaped ? size : size / 4 * 3 + 3, 1);
    if (!out)
        return (vela_gltf_bytes){0};
    if (escaped)
        size = vela_gltf_decode_percents(text, size, out);
    if (base64)
        size = decode_base64(escaped ? out : (const uint8_t *)text, size, out);
    if (size != SIZE_MAX)
        return (vela_gltf_bytes){out, size};
    (void)vela_gltf_fail(gltf, uri, "the data URI is not valid base64");
    return (vela_gltf_bytes){0};
}

static bool check_local(vela_gltf *gltf, const vela_json *uri, const char *text)
{
    int scheme =
        (int)strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.");
    bool has_scheme = scheme && text[scheme] == ':';
    if (has_scheme && scheme > 1)
        return vela_gltf_fail_as(gltf, uri, VELA_ERROR_UNSUPPORTED,
                                 "%.200s: \"%.*s\" URIs are not read; use a relative path", text,
                                 VELA_MIN(scheme, 40), text);
    if (has_scheme || strspn(text, "/\\") > 1)
        return vela_gltf_fail_as(gltf, uri, VELA_ERROR_UNSUPPORTED,
                                 "%.200s: it names a drive or a host; use a relative path", text);
    return text[0] || vela_gltf_fail(gltf, uri, "the URI is empty");
}

const char *vela_gltf_uri_path(vela_gltf *gltf, const vela_json *uri)
{
    char *path = vela_gltf_scratch(gltf, uri, (size_t)uri->count + 1, 1);
    if (!path || !check_local(gltf, uri, memcpy(path, uri->text, uri->count)))
        return NULL;
    size_t length = vela_gltf_decode_percents(uri->text, uri->count, (uint8_t *)path);
    path[length] = 0;
    return strlen(path) == length || vela_gltf_fail(gltf, uri, "the URI holds a zero byte") ? path
                                                                                            : NULL;
}
