out vec3 normal, to_eye;

void main()
{
    normal = vela_normal_matrix * vela_normal;
    to_eye = -(vela_model_view * vec4(vela_position, 1.0)).xyz;
    gl_Position = vela_mvp * vec4(vela_position, 1.0);
}
