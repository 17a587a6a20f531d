// The lights in view.
#include "frame.glsl"

// As vela_light_values.
struct Light {
    vec3 position;
    float inverse_range_squared;
    vec3 back;
    float cone_scale;
    vec3 color;
    float cone_offset;
    float ball_distance, ball_radius;
    uint shadow;
};

frame layout(std430) restrict readonly buffer VelaLights {
    Light vela_lights[];
};

frame uniform uint vela_directional_light_count, vela_light_count; // The directional come first.

// The view is cut into columns, rows and slices, which are all called bands. Each has a bit for
// every local light that touches it, so a cluster's lights are those that its three bands share.
// Above those words it has a summary, with a bit for each word that is not empty.
const uint CLUSTER_COLUMNS = 64u, CLUSTER_SLICES = 128u;
const uint CLUSTER_BANDS = 2u * CLUSTER_COLUMNS + CLUSTER_SLICES, SUMMARY_WORDS = 32u;

// The depth of the nearest light, and how much farther the last lies. Slices thicken in between.
frame uniform vec2 vela_light_depths;

uint words_per_band()
{
    return (vela_light_count - vela_directional_light_count + 31u) / 32u;
}
