// One triangle over the whole picture, for a fragment stage that comes alone.
out vec2 uv; // (0, 0) is the bottom left corner.

void main()
{
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
