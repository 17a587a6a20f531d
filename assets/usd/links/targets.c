#include "assets/usd/links/targets.h"

#include <stdlib.h>

#define TARGETS VELA_STATE_FOLDER "/targets"

static const vela_stored_format format = {"VelaTrgt", 1, sizeof(vela_target)};

bool vela_targets_read(const vela_mount *mount, vela_stored *targets)
{
    vela_path file;
    *targets = (vela_stored){.text.allocator = mount->allocator};
    if (mount->folder && vela_path_format(&file, NULL, "%s" TARGETS, mount->folder))
        vela_stored_read(&format, file.text, targets);
    return !targets->lacks_memory;
}

const char *vela_target_text(const vela_stored *targets, const vela_target *target)
{
    return target->text < targets->text.length ? targets->text.bytes + target->text : "";
}

static int compare(const vela_stored *targets, const vela_target *target, vela_uuid layer,
                   const char *text)
{
    int order = memcmp(&target->layer, &layer, sizeof layer);
    return order ? order : strcmp(vela_target_text(targets, target), text);
}

static int compare_targets(const void *left, const void *right, void *targets)
{
    const vela_target *other = right;
    return compare(targets, left, other->layer, vela_target_text(targets, other));
}

const vela_target *vela_targets_seek(const vela_stored *targets, vela_uuid layer, const char *text)
{
    const vela_target *all = targets->records;
    uint32_t low = 0;
    for (uint32_t high = targets->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (compare(targets, &all[middle], layer, text) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < targets->count && vela_uuid_equal(all[low].layer, layer) ? &all[low] : NULL;
}

const vela_target *vela_targets_find(const vela_stored *targets, vela_uuid layer, const char *text)
{
    const vela_target *found = vela_targets_seek(targets, layer, text);
    return found && strcmp(vela_target_text(targets, found), text) == 0 ? found : NULL;
}

bool vela_targets_write(const vela_mount *mount, vela_stored *targets, vela_error *error)
{
    vela_path file;
    qsort_r(targets->records, targets->count, sizeof(vela_target), compare_targets, targets);
    return vela_path_format(&file, error, "%s" TARGETS, mount->folder) &&
           (vela_stored_write(&format, file.text, targets, error) ||
            vela_error_prefix(error, "cannot write " TARGETS));
}
