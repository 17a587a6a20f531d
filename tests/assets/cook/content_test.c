/* What comes out of a pack, against what comes out of the sources. */
#include "assets/content.h"
#include "assets/pack/schema.h"
#include "tests/assets/cook/cooking.h"

#include <vela/asset_type.h>
#include <vela/importer.h>
#include <vela/png.h>

typedef struct pair {
    vela_assets *source, *packed;
} pair;

#define assert_same(a, b, member) assert_memory_equal(&(a)->member, &(b)->member, sizeof(a)->member)

static void assert_same_array(const void *a, const void *b, size_t size)
{
    assert_true(!a == !b);
    if (a && size)
        assert_memory_equal(a, b, size);
}

static void assert_same_asset(pair both, vela_asset a, vela_asset b)
{
    assert_true(!a.id == !b.id);
    assert_int_equal(vela_asset_type_of(both.source, a), vela_asset_type_of(both.packed, b));
    assert_true(vela_uuid_equal(vela_asset_uuid(both.source, a), vela_asset_uuid(both.packed, b)));
}

static void compare_nodes(pair both, const vela_prefab *a, const vela_prefab *b)
{
    assert_same(a, b, node_count);
    assert_same_array(a->parents, b->parents, a->node_count * sizeof *a->parents);
    assert_same_array(a->transforms, b->transforms, a->node_count * sizeof *a->transforms);
    for (uint32_t i = 0; i < a->node_count; i++) {
        const vela_prefab_node *ours = &a->nodes[i], *theirs = &b->nodes[i];
        assert_same_array(a->names[i], b->names[i], a->names[i] ? strlen(a->names[i]) + 1 : 0);
        assert_same_asset(both, ours->mesh, theirs->mesh);
        assert_same_asset(both, ours->skin, theirs->skin);
        assert_same_array(ours->shear, theirs->shear, sizeof *ours->shear);
        assert_same_array(ours->camera, theirs->camera, offsetof(vela_camera, no_post) + 1);
        assert_same_array(ours->light, theirs->light, sizeof *ours->light);
        assert_same_array(ours->weights, theirs->weights, sizeof(float));
    }
    assert_same(a, b, clip_count);
    assert_same_asset(both, a->clips[0], b->clips[0]);
}

static void compare_clips(const vela_clip *a, const vela_clip *b)
{
    assert_same(a, b, duration);
    assert_same(a, b, track_count);
    for (uint32_t i = 0; i < a->track_count; i++) {
        const vela_track *ours = &a->tracks[i], *theirs = &b->tracks[i];
        assert_memory_equal(ours, theirs, offsetof(vela_track, width) + sizeof ours->width);
        assert_same_array(ours->times, theirs->times, ours->key_count * sizeof(float));
        assert_same_array(ours->values, theirs->values,
                          ours->key_count * ours->width * sizeof(float));
    }
}

static void compare_materials(pair both, const vela_material *a, const vela_material *b)
{
    assert_memory_equal(a, b, offsetof(vela_material, unlit) + sizeof a->unlit);
    assert_memory_equal(&a->ior, &b->ior, sizeof *a - offsetof(vela_material, ior));
    for (int i = 0; i < VELA_SLOT_COUNT; i++) {
        assert_same_asset(both, a->slots[i].texture, b->slots[i].texture);
        assert_same(a, b, slots[i].sampler);
        assert_same(a, b, slots[i].uv_set);
        assert_same(a, b, slots[i].offset);
        assert_same(a, b, slots[i].scale);
        assert_same(a, b, slots[i].rotation);
    }
}

#define BOTH(both, get, path)                                                                      \
    get((both).source, must_load((both).source, path)),                                            \
        get((both).packed, must_load((both).packed, path))

static void compare_skins(const vela_skin *a, const vela_skin *b)
{
    assert_same(a, b, joint_count);
    assert_same_array(a->joints, b->joints, a->joint_count * sizeof *a->joints);
    assert_same_array(a->inverse_binds, b->inverse_binds, a->joint_count * sizeof(vela_affine));
}

static bool same_place(vela_vec3 a, vela_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static void compare_deformations(const vela_mesh *a, const vela_mesh *b)
{
    const vela_primitive *ours = a->primitives, *theirs = b->primitives;
    assert_same(a, b, bounds);
    assert_same_array(a->weights, b->weights, sizeof(float));
    assert_same(ours, theirs, influence_count);
    assert_same(ours, theirs, index_count);
    for (uint32_t i = 0; i < theirs->vertex_count; i++) {
        uint32_t at = 0;
        while (at < 2 && !same_place(ours->positions[at], theirs->positions[i]))
            at++;
        assert_memory_equal(&ours->joints[4 * at], &theirs->joints[4 * i], 4 * sizeof(uint16_t));
        assert_memory_equal(&ours->weights[4 * at], &theirs->weights[4 * i], 4 * sizeof(float));
        assert_memory_equal(&ours->targets->positions[at], &theirs->targets->positions[i], 12);
    }
}

/* Destroys the pack's assets. */
static void compare_everything(pair both)
{
    compare_nodes(both, BOTH(both, vela_asset_prefab, "/m.glb"));
    compare_nodes(both, BOTH(both, vela_asset_prefab, "/m.glb#prefab/Other"));
    compare_clips(BOTH(both, vela_asset_clip, "/m.glb#clip/Run"));
    compare_materials(both, BOTH(both, vela_asset_material, "/m.glb#material/Paint"));
    compare_skins(BOTH(both, vela_asset_skin, "/m.glb#skin/Rig"));
    compare_deformations(BOTH(both, vela_asset_mesh, "/m.glb#mesh/Body"));
    vela_assets_destroy(both.packed);
}

static void every_part_of_a_model_survives(void **state)
{
    fixture *test = *state;
    write_everything(test);
    assert_cooks(test, 2, 0);
    compare_everything((pair){test->assets, open_pack(test, PACK)});
}

static void a_pack_of_the_first_version_still_reads_the_same(void **state)
{
    fixture *test = *state;
    write_everything(test);
    compare_everything(
        (pair){test->assets, vela_assets_create(&(vela_assets_desc){FIRST_PACK}, NULL)});
}

/* Members are stored one by one, so one that has no row would be lost without a word. */
static void check_coverage(const vela_schema *schema, size_t derived)
{
    size_t covered = derived;
    for (const vela_member *at = schema->members; at < schema->members + schema->member_count;
         at++) {
        covered += at->kind < VELA_MEMBER_ARRAY ? at->size : sizeof(void *);
        for (const vela_member *before = schema->members; before < at; before++)
            assert_true(before->tag != at->tag && before->offset != at->offset);
        /* A camera's target is a texture that only a running game has. */
        bool camera = at->schema && schema->size == sizeof(vela_prefab_node) &&
                      at->offset == offsetof(vela_prefab_node, camera);
        /* A detail's primitive has only vertices. */
        bool distant = at->schema && at->schema->size == sizeof(vela_primitive) &&
                       schema != vela_schema_of(VELA_ASSET_MESH);
        if (camera)
            check_coverage(at->schema, sizeof(vela_asset));
        else if (distant)
            check_coverage(at->schema, sizeof(vela_primitive) - offsetof(vela_primitive, targets) +
                                           offsetof(vela_primitive, positions) - 8);
        else if (at->schema)
            check_coverage(at->schema,
                           schema == vela_schema_of(VELA_ASSET_MESH) ? sizeof(vela_box) + 8 : 0);
    }
    assert_in_range(schema->size - covered, 0, 10); /* Padding. */
}

static void every_member_of_content_has_a_tag(void **state)
{
    (void)state;
    for (vela_asset_type type = VELA_ASSET_MESH; type < VELA_ASSET_TYPE_COUNT; type++) {
        assert_non_null(vela_schema_of(type));
        check_coverage(vela_schema_of(type), type == VELA_ASSET_MESH ? sizeof(vela_box) : 0);
    }
}

enum {
    CELLS = 24,
    CORNERS = CELLS * CELLS * 6
};

/* Rolling ground from `left` on, as loose triangles in a random order. */
static void write_tile(fixture *test, const char *name, int left, const char *alpha_mode)
{
    static vela_vec3 positions[CORNERS], normals[CORNERS];
    static vela_vec2 uvs[CORNERS];
    for (int i = 0; i < CORNERS; i++) {
        int cell = i / 6 * 229 % (CELLS * CELLS), row = cell / CELLS;
        float x = (float)(left + cell % CELLS + (0x16 >> i % 6 & 1)) * 0.37f;
        float z = (float)(row + (0x34 >> i % 6 & 1)) * 0.37f;
        positions[i] = (vela_vec3){x + 1000, sinf(x) * cosf(z), z};
        normals[i] = vela_vec3_normalize((vela_vec3){sinf(x), 2, cosf(z)});
        uvs[i] = (vela_vec2){x / 9, z / 9};
    }
    model build = {0};
    model_array(&build, FLOAT, "VEC3", positions, sizeof positions);
    model_array(&build, FLOAT, "VEC3", normals, sizeof normals);
    model_array(&build, FLOAT, "VEC2", uvs, sizeof uvs);
    char members[256];
    snprintf(
        members, sizeof members,
        "'materials':[{'alphaMode':'%s'}],'meshes':[{'name':'Tile','primitives':[{'material':0,"
        "'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2}}]}]",
        alpha_mode);
    vela_text glb = model_finish(&build, members);
    fixture_write(test, name, glb.bytes, glb.length);
    vela_text_free(&glb);
}

static const vela_primitive *tile_of(vela_assets *assets, const char *path)
{
    return vela_asset_mesh(assets, must_load(assets, path))->primitives;
}

/* The first corner of the source's triangle that a cooked one is, with the same winding. */
static uint32_t match(const vela_primitive *source, const vela_primitive *cooked, uint32_t first)
{
    for (uint32_t at = 0; at < CORNERS; at += 3) {
        int same = 0;
        for (int i = 0; i < 3; i++)
            same += same_place(source->positions[at + i],
                               cooked->positions[cooked->indices[first + i]]);
        if (same == 3)
            return at;
    }
    fail_msg("triangle %u is not in the source", first / 3);
    return 0;
}

/* Vertices that a cache of the last sixteen misses. */
static int cache_misses(const vela_primitive *primitive)
{
    static int loaded[CORNERS];
    int misses = 0;
    memset(loaded, 0, sizeof loaded);
    for (uint32_t i = 0; i < primitive->index_count; i++) {
        int *when = &loaded[primitive->indices[i]];
        if (!*when || misses - *when >= 16)
            *when = ++misses;
    }
    return misses;
}

static void meshes_are_welded_reordered_and_quantized(void **state)
{
    fixture *test = *state;
    write_tile(test, "a.glb", 0, "OPAQUE");
    assert_cooks(test, 1, 0);
    vela_assets *packed = open_pack(test, PACK);
    const vela_primitive *source = tile_of(test->assets, "/a.glb#mesh/Tile");
    const vela_primitive *cooked = tile_of(packed, "/a.glb#mesh/Tile");
    assert_int_equal(cooked->vertex_count, (CELLS + 1) * (CELLS + 1));
    assert_int_equal(cooked->index_count, CORNERS);
    assert_true(cache_misses(cooked) < CORNERS / 3);
    bool seen[CORNERS] = {0}, rounded = false;
    for (uint32_t first = 0; first < CORNERS; first += 3) {
        uint32_t at = match(source, cooked, first), vertex = cooked->indices[first];
        assert_false(seen[at]);
        seen[at] = true;
        vela_vec3 miss = vela_vec3_subtract(source->normals[at], cooked->normals[vertex]);
        assert_true(vela_vec3_length(miss) < 6e-5f);
        assert_true(fabsf(source->uvs[0][at].x - cooked->uvs[0][vertex].x) <= 0x1p-16f);
        rounded |= miss.x != 0;
    }
    assert_true(rounded);
    vela_assets_destroy(packed);
}

static void tiles_that_met_still_meet(void **state)
{
    fixture *test = *state;
    write_tile(test, "a.glb", 0, "OPAQUE");
    write_tile(test, "b.glb", CELLS, "OPAQUE");
    assert_cooks(test, 2, 0);
    vela_assets *packed = open_pack(test, PACK);
    const vela_primitive *a = tile_of(packed, "/a.glb#mesh/Tile");
    const vela_primitive *b = tile_of(packed, "/b.glb#mesh/Tile");
    int shared = 0;
    for (uint32_t i = 0; i < a->vertex_count; i++)
        for (uint32_t j = 0; j < b->vertex_count; j++)
            shared += same_place(a->positions[i], b->positions[j]) &&
                      same_place(a->normals[i], b->normals[j]) && a->uvs[0][i].x == b->uvs[0][j].x;
    assert_int_equal(shared, CELLS + 1);
    vela_assets_destroy(packed);
}

static void blending_and_settings_keep_what_would_be_changed(void **state)
{
    fixture *test = *state;
    write_tile(test, "glass.glb", 0, "BLEND");
    write_sidecar(test, "glass.glb", 1, "quantize: false");
    write_tile(test, "data.glb", 0, "OPAQUE");
    write_sidecar(test, "data.glb", 2, "reorder: False");
    assert_cooks(test, 2, 0);
    vela_assets *packed = open_pack(test, PACK);
    const vela_primitive *source = tile_of(test->assets, "/glass.glb#mesh/Tile");
    const vela_primitive *glass = tile_of(packed, "/glass.glb#mesh/Tile");
    for (uint32_t i = 0; i < CORNERS; i++)
        assert_true(same_place(source->normals[i], glass->normals[glass->indices[i]]));
    assert_memory_equal(tile_of(packed, "/data.glb#mesh/Tile")->positions, source->positions,
                        CORNERS * sizeof(vela_vec3));
    vela_assets_destroy(packed);
}

static void a_blended_twin_keeps_its_order_and_a_solid_one_its_levels(void **state)
{
    fixture *test = *state;
#define STONE "def Sphere 'Stone' {}\n"
#define GLASS "def Sphere 'Glass' {\nfloat[] primvars:displayOpacity = [0.5]\n}\n"
    const char *texts[] = {"#usda 1.0\n" STONE GLASS, "#usda 1.0\n" GLASS STONE "\n"};
    for (size_t round = 0; round < 2; round++) {
        fixture_write(test, "balls.usda", texts[round], strlen(texts[round]));
        assert_cooks(test, 1, 0);
        vela_assets *packed = open_pack(test, PACK);
        const vela_primitive *source = tile_of(test->assets, "/balls.usda#mesh/Glass");
        const vela_primitive *glass = tile_of(packed, "/balls.usda#mesh/Glass");
        assert_int_equal(glass->index_count, source->index_count);
        for (uint32_t i = 0; i < source->index_count; i++)
            assert_true(same_place(source->positions[source->indices[i]],
                                   glass->positions[glass->indices[i]]));
        assert_true(tile_of(packed, "/balls.usda#mesh/Stone")->detail.level_count > 1);
        vela_assets_destroy(packed);
    }
}

/* A user's type. Its file names an image, and side.dat and a setting give it a letter each. */
typedef struct sign {
    vela_asset image;
    char letters[8];
} sign;

static void *import_sign(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    sign *made = vela_import_allocate(import, 1, sizeof *made, error);
    vela_source *side = made ? vela_import_read(import, "side.dat", error) : NULL;
    if (!side)
        return NULL;
    const char *letter = vela_import_setting(import, "letter");
    *made = (sign){vela_import_link(import, VELA_ASSET_TEXTURE, (const char *)file->bytes, error),
                   {(char)side->bytes[0], letter ? letter[0] : '?'}};
    return made->image.id ? made : NULL;
}

static bool visit_sign(void *user, void *content, vela_reference_function *visit, void *visitor)
{
    (void)user;
    return visit(visitor, &((sign *)content)->image, VELA_ASSET_TEXTURE);
}

static bool write_sign(void *user, const void *content, vela_append_function *append, void *sink,
                       vela_error *error)
{
    (void)user, (void)error;
    return append(sink, content, sizeof(sign));
}

static void *read_sign(void *user, vela_import *import, const void *bytes, size_t size,
                       vela_error *error)
{
    (void)user;
    assert_true(size == sizeof(sign) && (uintptr_t)bytes % 16 == 0);
    sign *made = vela_import_allocate(import, 1, sizeof *made, error);
    return made ? memcpy(made, bytes, size) : NULL;
}

static vela_asset_type teach(vela_assets *assets, bool cooked, bool importer, uint32_t version)
{
    vela_asset_type_desc desc = {
        "sign", NULL, visit_sign, cooked ? write_sign : NULL, cooked ? read_sign : NULL, version};
    vela_asset_type type = vela_asset_type_register(assets, &desc, NULL);
    assert_true(!importer ||
                vela_importer_register(assets, &(vela_importer){"sign", type, import_sign}, NULL));
    return type;
}

static void users_types_are_packed_cooked_or_as_sources(void **state)
{
    fixture *test = *state;
    fixture_write(test, "stop.sign", "red.png", sizeof "red.png");
    fixture_write(test, "side.dat", "S", 1);
    fixture_write_png(test, "red.png", 200);
    write_sidecar(test, "stop.sign", 1, "letter: T");
    for (int cooked = 0; cooked < 2; cooked++) {
        fixture_reopen(test, NULL);
        teach(test->assets, cooked, true, 1);
        cook_into(test, PACK);
        vela_assets *packed = open_pack(test, PACK);
        vela_asset_type type = teach(packed, cooked, !cooked, 1);
        const sign *got = vela_asset_content(packed, must_load(packed, "/stop.sign"), type);
        assert_string_equal(got->letters, "ST");
        assert_int_equal(*(const uint8_t *)vela_asset_texture(packed, got->image)->pixels, 200);
        vela_assets_destroy(packed);
    }
    for (int known = 0; known < 2; known++) {
        vela_assets *packed = open_pack(test, PACK);
        if (known)
            teach(packed, true, false, 2);
        assert_refused(test, vela_asset_load(packed, "/stop.sign", &test->error),
                       VELA_ERROR_UNSUPPORTED, known ? "version 1" : "'sign' is not registered");
        vela_assets_destroy(packed);
    }
}

static void kept_files_wait_for_the_games_own_importer(void **state)
{
    fixture *test = *state;
    fixture_write(test, "stop.SIGN", "red.png", sizeof "red.png");
    fixture_write(test, "side.dat", "S", 1);
    fixture_write_png(test, "red.png", 200);
    write_sidecar(test, "stop.SIGN", 1, "letter: T");
    assert_cooks(test, 1, 0);
    assert_non_null(strstr(test->warning, "no importer reads them: 2, such as /side.dat"));
    vela_cook_desc desc = {fixture_path(test, PACK), .keep = "sign dat"};
    assert_true(vela_cook(test->assets, &desc, NULL, NULL));
    vela_assets *packed = open_pack(test, PACK);
    vela_asset_type type = teach(packed, false, true, 1);
    const sign *got = vela_asset_content(packed, must_load(packed, "/stop.SIGN"), type);
    assert_string_equal(got->letters, "ST");
    vela_assets_destroy(packed);
}

static void skies_and_raw_files_survive(void **state)
{
    fixture *test = *state;
    const char *text = "version: 1\npanorama: night.png\nintensity: 2\n";
    fixture_write(test, "night.sky", text, strlen(text));
    vela_texture night = {2, 1, VELA_PIXELS_RGBA8, "abcdefgh"};
    assert_true(vela_texture_write_png(&night, fixture_path(test, "night.png"), NULL));
    fixture_write(test, "words.txt", "a\0b", 3);
    fixture_write(test, "none.txt", "", 0);
    assert_cooks(test, 4, 0);
    vela_assets *packed = open_pack(test, PACK);
    const vela_sky *sky = vela_asset_sky(packed, must_load(packed, "/night.sky"));
    assert_true(sky->intensity == 2);
    assert_memory_equal(vela_asset_texture(packed, sky->panorama)->pixels, night.pixels, 8);
    const vela_raw *words = vela_asset_raw(packed, must_load(packed, "/words.txt"));
    assert_int_equal(words->size, 3);
    assert_memory_equal(words->bytes, "a\0b", 4);
    assert_int_equal(vela_asset_raw(packed, must_load(packed, "/none.txt"))->bytes[0], 0);
    vela_assets_destroy(packed);
}

/* Uses image.png as its base colour if the file is empty, and otherwise as a value. */
static void *import_paint(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    vela_material *paint = vela_import_allocate(import, 1, sizeof *paint, error);
    vela_material_value *value = vela_import_allocate(import, 1, sizeof *value, error);
    assert_true(paint && value);
    *paint = vela_material_default();
    vela_asset image = vela_import_link(import, VELA_ASSET_TEXTURE, "image.png", error);
    *value = (vela_material_value){"heights", .texture = image, .sampler.wrap_v = VELA_WRAP_CLAMP};
    if (file->size) {
        paint->values = value;
        paint->value_count = 1;
    } else {
        paint->slots[VELA_SLOT_BASE_COLOR].texture = image;
    }
    return paint;
}

static void a_texture_that_an_effect_reads_is_left_as_it_is(void **state)
{
    fixture *test = *state;
    vela_texture image = {2, 1, VELA_PIXELS_RGBA8, "abcdefgh"};
    assert_true(vela_texture_write_png(&image, fixture_path(test, "image.png"), NULL));
    vela_importer importer = {"paint", VELA_ASSET_MATERIAL, import_paint};
    assert_true(vela_importer_register(test->assets, &importer, NULL));
    for (int valued = 0; valued < 2; valued++) {
        fixture_write(test, valued ? "b.paint" : "a.paint", "v", (size_t)valued);
        cook_into(test, PACK);
        vela_assets *packed = open_pack(test, PACK);
        assert_int_equal(vela_asset_texture(packed, must_load(packed, "/image.png"))->mip_count,
                         !valued);
        assert_true(
            !valued ||
            vela_asset_material(packed, must_load(packed, "/b.paint"))->values->sampler.wrap_v ==
                VELA_WRAP_CLAMP);
        vela_assets_destroy(packed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(every_part_of_a_model_survives),
        fixture_test(a_pack_of_the_first_version_still_reads_the_same),
        cmocka_unit_test(every_member_of_content_has_a_tag),
        fixture_test(meshes_are_welded_reordered_and_quantized),
        fixture_test(tiles_that_met_still_meet),
        fixture_test(blending_and_settings_keep_what_would_be_changed),
        fixture_test(a_blended_twin_keeps_its_order_and_a_solid_one_its_levels),
        fixture_test(users_types_are_packed_cooked_or_as_sources),
        fixture_test(kept_files_wait_for_the_games_own_importer),
        fixture_test(skies_and_raw_files_survive),
        fixture_test(a_texture_that_an_effect_reads_is_left_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
