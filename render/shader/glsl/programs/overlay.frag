// Lays one camera's premultiplied picture over another's.
layout(location = 0) uniform bool upside_down;
uniform sampler2D overlay;

in vec2 uv;
out vec4 color;

void main()
{
    color = textureLod(overlay, vec2(uv.x, upside_down ? 1.0 - uv.y : uv.y), 0.0);
}
