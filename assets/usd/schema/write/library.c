/* Links to assets, and the content of those that were made at run time.
 *
 * A mesh or a material is written in USD's own form, for every tool to show. Where that form would
 * lose anything, the content is there as well in the form that packs have, and that one counts. */
#include "assets/identity/tree.h"
#include "assets/pack/encode.h"
#include "assets/usd/schema/write/writer.h"

#include <stdio.h>
#include <zstd.h>

static void put_interpolation(vela_usd_writer *writer, vela_usd_spec primvar)
{
    vela_usd_put_field(writer, primvar, "interpolation", VELA_USD_EXPLICIT,
                       vela_usd_single(VELA_USD_TOKEN, &(const char *){"vertex"}));
}

/* Turning V over is exact in doubles, and mostly in floats. Returns whether it was. */
static bool put_uvs(vela_usd_writer *writer, vela_arena *arena, const vela_primitive *primitive)
{
    size_t count = 2 * (size_t)primitive->vertex_count;
    double *wide = vela_arena_allocate(arena, count, sizeof *wide);
    float *narrow = vela_arena_allocate(arena, count, sizeof *narrow);
    const float *uvs = &primitive->uvs[0]->x;
    bool fits = true, is_exact = true;
    if (!wide || !narrow)
        return vela_usd_writer_need(writer, false);
    for (size_t i = 0; i < count; i++) {
        wide[i] = i % 2 ? 1.0 - uvs[i] : uvs[i];
        narrow[i] = (float)wide[i];
        fits &= narrow[i] == wide[i];
        is_exact &= i % 2 == 0 || (float)(1 - wide[i]) == uvs[i];
    }
    put_interpolation(
        writer,
        vela_usd_put(writer, "primvars:st",
                     fits ? vela_usd_array(VELA_USD_TEXCOORD2F, narrow, primitive->vertex_count)
                          : vela_usd_array(VELA_USD_TEXCOORD2D, wide, primitive->vertex_count)));
    return is_exact;
}

/* The triangles of all its primitives, as one. */
static void put_faces(vela_usd_writer *writer, vela_arena *arena, const vela_mesh *mesh)
{
    size_t vertices = 0, corners = 0;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        vertices += mesh->primitives[i].vertex_count;
        corners += mesh->primitives[i].index_count;
    }
    vela_vec3 *points = vela_arena_allocate(arena, vertices, sizeof *points);
    uint32_t *indices = vela_arena_allocate(arena, corners, sizeof *indices);
    uint32_t *counts = vela_arena_allocate(arena, corners / 3, sizeof *counts), point_count = 0,
             index_count = 0;
    if (!points || !indices || !counts) {
        vela_usd_writer_need(writer, false);
        return;
    }
    for (const vela_primitive *from = mesh->primitives;
         from < mesh->primitives + mesh->primitive_count; from++) {
        if (from->topology != VELA_TRIANGLES || !from->vertex_count)
            continue;
        for (uint32_t i = 0; i < from->index_count / 3 * 3; i++, index_count++) {
            indices[index_count] = point_count + (from->indices ? from->indices[i] : i);
            counts[index_count / 3] = 3;
        }
        memcpy(points + point_count, from->positions, from->vertex_count * sizeof *points);
        point_count += from->vertex_count;
    }
    vela_usd_put(writer, "points", vela_usd_array(VELA_USD_POINT3F, points, point_count));
    vela_usd_put(writer, "faceVertexCounts", vela_usd_array(VELA_USD_INT, counts, index_count / 3));
    vela_usd_put(writer, "faceVertexIndices", vela_usd_array(VELA_USD_INT, indices, index_count));
    vela_usd_put_text(writer, "subdivisionScheme", VELA_USD_TOKEN, "none");
}

void vela_usd_bind_material(vela_usd_writer *writer, vela_usd_spec material)
{
    if (!material)
        return;
    vela_usd_put_target(writer, "material:binding", vela_usd_path_of(writer, material));
    vela_usd_put_field(writer, writer->spec, "apiSchemas", VELA_USD_PREPEND,
                       vela_usd_array(VELA_USD_TOKEN, &(const char *){"MaterialBindingAPI"}, 1));
}

/* This and the next return whether they have said all. */
static bool put_mesh(vela_usd_writer *writer, vela_usd_library *library, vela_arena *arena,
                     const vela_mesh *mesh)
{
    put_faces(writer, arena, mesh);
    const vela_primitive *only = mesh->primitives;
    if (mesh->primitive_count != 1 || only->topology != VELA_TRIANGLES)
        return false;
    if (only->normals)
        put_interpolation(writer, vela_usd_put(writer, "normals",
                                               vela_usd_array(VELA_USD_NORMAL3F, only->normals,
                                                              only->vertex_count)));
    bool is_whole = !only->uvs[0] || put_uvs(writer, arena, only);
    vela_usd_spec material = vela_usd_shelve(writer, library, only->material);
    vela_usd_bind_material(writer, material);
    for (int set = 1; set < VELA_UV_SETS; set++)
        is_whole &= !only->uvs[set];
    return is_whole && only->indices && only->index_count && !only->tangents && !only->colors &&
           !only->influence_count && !mesh->target_count && !material == !only->material.id;
}

static bool same_record(vela_usd_writer *writer, const vela_material *a, const vela_material *b)
{
    vela_text records[2] = {{writer->allocator}, {writer->allocator}};
    vela_encode(&records[0], vela_schema_of(VELA_ASSET_MATERIAL), a, false);
    vela_encode(&records[1], vela_schema_of(VELA_ASSET_MATERIAL), b, false);
    bool same = vela_usd_writer_need(writer, !records[0].failed && !records[1].failed) &&
                records[0].length == records[1].length &&
                memcmp(records[0].bytes, records[1].bytes, records[0].length) == 0;
    vela_text_free(&records[0]);
    vela_text_free(&records[1]);
    return same;
}

static bool put_material(vela_usd_writer *writer, const vela_material *material)
{
    vela_material plain = vela_material_default();
    plain.base_color = material->base_color;
    plain.base_color.w = material->alpha_mode == VELA_ALPHA_BLEND ? material->base_color.w : 1;
    plain.alpha_mode = plain.base_color.w < 1 ? VELA_ALPHA_BLEND : VELA_ALPHA_OPAQUE;
    plain.metallic = material->metallic;
    plain.roughness = material->roughness;
    plain.emissive = material->emissive;

    vela_usd_spec own = writer->spec;
    vela_usd_spec surface = vela_usd_put_text(writer, "outputs:surface", VELA_USD_TOKEN, NULL);
    vela_usd_define(writer, own, "Surface", "Shader", VELA_USD_DEF);
    vela_usd_put_text(writer, "info:id", VELA_USD_TOKEN, "UsdPreviewSurface");
    vela_usd_put(writer, "inputs:diffuseColor",
                 vela_usd_single(VELA_USD_COLOR3F, &plain.base_color));
    vela_usd_put(writer, "inputs:emissiveColor",
                 vela_usd_single(VELA_USD_COLOR3F, &plain.emissive));
    vela_usd_put_float(writer, "inputs:metallic", plain.metallic);
    vela_usd_put_float(writer, "inputs:roughness", plain.roughness);
    vela_usd_put_float(writer, "inputs:opacity", plain.base_color.w);
    const char *output = vela_usd_path_of(
        writer, vela_usd_put_text(writer, "outputs:surface", VELA_USD_TOKEN, NULL));
    vela_usd_put_field(writer, surface, "connect", VELA_USD_EXPLICIT,
                       vela_usd_array(VELA_USD_PATH, &output, 1));
    writer->spec = own;
    return same_record(writer, &plain, material);
}

typedef struct numbering {
    vela_usd_writer *writer;
    vela_usd_library *library;
    uint32_t count;
} numbering;

static bool number_link(void *user, vela_asset *reference, vela_asset_type type)
{
    (void)type;
    numbering *work = user;
    char name[32];
    snprintf(name, sizeof name, VELA_USD_LINK, ++work->count);
    vela_usd_put_asset(work->writer, work->library, name, *reference);
    reference->id = work->count;
    return true;
}

static void put_record(vela_usd_writer *writer, vela_usd_library *library, vela_arena *arena,
                       vela_asset_type type, const void *content)
{
    void *copy =
        vela_content_copy(arena, type, content, vela_usd_writing(writer) ? &writer->failure : NULL);
    if (!copy)
        return;
    vela_content_visit(type, copy, number_link, &(numbering){writer, library});
    vela_text record = {writer->allocator};
    vela_encode(&record, vela_schema_of(type), copy, false);
    size_t room = ZSTD_compressBound(record.length);
    uint64_t *words = record.failed ? NULL : vela_arena_allocate_zeroed(arena, room / 8 + 1, 8);
    size_t size =
        words ? ZSTD_compress(words, room, record.bytes, record.length, ZSTD_CLEVEL_DEFAULT) : 0;
    if (vela_usd_writer_need(writer, words && !ZSTD_isError(size))) {
        memset((char *)words + size, 0, -size % 8);
        vela_usd_put(writer, VELA_USD_CONTENT,
                     vela_usd_array(VELA_USD_UINT64, words, (uint32_t)((size + 7) / 8)));
    }
    vela_text_free(&record);
}

static void put_content(vela_usd_writer *writer, vela_usd_library *library, vela_asset asset,
                        uint32_t index)
{
    vela_asset_type type = vela_asset_type_of(library->assets, asset);
    const void *content = vela_asset_content(library->assets, asset, type);
    char name[48];
    snprintf(name, sizeof name, "%s%u", vela_asset_type_name(type), ++library->count);
    bool is_mesh = type == VELA_ASSET_MESH, is_material = type == VELA_ASSET_MATERIAL;
    library->specs.items[index] = vela_usd_define(writer, library->scope, name,
                                                  is_mesh       ? "Mesh"
                                                  : is_material ? "Material"
                                                                : "Scope",
                                                  is_mesh ? VELA_USD_CLASS : VELA_USD_DEF);
    vela_usd_put_text(writer, VELA_USD_KIND, VELA_USD_TOKEN, vela_asset_type_name(type));
    vela_arena arena = {writer->allocator};
    if (!(is_mesh ? put_mesh(writer, library, &arena, content)
                  : is_material && put_material(writer, content)))
        put_record(writer, library, &arena, type, content);
    vela_arena_free(&arena);
}

bool vela_usd_is_made(const vela_assets *assets, vela_asset asset)
{
    return vela_asset_type_of(assets, asset) &&
           vela_tree_role(assets, vela_vertex_of(asset)) == VELA_ROLE_MADE;
}

vela_usd_spec vela_usd_shelve(vela_usd_writer *writer, vela_usd_library *library, vela_asset asset)
{
    const vela_assets *assets = library->assets;
    uint32_t index = vela_vertex_index(vela_vertex_of(asset));
    if (!vela_usd_writing(writer) || !vela_usd_is_made(assets, asset))
        return 0;
    if (!library->parent)
        return vela_fail(&writer->failure, VELA_ERROR_UNSUPPORTED,
                         "a %s that was made at run time has no file to link to",
                         vela_asset_type_name(vela_asset_type_of(assets, asset)));
    if (!vela_usd_writer_need(
            writer, vela_array_reserve(&writer->allocator, &library->specs, (size_t)index + 1)))
        return 0;
    while (library->specs.count <= index)
        library->specs.items[library->specs.count++] = 0;
    vela_usd_spec own = writer->spec;
    if (!library->scope)
        library->scope =
            vela_usd_define(writer, library->parent, VELA_USD_LIBRARY, "Scope", VELA_USD_DEF);
    if (!library->specs.items[index])
        put_content(writer, library, asset, index);
    writer->spec = own;
    return library->specs.items[index];
}

vela_usd_spec vela_usd_put_asset(vela_usd_writer *writer, vela_usd_library *library,
                                 const char *attribute, vela_asset asset)
{
    const vela_assets *assets = library->assets;
    vela_usd_spec made = vela_usd_shelve(writer, library, asset);
    vela_path path;
    if (made) {
        vela_usd_put_target(writer, attribute, vela_usd_path_of(writer, made));
    } else if (!vela_asset_path(assets, asset, path.text, sizeof path.text)) {
        vela_usd_put_text(writer, attribute, VELA_USD_ASSET, "");
    } else if (vela_path_root_length(path.text) > vela_path_root_length(library->path)) {
        vela_error_set(vela_usd_writing(writer) ? &writer->failure : NULL, VELA_ERROR_UNSUPPORTED,
                       "a layer in the asset folder cannot link to %s, which is outside it",
                       vela_path_shown(path.text));
    } else {
        vela_vertex file = vela_vertex_of(asset);
        if (vela_tree_role(assets, file) == VELA_ROLE_PART)
            file = vela_vertex_parent(assets->graph, file);
        vela_usd_put_file(writer, attribute, library->path, path.text,
                          vela_path_root_length(path.text)
                              ? (vela_uuid){0}
                              : vela_asset_uuid(assets, vela_asset_of(file)));
    }
    return made;
}
