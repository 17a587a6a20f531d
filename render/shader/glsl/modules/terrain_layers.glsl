// Finds a terrain's normal at each pixel, whatever the size of the chunk, and blends its layers.
// Little is left to the vertex stage, since each varying slows triangles that are as small as pixels.

#pragma module fragment
#include "direction.glsl"
#include "terrain.glsl"
#include "worlds.glsl"

// `terrain_relief` is the rise for each sample along X and Z, and then the height.
void find_terrain_normal(in vec2 terrain_sample, in uvec2 instance, out vec3 terrain_relief,
                         out mat2x3 tangents, out vec3 mesh_normal)
{
    vec2 samples = vec2(textureSize(vela_heights, 0)), uv = (terrain_sample + 0.5) / samples;
    vec2 footprint = fwidth(terrain_sample);
    float level = log2(max(sqrt(footprint.x * footprint.y), 1.0)), reach = exp2(level);
    vec2 from = max(terrain_sample - reach, 0.0), to = min(terrain_sample + reach, samples - 1.0);
    vec2 before = (from + 0.5) / samples, after = (to + 0.5) / samples;
    vec4 around = vec4(textureLod(vela_heights, vec2(before.x, uv.y), level).r,
                       textureLod(vela_heights, vec2(uv.x, before.y), level).r,
                       textureLod(vela_heights, vec2(after.x, uv.y), level).r,
                       textureLod(vela_heights, vec2(uv.x, after.y), level).r);
    vec2 rise = (around.zw - around.xy) / max(to - from, 1.0);
    terrain_relief = vec3(rise, dot(around, vec4(0.25)));

    mat3 axes = transpose(mat3(vela_worlds[instance.x]));
    vec3 along_x = axes[0] + axes[1] * rise.x, along_z = axes[2] + axes[1] * rise.y;
    vec3 normal = direction_of(cross(along_z, along_x));
    mesh_normal = dot(normal, axes[1]) < 0.0 ? -normal : normal;
    tangents = mat2x3(direction_of(along_x), -direction_of(along_z));
}

#pragma module fragment
#include "tangents.glsl"
#include "terrain.glsl"

material uniform sampler2D terrain_paint;
// Its tint, and then 0 if it is left out, 1 if it is plain, or 2 if it has a colour map.
material uniform vec4 terrain_color0, terrain_color1, terrain_color2, terrain_color3;
// Metalness, roughness, specular, and the scale of its normal map.
material uniform vec4 terrain_finish0, terrain_finish1, terrain_finish2, terrain_finish3;
material uniform sampler2D terrain_color_map0;
material uniform sampler2D terrain_color_map1;
material uniform sampler2D terrain_color_map2;
material uniform sampler2D terrain_color_map3;
material uniform sampler2D terrain_normal_map0;
material uniform sampler2D terrain_normal_map1;
material uniform sampler2D terrain_normal_map2;
material uniform sampler2D terrain_normal_map3;

struct Ground {
    mat2x3 tangents;
    vec3 normal;
    vec2 metres, across, down; // Where it is, and how that changes from pixel to pixel.
    vec3 color_sum, finish_sum, normal_sum;
};

float terrain_cover(vec4 color, vec4 place, float height, float slope)
{
    float soft = 0.02 * terrain_size.y;
    return min(color.a, 1.0) * smoothstep(-soft, soft, height - place.x) *
           smoothstep(-soft, soft, place.y - height) * smoothstep(-0.07, 0.07, slope - place.z);
}

void add_terrain_layer(inout Ground ground, float share, vec4 color, vec4 finish, float repeats,
                       sampler2D color_map, sampler2D normal_map)
{
    if (share <= 0.0)
        return;
    vec3 normal = ground.normal;
#ifdef TERRAIN_MAPS
    vec2 uv = ground.metres * repeats, across = ground.across * repeats, down = ground.down * repeats;
    if (finish.w != 0.0)
        normal = lean_normal(normal, ground.tangents, textureGrad(normal_map, uv, across, down), finish.w);
    if (color.a > 1.0)
        color.rgb *= textureGrad(color_map, uv, across, down).rgb;
#endif
    ground.color_sum += share * color.rgb;
    ground.finish_sum += share * finish.xyz;
    ground.normal_sum += share * normal;
}

void blend_terrain_layers(in vec2 terrain_sample, in vec3 terrain_relief, in mat2x3 tangents,
                          in vec3 mesh_normal, out vec4 base_color, out vec3 surface_normal,
                          out float metallic, out float roughness, out float specular,
                          out vec3 emission)
{
    vec2 cells = vec2(textureSize(vela_heights, 0) - 1), cell = terrain_size.xz / cells;
    float height = terrain_relief.z * terrain_size.y;
    float slope = atan(length(terrain_relief.xy * terrain_size.y / cell));
    vec3 cover = texture(terrain_paint, terrain_sample / cells).rgb *
                 vec3(terrain_cover(terrain_color1, terrain_place1, height, slope),
                      terrain_cover(terrain_color2, terrain_place2, height, slope),
                      terrain_cover(terrain_color3, terrain_place3, height, slope));
    vec3 clear = 1.0 - cover;
    vec4 shares = vec4(clear.x * clear.y * clear.z, cover.x * clear.y * clear.z, cover.y * clear.z, cover.z);

    // No derivative is taken of a material's value, which llvmpipe's helper fragments read as zero.
    Ground ground = Ground(tangents, mesh_normal, terrain_sample * cell, dFdx(terrain_sample) * cell,
                           dFdy(terrain_sample) * cell, vec3(0.0), vec3(0.0), vec3(0.0));
    add_terrain_layer(ground, shares.x, terrain_color0, terrain_finish0, terrain_place0.w,
                      terrain_color_map0, terrain_normal_map0);
    add_terrain_layer(ground, shares.y, terrain_color1, terrain_finish1, terrain_place1.w,
                      terrain_color_map1, terrain_normal_map1);
    add_terrain_layer(ground, shares.z, terrain_color2, terrain_finish2, terrain_place2.w,
                      terrain_color_map2, terrain_normal_map2);
    add_terrain_layer(ground, shares.w, terrain_color3, terrain_finish3, terrain_place3.w,
                      terrain_color_map3, terrain_normal_map3);
    base_color = vec4(ground.color_sum, 1.0);
    surface_normal = direction_of(ground.normal_sum);
    metallic = ground.finish_sum.x;
    roughness = ground.finish_sum.y;
    specular = ground.finish_sum.z;
    emission = vec3(0.0);
}
