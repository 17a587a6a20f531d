/* Keeps the objects of each batch side by side, in a section of seats, so that the GPU has only to
 * pack those that it sees and never to sort them. An object keeps its place among the others, so
 * draws come in the same order every frame. */
#ifndef VELA_RENDER_ROSTER_H
#define VELA_RENDER_ROSTER_H

#include <vela/error.h>

#include "base/containers/array.h"

typedef struct vela_objects vela_objects;
typedef struct vela_queues vela_queues;

/* Marks a seat with no object. The other bits lead to the next such seat of the section. */
#define VELA_VACANT 0x80000000u

enum {
    VELA_SEATS_PER_BLOCK = 1024
};

typedef struct vela_section {
    uint32_t first, capacity;
    uint32_t used;   /* Seats beyond these have never been taken. */
    uint32_t vacant; /* One more than the place of a seat that was left, or zero. */
    uint32_t objects, wanted;
    bool on_cpu;   /* Its queue is ordered by depth, so it has no seats. */
    bool mirrored; /* Some object of it has been. */
} vela_section;

/* A zeroed one is inactive, and then the CPU culls everything. */
typedef struct vela_roster {
    bool active;
    uint64_t revision, queues_revision; /* Its own changes with any section's range or flags. */
    VELA_ARRAY(vela_section) sections;  /* By batch. */
    vela_indices seats;                 /* Objects. */
    vela_indices places;                /* By object: one more than its place in its section. */
    VELA_ARRAY(uint64_t) on_cpu;        /* A bit for each object of such a section. */
    VELA_ARRAY(uint64_t) unsent; /* A bit for each block of seats that the back end must upload. */
    uint32_t cpu_objects, abandoned_seats, most_objects;
    uint32_t layers; /* All that seated objects have had. */
} vela_roster;

/* Makes it active, and seats the objects that are new. The queues have been prepared. After a
 * failure it is inactive. */
bool vela_roster_follow(vela_objects *objects, const vela_queues *queues, vela_error *error);
/* For an object that is about to leave its batch. */
void vela_roster_leave(vela_objects *objects, uint32_t number);
/* Leaves it inactive. */
void vela_roster_free(const vela_allocator *allocator, vela_roster *roster);

#endif
