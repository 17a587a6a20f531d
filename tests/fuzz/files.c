#include "tests/fuzz/fuzz.h"

#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#define NEXT_FILE "\n" FUZZ_FILE_MARK

static bool is_allowed(const fuzz_file *file)
{
    const char *name = file->name;
    bool is_plain = name[0] && name[0] != '/' && !strstr(name, "..") &&
                    !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_./")];
    /* These would start vela-convert or usdcat. */
    bool is_foreign = strstr(name, ".fbx") || strstr(name, ".obj") ||
                      (file->size >= 8 && memcmp(file->bytes, "PXR-USDC", 8) == 0) ||
                      (file->size >= 4 && memcmp(file->bytes, "PK\3\4", 4) == 0);
    return is_plain && !is_foreign;
}

void fuzz_files_split(fuzz_files *files, const uint8_t *bytes, size_t size)
{
    const uint8_t *end = bytes + size, *at = bytes;
    files->count = 0;
    while (files->count < FUZZ_MOST_FILES && (size_t)(end - at) > strlen(FUZZ_FILE_MARK)) {
        const uint8_t *name = at + strlen(FUZZ_FILE_MARK);
        const uint8_t *body = memchr(name, '\n', (size_t)(end - name));
        if (!body)
            return;
        body++;
        const uint8_t *next = memmem(body, (size_t)(end - body), NEXT_FILE, strlen(NEXT_FILE));
        fuzz_file file = {.size = (size_t)((next ? next : end) - body)};
        snprintf(file.name, sizeof file.name, "%.*s", (int)(body - 1 - name), (const char *)name);
        file.bytes = malloc(VELA_MAX(file.size, 1));
        fuzz_require(file.bytes);
        memcpy(file.bytes, body, file.size);
        if (is_allowed(&file))
            files->items[files->count++] = file;
        else
            free(file.bytes);
        at = next ? next + 1 : end;
    }
}

void fuzz_files_free(fuzz_files *files)
{
    while (files->count)
        free(files->items[--files->count].bytes);
}

void fuzz_write(const char *folder, const char *name, const void *bytes, size_t size)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "wb");
    if (!file) /* The input has a folder of that name. */
        return;
    fuzz_require(fwrite(bytes, 1, size, file) == size);
    fuzz_require(fclose(file) == 0);
}

bool fuzz_read(const char *folder, const char *name, vela_text *text)
{
    char path[PATH_MAX], piece[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    for (size_t size; (size = fread(piece, 1, sizeof piece, file));)
        vela_text_append_bytes(text, piece, size);
    fclose(file);
    return true;
}

void fuzz_append_file(const char *folder, const char *name, vela_text *input)
{
    size_t length = input->length;
    vela_text_printf(input, "%s%s\n", length ? NEXT_FILE : FUZZ_FILE_MARK, name);
    if (!fuzz_read(folder, name, input))
        input->length = length;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind;
    return place->level ? remove(path) : 0;
}

void fuzz_empty_folder(const char *folder)
{
    fuzz_require(nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0);
}
