#pragma module fragment
void show_failure(out vec4 fragment_color)
{
    fragment_color = vec4(1.0, 0.0, 1.0, 1.0);
}
