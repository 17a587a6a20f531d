/* Matches what a program takes by name with the resources that its pass gives. */
#include "render/gl/gl.h"

/* VELA_PORT_COUNT if there is none. An image is written, and a texture is read. */
static uint32_t port_for(const vela_pass_desc *pass, const vela_gl_program_binding *need)
{
    bool texture = need->kind == VELA_UNIFORM_TEXTURE, image = need->kind == VELA_UNIFORM_IMAGE;
    for (uint32_t port = image ? VELA_PORT_WRITES : VELA_PORT_READS;
         port < (texture ? VELA_PORT_WRITES : VELA_PORT_COUNT); port++) {
        vela_mention given = vela_pass_mention(pass, port);
        if (given.resource && !strcmp(given.name, need->name))
            return port;
    }
    return VELA_PORT_COUNT;
}

static const struct texture_type {
    const char *suffix;
    GLenum samplers[2], images[2]; /* For fractions, and for whole numbers. */
    GLenum shadow;
} texture_types[] = {{"2D",
                      {GL_SAMPLER_2D, GL_UNSIGNED_INT_SAMPLER_2D},
                      {GL_IMAGE_2D, GL_UNSIGNED_INT_IMAGE_2D},
                      GL_SAMPLER_2D_SHADOW},
                     {"2DMS",
                      {GL_SAMPLER_2D_MULTISAMPLE, GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE},
                      {GL_IMAGE_2D_MULTISAMPLE}},
                     {"2DArray",
                      {GL_SAMPLER_2D_ARRAY, GL_UNSIGNED_INT_SAMPLER_2D_ARRAY},
                      {GL_IMAGE_2D_ARRAY, GL_UNSIGNED_INT_IMAGE_2D_ARRAY},
                      GL_SAMPLER_2D_ARRAY_SHADOW},
                     {"Cube",
                      {GL_SAMPLER_CUBE, GL_UNSIGNED_INT_SAMPLER_CUBE},
                      {GL_IMAGE_CUBE, GL_UNSIGNED_INT_IMAGE_CUBE},
                      GL_SAMPLER_CUBE_SHADOW}};

static const struct texture_type *type_of(const vela_resource_desc *shape)
{
    return &texture_types[shape->cube ? 3 : shape->layers ? 2 : shape->multisampled];
}

static bool is_multisampled(const vela_gl_program_binding *need)
{
    return need->type == GL_SAMPLER_2D_MULTISAMPLE ||
           need->type == GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE;
}

static bool compares(const vela_gl_program_binding *need, const vela_resource_desc *shape)
{
    return shape->format == VELA_FORMAT_DEPTH32F && need->type == type_of(shape)->shadow;
}

/* It gives one where the reference is as near as what is stored, or nearer. */
static GLuint comparison_sampler(vela_gl *gl)
{
    const GladGLContext *api = &gl->api;
    if (!gl->comparison) {
        api->CreateSamplers(1, &gl->comparison);
        api->SamplerParameteri(gl->comparison, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        api->SamplerParameteri(gl->comparison, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
        api->SamplerParameteri(gl->comparison, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        api->SamplerParameteri(gl->comparison, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        api->SamplerParameteri(gl->comparison, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    return gl->comparison;
}

static bool check_type(const vela_gl_program_binding *need, const vela_resource_desc *shape,
                       vela_error *error)
{
    bool image = need->kind == VELA_UNIFORM_IMAGE;
    if (shape->bytes ? image || need->kind == VELA_UNIFORM_TEXTURE
                     : need->kind > VELA_UNIFORM_IMAGE)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "its program takes '%s' as a %s", need->name,
                         shape->bytes ? "texture, not a buffer" : "buffer, not a texture");
    if (shape->bytes)
        return shape->bytes >= need->least_bytes ||
               vela_fail(error, VELA_ERROR_ARGUMENT, "'%s' has %u bytes, and its program needs %u",
                         need->name, shape->bytes, need->least_bytes);
    const struct texture_type *type = type_of(shape);
    bool whole = vela_format_is_whole(shape->format);
    return need->type == (image ? type->images : type->samplers)[whole] || compares(need, shape) ||
           vela_fail(error, VELA_ERROR_ARGUMENT, "its program must declare '%s' as %s%s%s%s",
                     need->name, whole ? "u" : "", image ? "image" : "sampler", type->suffix,
                     shape->multisampled ? ", under #ifdef MULTISAMPLED" : "");
}

static bool fail_missing(const vela_gl_program_binding *need, vela_error *error)
{
    static const char *const lists[] = {"reads", "writes", "reads", "reads or writes"};
    return vela_fail(error, VELA_ERROR_NOT_FOUND,
                     "its program uses '%s', which is not among its %s", need->name,
                     lists[need->kind]);
}

bool vela_gl_check_needs(const vela_gl *gl, const vela_pass_desc *pass,
                         const vela_gl_program *program, vela_error *error)
{
    for (uint32_t i = 0; i < program->bindings.count; i++) {
        const vela_gl_program_binding *need = &program->bindings.items[i];
        uint32_t port = port_for(pass, need);
        if (port == VELA_PORT_COUNT)
            return fail_missing(need, error);
        vela_resource_desc shape =
            vela_pipeline_resource(gl->pipeline, vela_pass_mention(pass, port).resource)->desc;
        shape.multisampled &= gl->samples ? gl->samples > 1 : is_multisampled(need);
        if (!check_type(need, &shape, error))
            return false;
    }
    return true;
}

bool vela_gl_bind_needs(vela_gl *gl, const vela_gl_step *step, const vela_gl_program *program,
                        vela_error *error)
{
    const GladGLContext *api = &gl->api;
    for (uint32_t i = 0; i < program->bindings.count; i++) {
        const vela_gl_program_binding *need = &program->bindings.items[i];
        uint32_t port = port_for(&step->step->work->pass, need);
        if (port == VELA_PORT_COUNT || !step->links.resources[port])
            return fail_missing(need, error);
        const vela_resource *resource = step->links.resources[port];
        if (!check_type(need, &resource->shape, error))
            return false;
        if (need->kind == VELA_UNIFORM_TEXTURE)
            api->BindSampler(need->number,
                             compares(need, &resource->shape) ? comparison_sampler(gl) : 0);
        if (need->kind == VELA_UNIFORM_TEXTURE)
            api->BindTextureUnit(need->number, resource->gl_name);
        else if (need->kind == VELA_UNIFORM_IMAGE)
            api->BindImageTexture(need->number, resource->gl_name,
                                  vela_gl_level(resource, step->step->uses[port]), GL_TRUE, 0,
                                  GL_READ_WRITE, vela_gl_resource_format(resource));
        else
            api->BindBufferBase(need->kind == VELA_UNIFORM_BLOCK ? GL_UNIFORM_BUFFER
                                                                 : GL_SHADER_STORAGE_BUFFER,
                                need->number, resource->gl_name);
    }
    return true;
}
