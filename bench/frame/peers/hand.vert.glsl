#version 450 core

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in uint number;

struct Instance {
    mat3x4 world_rows;
    vec4 color;
};

layout(std430, binding = 0) restrict readonly buffer Instances {
    Instance instances[];
};

uniform mat4 view_projection;

out vec3 surface_normal;
flat out vec3 color;

void main()
{
    mat3x4 world_rows = instances[number].world_rows;
    gl_Position = view_projection * vec4(vec4(position, 1) * world_rows, 1);
    surface_normal = vec4(normal, 0) * world_rows;
    color = instances[number].color.rgb;
}
