/* Moving and copying files, which rewrites the paths in those that link to them. */
#include "tests/fuzz/targets/targets.h"

#include <vela/project.h>

static void note_fault(void *has_faults, const vela_finding *finding)
{
    *(bool *)has_faults |= finding->level != VELA_LOG_INFO;
}

static bool move(fuzz_run *run, const char *from, const char *to, const vela_edit_desc *desc)
{
    vela_asset asset = vela_asset_find(run->assets, from, &run->error);
    return fuzz_check(run, asset.id && vela_asset_move(run->assets, asset, to, desc, &run->error));
}

bool fuzz_move(fuzz_run *run)
{
    if (!fuzz_may_scan_to_write(run))
        return false;
    vela_asset asset = fuzz_load(run);
    if (!run->assets)
        return false;
    bool has_faults = false;
    const vela_edit_desc desc = {.report = note_fault, .user = &has_faults};
    fuzz_path from = fuzz_first_path(run);
    char to[sizeof from + 16], copy[sizeof to];
    snprintf(to, sizeof to, "/Moved%s", from.text);
    snprintf(copy, sizeof copy, "/Copy/Deep%s", from.text);
    /* The new names need quotes in YAML, and escapes in a URI. */
    if (!move(run, "/tile.tga", "/Art/t\xc3\xafle: 'one' %.tga", &desc) ||
        !move(run, from.text, to, &desc) || !asset.id ||
        !fuzz_check(run, vela_asset_copy(run->assets, asset, copy, &desc, &run->error).id))
        return false;
    if (!has_faults && fuzz_mount(run, run->folder))
        fuzz_expect(run,
                    vela_asset_load(run->assets, to, &run->error).id &&
                        vela_asset_load(run->assets, copy, &run->error).id,
                    "a file that moved with no finding loads as before");
    return true;
}
