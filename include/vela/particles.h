/* Particles: fire, smoke, sparks, rain and debris (docs/particles.md). They are not nodes, and
 * cannot be read or touched once born. Threads and handles are as in scene.h. */
#ifndef VELA_PARTICLES_H
#define VELA_PARTICLES_H

#include <vela/scene.h>

VELA_BEGIN_DECLARATIONS

#define VELA_MAX_PARTICLES (1u << 21) /* Of one emitter or burst, and in one camera's view. */

/* Where particles are born, about the node's origin. */
typedef enum vela_emitter_shape {
    VELA_EMITTER_SPHERE, /* Within `radius`; with none, a point. */
    VELA_EMITTER_DISC,   /* Within `radius`, in the XZ plane. */
    VELA_EMITTER_RING,   /* On the edge of that disc. */
    VELA_EMITTER_BOX,    /* Within `box`. */
} vela_emitter_shape;

/* Zero gives the default for each field. Lengths and directions are in the node's space. A
 * variation is the share, from 0 to 1, by which a particle's value may fall short at random. */
typedef struct vela_emitter {
    /* When they are born. */
    float rate;           /* In a second. */
    float rate_per_metre; /* More, for each metre that the node moves. */
    uint32_t burst;       /* At once, when it starts. */
    float burst_interval; /* Seconds after which that repeats. Default: never. */
    float duration;       /* Seconds after which it stops. Default: never. */
    bool stopped;         /* None are born. Clearing it starts the emitter anew. */
    bool prewarm;         /* It starts as if it had run for a lifetime. */

    /* How they move. */
    bool local; /* They go with the node, rather than being left behind in the world. */
    vela_emitter_shape shape;
    float radius;
    vela_vec3 box;                      /* Its sides. */
    float lifetime, lifetime_variation; /* Seconds. Default: 1. */
    vela_vec3 direction;                /* Of any length. Default: away from the origin. */
    float spread;                       /* Radians by which they may stray from it, up to pi. */
    float speed, speed_variation;
    float inherit;     /* The share of the node's velocity that they start with. */
    vela_vec3 gravity; /* An acceleration in the world: weight, lift or wind. */
    float drag;        /* Their speed falls by a factor of e in 1 / `drag` seconds. */
    float turbulence;  /* Metres by which they wander from their path. */
    float spin;        /* The most radians in a second, either way. They start at any angle. */

    /* How they look. Of each three values over a life, the middle and the end may be left out. */
    float size, middle_size, end_size; /* Metres across. Default: 0.1. Negative is none. */
    float size_variation;
    vela_vec4 color, middle_color, end_color; /* Linear, and may exceed one. Default: white. */
    float brightness_variation;
    float fade_in, fade_out; /* Shares of a life. Default: 0 and 0.5. Negative is none. */
    bool additive;           /* They add light and hide nothing. */
    bool lit;                /* By the sky and the lights, with their shadows. */
    bool flat;               /* They lie in the node's XZ plane, rather than face the camera. */
    float stretch;           /* They trail behind by so many seconds of their motion. */
    float billow;            /* From 0 to 1: how far each is broken up like a cloud. */
    /* Metres over which they fade before a surface. Default: half their size, or none if they are
     * flat. Negative is none. */
    float softness;
    vela_asset texture;     /* Default: a soft round spot. */
    uint32_t columns, rows; /* Of a flip-book in the texture, up to 255 each. */
    float frame_rate;       /* It loops at this rate. Default: it plays once in a life. */
    vela_asset mesh;        /* Drawn in place of a square, and scaled by the size. */
    uint32_t layers;        /* Default: the node's, or for a burst VELA_LAYER_DEFAULT. */
    uint32_t seed;          /* Default: another each time that it starts. */
} vela_emitter;

/* Adds or replaces the component, or with NULL removes it. Particles that are already born keep
 * their settings and live on, as they do when the node is destroyed. Fails, naming the field, on a
 * value out of range or an asset of the wrong type, and past VELA_MAX_PARTICLES. */
bool vela_node_set_emitter(vela_scene *scene, vela_node node, const vela_emitter *emitter,
                           vela_error *error);
/* The node's emitter, to change, or NULL. It lasts as pointers do in component.h. A value that the
 * function above would refuse is logged, and stops the emitter until it is mended. */
vela_emitter *vela_node_emitter(vela_scene *scene, vela_node node);

/* Throws out `count` particles at a place in the world, with no node and nothing to clean up. The
 * emitter is copied, and its fields on when they are born are ignored. Its assets are not kept
 * loaded. Needs the scene to itself, and fails as vela_node_set_emitter does. */
bool vela_particles_burst(vela_scene *scene, const vela_emitter *emitter, vela_vec3 position,
                          uint32_t count, vela_error *error);
/* The same from a node's emitter, even a stopped one, where the node is now. Fails if it has none.
 */
bool vela_node_burst(vela_scene *scene, vela_node node, uint32_t count, vela_error *error);

/* How many were born less than their `lifetime` ago from a node, or if it is null in the scene. */
uint64_t vela_particles_count(const vela_scene *scene, vela_node node);
/* Removes all particles, and has the emitters start anew. Needs the scene to itself. */
void vela_particles_clear(vela_scene *scene);

VELA_END_DECLARATIONS

#endif
