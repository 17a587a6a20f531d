// Lights blades and petals as if they were the ground, so that neither side of one is dark.
#pragma module fragment
void face_the_sky(inout vec3 surface_normal, inout vec3 mesh_normal)
{
    surface_normal = mesh_normal = normalize(vec3(-0.12, 1.0, 0.05));
}
