/* Telling what a file is by its first bytes. */
#ifndef VELA_ASSETS_IMPORT_SIGNATURE_H
#define VELA_ASSETS_IMPORT_SIGNATURE_H

#include "base/memory.h"

static inline bool vela_starts_with(const void *bytes, size_t size, const char *text)
{
    return size >= strlen(text) && memcmp(bytes, text, strlen(text)) == 0;
}

/* Fails on what stands in a file's place when a save or a checkout has not finished. */
static inline bool vela_check_has_content(const void *bytes, size_t size, vela_error *error)
{
    if (!size)
        return vela_fail(error, VELA_ERROR_FORMAT, "the file is empty");
    return !vela_starts_with(bytes, size, "version https://git-lfs") ||
           vela_fail(error, VELA_ERROR_FORMAT,
                     "it is a Git LFS pointer; fetch it with 'git lfs pull'");
}

#endif
