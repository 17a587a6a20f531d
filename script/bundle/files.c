/* The files that esbuild is given, and those that it leaves. */
#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include "script/bundle/bundle.h"
#include "script/embedded.h"

static bool fail_system(const char *path, vela_error *error)
{
    return vela_error_set(error, VELA_ERROR_IO, "%s: %s", path, strerror(errno));
}

bool vela_bundle_join(bundle_path *path, const char *folder, const char *name, vela_error *error)
{
    return snprintf(path->text, sizeof path->text, "%s/%s", folder, name) < BUNDLE_PATH_SIZE ||
           vela_error_set(error, VELA_ERROR_LIMIT, "%s: the path is too long", name);
}

bool vela_bundle_write(const char *folder, const char *name, const char *text, vela_error *error)
{
    bundle_path path;
    if (!vela_bundle_join(&path, folder, name, error))
        return false;
    for (char *slash = strchr(path.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path.text, 0777); /* If it matters that this fails, so does opening the file. */
        *slash = '/';
    }
    FILE *file = fopen(path.text, "wbe");
    bool written = file && fputs(text, file) >= 0;
    return (file && fclose(file) == 0 && written) || fail_system(path.text, error);
}

bool vela_script_write_package(const char *folder, vela_error *error)
{
    if (!folder || !folder[0])
        return vela_error_set(error, VELA_ERROR_ARGUMENT, "the package needs a folder");
    for (const vela_embedded_file *file = vela_embedded_package; file->name; file++)
        if (!vela_bundle_write(folder, file->name, file->text, error))
            return false;
    return true;
}

char *vela_bundle_read(const script_bundle *bundle, const char *name, vela_error *error)
{
    bundle_path path;
    struct stat status;
    if (!vela_bundle_join(&path, bundle->work.text, name, error))
        return NULL;
    FILE *file = fopen(path.text, "rbe");
    char *text =
        file && fstat(fileno(file), &status) == 0 ? malloc((size_t)status.st_size + 1) : NULL;
    if (text)
        text[fread(text, 1, (size_t)status.st_size, file)] = 0;
    else
        fail_system(path.text, error);
    if (file)
        fclose(file);
    return text;
}

static bool make_folder(bundle_path *made, vela_error *error)
{
    bundle_path temporary, pattern;
    size_t size = sizeof temporary.text;
    if (uv_os_tmpdir(temporary.text, &size) != 0)
        return vela_error_set(error, VELA_ERROR_IO, "there is no temporary folder");
    if (!vela_bundle_join(&pattern, temporary.text, "vela-bundle-XXXXXX", error))
        return false;
    return (mkdtemp(pattern.text) && realpath(pattern.text, made->text)) ||
           fail_system(pattern.text, error);
}

/* "vela" itself is the running host's, so its entry only asks for that. Its other parts, such as
 * "vela/ui", are bundled, and find the game's packages through a link. The game's tsconfig.json is
 * for its editor: it could lead anywhere, and change what a file means without our knowing. */
bool vela_bundle_make_work(script_bundle *bundle, vela_error *error)
{
    const char *work = bundle->work.text;
    bundle_path package, link, packages, above = bundle->folder;
    if (!make_folder(&bundle->work, error) || !vela_bundle_join(&package, work, "vela", error) ||
        !vela_bundle_join(&link, work, "node_modules", error))
        return false;
    if (vela_bundle_next_packages(&above, &packages) && symlink(packages.text, link.text) != 0)
        return fail_system(link.text, error);
    return vela_script_write_package(package.text, error) &&
           vela_bundle_write(package.text, "package.json", "{\"main\": \"host.js\"}", error) &&
           vela_bundle_write(package.text, "host.js", "export * from 'vela:host';", error) &&
           vela_bundle_write(work, "tsconfig.json",
                             "{\"compilerOptions\": {\"useDefineForClassFields\": true}}", error);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void vela_bundle_remove_work(const script_bundle *bundle)
{
    if (bundle->work.text[0])
        nftw(bundle->work.text, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
