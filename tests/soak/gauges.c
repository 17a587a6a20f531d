/* What the process holds, as Linux and the allocator tell it, and whether that is growing. */
#include "tests/soak/soak.h"

#include <dirent.h>
#include <malloc.h>

static atomic_long live_bytes, live_blocks;

static void *reallocate(void *user, void *block, size_t size)
{
    (void)user;
    live_bytes -= (long)malloc_usable_size(block);
    live_blocks += (size != 0) - (block != NULL);
    if (!size) {
        free(block);
        return NULL;
    }
    block = realloc(block, size);
    live_bytes += (long)malloc_usable_size(block);
    return block;
}

vela_allocator gauged_allocator(void)
{
    return (vela_allocator){reallocate};
}

/* Counts the lines that start with `label`, and gives the number after it on the last. */
static long find_lines(const char *path, const char *label, long *number)
{
    FILE *file = fopen(path, "r");
    long count = 0;
    for (char line[512]; file && fgets(line, sizeof line, file);) {
        if (strncmp(line, label, strlen(label)) == 0) {
            *number = strtol(line + strlen(label), NULL, 10);
            count++;
        }
    }
    if (file)
        fclose(file);
    return count;
}

static reading read_gauges(vela_app *app)
{
    reading now = {{live_bytes, live_blocks}};
    assert_int_equal(find_lines("/proc/self/status", "Threads:", &now.of[GAUGE_THREADS]), 1);
#ifndef __SANITIZE_ADDRESS__ /* It holds on to what is freed. */
    assert_int_equal(find_lines("/proc/self/status", "VmRSS:", &now.of[GAUGE_RESIDENT]), 1);
    now.of[GAUGE_RESIDENT] *= 1024;
#endif
    DIR *folder = opendir("/proc/self/fdinfo");
    assert_non_null(folder);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        char path[300];
        snprintf(path, sizeof path, "/proc/self/fdinfo/%s", entry->d_name);
        now.of[GAUGE_DESCRIPTORS] += entry->d_name[0] != '.';
        now.of[GAUGE_WATCHES] += find_lines(path, "inotify wd:", &(long){0});
    }
    closedir(folder);
    read_gl_gauges(app, &now);
    return now;
}

void note_gauges(history *past, vela_app *app)
{
    reading now = read_gauges(app), *lowest = &past->lowest[past->count];
    bool first = !lowest->of[GAUGE_THREADS];
    for (gauge g = 0; g < GAUGE_COUNT; g++)
        lowest->of[g] = first ? now.of[g] : VELA_MIN(lowest->of[g], now.of[g]);
}

/* `slack` is for what comes and goes: it is the same however long the run. */
static const struct {
    const char *name;
    long unit, slack;
} gauges[GAUGE_COUNT] = {
    {"heap KiB", 1024, 512}, {"blocks", 1, 100},     {"RSS KiB", 1024, 16384}, {"threads", 1, 6},
    {"files", 1, 6},         {"watches", 1, 2},      {"buffers", 1, 4},        {"textures", 1, 8},
    {"targets", 1, 4},       {"programs", 1, 4},     {"fences", 1, 4},         {"other GL", 1, 2},
    {"buf KiB", 1024, 256},  {"tex KiB", 1024, 256},
};

void end_stretch(history *past, uint32_t steps)
{
    for (gauge g = 0; !past->count && g < GAUGE_COUNT; g++)
        printf("%8s %s", gauges[g].name, g + 1 < GAUGE_COUNT ? "" : " CPU ms\n");
    for (gauge g = 0; g < GAUGE_COUNT; g++)
        printf("%8ld ", past->lowest[past->count].of[g] / gauges[g].unit);
    printf("%7.2f\n", 1000.0 * (double)(clock() - past->started) / CLOCKS_PER_SEC / steps);
    past->started = clock();
    past->count++;
}

void assert_flat(const history *past)
{
    for (gauge g = 0; g < GAUGE_COUNT; g++) {
        long early = 0, last = past->lowest[past->count - 1].of[g] / gauges[g].unit;
        for (int i = 0; i < past->count / 2; i++)
            early = VELA_MAX(early, past->lowest[i].of[g] / gauges[g].unit);
        if (last > early + gauges[g].slack)
            fail_msg("%s rose from %ld to %ld", gauges[g].name, early, last);
    }
}

void assert_all_given_back(void)
{
    reading left = read_gauges(NULL);
    for (gauge g = 0; g < GAUGE_COUNT; g++)
        if (left.of[g] && g != GAUGE_RESIDENT && g != GAUGE_THREADS && g != GAUGE_DESCRIPTORS)
            fail_msg("%s is left at %ld", gauges[g].name, left.of[g]);
}
