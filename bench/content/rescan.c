/* Times a scan and then a cook of a folder in which nothing has changed, each from a vela_assets of
 * its own, as two commands would. Both use a pool, so the peer is timed on one too. */
#include "bench/content/content.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <vela/cook.h>
#include <vela/import.h>
#include <vela/project.h>

enum {
    FILES_IN_FOLDER = 100,
    FOLDERS_IN_GROUP = 32,
};

typedef struct project {
    char top[64], folder[80], pack[80];
    uint32_t file_count;
    char (*names)[2][32]; /* Of the files in any one folder, and their sidecars. */
    vela_jobs *jobs;
    vela_cook_counts counts;
    atomic_uint seen;
} project;

static uint32_t folder_count(const project *files)
{
    return (files->file_count + FILES_IN_FOLDER - 1) / FILES_IN_FOLDER;
}

static uint32_t files_in(const project *files, uint32_t folder)
{
    uint32_t left = files->file_count - folder * FILES_IN_FOLDER;
    return left < FILES_IN_FOLDER ? left : FILES_IN_FOLDER;
}

static void require_disk(bool ok)
{
    bench_require(ok, &(vela_error){VELA_ERROR_IO, "cannot use a temporary folder"});
}

static int open_folder(const project *files, uint32_t folder, bool make)
{
    char path[160];
    int length =
        snprintf(path, sizeof path, "%s/area %u", files->folder, folder / FOLDERS_IN_GROUP);
    if (make)
        mkdir(path, 0777);
    snprintf(path + length, sizeof path - (size_t)length, "/Props_%u", folder);
    if (make)
        mkdir(path, 0777);
    return open(path, O_PATH | O_DIRECTORY);
}

static void write_files(project *files)
{
    require_disk(mkdir(files->folder, 0777) == 0);
    for (uint32_t folder = 0; folder < folder_count(files); folder++) {
        int at = open_folder(files, folder, true);
        for (uint32_t i = 0; i < files_in(files, folder); i++) {
            int file = openat(at, files->names[i][0], O_WRONLY | O_CREAT, 0666);
            require_disk(dprintf(file, "line %u of folder %u\n", i, folder) > 0 && !close(file));
        }
        close(at);
    }
}

static vela_assets *open_assets(const project *files)
{
    vela_error error;
    vela_assets *assets =
        vela_assets_create(&(vela_assets_desc){files->folder, files->jobs}, &error);
    bench_require(assets && vela_default_importers_register(assets, &error), &error);
    return assets;
}

static void scan_and_cook(void *user)
{
    project *files = user;
    vela_error error;
    vela_assets *assets = open_assets(files);
    bench_require(vela_assets_scan(assets, &(vela_scan_desc){VELA_SCAN_WRITE}, &error), &error);
    vela_assets_destroy(assets);
    assets = open_assets(files);
    bench_require(vela_cook(assets, &(vela_cook_desc){files->pack}, &files->counts, &error),
                  &error);
    vela_assets_destroy(assets);
}

static double count_cached(void *user)
{
    return ((project *)user)->counts.cached;
}

/* The peer is told every name, and looks each up in its open folder. */
static void stat_folders(void *user, uint32_t first, uint32_t end)
{
    project *files = user;
    for (uint32_t folder = first; folder < end; folder++) {
        struct stat status;
        uint32_t seen = 0;
        int at = open_folder(files, folder, false);
        for (uint32_t i = 0; i < files_in(files, folder); i++)
            seen += fstatat(at, files->names[i][0], &status, 0) == 0 &&
                    fstatat(at, files->names[i][1], &status, 0) == 0;
        close(at);
        files->seen += seen;
    }
}

static void forget_seen(void *user)
{
    ((project *)user)->seen = 0;
}

static void stat_alone(void *user)
{
    stat_folders(user, 0, folder_count(user));
}

static void stat_on_pool(void *user)
{
    vela_parallel_for(((project *)user)->jobs, folder_count(user), 1, stat_folders, user);
}

static double count_seen(void *user)
{
    return ((project *)user)->seen;
}

void content_measure_asset_rescan(bench_suite *suite)
{
    if (!bench_wants(suite, "asset-rescan"))
        return;
    vela_error error;
    char names[FILES_IN_FOLDER][2][32];
    project files = {P_tmpdir "/vela-bench-XXXXXX", .names = names,
                     .file_count = suite->size ? suite->size : 100000};
    bench_require((files.jobs = vela_jobs_create(NULL, &error)), &error);
    require_disk(mkdtemp(files.top));
    snprintf(files.folder, sizeof files.folder, "%s/assets", files.top);
    snprintf(files.pack, sizeof files.pack, "%s/game.pack", files.top);
    for (int i = 0; i < FILES_IN_FOLDER; i++) {
        snprintf(names[i][0], sizeof names[i][0], "Dialogue_%03d.txt", i);
        snprintf(names[i][1], sizeof names[i][1], "Dialogue_%03d.txt.meta", i);
    }
    write_files(&files);
    scan_and_cook(&files);
    sync();

    bench_row row = {"asset-rescan", files.file_count, "ms", .rounds = 7, .input = &files};
    row.contenders[0] = (bench_contender){"vela", NULL, NULL, scan_and_cook, count_cached};
    row.contenders[1] = (bench_contender){"stat", NULL, forget_seen, stat_alone, count_seen};
    row.contenders[2] = (bench_contender){"stat-pool", NULL, forget_seen, stat_on_pool, count_seen};
    bench_measure(suite, &row);
    vela_jobs_destroy(files.jobs);
    bench_remove_folder(files.top);
}
