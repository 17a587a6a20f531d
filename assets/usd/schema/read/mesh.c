/* A Mesh prim: which of its attributes count, and whether another prim had the same. */
#include "assets/usd/schema/read/faces.h"

static vela_usd_primvar read_primvar(vela_usd_reader *reader, vela_prim prim, const char *name,
                                     const char *usual_rate)
{
    vela_usd_primvar primvar = {name, vela_usd_get(reader, prim, name)};
    if (isnan(vela_usd_number(primvar.values, 0, NAN)))
        return (vela_usd_primvar){name};
    const char *rate =
        vela_usd_text(vela_prim_field(reader->stage, prim, name, "interpolation"), 0, usual_rate);
    primvar.rate = strcmp(rate, "constant") == 0      ? VELA_USD_PER_MESH
                   : strcmp(rate, "uniform") == 0     ? VELA_USD_PER_FACE
                   : strcmp(rate, "faceVarying") == 0 ? VELA_USD_PER_CORNER
                                                      : VELA_USD_PER_POINT;
    primvar.indices = vela_usd_get(reader, prim, vela_usd_join(reader, name, ":indices", ""));
    return primvar;
}

/* What is the same all over is part of the material instead. */
static vela_usd_primvar read_varying(vela_usd_reader *reader, vela_prim prim, const char *name)
{
    vela_usd_primvar primvar = read_primvar(reader, prim, name, "constant");
    return primvar.rate == VELA_USD_PER_MESH ? (vela_usd_primvar){0} : primvar;
}

/* A game may give the mesh a textured material later, so it keeps UVs that nothing asks for. */
static vela_usd_primvar read_any_uvs(vela_usd_reader *reader, vela_prim prim)
{
    vela_usd_primvar uvs = read_primvar(reader, prim, "primvars:st", "constant");
    vela_usd_value names = {0};
    if (!uvs.values.count)
        vela_prim_properties(reader->stage, prim, &names, vela_usd_error(reader));
    for (uint32_t i = 0; i < names.count && !uvs.values.count; i++)
        if (strncmp(names.texts[i], "primvars:", strlen("primvars:")) == 0 &&
            vela_usd_type_describe(vela_usd_get(reader, prim, names.texts[i]).type)->components ==
                2)
            uvs = read_primvar(reader, prim, names.texts[i], "constant");
    return uvs;
}

static vela_usd_subset read_subset(vela_usd_reader *reader, vela_prim prim, vela_prim material)
{
    vela_usd_look look = vela_usd_read_look(reader, prim, material,
                                            vela_usd_float(reader, prim, "doubleSided", 0) != 0);
    vela_usd_subset subset = {.material = look.asset};
    vela_usd_primvar *primvars = subset.primvars;
    primvars[VELA_USD_NORMALS] = read_primvar(reader, prim, "primvars:normals", "constant");
    if (!primvars[VELA_USD_NORMALS].values.count)
        primvars[VELA_USD_NORMALS] = read_primvar(reader, prim, "normals", "vertex");
    if (look.color_name)
        primvars[VELA_USD_COLORS] =
            read_varying(reader, prim, vela_usd_join(reader, "primvars:", look.color_name, ""));
    if (!material.id)
        primvars[VELA_USD_OPACITIES] = read_varying(reader, prim, "primvars:displayOpacity");
    for (int set = 0; set < VELA_UV_SETS && look.uv_names[set]; set++)
        primvars[VELA_USD_UVS + set] = read_primvar(
            reader, prim, vela_usd_join(reader, "primvars:", look.uv_names[set], ""), "constant");
    if (!primvars[VELA_USD_UVS].values.count)
        primvars[VELA_USD_UVS] = read_any_uvs(reader, prim);
    return subset;
}

static bool has_own_material(vela_usd_reader *reader, vela_prim child)
{
    vela_prim_info info = vela_prim_describe(reader->stage, child);
    if (strcmp(info.type_name, "GeomSubset") != 0)
        return false;
    if (!info.is_active)
        vela_usd_trace(reader, child, NULL, (vela_opinion){0});
    return info.is_active &&
           strcmp(vela_usd_token(reader, child, "elementType", "face"), "face") == 0 &&
           vela_usd_target(reader, child, "material:binding", NULL).id;
}

static bool read_subsets(vela_usd_reader *reader, vela_prim prim, vela_prim material,
                         vela_usd_faces *faces)
{
    const vela_stage *stage = reader->stage;
    size_t most = 1;
    for (vela_prim child = vela_prim_first_child(stage, prim); child.id;
         child = vela_prim_next_sibling(stage, child))
        most += has_own_material(reader, child);
    if (!(faces->subsets = vela_usd_scratch(reader, most, sizeof *faces->subsets)))
        return false;
    faces->subsets[faces->subset_count++] = read_subset(reader, prim, material);
    for (vela_prim child = vela_prim_first_child(stage, prim);
         faces->subset_count < most && child.id; child = vela_prim_next_sibling(stage, child)) {
        if (!has_own_material(reader, child))
            continue;
        vela_usd_subset *subset = &faces->subsets[faces->subset_count++];
        *subset = read_subset(reader, prim, vela_usd_bound_material(reader, child));
        subset->faces = vela_usd_get(reader, child, "indices");
    }
    return true;
}

static vela_uuid key_of(vela_usd_reader *reader, vela_prim prim, const vela_usd_faces *faces)
{
    const vela_usd_value whole[] = {faces->points, faces->counts, faces->indices, faces->holes};
    vela_uuid key = {VELA_ASSET_MESH, faces->is_left_handed * 2u + faces->is_smooth};
    if (reader->nesting) /* Two saved meshes stay two, however alike. */
        key = vela_usd_key(key, &prim, sizeof prim);
    for (size_t i = 0; i < VELA_COUNT_OF(whole); i++)
        key = vela_usd_key_value(reader, key, whole[i]);
    for (uint32_t i = 0; i < faces->subset_count; i++) {
        const vela_usd_subset *subset = &faces->subsets[i];
        vela_asset material = vela_usd_original(reader, subset->material);
        if (faces->subset_count > 1)
            key = vela_usd_key_value(reader, vela_usd_key(key, &material, sizeof material),
                                     subset->faces);
        for (int kind = 0; kind < VELA_USD_PRIMVARS; kind++) {
            const vela_usd_primvar *primvar = &subset->primvars[kind];
            key.low = key.low * 5 + primvar->rate;
            key = vela_usd_key_value(reader, vela_usd_key_value(reader, key, primvar->values),
                                     primvar->indices);
        }
    }
    return key;
}

vela_usd_drawing vela_usd_draw_with(vela_usd_reader *reader, const vela_usd_memory *mesh,
                                    const vela_asset *materials)
{
    vela_usd_drawing drawing = {mesh->mesh.asset};
    if (drawing.mesh.id && !reader->assets) {
        drawing.mesh =
            vela_usd_share(reader, vela_usd_part_name(reader, NULL), drawing.mesh, materials);
    } else if (drawing.mesh.id && materials->id != mesh->mesh.material.id) {
        vela_material plain = vela_material_default();
        drawing.material =
            materials->id ? *materials : vela_usd_add_material(reader, (vela_prim){0}, "", &plain);
    }
    return drawing;
}

/* Only twins need it, and a lone subset is always drawn. */
static const bool *list_drawn(vela_usd_reader *reader, const vela_usd_faces *faces)
{
    if (reader->assets || faces->subset_count == 1)
        return NULL;
    bool *drawn = vela_usd_keep(reader, NULL, faces->subset_count, sizeof *drawn);
    for (uint32_t i = 0; drawn && i < faces->subset_count; i++)
        drawn[i] = faces->subsets[i].is_drawn;
    return drawn;
}

vela_usd_drawing vela_usd_read_mesh(vela_usd_reader *reader, vela_prim prim, vela_prim material)
{
    vela_usd_faces faces = {
        vela_usd_get(reader, prim, "points"),
        vela_usd_get(reader, prim, "faceVertexCounts"),
        vela_usd_get(reader, prim, "faceVertexIndices"),
        vela_usd_get(reader, prim, "holeIndices"),
        strcmp(vela_usd_token(reader, prim, "orientation", ""), "leftHanded") == 0,
    };
    const char *scheme = vela_usd_token(reader, prim, "subdivisionScheme", "catmullClark");
    faces.is_smooth = strcmp(scheme, "none") != 0 && strcmp(scheme, "bilinear") != 0;
    if (!read_subsets(reader, prim, material, &faces))
        return (vela_usd_drawing){0};
    vela_usd_memory memory = {key_of(reader, prim, &faces),
                              .mesh.material = faces.subsets[0].material};
    const vela_usd_memory *known = vela_usd_recall_asset(reader, memory.key);
    if (!known) {
        memory.mesh.asset =
            vela_usd_add(reader, VELA_ASSET_MESH, prim, vela_usd_part_name(reader, NULL),
                         vela_usd_triangulate(reader, prim, &faces));
        memory.mesh.drawn = list_drawn(reader, &faces);
        vela_usd_remember(reader, &reader->made, memory);
        return (vela_usd_drawing){memory.mesh.asset};
    }
    memory = *known;
    vela_asset *materials = vela_usd_scratch(reader, faces.subset_count, sizeof *materials);
    for (uint32_t i = 0, count = 0; materials && i < faces.subset_count; i++)
        if (!memory.mesh.drawn || memory.mesh.drawn[i])
            materials[count++] = faces.subsets[i].material;
    return materials ? vela_usd_draw_with(reader, &memory, materials) : (vela_usd_drawing){0};
}
