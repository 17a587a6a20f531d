/* Draws flocks of particles that have been prepared. */
#include "base/containers/hash.h"
#include "render/gl/particles/particles.h"

#include <math.h>

enum {
    FLOCK_LOCATION = 0, /* These are as in the shaders. */
    TINT_LOCATION = 1,
    STRAIGHT_LOCATION = 8,
    SQUARE_VERTICES = 6,
    NOISE_SIDE = 128,
    NOISE_LEVELS = 8,
};

static float lattice(uint32_t x, uint32_t y, uint32_t cells)
{
    uint32_t place[] = {x % cells, y % cells, cells};
    return (float)(vela_hash_bytes(place, sizeof place) >> 48) / UINT16_MAX - 0.5f;
}

/* Smooth, from -0.5 to 0.5, and it tiles. */
static float octave(uint32_t x, uint32_t y, uint32_t cells)
{
    uint32_t side = NOISE_SIDE / cells, column = x / side, row = y / side;
    float u = (float)(x % side) / (float)side, v = (float)(y % side) / (float)side;
    u *= u * (3 - 2 * u);
    v *= v * (3 - 2 * v);
    return (1 - v) * ((1 - u) * lattice(column, row, cells) + u * lattice(column + 1, row, cells)) +
           v * ((1 - u) * lattice(column, row + 1, cells) +
                u * lattice(column + 1, row + 1, cells));
}

static GLuint noise_texture(vela_gl *gl)
{
    GLuint *name = &gl->particle_noise;
    if (*name)
        return *name;
    uint8_t texels[NOISE_SIDE][NOISE_SIDE];
    for (uint32_t y = 0; y < NOISE_SIDE; y++) {
        for (uint32_t x = 0; x < NOISE_SIDE; x++) {
            float value = 0.5f + 0.6f * octave(x, y, 8) + 0.36f * octave(x, y, 16) +
                          0.2f * octave(x, y, 32) + 0.08f * octave(x, y, 64);
            texels[y][x] = (uint8_t)(255 * fminf(fmaxf(value, 0), 1));
        }
    }
    gl->api.CreateTextures(GL_TEXTURE_2D, 1, name);
    gl->api.TextureStorage2D(*name, NOISE_LEVELS, GL_R8, NOISE_SIDE, NOISE_SIDE);
    gl->api.TextureSubImage2D(*name, 0, 0, 0, NOISE_SIDE, NOISE_SIDE, GL_RED, GL_UNSIGNED_BYTE,
                              texels);
    gl->api.GenerateTextureMipmap(*name);
    gl->api.TextureParameteri(*name, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return *name;
}

static void bind_textures(vela_gl *gl, const vela_gl_step *step, const vela_gl_program *program,
                          const vela_flock *flock)
{
    const vela_resource *depth = step->links.resources[VELA_PORT_DEPTH];
    for (uint32_t i = 0; i < program->bindings.count; i++) {
        const vela_gl_program_binding *need = &program->bindings.items[i];
        GLuint name = 0;
        if (need->kind != VELA_UNIFORM_TEXTURE)
            continue;
        if (!strcmp(need->name, "particle_noise")) {
            name = noise_texture(gl);
        } else if (!strcmp(need->name, "particle_depth")) {
            name = depth ? depth->gl_name : 0;
        } else {
            uint32_t slot = (uint32_t)(need->name[strlen("quad_texture")] - '1');
            if (slot < flock->texture_count)
                name = vela_gl_image_name(gl, step->frame, flock->textures[slot],
                                          VELA_TEXTURE_PREMULTIPLIED);
        }
        vela_gl_bind_image(gl, need->number, name);
    }
}

static bool draw_squares(vela_gl *gl, const vela_gl_step *step, const vela_flock *flock,
                         vela_error *error)
{
    const GladGLContext *api = &gl->api;
    const vela_resource *depth = step->links.resources[VELA_PORT_DEPTH];
    bool soft = depth && !depth->shape.layers && !depth->shape.cube;
    uint64_t many = vela_shading_feature(gl->shading, "QUAD_TEXTURES", error);
    uint64_t features = (flock->texture_count ? VELA_FEATURE_BASE_COLOR_MAP : 0) |
                        (flock->texture_count > 1 ? many : 0) |
                        (soft && depth->shape.multisampled ? VELA_FEATURE_MULTISAMPLED : 0);
    const vela_gl_program *program =
        many ? vela_gl_use_particles(gl, step, "particle_square.shader", features, error) : NULL;
    if (!program)
        return false;
    bind_textures(gl, step, program, flock);
    GLuint straight = 0;
    for (uint32_t i = 0; i < flock->texture_count; i++)
        if (vela_asset_texture(gl->shading->assets, flock->textures[i])->format == VELA_PIXELS_BC7)
            straight |= 2u << i;
    if (flock->texture_count)
        api->Uniform1ui(STRAIGHT_LOCATION, straight);
    api->Uniform4ui(FLOCK_LOCATION, flock->particles.first, flock->sorted, soft, 0);
    api->Disable(GL_CULL_FACE);
    api->DepthMask(GL_FALSE);
    /* Since OpenGL 4.5, this lets a draw that writes no depth read what is attached. */
    api->TextureBarrier();
    api->BindVertexArray(gl->empty_array);
    api->DrawArrays(GL_TRIANGLES, 0, (GLsizei)(flock->particles.count * SQUARE_VERTICES));
    return true;
}

static bool draw_piece(vela_gl *gl, const vela_gl_step *step, const vela_flock *flock,
                       uint32_t number, uint64_t features, vela_error *error)
{
    const GladGLContext *api = &gl->api;
    const vela_catalog *catalog = step->frame->objects->catalog;
    const vela_piece *piece = &vela_catalog_mesh(catalog, flock->mesh)->drawn.pieces[number];
    vela_level level = vela_swarm_level(piece);
    const vela_material *found = vela_asset_material(
        catalog->assets, vela_catalog_piece_material(catalog, flock->mesh, flock->asset, number));
    vela_material material = found ? *found : vela_material_default();
    const vela_texture_slot *map = &material.slots[VELA_SLOT_BASE_COLOR];
    GLuint texture =
        map->texture.id ? vela_gl_image_name(gl, step->frame, map->texture, VELA_TEXTURE_COLOR) : 0;
    uint32_t channels = piece->part.channels;
    if (!level.index_count)
        return true;
    features |= (channels >> VELA_CHANNEL_NORMAL & 1 ? VELA_FEATURE_NORMALS : 0) |
                (channels >> VELA_CHANNEL_COLOR & 1 ? VELA_FEATURE_COLORS : 0) |
                (channels >> VELA_CHANNEL_UV0 & 1 && texture ? VELA_FEATURE_BASE_COLOR_MAP : 0);
    const vela_gl_program *program =
        vela_gl_use_particles(gl, step, "particle_mesh.shader", features, error);
    if (!program)
        return false;
    for (uint32_t i = 0; i < program->bindings.count; i++) {
        const vela_gl_program_binding *need = &program->bindings.items[i];
        if (!strcmp(need->name, "particle_map")) {
            api->BindTextureUnit(need->number, texture);
            vela_gl_bind_sampler(gl, need->number, vela_sampler_pack(map->sampler));
        }
    }
    if (material.alpha_mode == VELA_ALPHA_OPAQUE)
        material.base_color.w = 1;
    api->Uniform4ui(FLOCK_LOCATION, flock->particles.first, flock->sorted,
                    material.alpha_mode != VELA_ALPHA_OPAQUE, 0);
    api->Uniform4fv(TINT_LOCATION, 1, &material.base_color.x);
    (material.double_sided ? api->Disable : api->Enable)(GL_CULL_FACE);
    api->CullFace(GL_BACK);
    api->FrontFace(GL_CCW);
    api->DepthMask(flock->sorted);
    vela_gl_bind_vertices(gl, channels);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer. */
    const void *indices = (const void *)(level.first_index * sizeof(uint32_t));
    api->DrawElementsInstancedBaseVertex(GL_TRIANGLES, (GLsizei)level.index_count, GL_UNSIGNED_INT,
                                         indices, (GLsizei)flock->particles.count,
                                         (GLint)level.first_vertex);
    return true;
}

static bool draw_flock(vela_gl *gl, const vela_gl_step *step, const vela_flock *flock,
                       uint64_t features, vela_error *error)
{
    if (!flock->mesh)
        return draw_squares(gl, step, flock, error);
    const vela_mesh_version *mesh =
        &vela_catalog_mesh(step->frame->objects->catalog, flock->mesh)->drawn;
    for (uint32_t i = 0; i < mesh->piece_count; i++)
        if (!draw_piece(gl, step, flock, i, features & VELA_FEATURE_FLAT_AMBIENT, error))
            return false;
    return true;
}

bool vela_gl_draw_particles(vela_gl *gl, const vela_gl_step *step, vela_range flocks,
                            uint64_t features, vela_error *error)
{
    bool ok = vela_gl_enter_pass(gl, "vela_particles", error).id &&
              (flocks.first || vela_gl_prepare_particles(gl, step, features, error));
    gl->api.Enable(GL_BLEND);
    gl->api.BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->api.DepthFunc(GL_GEQUAL);
    for (uint32_t i = flocks.first; ok && i < flocks.first + flocks.count; i++)
        ok = draw_flock(gl, step, &step->frame->swarm->flocks.items[i], features, error);
    return ok;
}
