/* The files in an asset folder's .vela: a header, records of one size, and their text. They only
 * save work, so one that is damaged or of another version counts as missing. Any thread. */
#ifndef VELA_ASSETS_IDENTITY_SCAN_STORED_H
#define VELA_ASSETS_IDENTITY_SCAN_STORED_H

#include "assets/identity/write.h"
#include "base/containers/text.h"

typedef struct vela_stored_format {
    char magic[8];
    uint32_t version, record_size;
} vela_stored_format;

typedef struct vela_stored_header {
    vela_stored_format format;
    uint32_t count, text_size;
    uint64_t records_hash, text_hash;
} vela_stored_header;

typedef struct vela_stored {
    void *records;
    uint32_t count;
    vela_text text;
    bool lacks_memory; /* Why reading failed: the file itself may be sound. */
} vela_stored;

/* Allocates through the text's allocator. The text is followed by two zeroes. */
bool vela_stored_read(const vela_stored_format *format, const char *file, vela_stored *stored);
bool vela_stored_write(const vela_stored_format *format, const char *file,
                       const vela_stored *stored, vela_error *error);
void vela_stored_free(vela_stored *stored);

#endif
