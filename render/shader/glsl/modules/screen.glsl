#pragma module vertex
// One triangle over the whole picture, as far away as can be.
void cover_screen(out vec2 screen_position, out vec4 clip_position)
{
    screen_position = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1;
    clip_position = vec4(screen_position, 0.0, 1.0);
}

#pragma module vertex
// (0, 0) is the bottom left corner.
void find_screen_uv(in vec2 screen_position, out vec2 uv)
{
    uv = screen_position * 0.5 + 0.5;
}
