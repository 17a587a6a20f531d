/* GLB files, from seeds that are a .gltf and its one buffer. */
#include "tests/fuzz/targets/targets.h"

#define BUFFER_URI "\"uri\": \"data.bin\","

static uint32_t padded(size_t size)
{
    return (uint32_t)(size + 3) & ~3u;
}

static void append_chunk(vela_text *input, const char type[4], const fuzz_file *file, char padding)
{
    uint32_t size = padded(file->size);
    vela_text_append_bytes(input, (const char *)&size, sizeof size);
    vela_text_append_bytes(input, type, 4);
    vela_text_append_bytes(input, (const char *)file->bytes, file->size);
    vela_text_append_bytes(input, (char[]){padding, padding, padding}, size - file->size);
}

void fuzz_make_glb(fuzz_run *run, vela_text *input)
{
    const fuzz_file *json = &run->files.items[0], *buffer = &run->files.items[1];
    uint8_t *uri = memmem(json->bytes, json->size, BUFFER_URI, strlen(BUFFER_URI));
    fuzz_require(uri && run->files.count == 2);
    memset(uri, ' ', strlen(BUFFER_URI));
    const uint32_t version_and_size[] = {2, 28 + padded(json->size) + padded(buffer->size)};
    vela_text_append(input, FUZZ_FILE_MARK "model.glb\nglTF");
    vela_text_append_bytes(input, (const char *)version_and_size, sizeof version_and_size);
    append_chunk(input, "JSON", json, ' ');
    append_chunk(input, "BIN", buffer, 0);
}
