// The KHR_materials extensions, from the innermost layer to the outermost.
#include "layer_values.glsl"

#pragma module vertex
vec4 two_uvs(mat2x4 first, mat2x4 second, mat4x2 uvs)
{
    return vec4(slot_uv(first, uvs), slot_uv(second, uvs));
}

void place_layers(in mat4x2 uvs, out vec4 specular_uvs, out vec4 transmission_uvs,
                  out vec4 sheen_uvs, out vec4 clearcoat_uvs, out vec2 clearcoat_normal_uv)
{
    specular_uvs = two_uvs(vela_specular_placement, vela_specular_color_placement, uvs);
    transmission_uvs = two_uvs(vela_transmission_placement, vela_thickness_placement, uvs);
    sheen_uvs = two_uvs(vela_sheen_color_placement, vela_sheen_roughness_placement, uvs);
    clearcoat_uvs = two_uvs(vela_clearcoat_placement, vela_clearcoat_roughness_placement, uvs);
    clearcoat_normal_uv = slot_uv(vela_clearcoat_normal_placement, uvs);
}

#pragma module vertex
void measure_node(in mat3x4 world, out vec3 node_scale)
{
    mat3 rows = mat3(world);
    node_scale = sqrt(rows[0] * rows[0] + rows[1] * rows[1] + rows[2] * rows[2]);
}

#pragma module fragment
#include "brdf.glsl"

// An index of zero stands for an infinite one, and so gives a reflectance of one.
void tint_specular(in vec4 specular_uvs, inout Surface surface)
{
    float ior = max(vela_ior, 0.0), amplitude = (ior - 1.0) / (ior + 1.0);
    vec3 tint = vela_specular_color * texture(vela_specular_color_map, specular_uvs.zw).rgb;
    surface.reflectance = clamp(amplitude * amplitude * tint, 0.0, 1.0);
    surface.specular *= texture(vela_specular_map, specular_uvs.xy).a;
}

#pragma module fragment TRANSMISSION
#include "brdf.glsl"
#include "surroundings.glsl"

#ifdef BEHIND
pass uniform sampler2D behind;
#endif

// Where nothing was drawn, there is the flat background, or else the sky.
vec3 seen_through(vec3 exit_point, vec3 ray, float roughness)
{
    vec3 beyond = surroundings_along(ray, roughness);
#ifdef BEHIND
    vec4 clip = vela_eye_to_clip * vec4(exit_point, 1.0);
    vec2 uv = clip.xy / max(clip.w, 1e-6) * 0.5 + 0.5;
    float level = roughness * float(textureQueryLevels(behind) - 1);
    // Four taps hide the corners of a coarse level's texels.
    vec2 reach = 0.5 * (exp2(level) - 1.0) / vec2(textureSize(behind, 0));
    vec2 across = vec2(reach.x, -reach.y);
    level = max(level - 0.5, 0.0);
    vec4 drawn = textureLod(behind, uv + reach, level) + textureLod(behind, uv - reach, level) +
                 textureLod(behind, uv + across, level) + textureLod(behind, uv - across, level);
    beyond = vela_background.rgb + beyond * (1.0 - vela_background.a);
    return 0.25 * drawn.rgb + beyond * max(1.0 - 0.25 * drawn.a, 0.0);
#else
    return beyond;
#endif
}

void transmit(in vec4 transmission_uvs, in vec3 eye_offset, in vec3 node_scale,
              inout Surface surface, inout Surroundings surroundings)
{
    float share = vela_transmission * texture(vela_transmission_map, transmission_uvs.xy).r;
    float thickness = vela_thickness * texture(vela_thickness_map, transmission_uvs.zw).g;
    float ior = vela_ior < 1.0 ? 1e4 : vela_ior;
    vec3 ray = thickness > 0.0 ? refract(-surface.view, surface.normal, 1.0 / ior) : -surface.view;
    vec3 path = ray * (thickness * dot(node_scale, vec3(1.0 / 3.0)));
    // With the index of air, even a rough surface turns no ray.
    surface.transmission_roughness = surface.roughness * min(2.0 * ior - 2.0, 1.0);
    surface.transmission = clamp(share, 0.0, 1.0);
    surface.unabsorbed = vec3(1.0);
    if (vela_attenuation_distance > 0.0)
        surface.unabsorbed = pow(clamp(vela_attenuation_color, 1e-20, 1.0),
                                 vec3(length(path) / vela_attenuation_distance));
    vec3 seen = seen_through(eye_offset + path, ray, surface.transmission_roughness);
    surroundings.diffuse =
        mix(surroundings.diffuse, seen * surface.unabsorbed, surface.transmission);
}

#pragma module fragment SHEEN
#include "brdf.glsl"
#include "surroundings.glsl"

void add_sheen(in vec4 sheen_uvs, inout Surface surface, inout Surroundings surroundings)
{
    float roughness = vela_sheen_roughness * texture(vela_sheen_roughness_map, sheen_uvs.zw).a;
    vec3 color = vela_sheen_color * texture(vela_sheen_color_map, sheen_uvs.xy).rgb;
    surface.sheen = clamp(color, 0.0, 1.0);
    surface.sheen_roughness = clamp(roughness, 0.15, 1.0);
    vec3 albedo = surface.sheen * min(sheen_albedo(surface), 1.0);
    surface.beneath *= 1.0 - largest(albedo);
    // Fibres gather light from far around, however smooth they are.
    float blur = mix(0.6, 1.0, surface.sheen_roughness);
    surroundings.layers += albedo * mirrored_surroundings(surface.normal, surface.view, blur);
}

#pragma module fragment CLEARCOAT
void start_coat_normal(in vec3 mesh_normal, out vec3 coat_normal)
{
    coat_normal = mesh_normal;
}

#pragma module fragment CLEARCOAT !TANGENTS
#include "tangents.glsl"

void derive_coat_tangents(in vec3 eye_offset, in vec2 clearcoat_normal_uv, in vec3 mesh_normal,
                          out mat2x3 coat_tangents)
{
    vec3 front = gl_FrontFacing ? mesh_normal : -mesh_normal;
    coat_tangents = derive_tangents(eye_offset, clearcoat_normal_uv, front);
}

#pragma module fragment CLEARCOAT TANGENTS
void share_tangents(in mat2x3 tangents, out mat2x3 coat_tangents)
{
    coat_tangents = tangents;
}

#pragma module fragment CLEARCOAT CLEARCOAT_NORMAL_MAP
#include "tangents.glsl"

void map_coat_normal(in vec2 clearcoat_normal_uv, in mat2x3 coat_tangents, inout vec3 coat_normal)
{
    float scale = gl_FrontFacing ? vela_clearcoat_normal_scale : -vela_clearcoat_normal_scale;
    coat_normal = lean_normal(coat_normal, coat_tangents,
                              texture(vela_clearcoat_normal_map, clearcoat_normal_uv), scale);
}

#pragma module fragment CLEARCOAT
#include "brdf.glsl"
#include "surroundings.glsl"

void add_clearcoat(in vec4 clearcoat_uvs, in vec3 coat_normal, inout Surface surface,
                   inout Surroundings surroundings, inout vec3 emission)
{
    float amount = vela_clearcoat * texture(vela_clearcoat_map, clearcoat_uvs.xy).r;
    float roughness =
        vela_clearcoat_roughness * texture(vela_clearcoat_roughness_map, clearcoat_uvs.zw).g;
    float fresnel =
        mix(DIELECTRIC_REFLECTANCE, 1.0, grazing_weight(dot(coat_normal, surface.view)));
    surface.coat = clamp(amount, 0.0, 1.0) * fresnel;
    surface.coat_roughness = clamp(roughness, 0.0, 1.0);
    surface.coat_normal = coat_normal;
    surface.beneath *= 1.0 - surface.coat;
    emission *= 1.0 - surface.coat;
    vec3 mirrored = mirrored_surroundings(coat_normal, surface.view, surface.coat_roughness);
    surroundings.layers = mix(surroundings.layers, mirrored, surface.coat);
}
