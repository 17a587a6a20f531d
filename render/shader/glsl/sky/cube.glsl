// The middle of a texel on the cube from -1 to 1. Its z is the face, in OpenGL's order.
vec3 cube_point(ivec3 texel, int side)
{
    vec2 p = (vec2(texel.xy) + 0.5) * (2.0 / float(side)) - 1.0;
    float way = (texel.z & 1) == 0 ? 1.0 : -1.0;
    return texel.z < 2   ? vec3(way, -p.y, -way * p.x)
           : texel.z < 4 ? vec3(p.x, way, way * p.y)
                         : vec3(way * p.x, -p.y, way);
}

// As a half float can hold it. One NaN would spread through all of the blurred levels.
vec4 storable(vec3 light)
{
    return vec4(clamp(mix(light, vec3(0.0), isnan(light)), 0.0, 60000.0), 1.0);
}
