uniform vec3 glow_color = vec3(1.0);

in vec3 normal, to_eye;
out vec4 color;

void main()
{
    float rim = 1.0 - abs(dot(normalize(normal), normalize(to_eye)));
    color = vec4(glow_color * rim * rim * (1.0 + 0.3 * vela_sin_time), 0.0);
}
