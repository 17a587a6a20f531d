// Takes a camera's picture, which is premultiplied, to another picture or to a target.
layout(location = 0) uniform bool to_target; // It is not premultiplied, and has its top row first.
layout(location = 1) uniform bool covers;    // What the target holds shows through.
layout(location = 2) uniform bool as_bytes;  // OpenGL does not know that the target holds sRGB.
layout(location = 3) uniform bool opaque;    // Whatever alpha programs left in the picture.
uniform sampler2D overlay;
uniform sampler2D target;

in vec2 uv;
out vec4 color;

vec3 decode(vec3 bytes)
{
    return mix(bytes / 12.92, pow((bytes + 0.055) / 1.055, vec3(2.4)), step(0.04045, bytes));
}

vec3 encode(vec3 light)
{
    return mix(light * 12.92, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

void main()
{
    color = textureLod(overlay, vec2(uv.x, to_target ? 1.0 - uv.y : uv.y), 0.0);
    color.a = opaque ? 1.0 : color.a;
    if (!to_target)
        return;
    if (covers) {
        vec4 under = texelFetch(target, ivec2(gl_FragCoord.xy), 0);
        color += vec4(as_bytes ? decode(under.rgb) : under.rgb, 1.0) * under.a * (1.0 - color.a);
    }
    color.rgb = color.a > 0.0 ? min(color.rgb / color.a, 1.0) : vec3(0.0);
    if (as_bytes)
        color.rgb = encode(color.rgb);
}
