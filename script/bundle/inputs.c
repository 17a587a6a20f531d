/* Which files may go into a bundle, and what they are called in it. */
#include <stdlib.h>
#include <string.h>

#include "script/bundle/bundle.h"

/* The rest of `path`, if it lies within `folder`. */
static const char *within(const char *folder, const char *path)
{
    size_t length = strlen(folder);
    return strncmp(folder, path, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

static bool find_real(const char *folder, const char *name, bundle_path *real)
{
    bundle_path path;
    return vela_bundle_join(&path, folder, name, NULL) && realpath(path.text, real->text);
}

/* A link counts only if it leads to a node_modules too. */
bool vela_bundle_next_packages(bundle_path *folder, bundle_path *packages)
{
    for (char *slash; (slash = strrchr(folder->text, '/'));) {
        bool found = find_real(folder->text, "node_modules", packages) &&
                     strcmp(strrchr(packages->text, '/'), "/node_modules") == 0;
        *slash = 0;
        if (found)
            return true;
    }
    return false;
}

static const char *name_in_package(const script_bundle *bundle, const char *real)
{
    const char *name = within(bundle->work.text, real);
    bundle_path packages, folder = bundle->folder;
    while (!name && vela_bundle_next_packages(&folder, &packages))
        name = within(packages.text, real);
    return name;
}

/* The cooker's cache must follow the file, and each package.json that may have chosen it. It can do
 * so only within the asset folder. */
static void depend_on_package(const script_bundle *bundle, bundle_path *file)
{
    if (!vela_import_read(bundle->import, file->text, NULL)) {
        vela_import_forbid_caching(bundle->import);
        return;
    }
    for (bundle_path manifest; strstr(file->text, "/node_modules/");) {
        *strrchr(file->text, '/') = 0;
        if (vela_bundle_join(&manifest, file->text, "package.json", NULL))
            vela_import_read(bundle->import, manifest.text, NULL);
    }
}

bool vela_bundle_admit(const script_bundle *bundle, const char *input, vela_error *error)
{
    bundle_path real, path;
    bool is_package =
        find_real(bundle->folder.text, input, &real) && name_in_package(bundle, real.text);
    if (!vela_bundle_join(&path, ".", input, error))
        return false;
    if (!is_package)
        return vela_import_read(bundle->import, path.text, error);
    if (!within(bundle->work.text, real.text))
        depend_on_package(bundle, &path);
    return true;
}

void vela_bundle_name_source(const script_bundle *bundle, const char *source, bundle_path *name)
{
    bundle_path real, folder = bundle->folder;
    strcpy(name->text, "?");
    if (!find_real(bundle->work.text, source, &real))
        return;
    const char *rest = name_in_package(bundle, real.text);
    size_t length = rest ? 0 : (size_t)sprintf(name->text, "./");
    while (!rest && !(rest = within(folder.text, real.text)) && length + 4 < sizeof name->text) {
        *strrchr(folder.text, '/') = 0;
        length += (size_t)sprintf(name->text + length, "../");
    }
    snprintf(name->text + length, sizeof name->text - length, "%s", rest ? rest : "");
}
