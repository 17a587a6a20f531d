/* A particle is never stored: where it is follows from its settings, its number and its age, which
 * the GPU works out. So the scene only records births, as puffs, and a frame costs what the
 * emitters do however many particles they have. */
#ifndef VELA_SCENE_PARTICLES_H
#define VELA_SCENE_PARTICLES_H

#include <vela/particles.h>
#include <vela/query.h>

#include "base/containers/array.h"

typedef struct vela_emitter_pose {
    vela_vec3 position;
    float scale;
    vela_quat rotation;
} vela_emitter_pose;

/* Particles that are born evenly in time, along a straight line. */
typedef struct vela_puff {
    double birth, interval; /* Of the first, and from each to the next. */
    uint32_t count;
    uint32_t seed, serial;  /* The first's chances follow from these. The rest count up. */
    vela_emitter_pose pose; /* At the first birth. */
    vela_quat last_rotation;
    vela_vec3 velocity; /* The node's. */
} vela_puff;

/* The living particles that one node, or one burst, made with the same settings. */
typedef struct vela_cloud {
    vela_emitter settings;  /* With defaults filled in. */
    vela_node node;         /* May be null or stale. */
    vela_emitter_pose pose; /* The node's latest. */
    VELA_ARRAY(vela_puff) puffs;
    bool fed; /* The node is adding to it. */

    /* As of the last step. */
    uint32_t count, layers;
    float scale;     /* The largest that any was born with. */
    vela_box bounds; /* Of their middles, now and at all earlier times. */
} vela_cloud;

/* An emitter that is running. */
typedef struct vela_particle_source {
    vela_node node;
    vela_emitter given; /* As last seen. */
    uint32_t cloud;
    uint32_t seed, streamed, thrown;   /* How many have been born by the rate, and in bursts. */
    double start, reached, next_burst; /* On the clock. */
    double owed; /* The share of a particle that the rate must make up before the next is born. */
    bool seen, teleported;
    bool faulty; /* What was given has been refused, and nothing is born. */
} vela_particle_source;

typedef struct vela_particles {
    vela_query *query;
    double clock;
    uint32_t seeds; /* How many have been given out. */
    VELA_ARRAY(vela_particle_source) sources;
    vela_indices source_of; /* By a node's slot, counted from one. */
    /* Those from `cloud_count` on are dead, and keep their memory for the next. */
    VELA_ARRAY(vela_cloud) clouds;
    uint32_t cloud_count;
} vela_particles;

/* emitter.c */

bool vela_emitter_register(vela_scene *scene, vela_error *error);
bool vela_emitter_check(const vela_scene *scene, const vela_emitter *emitter, vela_error *error);
/* Fills in the defaults, and zeroes all that only says when particles are born. */
vela_emitter vela_emitter_settings(const vela_emitter *emitter);

/* cloud.c */

/* Needs room for one more puff. */
void vela_cloud_add(vela_cloud *cloud, const vela_puff *puff);
/* Drops the puffs that are dead, and counts and bounds the rest. */
void vela_cloud_age(vela_cloud *cloud, double clock);
/* The part of a puff that is alive, and if the cloud is local, where its node now is. */
vela_puff vela_cloud_living(const vela_cloud *cloud, const vela_puff *puff, double clock);

/* particles.c */

/* NULL until the scene has had an emitter or a burst. */
const vela_particles *vela_scene_particles(const vela_scene *scene);
/* Needs the world transforms to be current. */
bool vela_particles_step(vela_scene *scene, float dt, vela_error *error);
/* Emitters at and below the node leave no trail on its jump. Threads may call it at once. */
void vela_particles_teleport(vela_scene *scene, vela_node node);
void vela_particles_destroy(vela_scene *scene);

#endif
