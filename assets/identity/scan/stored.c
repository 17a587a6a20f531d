#include "assets/identity/scan/stored.h"
#include "base/containers/hash.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

static vela_stored_header describe(const vela_stored_format *format, const vela_stored *stored)
{
    return (vela_stored_header){
        *format, stored->count, (uint32_t)stored->text.length,
        vela_hash_bytes(stored->records, (size_t)stored->count * format->record_size),
        vela_hash_bytes(stored->text.bytes, stored->text.length)};
}

static bool read_body(int file, const vela_stored_header *head, size_t records_size,
                      vela_stored *stored)
{
    vela_text *text = &stored->text;
    stored->count = head->count;
    stored->records = vela_allocate(&text->allocator, records_size, 1);
    text->length = head->text_size;
    text->capacity = text->length + 2;
    text->bytes = vela_allocate(&text->allocator, text->capacity, 1);
    const struct iovec pieces[] = {{stored->records, records_size}, {text->bytes, text->length}};
    stored->lacks_memory = !stored->records || !text->bytes;
    if (stored->lacks_memory || readv(file, pieces, 2) != (ssize_t)(records_size + text->length))
        return false;
    memset(text->bytes + text->length, 0, 2);
    vela_stored_header found = describe(&head->format, stored);
    return memcmp(&found, head, sizeof found) == 0;
}

bool vela_stored_read(const vela_stored_format *format, const char *file, vela_stored *stored)
{
    int input = open(file, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (input < 0)
        return false;
    vela_stored_header head = {0};
    struct stat status;
    bool ok = fstat(input, &status) == 0 && read(input, &head, sizeof head) == sizeof head &&
              memcmp(&head.format, format, sizeof *format) == 0;
    size_t records_size = (size_t)head.count * format->record_size;
    ok = ok && (size_t)status.st_size == sizeof head + records_size + head.text_size &&
         read_body(input, &head, records_size, stored);
    close(input);
    if (!ok)
        vela_stored_free(stored);
    return ok;
}

void vela_stored_free(vela_stored *stored)
{
    vela_free(&stored->text.allocator, stored->records);
    vela_text_free(&stored->text);
    *stored = (vela_stored){.text = stored->text, .lacks_memory = stored->lacks_memory};
}

bool vela_stored_write(const vela_stored_format *format, const char *file,
                       const vela_stored *stored, vela_error *error)
{
    vela_stored_header head = describe(format, stored);
    const vela_bytes pieces[] = {{&head, sizeof head},
                                 {stored->records, (size_t)stored->count * format->record_size},
                                 {stored->text.bytes, stored->text.length}};
    return vela_disk_write(file, pieces, VELA_COUNT_OF(pieces), VELA_WRITE_CACHE, error);
}
