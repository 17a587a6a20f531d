uniform sampler2D picture;
uniform float strength = 1.6; // Or the value /vignette/strength.

in vec2 uv;
out vec4 color;

void main()
{
    vec2 offset = uv - 0.5;
    color = texture(picture, uv);
    color.rgb *= pow(max(1.0 - strength * dot(offset, offset), 0.0), 2.0);
}
