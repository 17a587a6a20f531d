layout(local_size_x = 8, local_size_y = 8) in;

layout(rgba16f) writeonly uniform image2D marble;

void main()
{
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 at = vec2(texel) / vec2(imageSize(marble)) * radians(360.0);
    for (float wave = 2.0; wave < 40.0; wave *= 2.0)
        at += sin(at.yx * wave) * 0.7 / wave;
    float vein = pow(abs(sin(2.0 * at.x + at.y)), 0.4);
    imageStore(marble, texel, vec4(mix(vec3(0.0, 0.08, 0.06), vec3(0.8, 0.78, 0.7), vein), 1.0));
}
