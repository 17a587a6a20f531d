/* Prims and properties, whatever they are for. */
#include "assets/usd/schema/write/writer.h"

#include "assets/usd/links/mentions.h"

#include <stdio.h>

vela_usd_writer vela_usd_writer_start(const vela_allocator *allocator, vela_usd_layer *layer)
{
    return (vela_usd_writer){*allocator, layer, VELA_USD_ROOT, .name.allocator = *allocator,
                             .path.allocator = *allocator};
}

bool vela_usd_writer_end(vela_usd_writer *writer, vela_error *error)
{
    vela_text_free(&writer->name);
    vela_text_free(&writer->path);
    return vela_usd_writing(writer) ||
           vela_fail(error, writer->failure.code, "%s", writer->failure.message);
}

static vela_usd_spec create(vela_usd_writer *writer, vela_usd_spec parent, vela_usd_spec_desc desc)
{
    return vela_usd_writing(writer)
               ? vela_usd_spec_create(writer->layer, parent, &desc, &writer->failure)
               : 0;
}

vela_usd_spec vela_usd_define(vela_usd_writer *writer, vela_usd_spec parent, const char *identifier,
                              const char *type, vela_usd_specifier specifier)
{
    return writer->spec = create(writer, parent,
                                 (vela_usd_spec_desc){VELA_USD_PRIM, identifier, type, specifier});
}

typedef struct newcomer {
    vela_usd_writer *writer;
    vela_usd_spec parent;
    const char *name;
} newcomer;

static bool is_taken(void *user, uint32_t repeat)
{
    const newcomer *node = user;
    vela_usd_writer *writer = node->writer;
    vela_text_restart(&writer->name);
    vela_name_encode(&writer->name, node->name, strlen(node->name), repeat);
    return vela_usd_writer_need(writer, !writer->name.failed) &&
           vela_usd_spec_child(writer->layer, node->parent, VELA_USD_PRIM, writer->name.bytes);
}

vela_usd_spec vela_usd_define_node(vela_usd_writer *writer, vela_usd_spec parent, const char *name,
                                   const char *type)
{
    vela_name_find_free(is_taken, &(newcomer){writer, parent, name ? name : ""});
    return vela_usd_define(writer, parent, writer->name.bytes, type, VELA_USD_DEF);
}

const char *vela_usd_path_of(vela_usd_writer *writer, vela_usd_spec spec)
{
    vela_text *path = &writer->path;
    size_t length = vela_usd_spec_path(writer->layer, spec, NULL, 0);
    vela_text_restart(path);
    vela_text_printf(path, "%*s", (int)length, "");
    if (!vela_usd_writer_need(writer, !path->failed))
        return "";
    vela_usd_spec_path(writer->layer, spec, path->bytes, length + 1);
    return path->bytes;
}

void vela_usd_put_field(vela_usd_writer *writer, vela_usd_spec spec, const char *key,
                        vela_usd_operation operation, vela_usd_value value)
{
    if (vela_usd_writing(writer))
        vela_usd_spec_set(writer->layer, spec, key, operation, value, &writer->failure);
}

static bool is_custom(const char *name)
{
    return strncmp(name, "vela", strlen("vela")) == 0 || strncmp(name, "user", strlen("user")) == 0;
}

vela_usd_spec vela_usd_put(vela_usd_writer *writer, const char *name, vela_usd_value value)
{
    if (writer->stage) {
        if (vela_usd_writing(writer))
            vela_prim_set(writer->stage, writer->prim, name, VELA_DEFAULT_TIME, value,
                          &writer->failure);
        return 0;
    }
    char type[32];
    stpcpy(stpcpy(type, vela_usd_type_describe(value.type)->name), value.is_array ? "[]" : "");
    bool is_uniform = strcmp(name, "xformOpOrder") == 0 || strcmp(name, "info:id") == 0 ||
                      strcmp(name, "subdivisionScheme") == 0;
    vela_usd_spec spec =
        create(writer, writer->spec,
               (vela_usd_spec_desc){VELA_USD_ATTRIBUTE, name, type, .is_custom = is_custom(name),
                                    .is_uniform = is_uniform});
    if (value.is_array || value.count)
        vela_usd_put_field(writer, spec, "default", VELA_USD_EXPLICIT, value);
    return spec;
}

vela_usd_spec vela_usd_put_float(vela_usd_writer *writer, const char *name, float number)
{
    return vela_usd_put(writer, name, vela_usd_single(VELA_USD_FLOAT, &number));
}

vela_usd_spec vela_usd_put_text(vela_usd_writer *writer, const char *name, vela_usd_type type,
                                const char *text)
{
    return vela_usd_put(writer, name, vela_usd_single(type, text ? (const void *)&text : NULL));
}

void vela_usd_put_target(vela_usd_writer *writer, const char *name, const char *path)
{
    if (!writer->stage)
        vela_usd_put_field(
            writer,
            create(writer, writer->spec,
                   (vela_usd_spec_desc){VELA_USD_RELATIONSHIP, name, .is_custom = is_custom(name)}),
            "targets", VELA_USD_EXPLICIT, vela_usd_array(VELA_USD_PATH, &path, path != NULL));
    else if (vela_usd_writing(writer))
        vela_prim_set_targets(writer->stage, writer->prim, name, &path, path != NULL,
                              &writer->failure);
}

void vela_usd_spell_link(vela_text *link, const char *from, const char *path)
{
    size_t root = vela_path_root_length(path);
    if (root != vela_path_root_length(from)) {
        vela_text_append(link, path + root);
        return;
    }
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == path[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    for (const char *slash = from + shared; (slash = strchr(slash, '/')); slash++)
        vela_text_append(link, "../");
    vela_text_printf(link, "%s%s", link->length ? "" : "./", path + shared);
}

void vela_usd_put_file(vela_usd_writer *writer, const char *name, const char *from,
                       const char *path, vela_uuid uuid)
{
    vela_text_restart(&writer->path);
    vela_usd_spell_link(&writer->path, from, path);
    if (!vela_usd_writer_need(writer, !writer->path.failed))
        return;
    vela_usd_spec spec = vela_usd_put_text(writer, name, VELA_USD_ASSET, writer->path.bytes);
    if (!spec || vela_uuid_is_null(uuid) || !vela_usd_writing(writer))
        return;
    char text[sizeof VELA_UUID_SCHEME + sizeof(vela_uuid_text)];
    snprintf(text, sizeof text, VELA_UUID_SCHEME "%s", vela_uuid_format(uuid).digits);
    vela_usd_entry pin = {writer->path.bytes,
                          vela_usd_single(VELA_USD_STRING, &(const char *){text})};
    vela_usd_spec_set_entry(writer->layer, spec, "customData", VELA_USD_PINS,
                            vela_usd_array(VELA_USD_DICTIONARY, &pin, 1), &writer->failure);
}

void vela_usd_put_header(vela_usd_writer *writer)
{
    vela_usd_entry version = {VELA_USD_VERSION_KEY,
                              vela_usd_single(VELA_USD_INT, &(int32_t){VELA_USD_VERSION})};
    vela_usd_put_field(writer, VELA_USD_ROOT, "customLayerData", VELA_USD_EXPLICIT,
                       vela_usd_array(VELA_USD_DICTIONARY, &version, 1));
    vela_usd_put_field(writer, VELA_USD_ROOT, "metersPerUnit", VELA_USD_EXPLICIT,
                       vela_usd_single(VELA_USD_DOUBLE, &(double){1}));
    vela_usd_put_field(writer, VELA_USD_ROOT, "upAxis", VELA_USD_EXPLICIT,
                       vela_usd_single(VELA_USD_TOKEN, &(const char *){"Y"}));
}
