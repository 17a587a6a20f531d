/* Whole frames, beside OpenSceneGraph and a hand-written loop.
 *
 *     frame-full        each frame ends with glFinish; 10% of objects move; no levels of detail
 *     frame-lod         the same with them, beside Vela without them ("full")
 *     frame-street      that, seen from 2 m above the centre
 *       ...-triangles   the millions that Vela draws in those two
 *       ...-difference  the percentage of pixels that levels change, which must be under one
 *     frame-cpu         the time until the last call to OpenGL has returned, from an idle GPU
 *     frame-cpu-still   the same while nothing moves
 *     frame-memory      the resident size of a process that holds one contender, driver included
 *
 * Besides the harness's options, a leading "--pictures FOLDER" saves what each contender drew. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/frame/feature.h"
#include "bench/frame/player.h"
#include "bench/frame/queries.h"
#include "bench/frame/report/pictures.h"
#include "bench/frame/surface.h"
#include "bench/harness/harness.h"

#ifdef BENCH_HAS_OSG
#define OSG(create) create
#else
#define OSG(create) NULL
#endif

#define SPIN_PER_FRAME 0.05f
#define SETTLING_SECONDS 0.6
#define SETTLING_FRAMES 2
#define COUNTING_FRAMES 4 /* What the GPU counts comes back some frames late. */

typedef struct entrant {
    const char *name;
    frame_player_create *create; /* NULL if it is missing. */
} entrant;

/* Those with a drawing thread come last. They gain only by overlapping one frame with the next, so
 * they enter only the row that times many frames together. */
static const entrant entrants[] = {
    {"vela", frame_vela_create},
    {"osg", OSG(frame_osg_buffers_create)},
    {"hand", frame_hand_create},
    {"osg", OSG(frame_osg_lists_create)},
    {"osg", OSG(frame_osg_threaded_buffers_create)},
    {"osg", OSG(frame_osg_threaded_lists_create)},
};

enum {
    DISTINCT_ENTRANTS = 3,
    UNTHREADED_ENTRANTS = 4,
    ALL_ENTRANTS = sizeof entrants / sizeof entrants[0],
};

typedef struct trial {
    const frame_workload *workload;
    frame_order order;
    int frames;         /* In each timed run. */
    const char *folder; /* For pictures, or NULL. */
    const entrant *entrants;
    int entered;
    uint8_t *reference; /* Vela's last picture. */
} trial;

typedef struct entry {
    const trial *trial;
    const entrant *entrant;
    frame_player *player;
    frame_order order;
} entry;

/* The harness creates its contenders in order. */
static void *enter_next(const void *input)
{
    trial *shared = (trial *)input;
    const entrant *next = &shared->entrants[shared->entered++];
    entry *self = bench_allocate(1, sizeof *self);
    *self =
        (entry){shared, next, next->create ? next->create(shared->workload) : NULL, shared->order};
    return self;
}

static void wait_for_frames(void *state)
{
    entry *self = state;
    self->player->wait(self->player);
}

static void draw_frames(void *state)
{
    entry *self = state;
    for (int i = 0; i < self->trial->frames; i++) {
        self->order.angle += SPIN_PER_FRAME;
        self->player->draw(self->player, &self->order);
    }
    if (self->order.finish)
        wait_for_frames(self);
}

/* A GPU's clock follows its recent load. Without this, each contender would be timed at the clock
 * that the one before had left, and one that barely uses the GPU would slow the next. The first
 * frames also bring back the caches and the workers, as they are in a running game. */
static void settle(void *state)
{
    entry *self = state;
    double end = bench_seconds() + (self->order.finish ? SETTLING_SECONDS : 0);
    for (int frame = 0; frame < SETTLING_FRAMES || bench_seconds() < end; frame++) {
        self->player->draw(self->player, &self->order);
        wait_for_frames(self);
    }
}

/* The caller frees it. */
static uint8_t *last_picture(entry *self)
{
    const trial *shared = self->trial;
    frame_order order = {.finish = true, .rgba = bench_allocate(FRAME_PICTURE_BYTES, 1)};
    wait_for_frames(self);
    self->player->draw(self->player, &order);
    wait_for_frames(self);
    if (self->entrant == shared->entrants)
        memcpy(shared->reference, order.rgba, FRAME_PICTURE_BYTES);
    if (shared->folder)
        frame_picture_save(order.rgba, shared->folder, self->entrant->name,
                           shared->workload->tree_count * FRAME_TREE_OBJECTS);
    return order.rgba;
}

static double agreement_with_vela(void *state)
{
    uint8_t *picture = last_picture(state);
    double agreement = frame_picture_agreement(((entry *)state)->trial->reference, picture);
    free(picture);
    return agreement;
}

static void leave(void *state)
{
    entry *self = state;
    if (self->player)
        self->player->destroy(self->player);
    free(self);
}

static void time_entrants(bench_suite *suite, const char *id, trial setting, int rounds, int count,
                          double (*checksum)(void *state), double tolerance)
{
    setting.reference = bench_allocate(FRAME_PICTURE_BYTES, 1);
    bench_row row = {.id = id,
                     .size = setting.workload->tree_count * FRAME_TREE_OBJECTS,
                     .unit = "ms",
                     .per = setting.frames,
                     .rounds = rounds,
                     .tolerance = tolerance,
                     .input = &setting};
    for (int i = 0; i < count; i++)
        row.contenders[i] =
            (bench_contender){.name = setting.entrants[i].name,
                              .create = enter_next,
                              .prepare = settle,
                              .run = setting.entrants[i].create ? draw_frames : NULL,
                              .checksum = checksum,
                              .destroy = leave};
    bench_measure(suite, &row);
    free(setting.reference);
}

/* Pixels on an edge may fall either way, hence the tolerance. */
static void time_frames(bench_suite *suite, const char *id, trial setting, int rounds)
{
    setting.entrants = entrants;
    time_entrants(suite, id, setting, rounds,
                  setting.order.finish ? ALL_ENTRANTS : UNTHREADED_ENTRANTS, agreement_with_vela,
                  0.02);
}

/* Levels of detail */

static frame_player *create_with_levels(const frame_workload *workload)
{
    frame_workload *copy = bench_allocate(1, sizeof *copy);
    *copy = *workload;
    copy->levels = true;
    frame_player *player = frame_vela_create(copy);
    free(copy);
    return player;
}

static const entrant level_entrants[] = {
    {"vela", create_with_levels},
    {"full", frame_vela_create},
    {"hand", frame_hand_create},
};

static double likeness_to_vela(void *state)
{
    uint8_t *picture = last_picture(state);
    double likeness = 1 - frame_picture_difference(((entry *)state)->trial->reference, picture);
    free(picture);
    return likeness;
}

static void compare_levels(bench_suite *suite, const char *id, const trial *setting)
{
    char triangles_id[64], difference_id[64];
    snprintf(triangles_id, sizeof triangles_id, "%s-triangles", id);
    snprintf(difference_id, sizeof difference_id, "%s-difference", id);
    if (!bench_wants(suite, triangles_id) && !bench_wants(suite, difference_id))
        return;
    uint32_t size = setting->workload->tree_count * FRAME_TREE_OBJECTS;
    uint8_t *pictures = bench_allocate(2, FRAME_PICTURE_BYTES);
    bench_figure triangles[2];
    for (size_t i = 0; i < 2; i++) {
        frame_player *player = level_entrants[i].create(setting->workload);
        frame_order order = {.finish = true, .rgba = pictures + i * FRAME_PICTURE_BYTES};
        for (int frame = 0; frame < COUNTING_FRAMES; frame++)
            player->draw(player, &order);
        triangles[i] = (bench_figure){level_entrants[i].name, (double)player->triangles / 1e6};
        player->destroy(player);
        char name[64];
        snprintf(name, sizeof name, "%s-%s", id, level_entrants[i].name);
        if (setting->folder)
            frame_picture_save(order.rgba, setting->folder, name, size);
    }
    double percent = 100 * frame_picture_difference(pictures, pictures + FRAME_PICTURE_BYTES);
    bench_report(suite, triangles_id, size, "M", triangles, 2);
    bench_report(suite, difference_id, size, "%", &(bench_figure){"vela", percent}, 1);
    suite->failed |= !(percent < 1);
    free(pictures);
}

static void time_levels(bench_suite *suite, const char *id, trial setting, int rounds)
{
    compare_levels(suite, id, &setting);
    setting.entrants = level_entrants;
    setting.folder = NULL;
    time_entrants(suite, id, setting, rounds, sizeof level_entrants / sizeof *level_entrants,
                  likeness_to_vela, 0.01);
}

static void time_size(bench_suite *suite, uint32_t size, bool software, const char *folder)
{
    frame_workload *workload = frame_workload_create(size);
    bool slow = software || size > 300000;
    trial full = {workload, {.spin = true, .finish = true}, slow ? 10 : 20, folder};
    time_frames(suite, "frame-full", full, slow ? 3 : 5);
    time_frames(suite, "frame-cpu", (trial){workload, {.spin = true}, 1}, slow ? 7 : 21);
    time_frames(suite, "frame-cpu-still", (trial){workload, {0}, 1}, slow ? 7 : 21);
    time_levels(suite, "frame-lod", full, slow ? 3 : 5);
    frame_workload_go_to_street(workload);
    time_levels(suite, "frame-street", full, slow ? 3 : 5);
    free(workload);
}

/* A driver does not survive a fork, so this process must not have used OpenGL yet. */
static double in_child(double (*measure)(const entrant *, uint32_t), const entrant *subject,
                       uint32_t size)
{
    const vela_error failed = {VELA_ERROR_IO, "a measuring process failed"};
    double *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    bench_require(shared != MAP_FAILED, &failed);
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        *shared = measure(subject, size);
        _exit(0);
    }
    int status;
    bench_require(child > 0 && waitpid(child, &status, 0) == child && status == 0, &failed);
    double result = *shared;
    munmap(shared, sizeof *shared);
    return result;
}

static double resident_megabytes(const entrant *subject, uint32_t size)
{
    frame_player *player = subject->create(frame_workload_create(size));
    for (int i = 0; i < 4; i++)
        player->draw(player, &(frame_order){.spin = true, .angle = (float)i, .finish = true});
    return bench_resident_bytes() / 1e6;
}

static void measure_memory(bench_suite *suite, uint32_t size)
{
    bench_figure figures[DISTINCT_ENTRANTS];
    for (int i = 0; i < DISTINCT_ENTRANTS; i++) {
        const entrant *subject = &entrants[i];
        figures[i] = (bench_figure){subject->name, NAN};
        if (!subject->create)
            continue;
        /* This fills the driver's cache, or the first size alone would hold its shader compiler.
         * It is large enough to be culled on the GPU. */
        in_child(resident_megabytes, subject, 100 * FRAME_TREE_OBJECTS);
        figures[i].value = in_child(resident_megabytes, subject, size);
    }
    bench_report(suite, "frame-memory", size, "MB", figures, DISTINCT_ENTRANTS);
}

static double driver_is_software(const entrant *subject, uint32_t size)
{
    (void)subject, (void)size;
    frame_surface_open(true);
    const char *name = (const char *)glGetString(GL_RENDERER);
    fprintf(stderr, "OpenGL: %s\n", name);
    return strstr(name, "llvmpipe") || strstr(name, "softpipe");
}

int main(int argc, char **argv)
{
    const char *folder = NULL;
    if (argc > 2 && strcmp(argv[1], "--pictures") == 0) {
        folder = argv[2];
        argv[2] = argv[0];
        argv += 2, argc -= 2;
    }
    bench_suite suite = bench_begin(argc, argv);
    bool software = in_child(driver_is_software, NULL, 0) != 0;
    uint32_t sizes[] = {suite.size ? suite.size : 10000, 100000, 1000000};
    int size_count = suite.size || software ? 1 : 3;

    for (int i = 0; i < size_count && bench_wants(&suite, "frame-memory"); i++)
        measure_memory(&suite, sizes[i]);
    for (int i = 0; i < size_count; i++)
        time_size(&suite, sizes[i], software, folder);
    for (int i = 0; i < (suite.size ? 1 : 3); i++)
        frame_time_queries(&suite, sizes[i]);
    frame_time_features(&suite, software, folder);
    return bench_end(&suite);
}
