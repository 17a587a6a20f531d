// The light from all around: the sky's, or else the view's even ambient.
#include "frame.glsl"
#ifndef FLAT_AMBIENT
#include "sky.glsl"
#endif

// What reaches a surface from there.
struct Surroundings {
    vec3 diffuse, mirrored;
    vec3 layers; // What the layers over the surface send to the eye.
};

vec3 diffuse_surroundings(vec3 normal)
{
#ifdef FLAT_AMBIENT
    return vela_ambient;
#else
    return sky_irradiance(normal);
#endif
}

vec3 surroundings_along(vec3 ray, float roughness)
{
#ifdef FLAT_AMBIENT
    return vela_ambient;
#else
    return sky_radiance(ray, roughness);
#endif
}

// The rougher a surface, the nearer to its normal is the middle of what it mirrors.
vec3 mirrored_surroundings(vec3 normal, vec3 view, float roughness)
{
    float alpha = roughness * roughness;
    return surroundings_along(mix(reflect(-view, normal), normal, alpha * alpha), roughness);
}
