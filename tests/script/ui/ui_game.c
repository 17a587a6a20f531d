#include "tests/script/ui/ui_game.h"

#include <dirent.h>
#include <unistd.h>
#include <uv.h>

char *ui_game_read(const char *folder, const char *name, size_t *size)
{
    static char bytes[1 << 16];
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    *size = fread(bytes, 1, sizeof bytes - 1, file);
    fclose(file);
    assert_true(*size < sizeof bytes - 1);
    bytes[*size] = 0;
    return bytes;
}

void ui_game_copy(const char *from, const char *to)
{
    uv_fs_t request;
    int status = uv_fs_copyfile(NULL, &request, from, to, 0, NULL);
    uv_fs_req_cleanup(&request);
    if (status)
        fail_msg("%s: %s", from, uv_strerror(status));
}

static void copy_files(const test_game *game, const char *folder)
{
    char source[1024], path[1024];
    DIR *directory = opendir(folder);
    assert_non_null(directory);
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (entry->d_type != DT_REG)
            continue;
        snprintf(source, sizeof source, "%s/%s", folder, entry->d_name);
        snprintf(path, sizeof path, "%s/%s", game->folder, entry->d_name);
        ui_game_copy(source, path);
    }
    closedir(directory);
    snprintf(path, sizeof path, "%s/node_modules", game->top);
    assert_int_equal(symlink(SOURCE_FOLDER "/node_modules", path), 0);
}

test_game *ui_game_create(const char *folder, const char *pack, test_memory *memory)
{
    test_game *game = game_create((test_game_desc){.with_app = true, .pack = pack});
    if (folder)
        copy_files(game, folder);
    vela_allocator allocator = test_allocator(memory);
    assert_true(vela_scripts_add_ui(game->scripts, game->app, &allocator, &game->error));
    return game;
}
