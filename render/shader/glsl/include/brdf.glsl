// The metallic-roughness model of glTF 2.0, appendix B, with KHR_materials_specular's factor.

const float PI = 3.14159265, DIELECTRIC_REFLECTANCE = 0.04;

struct Surface {
    vec3 color, normal, view;
    float metallic, roughness, specular;
};

float facing(Surface surface)
{
    return clamp(dot(surface.normal, surface.view), 1e-4, 1.0);
}

// The share of a light's illuminance that goes towards the eye.
vec3 scatter(Surface surface, vec3 to_light)
{
    float n_dot_l = max(dot(surface.normal, to_light), 0.0);
#ifdef MATTE
    return surface.color * (n_dot_l / PI);
#else
    vec3 halfway = normalize(to_light + surface.view + 1e-7);
    float n_dot_v = facing(surface), n_dot_h = clamp(dot(surface.normal, halfway), 0.0, 1.0);
    // A perfect mirror would show a point of light in no pixel at all.
    float alpha = max(surface.roughness * surface.roughness, 0.004), alpha2 = alpha * alpha;
    float spread = n_dot_h * n_dot_h * (alpha2 - 1.0) + 1.0;
    float masking = n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha2)) +
                    n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, alpha2));
    vec3 gloss = vec3(alpha2 / (2.0 * PI * spread * spread * masking));

    float away = max(1.0 - abs(dot(surface.view, halfway)), 0.0);
    float grazing = away * away * away * away * away;
    float fresnel = surface.specular * mix(DIELECTRIC_REFLECTANCE, 1.0, grazing);
    vec3 dielectric = mix(surface.color / PI, gloss, fresnel);
    vec3 metal = gloss * mix(surface.color, vec3(1.0), grazing);
    return mix(dielectric, metal, surface.metallic) * n_dot_l;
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
