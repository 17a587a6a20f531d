/* The asset type "script". Its cooked form is its three texts, each followed by a zero. */
#include <string.h>
#include <vela/script.h>

static bool check(void *user, void *content, vela_error *error)
{
    (void)user;
    vela_script *script = content;
    script->mappings = script->mappings ? script->mappings : "";
    script->sources = script->sources ? script->sources : "";
    return script->code || vela_error_set(error, VELA_ERROR_FORMAT, "the script has no code");
}

static bool write_cooked(void *user, const void *content, vela_append_function *append, void *sink,
                         vela_error *error)
{
    (void)user;
    const vela_script *script = content;
    const char *texts[] = {script->code, script->mappings, script->sources};
    for (int i = 0; i < 3; i++)
        if (!append(sink, texts[i], strlen(texts[i]) + 1))
            return vela_error_set(error, VELA_ERROR_MEMORY, "out of memory");
    return true;
}

static void *read_cooked(void *user, vela_import *import, const void *bytes, size_t size,
                         vela_error *error)
{
    (void)user;
    const char *texts[3], *next = bytes, *end = next + size;
    for (int i = 0; i < 3; i++) {
        const char *zero = next < end ? memchr(next, 0, (size_t)(end - next)) : NULL;
        if (!zero) {
            vela_error_set(error, VELA_ERROR_FORMAT, "the cooked script is cut short");
            return NULL;
        }
        texts[i] = next;
        next = zero + 1;
    }
    vela_script *script = vela_import_allocate(import, 1, sizeof *script, error);
    if (script)
        *script = (vela_script){texts[0], texts[1], texts[2]};
    return script;
}

vela_asset_type vela_script_type_register(vela_assets *assets, vela_error *error)
{
    static const vela_asset_type_desc desc = {"script", check, .write = write_cooked,
                                              .read = read_cooked, .version = 1};
    vela_asset_type type = vela_asset_type_find(assets, desc.name);
    return type ? type : vela_asset_type_register(assets, &desc, error);
}
