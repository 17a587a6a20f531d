/* Mounting packs, and packs that are damaged or come from a later release. */
#include "assets/cook/output/pack_writer.h"
#include "assets/identity/mount.h"
#include "assets/pack/encode.h"
#include "tests/assets/cook/cooking.h"

#include <vela/pack.h>
#include <vela/scene.h>

static int red_of(const vela_assets *assets, vela_asset image)
{
    const vela_texture *texture = vela_asset_texture(assets, image);
    assert_non_null(texture);
    return *(const uint8_t *)texture->pixels;
}

static int side_of_model(vela_assets *assets)
{
    const vela_material *paint =
        vela_asset_material(assets, must_load(assets, "/m.glb#material/Paint"));
    return red_of(assets, paint->slots[VELA_SLOT_NORMAL].texture);
}

static void files_and_parts_are_found_by_path_and_uuid(void **state)
{
    fixture *test = *state;
    write_everything(test);
    fixture_write_png(test, "Caf\xc3\xa9/Big Sign.PNG", 5);
    write_sidecar(test, "m.glb", 0xabc, "");
    cook_into(test, PACK);
    vela_assets *packed = open_pack(test, PACK);
    char path[64];
    snprintf(path, sizeof path, "uuid:%s",
             vela_uuid_format(vela_uuid_derive((vela_uuid){0, 0xabc}, "mesh/Body")).digits);
    vela_asset body = must_load(packed, path);
    assert_int_equal(body.id, must_load(packed, "/m.glb#mesh/Body").id);
    assert_int_equal(red_of(packed, must_load(packed, "/cafe\xcc\x81/big sign.png")), 5);
    assert_refused(test, vela_asset_load(packed, "/absent.png", &test->error), VELA_ERROR_NOT_FOUND,
                   "/absent.png");
    vela_assets_destroy(packed);
}

static void cook_patch(fixture *test, const char *folder, const char *pack)
{
    fixture_reopen(test, NULL);
    assert_true(vela_assets_mount(test->assets, fixture_path(test, folder), NULL));
    assert_int_equal(cook_into(test, pack).failed, 0);
}

static void later_mounts_win_and_links_follow_them(void **state)
{
    fixture *test = *state;
    write_everything(test);
    cook_into(test, PACK);
    fixture_write_png(test, ".patch/side.png", 1);
    cook_patch(test, ".patch", ".out/patch.pack");
    fixture_write_png(test, ".loose/side.png", 2);
    const struct {
        const char *mounts[3];
        int red;
    } cases[] = {{{PACK}, 77},
                 {{PACK, ".out/patch.pack"}, 1},
                 {{".out/patch.pack", PACK}, 77},
                 {{".", ".out/patch.pack"}, 1},
                 {{PACK, ".out/patch.pack", ".loose"}, 2}};
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        vela_assets *assets = open_pack(test, cases[i].mounts[0]);
        assert_true(vela_default_importers_register(assets, NULL));
        for (int at = 1; at < 3 && cases[i].mounts[at]; at++)
            assert_true(vela_assets_mount(assets, fixture_path(test, cases[i].mounts[at]), NULL));
        assert_int_equal(side_of_model(assets), cases[i].red);
        vela_assets_destroy(assets);
    }
}

static void a_mod_links_to_the_game_and_holds_none_of_it(void **state)
{
    fixture *test = *state;
    write_everything(test);
    vela_text glb = read_file(test, "m.glb");
    fixture_write(test, ".mod/m.glb", glb.bytes, glb.length);
    vela_text_free(&glb);
    remove_tree(test, "m.glb");
    cook_into(test, PACK);
    cook_patch(test, ".mod", ".out/mod.pack");
    vela_assets *assets = open_pack(test, ".out/mod.pack");
    assert_refused(test, vela_asset_load(assets, "/m.glb", &test->error), VELA_ERROR_NOT_FOUND,
                   "side.png");
    vela_assets_destroy(assets);
    assets = open_pack(test, PACK);
    assert_true(vela_assets_mount(assets, fixture_path(test, ".out/mod.pack"), NULL));
    assert_int_equal(side_of_model(assets), 77);
    vela_assets_destroy(assets);
}

/* Loads /m.glb from a pack and puts it in a scene. */
static bool play(fixture *test, const char *name)
{
    vela_assets_desc desc = {fixture_path(test, name), .allocator = test_allocator(&test->memory)};
    vela_assets *assets = vela_assets_create(&desc, &test->error);
    vela_asset prefab = assets ? vela_asset_load(assets, "/m.glb", &test->error) : (vela_asset){0};
    if (prefab.id) {
        vela_scene *scene = vela_scene_create(&(vela_scene_desc){.assets = assets}, NULL);
        if (scene && vela_scene_spawn(scene, prefab, (vela_node){0}, NULL) &&
            vela_scene_update(scene, NULL, NULL))
            vela_node_measure(scene, (vela_node){0});
        vela_scene_destroy(scene);
    }
    vela_assets_destroy(assets);
    return prefab.id;
}

static void damage_anywhere_is_found(void **state)
{
    fixture *test = *state;
    write_everything(test);
    cook_into(test, PACK);
    vela_text pack = read_file(test, PACK);
    assert_true(vela_pack_verify(test->path, NULL, NULL));
    for (size_t at = 0; at < pack.length; at += at < sizeof(vela_pack_header) ? 1 : 7) {
        pack.bytes[at] ^= (char)(1 << at % 8);
        fixture_write(test, ".bad.pack", pack.bytes, pack.length);
        pack.bytes[at] ^= (char)(1 << at % 8);
        bool sound = vela_pack_verify(test->path, NULL, NULL);
        assert_true(!sound || !pack.bytes[at]); /* Nothing reads the zeros between spans. */
        if (!play(test, ".bad.pack"))
            assert_true(!sound && test->error.code != VELA_ERROR_NOT_FOUND);
    }
    for (size_t size = 0; size < pack.length; size += 1 + size / 3) {
        fixture_write(test, ".bad.pack", pack.bytes, size);
        assert_false(play(test, ".bad.pack"));
    }
    pack.bytes[offsetof(vela_pack_header, version)]++;
    fixture_write(test, ".bad.pack", pack.bytes, pack.length);
    assert_false(play(test, ".bad.pack"));
    assert_error(test->error, VELA_ERROR_UNSUPPORTED, "newer");
    vela_text_free(&pack);
}

static void reseal(char *bytes, size_t size, vela_pack_span *span)
{
    if (span->offset <= size && span->size <= size - span->offset)
        span->checksum = vela_hash_bytes(bytes + span->offset, span->size);
}

/* As a faulty tool might write it: wrong, with checksums that are right. */
static void nonsense_with_good_checksums_cannot_crash(void **state)
{
    fixture *test = *state;
    write_everything(test);
    cook_into(test, PACK);
    vela_text pack = read_file(test, PACK);
    const vela_pack_header *header = (const void *)pack.bytes;
    char *bytes = malloc(pack.length);
    uint64_t random = 6;
    int loaded = 0, rounds = 3000;
    for (int round = 0; round < rounds; round++) {
        memcpy(bytes, pack.bytes, pack.length);
        for (int edits = 0; edits <= round % 3; edits++)
            bytes[random_below(&random, (uint32_t)pack.length)] =
                (char)(round % 2 ? random_bits(&random) : random_below(&random, 8));
        for (uint32_t i = 0; i < header->row_count; i++) {
            vela_pack_row *row = (vela_pack_row *)(bytes + header->rows) + i;
            reseal(bytes, pack.length, &row->texts);
            reseal(bytes, pack.length, &row->cooked.stored);
            row->checksum = vela_pack_row_checksum(row, sizeof *row, i + 1);
        }
        ((vela_pack_header *)bytes)->checksum = vela_pack_header_checksum(bytes, sizeof *header);
        fixture_write(test, ".bad.pack", bytes, pack.length);
        loaded += play(test, ".bad.pack");
    }
    assert_in_range(loaded, rounds / 10, rounds - rounds / 10);
    free(bytes);
    vela_text_free(&pack);
}

enum {
    FILE_SIZE = 1 << 18
};

/* Raw files: zeros, random bytes, and two copies of random bytes that use few bits. */
static void write_raw_files(fixture *test)
{
    const char *names[] = {"flat.bytes", "noise.bytes", "a.bytes", "b.bytes"};
    const uint32_t ranges[] = {1, 256, 4, 4};
    static uint8_t bytes[FILE_SIZE];
    for (size_t file = 0; file < VELA_COUNT_OF(names); file++) {
        uint64_t random = 7;
        for (size_t i = 0; i < FILE_SIZE; i++)
            bytes[i] = (uint8_t)random_below(&random, ranges[file]);
        fixture_write(test, names[file], bytes, FILE_SIZE);
    }
}

static vela_pack_entry entry_of(fixture *test, const char *path)
{
    vela_pack_entry entry;
    vela_pack *pack = vela_pack_open(&(vela_allocator){0}, fixture_path(test, PACK), NULL);
    assert_true(vela_pack_find_path(pack, path, &entry, NULL));
    vela_pack_close(pack);
    return entry;
}

static void assert_loads_as_it_was(fixture *test, const char *path)
{
    vela_assets *packed = open_pack(test, PACK);
    const vela_raw *raw = vela_asset_raw(packed, must_load(packed, path));
    vela_text source = read_file(test, path + 1);
    assert_int_equal(raw->size, source.length);
    assert_memory_equal(raw->bytes, source.bytes, source.length);
    vela_text_free(&source);
    vela_assets_destroy(packed);
}

static void blobs_are_compressed_where_it_pays_and_stored_once(void **state)
{
    fixture *test = *state;
    write_raw_files(test);
    cook_into(test, PACK);
    vela_pack_blob flat = entry_of(test, "/flat.bytes").cooked,
                   a = entry_of(test, "/a.bytes").cooked;
    vela_pack_blob noise = entry_of(test, "/noise.bytes").cooked;
    assert_in_range(flat.stored.size, 1, FILE_SIZE / 100);
    assert_in_range(a.stored.size, 1, FILE_SIZE / 2);
    assert_int_equal(noise.stored.size, noise.full_size);
    assert_int_equal(entry_of(test, "/b.bytes").cooked.stored.offset, a.stored.offset);
    assert_loads_as_it_was(test, "/flat.bytes");
    assert_loads_as_it_was(test, "/noise.bytes");
    assert_loads_as_it_was(test, "/b.bytes");
}

static void assert_packed_source(fixture *test, const char *path, const void *bytes, size_t size)
{
    vela_mount *mount = NULL;
    vela_location found;
    vela_source source;
    const vela_allocator allocator = {0};
    assert_true(vela_mount_pack(&mount, &allocator, fixture_path(test, PACK), NULL));
    assert_true(vela_mounts_locate(mount, path, &found, NULL));
    assert_true(vela_location_read(&allocator, &found, &source, NULL));
    assert_int_equal(source.size, size);
    assert_memory_equal(source.bytes, bytes, size);
    vela_free(&allocator, (void *)source.bytes);
    vela_mounts_free(mount, NULL);
}

static void a_kept_source_is_compressed_too(void **state)
{
    fixture *test = *state;
    static const char level[FILE_SIZE] = "walls";
    fixture_write(test, "a.level", level, sizeof level);
    fixture_write(test, "empty.level", "", 0);
    vela_cook_desc desc = {fixture_path(test, PACK), .keep = "level"};
    assert_true(vela_cook(test->assets, &desc, NULL, NULL));
    vela_pack_blob blob = entry_of(test, "/a.level").source;
    assert_in_range(blob.stored.size, 1, FILE_SIZE / 100);
    assert_packed_source(test, "/a.level", level, sizeof level);
}

static void *note_largest(void *user, void *block, size_t size)
{
    size_t *largest = user;
    *largest = VELA_MAX(*largest, size);
    if (size)
        return realloc(block, size);
    free(block);
    return NULL;
}

/* Reading it again would take a block of its size. */
static void a_kept_source_is_read_only_when_it_changes(void **state)
{
    fixture *test = *state;
    static char level[4 << 20] = "walls";
    size_t largest = 0;
    vela_assets *assets = vela_assets_create(
        &(vela_assets_desc){test->folder, .allocator = {note_largest, &largest}}, NULL);
    for (int round = 0; round < 4; round++) {
        bool changes = round % 2 == 0;
        level[9] = (char)(round / 2);
        if (changes)
            fixture_write(test, "a.level", level, sizeof level);
        fixture_write(test, "b.level", &round, sizeof round);
        largest = 0;
        assert_true(vela_cook(assets, &(vela_cook_desc){fixture_path(test, PACK), .keep = "level"},
                              NULL, NULL));
        assert_int_equal(largest >= sizeof level, changes);
        assert_packed_source(test, "/a.level", level, sizeof level);
    }
    vela_assets_destroy(assets);
}

static void a_wrong_size_or_frame_is_refused(void **state)
{
    fixture *test = *state;
    write_raw_files(test);
    cook_into(test, PACK);
    vela_pack_entry entry = entry_of(test, "/a.bytes");
    uint64_t full = entry.cooked.full_size, stored = entry.cooked.stored.size;
    const struct {
        uint64_t stored, full;
        uint8_t first_byte_change;
        const char *words;
    } cases[] = {{stored, full + 8, 0, "does not expand"},
                 {stored, full - 8, 0, "does not expand"},
                 {stored / 2, full, 0, "does not expand"},
                 {stored, full, 15, "no known way"},
                 {stored, stored - 1, 0, "out of bounds"},
                 {stored, stored * VELA_PACK_MOST_EXPANSION + 1, 0, "out of bounds"},
                 {stored, UINT64_MAX, 0, "out of bounds"}};
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        vela_text pack = read_file(test, PACK);
        const vela_pack_header *header = (const void *)pack.bytes;
        vela_pack_row *row = (vela_pack_row *)(pack.bytes + header->rows) + entry.number - 1;
        row->cooked =
            (vela_pack_blob){{entry.cooked.stored.offset, cases[i].stored}, cases[i].full};
        ((uint8_t *)pack.bytes)[row->cooked.stored.offset] ^= cases[i].first_byte_change;
        reseal(pack.bytes, pack.length, &row->cooked.stored);
        row->checksum = vela_pack_row_checksum(row, sizeof *row, entry.number);
        fixture_write(test, ".bad.pack", pack.bytes, pack.length);
        vela_text_free(&pack);
        vela_assets *assets = open_pack(test, ".bad.pack");
        assert_refused(test, vela_asset_load(assets, "/a.bytes", &test->error), VELA_ERROR_FORMAT,
                       cases[i].words);
        vela_assets_destroy(assets);
    }
}

/* A pack of one material, with a roughness and a field that this release does not know. It has
 * the items that `file` holds, and frees that. */
static void write_material_pack(fixture *test, const char *path, vela_text file,
                                uint16_t unknown_tag)
{
    vela_field_put_text(&file, VELA_TAG_TYPE, "material");
    size_t begun = vela_field_begin(&file, VELA_TAG_CONTENT, VELA_ENCODING_PLAIN);
    vela_field_put_text(&file, unknown_tag, "sheen");
    vela_field_put(&file, 3, &(float){0.25f}, sizeof(float));
    vela_field_end(&file, begun);
    vela_pack_writer writer;
    assert_true(vela_pack_writer_open(&writer, &file.allocator, fixture_path(test, PACK), NULL));
    vela_pack_entry entry = {.uuid = {1}, .path = ""};
    vela_pack_writer_add(&writer, &entry);
    entry = (vela_pack_entry){
        VELA_PACK_FILE,
        .parent = 1,
        .uuid = {2},
        .path = path,
        .type = "material",
        .cooked = vela_pack_writer_put(&writer, file.bytes, file.length, file.length)};
    vela_pack_writer_add(&writer, &entry);
    assert_true(vela_pack_writer_commit(&writer, NULL));
    vela_text_free(&file);
}

static void unknown_fields_are_passed_over_unless_essential(void **state)
{
    fixture *test = *state;
    write_material_pack(test, "/paint", (vela_text){0}, 999);
    vela_assets *assets = open_pack(test, PACK);
    const vela_material *paint = vela_asset_material(assets, must_load(assets, "/paint"));
    assert_true(paint->roughness == 0.25f && paint->specular == 1);
    vela_assets_destroy(assets);
    write_material_pack(test, "/paint", (vela_text){0}, 999 | VELA_TAG_ESSENTIAL);
    assets = open_pack(test, PACK);
    assert_refused(test, vela_asset_load(assets, "/paint", &test->error), VELA_ERROR_UNSUPPORTED,
                   "newer release");
    vela_assets_destroy(assets);
}

static void put_part(vela_text *file, const char *type, const char *name, uint16_t tag,
                     const void *bytes, size_t size)
{
    size_t begun = vela_field_begin(file, VELA_TAG_ITEM, VELA_ENCODING_PLAIN);
    vela_field_put_text(file, VELA_TAG_TYPE, type);
    vela_field_put_text(file, VELA_TAG_NAME, name);
    vela_field_put(file, tag, bytes, size);
    vela_field_end(file, begun);
}

static void a_twin_must_be_of_an_earlier_part_of_its_type(void **state)
{
    static const struct {
        const char *type;
        uint64_t handles[2];
        size_t size;
    } twins[] = {{"material", {1}, 8}, {"material", {0}, 8},  {"material", {2}, 8},
                 {"material", {1}, 0}, {"material", {1}, 12}, {"material", {1, 1}, 16},
                 {"mesh", {1, 1}, 16}};
    fixture *test = *state;
    for (size_t i = 0; i < VELA_COUNT_OF(twins); i++) {
        vela_text file = {0};
        put_part(&file, "material", "material/A", VELA_TAG_CONTENT, "", 0);
        put_part(&file, twins[i].type, "material/B", VELA_TAG_TWIN, twins[i].handles,
                 twins[i].size);
        write_material_pack(test, "/paint", file, 999);
        vela_assets *assets = open_pack(test, PACK);
        if (i)
            assert_refused(test, vela_asset_load(assets, "/paint", &test->error), VELA_ERROR_FORMAT,
                           "");
        else
            assert_ptr_equal(vela_asset_material(assets, must_load(assets, "/paint#material/A")),
                             vela_asset_material(assets, must_load(assets, "/paint#material/B")));
        vela_assets_destroy(assets);
    }
}

static void a_path_that_is_not_clean_is_damage(void **state)
{
    static const char *const paths[] = {"/", "/.", "/..", "//paint", "/a/../paint", "/paint/"};
    fixture *test = *state;
    for (size_t i = 0; i < VELA_COUNT_OF(paths); i++) {
        write_material_pack(test, paths[i], (vela_text){0}, 999);
        assert_false(vela_pack_verify(fixture_path(test, PACK), NULL, &test->error));
        assert_error(test->error, VELA_ERROR_FORMAT, "is not sound");
    }
    write_material_pack(test, "/.../.paint", (vela_text){0}, 999);
    assert_true(vela_pack_verify(fixture_path(test, PACK), NULL, NULL));
}

static void loading_survives_running_out_of_memory(void **state)
{
    fixture *test = *state;
    write_everything(test);
    cook_into(test, PACK);
    for (long refused = 1;; refused++) {
        test->memory.fail_at = test->memory.allocations + refused;
        bool played = play(test, PACK);
        assert_true(played || test->error.code == VELA_ERROR_MEMORY);
        if (!test_memory_failed(&test->memory))
            break;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(files_and_parts_are_found_by_path_and_uuid),
        fixture_test(later_mounts_win_and_links_follow_them),
        fixture_test(a_mod_links_to_the_game_and_holds_none_of_it),
        fixture_test(damage_anywhere_is_found),
        fixture_test(nonsense_with_good_checksums_cannot_crash),
        fixture_test(blobs_are_compressed_where_it_pays_and_stored_once),
        fixture_test(a_kept_source_is_compressed_too),
        fixture_test(a_kept_source_is_read_only_when_it_changes),
        fixture_test(a_wrong_size_or_frame_is_refused),
        fixture_test(unknown_fields_are_passed_over_unless_essential),
        fixture_test(a_twin_must_be_of_an_earlier_part_of_its_type),
        fixture_test(a_path_that_is_not_clean_is_damage),
        fixture_test(loading_survives_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
