/* Bindings, and networks of UsdPreviewSurface as Vela's materials. */
#include "assets/pack/encode.h"
#include "assets/usd/schema/read/reader.h"

enum {
    LONGEST_CONNECTION = 32
};

vela_prim vela_usd_bound_material(vela_usd_reader *reader, vela_prim prim)
{
    static const char *const bindings[] = {"material:binding:preview", "material:binding"};
    const vela_stage *stage = reader->stage;
    vela_prim found[2] = {0}, binders[2] = {0};
    for (; prim.id; prim = vela_prim_parent(stage, prim)) {
        for (int i = 0; i < 2; i++) {
            if (!vela_prim_opinion(stage, prim, bindings[i], 0).layer)
                continue;
            vela_prim material = vela_usd_target(reader, prim, bindings[i], NULL);
            const char *strength =
                vela_usd_text(vela_prim_field(stage, prim, bindings[i], "bindMaterialAs"), 0, "");
            if (material.id && (!found[i].id || strcmp(strength, "strongerThanDescendants") == 0)) {
                found[i] = material;
                binders[i] = prim;
            }
        }
    }
    int winner = !found[0].id;
    if (found[winner].id)
        vela_usd_trace(reader, binders[winner], bindings[winner], (vela_opinion){0});
    return found[winner];
}

/* Where an input gets its value: an output of a shader, or else an attribute. */
typedef struct source {
    vela_prim prim;
    const char *property;
    const char *shader; /* Its id, or "". */
    vela_usd_value value;
} source;

/* Through the outputs of node graphs and the inputs of materials. The outermost value wins. */
static source follow(vela_usd_reader *reader, vela_prim prim, const char *name)
{
    source found = {prim, name, ""};
    for (int step = 0; prim.id && step < LONGEST_CONNECTION; step++) {
        vela_usd_value value = vela_usd_get(reader, prim, name);
        const char *shader = step ? vela_usd_token(reader, prim, "info:id", "") : "";
        if (*shader && strncmp(name, "outputs:", strlen("outputs:")) == 0)
            return (source){prim, name + strlen("outputs:"), shader, found.value};
        if (value.type)
            found = (source){prim, name, "", value};
        prim = vela_usd_target(reader, prim, name, &name);
    }
    return found;
}

static float number_of(vela_usd_reader *reader, vela_prim prim, const char *name, size_t index,
                       float otherwise)
{
    return (float)vela_usd_number(follow(reader, prim, name).value, index, otherwise);
}

static bool is_primvar_reader(const source *from)
{
    return strncmp(from->shader, "UsdPrimvarReader_", strlen("UsdPrimvarReader_")) == 0;
}

static const char *primvar_of(vela_usd_reader *reader, const source *from, const char *otherwise)
{
    return is_primvar_reader(from)
               ? vela_usd_text(follow(reader, from->prim, "inputs:varname").value, 0, otherwise)
               : otherwise;
}

typedef struct surface {
    vela_usd_reader *reader;
    vela_prim shader;
    vela_material material;
    vela_usd_look look;
} surface;

/* An input: its numbers, or else what a texture's channels are multiplied by. */
typedef struct input {
    source from;
    vela_vec3 factor;
    vela_usd_channel channels[3];
} input;

static input read_input(surface *work, const char *name, vela_vec3 usual)
{
    vela_usd_reader *reader = work->reader;
    input read = {follow(reader, work->shader, name)};
    float single = (float)vela_usd_number(read.from.value, 0, NAN);
    read.factor = vela_usd_vec3(read.from.value, 0,
                                isnan(single) ? usual : (vela_vec3){single, single, single});
    if (strcmp(read.from.shader, "UsdUVTexture") != 0)
        return read;
    source file = follow(reader, read.from.prim, "inputs:file");
    const char *letters = "rgba", *letter = strchr(letters, read.from.property[0]);
    bool is_single = letter && *letter && !read.from.property[1];
    float scales[3];
    for (int i = 0; i < 3; i++) {
        int index = is_single ? (int)(letter - letters) : i;
        read.channels[i] = (vela_usd_channel){file.prim, file.property, index};
        scales[i] = number_of(reader, read.from.prim, "inputs:scale", (size_t)index, 1);
    }
    read.factor = (vela_vec3){scales[0], scales[1], scales[2]};
    return read;
}

static vela_wrap read_wrap(vela_usd_reader *reader, vela_prim texture, const char *name)
{
    const char *wrap = vela_usd_text(follow(reader, texture, name).value, 0, "");
    return strcmp(wrap, "mirror") == 0                                ? VELA_WRAP_MIRROR
           : strcmp(wrap, "clamp") == 0 || strcmp(wrap, "black") == 0 ? VELA_WRAP_CLAMP
                                                                      : VELA_WRAP_REPEAT;
}

/* The same mapping, where V runs downwards both before and after. */
static void read_placement(vela_usd_reader *reader, vela_prim placer, vela_texture_slot *slot)
{
    slot->rotation = vela_radians(number_of(reader, placer, "inputs:rotation", 0, 0));
    slot->scale = (vela_vec2){number_of(reader, placer, "inputs:scale", 0, 1),
                              number_of(reader, placer, "inputs:scale", 1, 1)};
    slot->offset.x = number_of(reader, placer, "inputs:translation", 0, 0) -
                     sinf(slot->rotation) * slot->scale.y;
    slot->offset.y = 1 - number_of(reader, placer, "inputs:translation", 1, 0) -
                     cosf(slot->rotation) * slot->scale.y;
}

/* False if none of the channels is an image's, or that cannot be had. */
static bool fill_slot(surface *work, vela_slot which, const input *main, const input *other,
                      const vela_usd_channel channels[4])
{
    vela_usd_reader *reader = work->reader;
    vela_texture_slot *slot = &work->material.slots[which];
    if (!(slot->texture = vela_usd_read_texture(reader, channels)).id)
        return false;
    vela_prim texture = (main->channels[0].prim.id ? main : other)->from.prim;
    slot->sampler.wrap_u = read_wrap(reader, texture, "inputs:wrapS");
    slot->sampler.wrap_v = read_wrap(reader, texture, "inputs:wrapT");
    source uvs = follow(reader, texture, "inputs:st");
    if (strcmp(uvs.shader, "UsdTransform2d") == 0) {
        read_placement(reader, uvs.prim, slot);
        uvs = follow(reader, uvs.prim, "inputs:in");
    }
    const char *name = primvar_of(reader, &uvs, "st"), **names = work->look.uv_names;
    while (slot->uv_set + 1 < VELA_UV_SETS && names[slot->uv_set] &&
           strcmp(names[slot->uv_set], name) != 0)
        slot->uv_set++;
    names[slot->uv_set] = names[slot->uv_set] ? names[slot->uv_set] : name;
    return true;
}

static bool fill_color_slot(surface *work, vela_slot which, const input *color, const input *alpha)
{
    vela_usd_channel channels[4] = {color->channels[0], color->channels[1], color->channels[2]};
    if (alpha)
        channels[3] = alpha->channels[0];
    return fill_slot(work, which, color, alpha ? alpha : color, channels);
}

static float unit(float number)
{
    return fminf(fmaxf(number, 0), 1);
}

static void read_base(surface *work)
{
    const vela_vec3 grey = {0.18f, 0.18f, 0.18f};
    vela_material *material = &work->material;
    input color = read_input(work, "inputs:diffuseColor", grey);
    input opacity = read_input(work, "inputs:opacity", (vela_vec3){1});
    bool varies = opacity.channels[0].prim.id;
    opacity.channels[0].is_alone = !color.channels[0].prim.id;
    if (!fill_color_slot(work, VELA_SLOT_BASE_COLOR, &color, &opacity) && color.channels[0].prim.id)
        color.factor =
            vela_usd_vec3(follow(work->reader, color.from.prim, "inputs:fallback").value, 0, grey);
    if ((work->look.color_name = primvar_of(work->reader, &color.from, NULL)))
        color.factor =
            vela_usd_vec3(follow(work->reader, color.from.prim, "inputs:fallback").value, 0, grey);
    material->base_color =
        (vela_vec4){color.factor.x, color.factor.y, color.factor.z, unit(opacity.factor.x)};
    float threshold = number_of(work->reader, work->shader, "inputs:opacityThreshold", 0, 0);
    if (threshold > 0) {
        material->alpha_mode = VELA_ALPHA_MASK;
        material->alpha_cutoff = threshold;
    } else if (varies || opacity.factor.x < 1) {
        material->alpha_mode = VELA_ALPHA_BLEND;
    }
}

static void read_finish(surface *work)
{
    input roughness = read_input(work, "inputs:roughness", (vela_vec3){0.5f});
    input metallic = read_input(work, "inputs:metallic", (vela_vec3){0});
    if (number_of(work->reader, work->shader, "inputs:useSpecularWorkflow", 0, 0) != 0)
        metallic = (input){0};
    vela_usd_channel channels[4] = {[1] = roughness.channels[0], [2] = metallic.channels[0]};
    channels[1].is_alone = !channels[2].prim.id && metallic.factor.x > 0;
    channels[2].is_alone = !channels[1].prim.id;
    if (!fill_slot(work, VELA_SLOT_METALLIC_ROUGHNESS, &roughness, &metallic, channels)) {
        roughness.factor.x = channels[1].prim.id ? 0.5f : roughness.factor.x;
        metallic.factor.x = channels[2].prim.id ? 0 : metallic.factor.x;
    }
    work->material.roughness = unit(roughness.factor.x);
    work->material.metallic = unit(metallic.factor.x);
}

static void read_coat(surface *work)
{
    vela_material *material = &work->material;
    material->ior = fmaxf(number_of(work->reader, work->shader, "inputs:ior", 0, material->ior), 1);
    input coat = read_input(work, "inputs:clearcoat", (vela_vec3){0});
    if (!(coat.factor.x > 0))
        return;
    input roughness = read_input(work, "inputs:clearcoatRoughness", (vela_vec3){0.01f});
    material->clearcoat = unit(coat.factor.x);
    material->clearcoat_roughness = unit(roughness.factor.x);
    fill_slot(work, VELA_SLOT_CLEARCOAT, &coat, &coat, (vela_usd_channel[4]){coat.channels[0]});
    fill_slot(work, VELA_SLOT_CLEARCOAT_ROUGHNESS, &roughness, &roughness,
              (vela_usd_channel[4]){[1] = roughness.channels[0]});
}

static void read_surface(surface *work)
{
    read_base(work);
    read_finish(work);
    read_coat(work);
    input emissive = read_input(work, "inputs:emissiveColor", (vela_vec3){0});
    if (fill_color_slot(work, VELA_SLOT_EMISSIVE, &emissive, NULL) || !emissive.channels[0].prim.id)
        work->material.emissive = emissive.factor;
    input normal = read_input(work, "inputs:normal", (vela_vec3){0});
    /* An image of 8 bits is meant to be scaled by two, but many files leave that out. */
    if (fill_color_slot(work, VELA_SLOT_NORMAL, &normal, NULL) && normal.factor.z != 0)
        work->material.normal_scale = fabsf(normal.factor.x / normal.factor.z);
    input occlusion = read_input(work, "inputs:occlusion", (vela_vec3){1});
    if (fill_slot(work, VELA_SLOT_OCCLUSION, &occlusion, &occlusion,
                  (vela_usd_channel[4]){occlusion.channels[0]}))
        work->material.occlusion_strength = unit(occlusion.factor.x);
}

vela_asset vela_usd_add_material(vela_usd_reader *reader, vela_prim prim, const char *name,
                                 const vela_material *material)
{
    vela_text *bytes = &reader->text; /* As a record, which has no padding. */
    vela_text_restart(bytes);
    vela_encode(bytes, vela_schema_of(VELA_ASSET_MATERIAL), material, false);
    if (!vela_usd_need(reader, !bytes->failed))
        return (vela_asset){0};
    vela_usd_memory memory = {vela_usd_key(
        (vela_uuid){VELA_ASSET_MATERIAL, vela_usd_is_saved(reader, prim) ? prim.id : 0},
        bytes->bytes, bytes->length)};
    const vela_usd_memory *known = vela_usd_recall_asset(reader, memory.key);
    if (known)
        return vela_usd_share(reader, name, known->look.asset, NULL);
    memory.look.asset = vela_usd_add(reader, VELA_ASSET_MATERIAL, prim, name,
                                     vela_usd_keep(reader, material, 1, sizeof *material));
    vela_usd_remember(reader, &reader->made, memory);
    return memory.look.asset;
}

/* What geometry adds to a material. It has no padding, and is hashed. */
typedef struct coat {
    vela_prim material;
    vela_vec4 color;
    uint32_t has_color, is_blended, double_sided, unused;
} coat;

/* A primvar of the prim, or a constant one from above. One that varies reads as white. */
static vela_usd_value flat_value(vela_usd_reader *reader, vela_prim geometry, const char *name,
                                 bool *varies)
{
    const vela_stage *stage = reader->stage;
    for (vela_prim prim = geometry; prim.id; prim = vela_prim_parent(stage, prim)) {
        vela_usd_value value = vela_usd_get(reader, prim, name);
        if (!value.count)
            continue;
        const char *rate =
            vela_usd_text(vela_prim_field(stage, prim, name, "interpolation"), 0, "constant");
        if (strcmp(rate, "constant") == 0)
            return value;
        if (prim.id != geometry.id)
            break;
        *varies = strcmp(vela_prim_describe(stage, prim).type_name, "Mesh") == 0;
        return *varies ? (vela_usd_value){0} : value;
    }
    return (vela_usd_value){0};
}

static void take_color(vela_usd_reader *reader, vela_prim geometry, const char *primvar,
                       coat *wanted)
{
    char name[256];
    snprintf(name, sizeof name, "primvars:%s", primvar);
    bool varies = false;
    vela_usd_value value = flat_value(reader, geometry, name, &varies);
    vela_vec3 color = vela_usd_vec3(value, 0, (vela_vec3){1, 1, 1});
    wanted->color = (vela_vec4){color.x, color.y, color.z, 1};
    wanted->has_color = varies || value.count;
    if (wanted->material.id)
        return;
    varies = false;
    value = flat_value(reader, geometry, "primvars:displayOpacity", &varies);
    wanted->color.w = unit((float)vela_usd_number(value, 0, 1));
    wanted->is_blended = varies || wanted->color.w < 1;
}

/* Such a material is named for the geometry, and any other for its Material. */
static bool is_geometrys(const coat *wanted)
{
    return !wanted->material.id || wanted->has_color;
}

static const char *name_for_geometry(vela_usd_reader *reader, const coat *wanted)
{
    return vela_usd_part_name(reader, vela_prim_describe(reader->stage, wanted->material).name);
}

/* Returns the name of the Material's part. */
static const char *read_network(surface *work, const coat *wanted)
{
    vela_usd_reader *reader = work->reader;
    vela_usd_origin origin;
    vela_usd_origin_begin(reader, &origin, wanted->material);
    source shader = follow(reader, wanted->material, "outputs:surface");
    if (strcmp(shader.shader, "UsdPreviewSurface") == 0) {
        work->shader = shader.prim;
        read_surface(work);
    } else {
        vela_usd_warn(reader, wanted->material, "it has no UsdPreviewSurface, and is drawn plain");
    }
    const char *name = vela_usd_part_name(reader, wanted->double_sided ? "doubleSided" : NULL);
    if (*origin.marks)
        work->look.marks = vela_usd_keep(reader, origin.marks, strlen(origin.marks) + 1, 1);
    vela_usd_origin_end(reader);
    vela_usd_inherit_marks(reader, work->look.marks);
    return name;
}

static vela_usd_look make_look(vela_usd_reader *reader, vela_prim geometry, const coat *wanted)
{
    surface work = {reader, .material = vela_material_default()};
    vela_material *material = &work.material;
    const char *name = wanted->material.id ? read_network(&work, wanted) : NULL;
    if (!work.shader.id) {
        work.look.color_name = "displayColor";
        material->base_color.w = wanted->is_blended ? wanted->color.w : 1;
        material->alpha_mode = wanted->is_blended ? VELA_ALPHA_BLEND : VELA_ALPHA_OPAQUE;
        if (!wanted->has_color && !wanted->is_blended && !wanted->double_sided)
            return work.look;
    }
    if (wanted->has_color)
        material->base_color =
            (vela_vec4){wanted->color.x, wanted->color.y, wanted->color.z, material->base_color.w};
    material->double_sided = wanted->double_sided;
    work.look.asset = vela_usd_add_material(
        reader, wanted->material.id ? wanted->material : geometry,
        is_geometrys(wanted) ? name_for_geometry(reader, wanted) : name, material);
    return work.look;
}

static vela_usd_look look_of(vela_usd_reader *reader, vela_prim geometry, const coat *wanted)
{
    vela_usd_memory memory = {vela_usd_key((vela_uuid){0}, wanted, sizeof *wanted)};
    const vela_usd_memory *known = vela_usd_recall(&reader->seen, memory.key);
    if (!known) {
        memory.look = make_look(reader, geometry, wanted);
        vela_usd_remember(reader, &reader->seen, memory);
        return memory.look;
    }
    vela_usd_look look = known->look;
    vela_usd_inherit_marks(reader, look.marks);
    if (look.asset.id && is_geometrys(wanted))
        look.asset = vela_usd_share(reader, name_for_geometry(reader, wanted), look.asset, NULL);
    return look;
}

vela_usd_look vela_usd_read_look(vela_usd_reader *reader, vela_prim geometry, vela_prim material,
                                 bool double_sided)
{
    if (geometry.id && material.id && vela_usd_is_saved(reader, material))
        return (vela_usd_look){vela_usd_read_saved(reader, material, VELA_ASSET_MATERIAL)};
    coat wanted = {material, .double_sided = double_sided};
    vela_usd_look look = material.id ? look_of(reader, geometry, &wanted)
                                     : (vela_usd_look){.color_name = "displayColor"};
    if (!look.color_name)
        return look;
    take_color(reader, geometry, look.color_name, &wanted);
    return look_of(reader, geometry, &wanted);
}

void vela_usd_read_own_material(vela_usd_reader *reader, vela_prim prim)
{
    vela_prim_info info = vela_prim_describe(reader->stage, prim);
    if (reader->assets || !info.is_present || strcmp(info.type_name, "Material") != 0 ||
        vela_prim_opinion(reader->stage, prim, NULL, 0).arc != VELA_ARC_LOCAL)
        return;
    vela_usd_origin origin;
    vela_arena_reset(&reader->scratch);
    vela_usd_origin_begin(reader, &origin, prim);
    look_of(reader, (vela_prim){0}, &(coat){prim});
    vela_usd_origin_end(reader);
}
