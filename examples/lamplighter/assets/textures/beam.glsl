// The lighthouse's beam: a cone that fades with its vertices' colour, and towards its outline.
#pragma module fragment
void shine(in vec4 color, in vec3 world_normal, in vec3 eye_offset, out vec4 fragment_color)
{
    float facing = dot(normalize(world_normal), normalize(eye_offset));
    fragment_color = vec4(vec3(0.6, 0.4, 0.13) * color.r * facing * facing, 0.0);
}
