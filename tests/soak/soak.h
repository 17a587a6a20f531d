/* A game that never rests, and gauges of all that it could use up (docs/soaking.md). */
#ifndef VELA_TESTS_SOAK_H
#define VELA_TESTS_SOAK_H

#include "tests/support/test.h"

#include <time.h>
#include <vela/vela.h>

enum {
    THINGS = 6, /* That each chore has alive. */
    MOST_CHORES = 32,
    PATH_SIZE = 128,
};

typedef struct world world;

/* What one turn of a chore made. All of it is taken away some turns later. */
typedef struct thing {
    uint32_t serial; /* No other in its world has had it. */
    char name[64];   /* Nor this. */
    vela_node node;  /* Made for the chore, in view. */
    vela_asset file, made[3];
    uint64_t revision; /* Of the file, before it was rewritten. */
    vela_canvas *canvas;
    vela_voice voice;
} thing;

typedef struct chore {
    const char *name;
    uint32_t period; /* Frames from one turn to the next. */
    void (*use)(world *w, thing *t);
    /* Optional: a file in a new folder, which is loaded for `use`, then rewritten, and deleted. */
    const char *extension;
    void (*write)(world *w, FILE *file);
} chore;

/* Each ends with a NULL name. */
extern const chore scene_chores[], file_chores[], picture_chores[];

typedef struct rota {
    uint32_t turns;
    thing things[THINGS];
} rota;

typedef struct world_desc {
    uint64_t seed;
    const char *only; /* The name of the one chore to do. Default: all. */
    bool repeatable;  /* Nothing is left to happen in the background. */
    bool hurried;     /* Every chore has a turn in every frame. */
} world_desc;

struct world {
    world_desc desc;
    char folder[64];
    uint64_t random;
    uint32_t frame, serial, reloads;
    vela_app *app;
    vela_scene *scene;
    vela_assets *assets;
    vela_scripts *scripts;
    vela_asset box;
    vela_error error;
    atomic_uint complaints; /* Warnings and errors in the log. */
    rota rotas[MOST_CHORES];
};

/* world.c */

world *world_create(world_desc desc);
void world_step(world *w);
void world_destroy(world *w);
/* Fails the test unless `ok`, with the world's error. */
void check(world *w, bool ok);
vela_node add_node(world *w, const thing *t, vela_node_desc desc);
vela_vec3 any_place(world *w);
vela_vec3 any_color(world *w);
float any(world *w, float low, float high);
uint32_t any_count(world *w, uint32_t low, uint32_t high);

/* gauges.c and gl_gauges.c: of the whole process. */

typedef enum gauge {
    GAUGE_BYTES,
    GAUGE_BLOCKS,
    GAUGE_RESIDENT,
    GAUGE_THREADS,
    GAUGE_DESCRIPTORS,
    GAUGE_WATCHES,
    GAUGE_BUFFERS,
    GAUGE_TEXTURES,
    GAUGE_FRAMEBUFFERS,
    GAUGE_PROGRAMS,
    GAUGE_FENCES,
    GAUGE_OTHER_OBJECTS,
    GAUGE_BUFFER_BYTES,
    GAUGE_TEXTURE_BYTES,
    GAUGE_COUNT,
} gauge;

typedef struct reading {
    long of[GAUGE_COUNT];
} reading;

vela_allocator gauged_allocator(void);
void read_gl_gauges(vela_app *app, reading *into);

/* For apps made from now on: software OpenGL would spend nine tenths of a run on drawing, and on
 * compiling for it. Objects are still made, filled and linked. */
void skip_drawing(bool skip);

/* The lowest readings in each of some equal stretches of a run: a leak raises them, and what is
 * in use for a moment does not. */
enum {
    STRETCHES = 10
};

typedef struct history {
    clock_t started; /* The stretch under way. */
    int count;       /* Of those that have ended. */
    reading lowest[STRETCHES];
} history;

/* OpenGL's bytes are those of `app`, which may be NULL. */
void note_gauges(history *past, vela_app *app);
/* Prints its row of a table, with the CPU time of a step. */
void end_stretch(history *past, uint32_t steps);
/* Fails the test if a gauge ends above all of the first half. */
void assert_flat(const history *past);
void assert_all_given_back(void);

#endif
