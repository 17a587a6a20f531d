// As vela_swarm_style and vela_swarm_puff.
struct Style {
    vec4 colors[3];
    vec3 sizes;
    float size_variation;
    vec3 extent;
    float lifetime;
    vec3 direction;
    float spread_cosine;
    vec3 gravity;
    float drag;
    float lifetime_variation, speed, speed_variation, brightness_variation;
    float turbulence, spin, fade_in, fade_out;
    float stretch, billow, softness, frame_rate;
    uint flags, flock, grid, cell;
};

struct Puff {
    vec3 position;
    float scale;
    vec3 stride;
    float age;
    vec3 inherited;
    float interval;
    vec4 rotation, last_rotation;
    uint count, seed, serial, style;
};

layout(std430) restrict readonly buffer ParticleStyles {
    Style styles[];
};

layout(std430) restrict readonly buffer ParticlePuffs {
    Puff puffs[];
};

layout(std430) restrict readonly buffer ParticleStarts {
    uint starts[];
};

uint puff_of(uint particle, uint puff_count)
{
    uint low = 0u, high = puff_count;
    while (high - low > 1u) {
        uint middle = (low + high) / 2u;
        if (starts[middle] <= particle)
            low = middle;
        else
            high = middle;
    }
    return low;
}
