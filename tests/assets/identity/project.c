#include "tests/assets/identity/project.h"

#include <sys/stat.h>
#include <unistd.h>
#include <vela/importer.h>

atomic_int project_imports;

void project_keep_finding(void *kept, const vela_finding *finding)
{
    findings *all = kept;
    size_t used = strlen(all->text);
    all->counts[finding->kind]++;
    all->faults += finding->level == VELA_LOG_ERROR;
    all->total++;
    if (finding->kind != VELA_FINDING_CREATED)
        snprintf(all->text + used, sizeof all->text - used, "%s\n", finding->message);
}

static bool obey(vela_import *import, const char *line, vela_material *own, vela_error *error)
{
    if (line[0] == '>')
        return (own->slots[0].texture =
                    vela_import_link(import, VELA_ASSET_TEXTURE, line + 1, error))
            .id;
    if (line[0] == '<')
        return vela_import_read(import, line + 1, error);
    vela_material *part = vela_import_allocate(import, 1, sizeof *part, error);
    if (part)
        *part = vela_material_default();
    return part && vela_import_add(import, VELA_ASSET_MATERIAL, line, part, error).id;
}

static void *import_list(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    project_imports++;
    char text[512];
    snprintf(text, sizeof text, "%.*s", (int)file->size, (const char *)file->bytes);
    vela_material *own = vela_import_allocate(import, 1, sizeof *own, error);
    if (!own)
        return NULL;
    *own = vela_material_default();
    const char *roughness = vela_import_setting(import, "roughness");
    own->roughness = roughness ? strtof(roughness, NULL) : 1;
    for (char *rest = text[0] ? text : NULL; rest;)
        if (!obey(import, strsep(&rest, "\n"), own, error))
            return NULL;
    return own;
}

void project_reopen(fixture *test, vela_jobs *jobs)
{
    fixture_reopen(test, jobs);
    vela_importer importer = {"list", VELA_ASSET_MATERIAL, import_list};
    assert_true(vela_importer_register(test->assets, &importer, NULL));
}

int project_set_up(void **state)
{
    fixture_set_up(state);
    project_reopen(*state, NULL);
    return 0;
}

void project_write(fixture *test, const char *name, const char *text)
{
    fixture_write(test, name, text, strlen(text));
}

const char *project_read(fixture *test, const char *name)
{
    static char text[4096];
    snprintf(text, sizeof text, "%s/%s", test->folder, name);
    FILE *file = fopen(text, "rb");
    text[file ? fread(text, 1, sizeof text - 1, file) : 0] = 0;
    if (file)
        fclose(file);
    return text;
}

bool project_has(const fixture *test, const char *name)
{
    char path[512];
    snprintf(path, sizeof path, "%s/%s", test->folder, name);
    return lstat(path, &(struct stat){0}) == 0;
}

void project_shell(const fixture *test, const char *command)
{
    char line[1024];
    snprintf(line, sizeof line, "cd %s && %s", test->folder, command);
    assert_int_equal(system(line), 0);
}

void project_rest(void)
{
    usleep(30000);
}

findings project_scan(fixture *test, vela_scan_mode mode)
{
    findings all = {0};
    project_reopen(test, NULL);
    vela_scan_desc desc = {mode, .report = project_keep_finding, .report_user = &all};
    if (!vela_assets_scan(test->assets, &desc, &test->error))
        fail_msg("%s", test->error.message);
    return all;
}

vela_asset project_find(fixture *test, const char *path)
{
    vela_asset asset = vela_asset_find(test->assets, path, &test->error);
    if (!asset.id)
        fail_msg("%s", test->error.message);
    return asset;
}

vela_uuid project_uuid(fixture *test, const char *path)
{
    return vela_asset_uuid(test->assets, project_find(test, path));
}

const char *project_path(const fixture *test, vela_asset asset)
{
    static char path[512];
    vela_asset_path(test->assets, asset, path, sizeof path);
    return path;
}

const char *project_locate(fixture *test, vela_uuid uuid)
{
    vela_asset asset = vela_asset_find_uuid(test->assets, uuid, &test->error);
    return asset.id ? project_path(test, asset) : test->error.message;
}

vela_uuid project_parse(const char *digits)
{
    vela_uuid uuid = {0};
    assert_true(vela_uuid_parse(digits, &uuid));
    return uuid;
}
