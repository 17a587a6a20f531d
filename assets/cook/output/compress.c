#include "assets/cook/output/compress.h"

#include "assets/pack/layout.h"

#include <zstd.h>
#include <zstd_errors.h>

enum {
    LEVEL = 3,
    /* What is stored as it is can be used where it is mapped, so a small gain is no gain. */
    LEAST_BYTES_SAVED = 4096,
    LEAST_PART_SAVED = 4,
};

void vela_compress(vela_text *out, const void *bytes, size_t size)
{
    size_t saved = VELA_MAX(size / LEAST_PART_SAVED, LEAST_BYTES_SAVED);
    if (size <= saved) {
        vela_text_append_bytes(out, bytes, size);
        return;
    }
    char *frame = vela_allocate(&out->allocator, size - saved, 1);
    size_t length = frame ? ZSTD_compress(frame, size - saved, bytes, size, LEVEL) : 0;
    if (ZSTD_getErrorCode(length) == ZSTD_error_dstSize_tooSmall) {
        vela_text_append_bytes(out, bytes, size);
    } else if (!frame || ZSTD_isError(length)) {
        out->failed = true;
    } else {
        size_t padded = VELA_MAX(length, (size - 1) / VELA_PACK_MOST_EXPANSION + 1);
        memset(frame + length, 0, padded - length);
        vela_text_append_bytes(out, frame, padded);
    }
    vela_free(&out->allocator, frame);
}

uint32_t vela_compress_version(void)
{
    return ZSTD_versionNumber();
}
