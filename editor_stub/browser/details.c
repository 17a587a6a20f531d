#include "editor_stub/browser/details.h"

#include <string.h>

#include "editor_stub/panels/fields.h"

#define NAMES_WIDTH 96.0f
#define IMAGES "png jpg jpeg tga hdr"
#define CONVERTED "fbx obj"
#define MODELS "gltf glb usda usd usdc usdz " CONVERTED

static const struct {
    const char *extensions, *key, *choices;
} KNOWN[] = {
    {CONVERTED, "scale"},
    {CONVERTED, "up", "y z"},
    {IMAGES " " MODELS, "use", "auto color normal data"},
    {IMAGES " " MODELS, "compression", "auto none always"},
    {MODELS, "reorder", "true false"},
    {MODELS, "levels", "true false"},
    {"ttc", "face"},
};

bool vela_path_has_extension(const char *path, const char *extensions)
{
    const char *dot = strrchr(path, '.');
    char word[VELA_WORD_SIZE];
    for (uint32_t i = 0; dot && vela_word_at(extensions, i, word); i++)
        if (!strcasecmp(dot + 1, word))
            return true;
    return false;
}

/* One that is too long to edit here is left out, and so left alone. */
static void add_setting(void *user, const char *key, const char *value)
{
    vela_asset_details *details = user;
    uint32_t i = 0;
    while (i < details->setting_count && strcmp(details->settings[i].key, key) != 0)
        i++;
    if (i == VELA_MOST_SETTINGS || strlen(key) >= sizeof details->settings->key ||
        (value && strlen(value) >= sizeof details->settings->value))
        return;
    details->setting_count += i == details->setting_count;
    details->settings[i].is_set = value;
    snprintf(details->settings[i].key, sizeof details->settings->key, "%s", key);
    snprintf(details->settings[i].value, sizeof details->settings->value, "%s", value ? value : "");
}

static void add_link(vela_asset_links_list *list, vela_asset asset)
{
    for (uint32_t i = 0; i < list->count && i < VELA_MOST_LINKS; i++)
        if (list->assets[i].id == asset.id)
            return;
    if (list->count < VELA_MOST_LINKS)
        list->assets[list->count] = asset;
    list->count++;
}

static void add_use(void *list, const vela_link *link)
{
    add_link(list, link->to);
}

static void add_user(void *list, const vela_link *link)
{
    add_link(list, link->from);
}

void vela_asset_details_read(vela_asset_details *details, vela_assets *assets, vela_asset asset,
                             const vela_catalogue *catalogue)
{
    *details = (vela_asset_details){.uuid = vela_asset_uuid(assets, asset),
                                    .is_folder = vela_asset_is_folder(assets, asset)};
    if (vela_asset_path(assets, asset, details->path, sizeof details->path) >= sizeof details->path)
        details->path[0] = 0;
    if (!*details->path)
        return;
    for (size_t i = 0; !details->is_folder && i < sizeof KNOWN / sizeof *KNOWN; i++) {
        if (vela_path_has_extension(details->path, KNOWN[i].extensions)) {
            details->settings[details->setting_count].choices = KNOWN[i].choices;
            add_setting(details, KNOWN[i].key, NULL);
        }
    }
    if (!details->is_folder &&
        !vela_asset_settings(assets, asset, add_setting, details, &details->fault))
        details->setting_count = 0;
    if (!catalogue->assets)
        return;
    vela_asset scanned = vela_asset_find(catalogue->assets, details->path, NULL);
    vela_asset_links(catalogue->assets, scanned, VELA_OUT, add_use, &details->uses, NULL);
    vela_asset_links(catalogue->assets, scanned, VELA_IN, add_user, &details->users, NULL);
}

static void draw_name(const char *name)
{
    vela_gui_textf(VELA_GUI_DIM, "%s ", name);
    vela_gui_same_line(NAMES_WIDTH);
}

static void draw_setting(const vela_asset_details *details, vela_workspace *workspace, uint32_t i)
{
    const char *key = details->settings[i].key, *choices = details->settings[i].choices;
    char value[sizeof details->settings->value], word[VELA_WORD_SIZE];
    memcpy(value, details->settings[i].value, sizeof value);
    draw_name(key);
    if (!choices) {
        if (vela_gui_text_field("(default)", value, sizeof value) != VELA_GUI_ENTERED)
            return;
    } else if (vela_gui_begin_combo(key, details->settings[i].is_set ? value : "(default)")) {
        if (vela_gui_selectable("(default)", !details->settings[i].is_set))
            value[0] = 0;
        for (uint32_t choice = 0; vela_word_at(choices, choice, word); choice++)
            if (vela_gui_selectable(word, !strcmp(word, details->settings[i].value)))
                memcpy(value, word, sizeof word);
        vela_gui_end_combo();
    }
    vela_error error;
    if (strcmp(value, details->settings[i].value) != 0)
        vela_report(workspace,
                    vela_document_set_setting(workspace->document, details->path, key,
                                              *value ? value : NULL, &error),
                    &error);
}

static void draw_links(const char *title, const vela_asset_links_list *list,
                       const vela_asset_index *index, vela_asset_wishes *wishes)
{
    char path[sizeof wishes->show];
    draw_name(title);
    if (!list->count)
        vela_gui_text(VELA_GUI_DIM,
                      index->is_scanning || !index->shown.assets ? "Looking\u2026" : "Nothing");
    for (uint32_t i = 0; i < list->count && i < VELA_MOST_LINKS; i++) {
        if (i)
            draw_name("");
        vela_asset_path(index->shown.assets, list->assets[i], path, sizeof path);
        if (vela_gui_selectable(path, false))
            memcpy(wishes->show, path, sizeof path);
    }
    if (list->count > VELA_MOST_LINKS)
        vela_gui_text(VELA_GUI_DIM, "and more");
}

void vela_asset_details_draw(const vela_asset_details *details, vela_workspace *workspace,
                             const vela_asset_index *index, vela_asset_wishes *wishes)
{
    char path[sizeof details->path];
    memcpy(path, details->path, sizeof path);
    draw_name("Path");
    if (vela_gui_text_field("New path", path, sizeof path - 1) == VELA_GUI_ENTERED && *path &&
        vela_gui_entered())
        snprintf(wishes->move_to, sizeof wishes->move_to, "/%.1022s", path + (*path == '/'));
    vela_gui_tooltip("Type another and press Enter, to rename or move it");
    vela_uuid_text uuid = vela_uuid_format(details->uuid);
    draw_name("UUID");
    vela_error error;
    if (vela_gui_selectable(vela_uuid_is_null(details->uuid) ? "None" : uuid.digits, false))
        vela_report(workspace, vela_app_set_clipboard(workspace->app, uuid.digits, &error), &error);
    vela_gui_tooltip("Click to copy");
    if (details->fault.code)
        vela_gui_paragraph(VELA_GUI_ERROR, details->fault.message);
    draw_links("Used by", &details->users, index, wishes);
    vela_gui_push_id(VELA_MOST_SETTINGS);
    draw_links("Uses", &details->uses, index, wishes);
    vela_gui_pop_id();
    if (details->setting_count)
        vela_gui_separator();
    for (uint32_t i = 0; i < details->setting_count; i++) {
        vela_gui_push_id(i);
        draw_setting(details, workspace, i);
        vela_gui_pop_id();
    }
}
