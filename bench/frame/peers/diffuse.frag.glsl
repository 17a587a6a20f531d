#version 450 core

in vec3 surface_normal;
flat in vec3 color;

uniform vec3 to_sun; // In the same space as the normal.
uniform float sun, ambient;

out vec4 result;

void main()
{
    result = vec4(color * (ambient + sun * max(dot(normalize(surface_normal), to_sun), 0)), 1);
}
