// Makes the outline glow.

material uniform vec3 rim_color = vec3(0.2, 0.6, 2.0);
material uniform float rim_power = 3.0;

#pragma module fragment
void add_rim(in vec3 surface_normal, in vec3 eye_offset, inout vec3 radiance)
{
    float facing = abs(dot(surface_normal, normalize(eye_offset)));
    radiance += rim_color * pow(max(1.0 - facing, 1e-4), rim_power);
}
