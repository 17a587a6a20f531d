#version 450 compatibility

// OpenSceneGraph sets the fixed-function matrices and material faster than it does uniforms.

out vec3 surface_normal;
flat out vec3 color;

void main()
{
    gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
    surface_normal = mat3(gl_ModelViewMatrix) * gl_Normal;
    color = gl_FrontMaterial.diffuse.rgb;
}
