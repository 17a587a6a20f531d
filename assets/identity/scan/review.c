/* Putting findings into words. */
#include "assets/identity/scan/scan.h"

#include <stdarg.h>

void vela_scan_report(const vela_scan_desc *desc, vela_finding_kind kind, const char *path,
                      const char *format, ...)
{
    if (!desc->report)
        return;
    char message[3 * sizeof(vela_path)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    vela_log_level level = kind >= VELA_FINDING_CLASH     ? VELA_LOG_ERROR
                           : kind >= VELA_FINDING_PENDING ? VELA_LOG_WARNING
                                                          : VELA_LOG_INFO;
    desc->report(desc->report_user, &(vela_finding){kind, level, vela_path_shown(path), message});
}

static void review_orphan(const vela_catalog *catalog, const vela_catalog_entry *entry,
                          const vela_scan_desc *desc)
{
    const char *path = vela_catalog_text(catalog, entry->path);
    if (entry->fault)
        vela_scan_report(desc, VELA_FINDING_ORPHAN, path, "%s.meta has no file, and is damaged: %s",
                         path, vela_catalog_text(catalog, entry->fault));
    else
        vela_scan_report(desc, VELA_FINDING_ORPHAN, path,
                         "%s.meta is an orphan: its file, with UUID %s, is gone%s%s", path,
                         vela_uuid_format(entry->declared).digits,
                         entry->other ? "; that UUID is also in the sidecar of " : "",
                         vela_catalog_text(catalog, catalog->entries.items[entry->other].path));
}

void vela_scan_review(const vela_catalog *catalog, const vela_scan_desc *desc)
{
    for (uint32_t i = 0; desc->report && i < catalog->entries.count; i++) {
        const vela_catalog_entry *entry = &catalog->entries.items[i];
        const char *path = vela_catalog_text(catalog, entry->path);
        const char *other = vela_catalog_text(catalog, catalog->entries.items[entry->other].path);
        /* A pair is named once, by its later half. */
        bool repeats = !entry->fault &&
                       (entry->standing == VELA_STANDING_CLASH ? entry->other : entry->twin) > i;
        vela_error fault;
        if (entry->kind && !repeats && !vela_catalog_check(catalog, entry, &fault))
            vela_scan_report(desc, entry->fault ? VELA_FINDING_UNREADABLE : VELA_FINDING_CLASH,
                             path, "%s", fault.message);
        if (entry->standing == VELA_STANDING_ORPHAN)
            review_orphan(catalog, entry, desc);
        else if (entry->standing == VELA_STANDING_SKIPPED)
            vela_scan_report(desc, VELA_FINDING_SKIPPED, path, "skipped %s",
                             vela_catalog_text(catalog, entry->fault));
        else if (entry->standing == VELA_STANDING_COPY)
            vela_scan_report(desc, VELA_FINDING_PENDING, path,
                             "%s is a copy of %s, and still has its UUID, %s; 'vela assets scan' "
                             "gives it a new one",
                             path, other, vela_uuid_format(entry->declared).digits);
        else if (entry->standing == VELA_STANDING_MOVED)
            vela_scan_report(desc, VELA_FINDING_PENDING, path,
                             "%s has left its sidecar, with UUID %s, at %s.meta; 'vela assets "
                             "scan' brings it along",
                             path, vela_uuid_format(entry->uuid).digits, other);
    }
}
