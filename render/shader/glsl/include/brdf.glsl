// The metallic-roughness model of glTF 2.0, appendix B, with the layers of its extensions.
#include "frame.glsl"

const float PI = 3.14159265, DIELECTRIC_REFLECTANCE = 0.04;

struct Surface {
    vec3 color, normal, view;
    float metallic, roughness, specular;
    // The rest is left alone unless vela/layers.glsl is in the graph.
    vec3 reflectance; // Of what is not metal, seen head on.
    float transmission, transmission_roughness;
    vec3 unabsorbed; // Of the light that goes through.
    vec3 sheen;
    float sheen_roughness;
    float coat, coat_roughness; // `coat` is the share of light that the clear coat mirrors.
    vec3 coat_normal;
    float beneath; // The share that gets through the sheen and the coat.
};

// `finish` is its metalness, roughness and specular factor.
Surface plain_surface(vec3 color, vec3 normal, vec3 eye_offset, vec3 finish)
{
    vec3 view = vela_orthographic ? vela_back : normalize(-eye_offset);
    return Surface(color, normal, view, finish.x, finish.y, finish.z, vec3(DIELECTRIC_REFLECTANCE),
                   0.0, 0.0, vec3(1.0), vec3(0.0), 1.0, 0.0, 0.0, normal, 1.0);
}

float largest(vec3 color)
{
    return max(color.r, max(color.g, color.b));
}

float facing(Surface surface)
{
    return clamp(dot(surface.normal, surface.view), 1e-4, 1.0);
}

// Schlick's weight of the reflectance at a grazing angle.
float grazing_weight(float cosine)
{
    float away = max(1.0 - abs(cosine), 0.0);
    return away * away * away * away * away;
}

// GGX facets that mirror all light, times the cosine of its angle.
float gloss_lobe(vec3 normal, vec3 view, vec3 to_light, float roughness)
{
    float n_dot_l = max(dot(normal, to_light), 0.0), n_dot_v = clamp(dot(normal, view), 1e-4, 1.0);
    float n_dot_h = clamp(dot(normal, normalize(to_light + view + 1e-7)), 0.0, 1.0);
    // A perfect mirror would show a point of light in no pixel at all.
    float alpha = max(roughness * roughness, 0.004), alpha2 = alpha * alpha;
    float spread = n_dot_h * n_dot_h * (alpha2 - 1.0) + 1.0;
    float masking = n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha2)) +
                    n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, alpha2));
    return n_dot_l * alpha2 / (2.0 * PI * spread * spread * masking);
}

// The integral of the fibres' lobe below, to within 0.05 for a roughness of 0.15 or more. It passes
// one at the very edge of a smooth surface.
float sheen_albedo(Surface surface)
{
    float n_dot_v = facing(surface), roughness = surface.sheen_roughness;
    return exp((0.146 - 1.252 * n_dot_v) / roughness - 0.708 * roughness - 0.233 * sqrt(n_dot_v));
}

// Upright fibres: the distribution of Estevez and Kulla, with Ashikhmin's visibility.
float sheen_lobe(Surface surface, vec3 halfway, float n_dot_l)
{
    float power = 1.0 / (surface.sheen_roughness * surface.sheen_roughness);
    float n_dot_h = dot(surface.normal, halfway), n_dot_v = facing(surface);
    float fibres = (2.0 + power) * pow(max(1.0 - n_dot_h * n_dot_h, 1e-6), 0.5 * power) / (2.0 * PI);
    return n_dot_l * fibres /
           (4.0 * (n_dot_l + n_dot_v - n_dot_l * n_dot_v) * max(sheen_albedo(surface), 1.0));
}

// The share of a light's illuminance that goes towards the eye.
vec3 scatter(Surface surface, vec3 to_light)
{
    float n_dot_l = max(dot(surface.normal, to_light), 0.0);
#ifdef MATTE
    return surface.color * (n_dot_l / PI);
#else
    vec3 halfway = normalize(to_light + surface.view + 1e-7);
    float gloss = gloss_lobe(surface.normal, surface.view, to_light, surface.roughness);
    float grazing = grazing_weight(dot(surface.view, halfway));
    vec3 fresnel = surface.specular * mix(surface.reflectance, vec3(1.0), grazing);
    vec3 within = vec3((1.0 - largest(fresnel)) * n_dot_l / PI);
#ifdef TRANSMISSION // A light behind shows as its mirror image in front would.
    vec3 image = reflect(to_light, surface.normal);
    float through = gloss_lobe(surface.normal, surface.view, image, surface.transmission_roughness);
    float lost = mix(largest(surface.reflectance), 1.0, grazing_weight(facing(surface)));
    through *= 1.0 - surface.specular * lost;
    within = mix(within, through * surface.unabsorbed, surface.transmission);
#endif
    vec3 metal = gloss * mix(surface.color, vec3(1.0), grazing);
    vec3 share = mix(surface.color * within + fresnel * gloss, metal, surface.metallic);
    share *= surface.beneath;
#ifdef SHEEN
    share += surface.sheen * ((1.0 - surface.coat) * sheen_lobe(surface, halfway, n_dot_l));
#endif
#ifdef CLEARCOAT
    share += surface.coat *
             gloss_lobe(surface.coat_normal, surface.view, to_light, surface.coat_roughness);
#endif
    return share;
#endif
}

// The share of an even light that is mirrored, given vela_specular_response. Light that leaves
// after several bounces between facets is a geometric series (Fdez-Aguera, 2019).
vec3 mirrored_share(vec3 reflectance, vec2 response)
{
    vec3 once = reflectance * response.x + response.y;
    vec3 mean_fresnel = mix(reflectance, vec3(1.0), 1.0 / 21.0);
    return once / (1.0 - mean_fresnel * (1.0 - response.x - response.y));
}
