// As normalize, but for the zero vector, which stays zero.
vec3 direction_of(vec3 v)
{
    return v * inversesqrt(max(dot(v, v), 1e-37));
}
