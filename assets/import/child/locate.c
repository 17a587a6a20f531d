/* Finding vela-convert. A static library cannot know where it will be installed, but the linker
 * can: Vela's CMake targets and vela.pc put the converter's folder on a program's library path. */
#include "assets/import/child/child.h"

#include <dlfcn.h>
#include <uv.h>

#define PROGRAM "vela-convert"

static bool is_in(const char *folder, const char *below, vela_path *found)
{
    uv_fs_t request;
    if (folder[0] != '/' || (size_t)snprintf(found->text, sizeof found->text, "%s/%s" PROGRAM,
                                             folder, below) >= sizeof found->text)
        return false;
    int status = uv_fs_access(NULL, &request, found->text, X_OK, NULL);
    uv_fs_req_cleanup(&request);
    return status == 0;
}

static bool find_near_program(vela_path *found)
{
    vela_path folder;
    if (uv_exepath(folder.text, &(size_t){sizeof folder.text}) < 0)
        return false;
    strrchr(folder.text, '/')[1] = 0;
    return is_in(folder.text, "", found) || is_in(folder.text, VELA_BIN_TO_CONVERTER "/", found);
}

/* False only if memory is short. */
static bool search_library_path(const vela_allocator *allocator, vela_path *found, bool *success)
{
    Dl_info info;
    Dl_serinfo size;
    void *module; /* The program, or the shared library that Vela is linked into. */
    if (!dladdr1(PROGRAM, &info, &module, RTLD_DL_LINKMAP) ||
        dlinfo(module, RTLD_DI_SERINFOSIZE, &size) != 0)
        return true;
    Dl_serinfo *path = vela_allocate(allocator, size.dls_size, 1);
    if (!path)
        return false;
    *path = size;
    const Dl_serpath *folders = path->dls_serpath;
    if (dlinfo(module, RTLD_DI_SERINFO, path) == 0)
        for (unsigned i = 0; i < path->dls_cnt && !*success; i++)
            *success = is_in(folders[i].dls_name, "", found);
    vela_free(allocator, path);
    return true;
}

static bool locate(const vela_allocator *allocator, vela_path *found, vela_error *error)
{
    bool success = find_near_program(found);
    if (!success && !search_library_path(allocator, found, &success))
        return vela_fail_memory(error);
    return success || vela_fail(error, VELA_ERROR_UNSUPPORTED,
                                "FBX and OBJ need the program " PROGRAM "; copy it from the SDK's "
                                "libexec/vela to the folder of this program, or cook the assets");
}

void *vela_converter_import(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    vela_path program;
    vela_child_desc desc = {program.text, .seconds = 30, .seconds_per_mib = 3, .mib = 1024,
                            .mib_per_mib = 128};
    return locate(vela_import_allocator(import), &program, error)
               ? vela_child_import(&desc, import, file, error)
               : NULL;
}
