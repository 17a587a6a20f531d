#include "assets/store.h"

static void destroy_record(void *user, void *record)
{
    (void)user;
    vela_content_memory_free(&((vela_record *)record)->memory);
}

static bool add_type(vela_assets *assets, const vela_asset_type_desc *desc, vela_error *error)
{
    vela_asset_type type = assets->types.count;
    vela_component_desc kind = {
        .name = desc->name,
        .size = type == VELA_ASSET_FOLDER ? 0 : sizeof(vela_record),
        .storage = VELA_STORAGE_KIND,
        .destroy = type == VELA_ASSET_FOLDER ? NULL : destroy_record,
    };
    if (type != VELA_ASSET_NONE &&
        !(assets->kinds[type] = vela_component_register(assets->graph, &kind, error)).id)
        return false;
    assets->types.items[type] = *desc;
    assets->types.count++;
    return true;
}

bool vela_types_add_builtins(vela_assets *assets, vela_error *error)
{
    for (vela_asset_type type = VELA_ASSET_NONE; type < VELA_ASSET_TYPE_COUNT; type++)
        if (!add_type(assets, &(vela_asset_type_desc){vela_asset_type_name(type)}, error))
            return false;
    return true;
}

static bool check_desc(const vela_types *types, const vela_asset_type_desc *desc, vela_error *error)
{
    const char *name = desc && desc->name ? desc->name : "";
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_");
    if (!length || name[length] || length > VELA_MAX_TYPE_NAME)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "a type's name is 1 to %d lower-case letters, digits or '_', not '%s'",
                         VELA_MAX_TYPE_NAME, name);
    if (!desc->write != !desc->read)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "type '%s' has only one of write and read",
                         name);
    if (vela_type_named(types, name, length) || strcmp(name, types->items[0].name) == 0)
        return vela_fail(error, VELA_ERROR_EXISTS, "there is a type '%s' already", name);
    return types->count < VELA_ASSET_TYPE_LIMIT ||
           vela_fail(error, VELA_ERROR_LIMIT, "there can be no more than %d asset types",
                     VELA_ASSET_TYPE_LIMIT);
}

vela_asset_type vela_asset_type_register(vela_assets *assets, const vela_asset_type_desc *desc,
                                         vela_error *error)
{
    bool ok = check_desc(&assets->types, desc, error) && add_type(assets, desc, error);
    return ok ? assets->types.count - 1 : VELA_ASSET_NONE;
}

vela_asset_type vela_type_named(const vela_types *types, const char *name, size_t length)
{
    vela_asset_type type = types->count - 1;
    while (type != VELA_ASSET_NONE &&
           (strncmp(types->items[type].name, name, length) != 0 || types->items[type].name[length]))
        type--;
    return type;
}

vela_asset_type vela_asset_type_find(const vela_assets *assets, const char *name)
{
    return name ? vela_type_named(&assets->types, name, strlen(name)) : VELA_ASSET_NONE;
}

const vela_asset_type_desc *vela_asset_type_describe(const vela_assets *assets,
                                                     vela_asset_type type)
{
    return (unsigned)type < assets->types.count ? &assets->types.items[type] : NULL;
}

bool vela_type_require(const vela_types *types, vela_asset_type type, vela_error *error)
{
    return vela_type_has_content(types, type) ||
           vela_fail(error, VELA_ERROR_ARGUMENT, "that is not a type of content");
}

bool vela_type_check(const vela_types *types, vela_asset_type type, void *content,
                     vela_error *error)
{
    if (!vela_type_require(types, type, error))
        return false;
    if (type < VELA_ASSET_TYPE_COUNT)
        return vela_content_check(type, content, error);
    const vela_asset_type_desc *desc = &types->items[type];
    vela_error cause = {VELA_ERROR_FORMAT, "the type's check failed without saying why"};
    return !desc->check || desc->check(desc->user, content, &cause) ||
           vela_fail(error, cause.code, "%s", cause.message);
}

typedef struct forwarding {
    vela_reference_function *visit;
    void *user;
} forwarding;

static bool skip_null(void *user, vela_asset *reference, vela_asset_type type)
{
    const forwarding *to = user;
    return !reference->id || to->visit(to->user, reference, type);
}

bool vela_type_visit(const vela_types *types, vela_asset_type type, void *content,
                     vela_reference_function *visit, void *user)
{
    if (type < VELA_ASSET_TYPE_COUNT)
        return vela_content_visit(type, content, visit, user);
    const vela_asset_type_desc *desc = &types->items[type];
    return !desc->visit || desc->visit(desc->user, content, skip_null, &(forwarding){visit, user});
}
