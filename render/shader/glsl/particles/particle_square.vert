// Six vertices for each particle.
#include "particle_square.glsl"

void main()
{
    Particle particle = particles[particle_number(uint(gl_VertexID) / 6u)];
    int vertex = gl_VertexID % 6;
    vec2 corner = 2.0 * vec2((0x32 >> vertex) & 1, (0x2c >> vertex) & 1) - 1.0;
    vec3 point = particle.middle + unpack_axes(particle.axes) * corner;
    gl_Position = vela_eye_to_clip * vec4(point, 1.0);
    spot = vec3(corner, -dot(point, vela_back));
    tones = particle.tones;
    if (flock.z == 0u) // There is no depth to be soft against.
        tones.w &= 0xffffu;
    traits = uvec4(particle.haze, particle.flags, particle.light);
#ifdef BASE_COLOR_MAP
    pages = uvec2(particle.frames, particle.cell);
#endif
}
