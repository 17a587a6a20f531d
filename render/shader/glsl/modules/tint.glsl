// Multiplies the base colour.

material uniform vec4 tint_color = vec4(1.0, 0.5, 0.2, 1.0);

#pragma module fragment
void apply_tint(inout vec4 base_color)
{
    base_color *= tint_color;
}
