// The light on sprites that are lit.
frame uniform vec3 sprites_ambient = vec3(0.1);

// As vela_flat_light.
struct FlatLight {
    vec2 position;
    float height, range;
    vec3 color;
    float cone_offset;
    vec2 cone;
};

layout(std430) restrict readonly buffer QuadLights {
    FlatLight flat_lights[];
};

// As vela_light_grid.
layout(std430) restrict readonly buffer QuadLightGrid {
    vec2 grid_corner, cells_per_metre;
    uint grid_side, cell_words;
    uint cells[];
};

// With a normal of zero, the way that light falls makes no difference.
vec3 light_at(vec2 point, vec3 normal)
{
    uvec2 cell = uvec2(clamp((point - grid_corner) * cells_per_metre, 0.0, float(grid_side - 1u)));
    uint first = (cell.y * grid_side + cell.x) * cell_words;
    vec3 sum = sprites_ambient;
    for (uint word = 0u; word < cell_words; word++) {
        for (uint bits = cells[first + word]; bits != 0u; bits &= bits - 1u) {
            FlatLight light = flat_lights[32u * word + uint(findLSB(bits))];
            vec2 way = point - light.position;
            float away = length(way), reach = min(away / light.range, 1.0);
            float fade = 1.0 - reach * reach;
            float cone = clamp(dot(way, light.cone) / max(away, 1e-6) + light.cone_offset, 0.0, 1.0);
            float facing = normal == vec3(0.0)
                               ? 1.0
                               : max(dot(normal, normalize(vec3(-way, light.height))), 0.0);
            sum += light.color * (fade * fade * cone * facing);
        }
    }
    return sum;
}
