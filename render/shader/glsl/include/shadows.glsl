// How much of a light reaches a point, from zero to one. `shadow` is the light's own field.
float shadow_of(uint shadow, vec3 eye_offset, vec3 normal)
{
    return 1.0;
}
