/* The particles that one camera sees: their clouds, which take their turn in the /blend queue, and
 * the tables from which the GPU works each particle out. */
#ifndef VELA_RENDER_PARTICLES_SWARM_H
#define VELA_RENDER_PARTICLES_SWARM_H

#include "render/frame/queues.h"
#include "scene/particles/particles.h"

enum {
    VELA_SWARM_TEXTURES = 8, /* As in quad_textures.glsl. */
};

/* These, and the two structs that follow, are also in particle_tables.glsl. */
typedef enum vela_style_flag {
    VELA_STYLE_ADDITIVE = 1 << 0,
    VELA_STYLE_LIT = 1 << 1,
    VELA_STYLE_FLAT = 1 << 2,
    VELA_STYLE_MESH = 1 << 3,
    VELA_STYLE_SLOT = 1 << 4,  /* Times one more than its texture's place in the flock. */
    VELA_STYLE_SHAPE = 1 << 8, /* Times its vela_emitter_shape. */
} vela_style_flag;

typedef struct vela_swarm_style {
    vela_vec4 colors[3];
    vela_vec3 sizes;
    float size_variation;
    vela_vec3 extent; /* Half of its shape. */
    float lifetime;
    vela_vec3 direction;
    float spread_cosine;
    vela_vec3 gravity;
    float drag;
    float lifetime_variation, speed, speed_variation, brightness_variation;
    float turbulence, spin, fade_in, fade_out;
    float stretch, billow, softness, frame_rate;
    uint32_t flags, flock;
    uint32_t grid, cell; /* Two sides of 16 bits each: in frames, and of a frame in texels. */
} vela_swarm_style;

typedef struct vela_swarm_puff {
    vela_vec3 position; /* From the eye. */
    float scale;
    vela_vec3 stride; /* From each birthplace to the next. */
    float age;
    vela_vec3 inherited;
    float interval;
    vela_quat rotation, last_rotation;
    uint32_t count, seed, serial, style;
} vela_swarm_puff;

/* Neighbouring clouds that one call draws, and whose particles are sorted together. */
typedef struct vela_flock {
    vela_range clouds;    /* Among the swarm's keys. */
    vela_range particles; /* Among the camera's. */
    bool sorted;
    bool crowded;     /* It has so many that only add light that it is not worth sorting. */
    uint32_t mesh;    /* A record of the catalog, or zero. */
    vela_asset asset; /* What that was found for. */
    uint32_t texture_count;
    vela_asset textures[VELA_SWARM_TEXTURES];
} vela_flock;

/* A zeroed one is empty. */
typedef struct vela_swarm {
    VELA_ARRAY(vela_sort_item) keys; /* Of the clouds in view, farthest first. */
    VELA_ARRAY(vela_flock) flocks;
    VELA_ARRAY(vela_swarm_style) styles; /* One for each key. */
    VELA_ARRAY(vela_swarm_puff) puffs;   /* Those of sorted flocks come first. */
    vela_indices starts;                 /* The first particle of each puff. */
    uint32_t count, sorted_count;
} vela_swarm;

/* Has the catalog upload the textures and meshes of the scene's particles. */
bool vela_swarm_need_content(const vela_scene *scene, vela_catalog *catalog, vela_error *error);

/* Finds the keys, for the queues to take as guests. */
bool vela_swarm_cull(vela_swarm *swarm, const vela_scene *scene, const vela_catalog *catalog,
                     const vela_viewpoint *viewpoint, bool culling, vela_error *error);
/* Once the queues are filled: makes the rest, and has each call for guests name its flocks. */
void vela_swarm_gather(vela_swarm *swarm, const vela_scene *scene, const vela_catalog *catalog,
                       const vela_viewpoint *viewpoint, vela_queues *queues, vela_jobs *jobs);
void vela_swarm_free(const vela_allocator *allocator, vela_swarm *swarm);

/* What a particle draws of a piece of its mesh. It may have no indices. */
static inline vela_level vela_swarm_level(const vela_piece *piece)
{
    if (piece->topology != VELA_TRIANGLES)
        return (vela_level){0};
    return piece->authored && piece->levels
               ? piece->levels[0]
               : (vela_level){piece->part.first_index, piece->part.index_count,
                              .first_vertex = piece->part.first_vertex};
}

#endif
