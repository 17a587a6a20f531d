/* Moves and copies give files the new paths of what they refer to. */
#include "tests/assets/identity/project.h"
#include "tests/assets/import/models.h"

#define BUFFER "{'uri':'hull.bin','byteLength':36}"

static void write_ship(fixture *test)
{
    fixture_write_png(test, "t/old wood.png", 7);
    fixture_write(test, "m/hull.bin", (float[9]){1, 0, 0, 0, 1}, sizeof(float[9]));
    model_write_json(test, "m/ship.gltf",
                     "{'asset':{'version':'2.0','generator':'uri'},'buffers':[" BUFFER "],\r\n"
                     "'images':[{'name':'\\' hull.bin', 'uri' : '..\\\\T\\/old%20w\\u006fod.png'}],"
                     "'textures':[{'source':0}],"
                     "'materials':[{'name':'Paint','emissiveTexture':{'index':0}}]}");
}

static findings move(fixture *test, const char *from, const char *to)
{
    findings found = {0};
    vela_edit_desc desc = {.report = project_keep_finding, .user = &found};
    if (!vela_asset_move(test->assets, project_find(test, from), to, &desc, &test->error))
        fail_msg("%s", test->error.message);
    return found;
}

static int red_of(fixture *test, vela_asset texture)
{
    return *(const uint8_t *)vela_asset_texture(test->assets, texture)->pixels;
}

static int red_of_paint(fixture *test, const char *path)
{
    project_reopen(test, NULL);
    const vela_material *paint = vela_asset_material(test->assets, fixture_load(test, path));
    return red_of(test, paint->slots[VELA_SLOT_EMISSIVE].texture);
}

static void only_the_paths_change(void **state)
{
    fixture *test = *state;
    write_ship(test);
    project_write(test, "a.sky",
                  "\xef\xbb\xbf{version: 1, # t/old wood.png \xe6\x9c\xa8\r\n\r\n"
                  "  panorama: t/old wood.png}  # Last.\r\n");
    project_write(test, "b.sky", "\xef\xbb\xbf{version: 1, panorama: '/t/old wood.png'}");
    findings found = move(test, "/t", "/m/\xe6\x9c\xa8 1");
    assert_int_equal(found.counts[VELA_FINDING_RELINKED], 3);
    assert_int_equal(found.faults, 0);
    assert_string_equal(project_read(test, "b.sky"),
                        "\xef\xbb\xbf{version: 1, panorama: \"/m/\xe6\x9c\xa8 1/old wood.png\"}");
    assert_says(project_read(test, "m/ship.gltf"),
                "\"uri\":\"hull.bin\",\"byteLength\":36}],\r\n\"images\":[{\"name\":\"\\\" hull.bin"
                "\", \"uri\" : \"\xe6\x9c\xa8%201/old%20wood.png\"}],\"textures\"");
    move(test, "/a.sky", "/m/a.sky");
    assert_string_equal(project_read(test, "m/a.sky"),
                        "\xef\xbb\xbf{version: 1, # t/old wood.png \xe6\x9c\xa8\r\n\r\n"
                        "  panorama: \xe6\x9c\xa8 1/old wood.png}  # Last.\r\n");

    /* Files that go together keep their paths. */
    assert_int_equal(move(test, "/m", "/n/o").counts[VELA_FINDING_RELINKED], 1);
    assert_says(project_read(test, "b.sky"), "\"/n/o/");
}

static void a_link_does_not_fall_to_a_namesake(void **state)
{
    fixture *test = *state;
    write_ship(test);
    fixture_write_png(test, "x/t/old wood.png", 99);
    vela_asset ship = project_find(test, "/m/ship.gltf");
    assert_true(vela_asset_copy(test->assets, ship, "/x/y/copy.gltf", NULL, NULL).id);
    assert_says(project_read(test, "m/ship.gltf"), "old%20w\\u006fod.png");
    move(test, "/m/ship.gltf", "/x/y/ship.gltf");
    assert_int_equal(red_of_paint(test, "/x/y/copy.gltf#material/Paint"), 7);
    assert_int_equal(red_of_paint(test, "/x/y/ship.gltf#material/Paint"), 7);
}

static void a_copied_folder_uses_its_own_files(void **state)
{
    fixture *test = *state;
    fixture_write_png(test, "in/a.png", 1);
    project_write(test, "in/a.sky", "version: 1\npanorama: ../in/a.png\n");
    project_write(test, "in/b.list", ">../in.png");
    fixture_write_png(test, "in.png", 2);
    findings found = {0};
    vela_edit_desc desc = {.report = project_keep_finding, .user = &found};
    assert_true(vela_asset_copy(test->assets, project_find(test, "/in"), "/x/out", &desc, NULL).id);
    assert_string_equal(project_read(test, "x/out/a.sky"), "version: 1\npanorama: a.png\n");
    assert_string_equal(project_read(test, "in/a.sky"), "version: 1\npanorama: ../in/a.png\n");
    assert_says(found.text, "/x/out/b.list refers to ../in.png by path, which now leads nowhere");
}

static void what_cannot_be_rewritten_is_named_and_kept(void **state)
{
    fixture *test = *state;
    fixture_write_png(test, "a.png", 1);
    project_write(test, "locked.sky", "version: 1\npanorama: a.png\n");
    project_write(test, "folded.sky", "version: 1\npanorama: >-\n  a.png\n");
    project_shell(test, "iconv -t UTF-16 locked.sky >wide.sky; cp locked.sky open.sky; "
                        "chmod 444 locked.sky; chmod 640 open.sky");
    project_shell(test,
                  "ln -s \"$PWD/open.sky\" s.sky; sha1sum locked.sky folded.sky wide.sky >.sums");
    assert_says(move(test, "/s.sky", "/x/s.sky").text, "new paths: it is a symbolic link");
    findings found = move(test, "/a.png", "/b.png");
    assert_says(found.text, "cannot give /locked.sky the new paths: the file is read-only");
    assert_says(found.text, "cannot give /wide.sky the new paths: it is UTF-16");
    assert_says(found.text, "/folded.sky refers to a.png by path, which now leads nowhere");
    assert_says(move(test, "/b.png", "/\xff.png").text, "cannot give /open.sky the new paths");
    assert_string_equal(project_read(test, "open.sky"), "version: 1\npanorama: b.png\n");
    project_shell(test, "sha1sum --quiet -c .sums && test $(stat -c %a open.sky) = 640");
}

/* The model is that everything still loads, with the image that it had. */
static void links_survive_any_mix_of_moves_and_names(void **state)
{
    fixture *test = *state;
    static const char *const folders[] = {"", "/a", "/a/b c", "/#1, [x]", "/- 'q\" %20", "/é: 木"};
    const char *names[] = {"side.png", "m.glb", "a.sky", "ship.gltf", "hull.bin", "old wood.png"};
    char paths[][128] = {"/side.png",    "/m.glb",      "/a.sky",
                         "/m/ship.gltf", "/m/hull.bin", "/t/old wood.png"};
    write_ship(test);
    vela_text glb = model_of_everything();
    fixture_write(test, "m.glb", glb.bytes, glb.length);
    vela_text_free(&glb);
    fixture_write_png(test, "side.png", 3);
    project_write(test, "a.sky", "{panorama: side.png, version: 1}");
    uint64_t random = 11;
    for (int step = 0; step < 50; step++) {
        char to[256];
        uint32_t which = random_below(&random, VELA_COUNT_OF(names));
        snprintf(to, sizeof to, "%s/%s", folders[random_below(&random, VELA_COUNT_OF(folders))],
                 names[which]);
        if (!strcmp(to, paths[which]))
            continue;
        assert_int_equal(move(test, paths[which], to).faults, 0);
        memcpy(paths[which], to, sizeof paths[which]);
        snprintf(to, sizeof to, "%s#material/Paint", paths[3]);
        assert_int_equal(red_of_paint(test, to), 7);
        fixture_load(test, paths[1]);
        const vela_sky *sky = vela_asset_sky(test->assets, fixture_load(test, paths[2]));
        assert_int_equal(red_of(test, sky->panorama), 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        project_test(only_the_paths_change),
        project_test(a_link_does_not_fall_to_a_namesake),
        project_test(a_copied_folder_uses_its_own_files),
        project_test(what_cannot_be_rewritten_is_named_and_kept),
        project_test(links_survive_any_mix_of_moves_and_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
