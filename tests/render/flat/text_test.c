/* Setting text, and drawing it. */
#include <ft2build.h>
#include <vela/cook.h>
#include <vela/loading.h>
#include <vela/project.h>
#include FT_FREETYPE_H

#include "render/flat/text/fonts.h"
#include "tests/assets/fixture.h"
#include "tests/render/flat/support.h"

static vela_text_metrics measure(stage *s, vela_text_style style, const char *text)
{
    return vela_text_measure(canvas_of(s), &style, text);
}

static float width_of(stage *s, const char *text)
{
    return measure(s, (vela_text_style){0}, text).width;
}

static vela_asset load_chinese(stage *s)
{
    vela_asset font = vela_asset_load_file(s->assets, CHINESE_FONT, NULL);
    if (!font.id)
        fail_msg("the tests need the package fonts-wqy-microhei");
    return font;
}

/* DejaVu has its kerning twice: in GPOS, which Vela reads, and in the table that FreeType does. */
static void widths_match_freetype(void **state)
{
    stage *s = *state;
    FT_Library library;
    FT_Face face;
    assert_false(FT_Init_FreeType(&library) || FT_New_Face(library, FONT, 0, &face));
    int kerned = 0;
    for (int left = '!'; left <= '~'; left++) {
        for (int right = '!'; right <= '~'; right++) {
            FT_Vector kerning;
            FT_Get_Kerning(face, FT_Get_Char_Index(face, left), FT_Get_Char_Index(face, right),
                           FT_KERNING_UNSCALED, &kerning);
            long units = kerning.x;
            kerned += units != 0;
            for (int i = 0; i < 2; i++) {
                assert_false(FT_Load_Char(face, i ? right : left, FT_LOAD_NO_SCALE));
                units += face->glyph->advance.x;
            }
            assert_close(width_of(s, (char[]){(char)left, (char)right, 0}),
                         16.0f * (float)units / face->units_per_EM);
        }
    }
    assert_true(kerned > 100);
    FT_Done_FreeType(library);
}

static void kerning_reads_listed_pairs_and_survives_damage(void **state)
{
    (void)state;
    /* One 'kern' feature, whose lookup extends to pairs of glyph 5 with 7 (-40) and 9 (12). */
    static const uint16_t words[] = {1, 0,  0, 10, 24, 1, 0x6b65, 0x726e, 8,      0, 1,  0, 1,
                                     4, 9,  0, 1,  8,  1, 2,      0,      8,      1, 12, 5, 0,
                                     1, 18, 1, 1,  5,  2, 7,      99,     0xffd8, 9, 99, 12};
    uint64_t random = 1;
    vela_allocator allocator = {0};
    for (int trial = 0; trial < 500; trial++) {
        uint8_t *table = vela_allocate(&allocator, sizeof words, 1);
        for (size_t i = 0; i < sizeof words; i++)
            table[i] = (uint8_t)(words[i / 2] >> (i % 2 ? 0 : 8));
        for (int i = 0; trial && i < 3; i++)
            table[random_below(&random, sizeof words)] = (uint8_t)random_bits(&random);
        vela_kerning kerning;
        assert_true(vela_kerning_start(&allocator, &kerning, table, sizeof words));
        int found[] = {vela_kerning_between(&kerning, 5, 7), vela_kerning_between(&kerning, 5, 9),
                       vela_kerning_between(&kerning, 5, 8), vela_kerning_between(&kerning, 6, 7)};
        if (!trial)
            assert_memory_equal(found, ((int[]){-40, 12, 0, 0}), sizeof found);
        vela_kerning_free(&allocator, &kerning);
    }
}

static void wrapping_matches_adding_word_by_word(void **state)
{
    stage *s = *state;
    uint64_t random = 11;
    for (int trial = 0; trial < 100; trial++) {
        vela_text_style style = {.width = random_between(&random, 140, 400)};
        char text[512] = "";
        size_t length = 0, line_start = 0, starts[40];
        uint32_t lines[40], line = 0;
        for (int word = 0; word < 40; word++) {
            starts[word] = length;
            for (uint32_t i = 1 + random_below(&random, 8); i--;)
                text[length++] = (char)('a' + random_below(&random, 26));
            if (width_of(s, text + line_start) > style.width) {
                line_start = starts[word];
                line++;
            }
            lines[word] = line;
            text[length++] = ' ';
        }
        text[length - 1] = 0;
        vela_text_metrics metrics = measure(s, style, text);
        assert_int_equal(metrics.lines, line + 1);
        assert_true(metrics.width <= style.width + 0.01f);
        for (int word = 0; word < 40; word++) {
            vela_rect caret = vela_text_caret(canvas_of(s), &style, text, starts[word]);
            assert_close(caret.y, (float)lines[word] * caret.height);
            assert_int_equal(vela_text_offset_at(canvas_of(s), &style, text,
                                                 (vela_vec2){caret.x + 1, caret.y + 1}),
                             starts[word]);
        }
        style.width = metrics.width; /* As a layout engine would give it back. */
        assert_int_equal(measure(s, style, text).lines, metrics.lines);
    }
}

static void lines_align_break_and_end(void **state)
{
    stage *s = *state;
    vela_canvas *canvas = canvas_of(s);
    vela_text_style plain = {.line_height = 20};
    assert_close(measure(s, plain, "").height, 20);
    assert_close(measure(s, plain, "a\r\nb\rc\n").height, 80);
    assert_close(width_of(s, "\xef\xbb\xbf"
                             "ab"),
                 width_of(s, "ab"));
    assert_close(width_of(s, "e\xcc\x81"), width_of(s, "é"));
    assert_close(width_of(s, "\xff\xc3"), width_of(s, "\xef\xbf\xbd\xef\xbf\xbd"));
    assert_close(width_of(s, "i\tx"), width_of(s, "ii\tx"));
    assert_close(measure(s, (vela_text_style){.letter_spacing = 3}, "nn").width,
                 width_of(s, "nn") + 6);
    assert_int_equal(measure(s, (vela_text_style){.width = 1}, "word").lines, 4);
    assert_int_equal(measure(s, (vela_text_style){.width = 60}, "well-known").lines, 2);
    assert_int_equal(vela_text_offset_at(canvas, NULL, "q\xcc\x81z", (vela_vec2){9, 0}), 3);
    assert_int_equal(vela_text_offset_at(canvas, NULL, "ab\ncd", (vela_vec2){99, -5}), 2);
    assert_int_equal(vela_text_offset_at(canvas, NULL, "ab\ncd", (vela_vec2){99, 99}), 5);

    vela_text_style right = {.width = 100, .align = VELA_ALIGN_RIGHT};
    assert_close(vela_text_caret(canvas, &right, "ab", 99).x, 100);
    assert_close(vela_text_caret(canvas, &(vela_text_style){.align = VELA_ALIGN_CENTER}, "ab", 0).x,
                 -width_of(s, "ab") / 2);
    vela_text_metrics cut = measure(
        s, (vela_text_style){.width = width_of(s, "nnn…") + 1, .max_lines = 1}, "nnnnnnnn nn");
    assert_int_equal(cut.lines, 1);
    assert_close(cut.width, width_of(s, "nnn…"));
    assert_close(measure(s, (vela_text_style){.max_lines = 1}, "nn\nn").width, width_of(s, "nn…"));
    assert_close(measure(s, (vela_text_style){.max_lines = 1}, "nn").width, width_of(s, "nn"));
}

static void chinese_comes_from_a_fallback_and_breaks_by_its_rules(void **state)
{
    stage *s = *state;
    vela_asset chinese = load_chinese(s);
    assert_true(fabsf(width_of(s, "中文") - 32) > 1);
    must(set_fonts, &chinese, 1);
    assert_true(vela_asset_release(s->assets, chinese, NULL) &&
                vela_assets_update(s->assets, NULL));
    assert_close(width_of(s, "中文"), 32);
    vela_text_style narrow = {.width = 50};
    assert_close(measure(s, narrow, "一二三四五六").width, 48);
    /* No line starts with a full stop, so 三 goes down with it. */
    assert_true(vela_text_caret(canvas_of(s), &narrow, "一二三。四", 6).y > 0);

    vela_draw_text(canvas_of(s), (vela_vec2){0}, &(vela_text_style){.size = 28}, "口");
    draw(s);
    int edges = 0;
    for (int x = 1; x < SIDE; x++)
        edges += (s->pixels[17][x][0] > 128) != (s->pixels[17][x - 1][0] > 128);
    assert_int_equal(edges, 4);
    must_fail(VELA_ERROR_HANDLE, "font 1: the asset is not a font", set_fonts,
              (vela_asset[]){chinese, make_quarters(s)}, 2);
    assert_close(width_of(s, "中文"), 32);
}

static void text_is_as_sharp_at_any_density(void **state)
{
    stage *s = *state;
    uint8_t large[sizeof s->pixels];
    vela_canvas *kept = vela_canvas_create(s->renderer, &(vela_canvas_desc){.keep = true}, NULL);
    vela_draw_text(kept, (vela_vec2){2, 0}, &(vela_text_style){.size = 24}, "Eg");
    draw(s);
    memcpy(large, s->pixels, sizeof large);
    int solid = 0;
    for (size_t i = 0; i < sizeof large; i += 4)
        solid += large[i] == 255;
    assert_in_range(solid, 40, 200);

    vela_canvas_clear(kept);
    vela_draw_text(kept, (vela_vec2){1, 0}, &(vela_text_style){.size = 12}, "Eg");
    draw(s);
    assert_int_equal(counted(s).rendered_glyphs, 2);
    s->view.pixel_scale = 2;
    draw(s);
    assert_int_equal(counted(s).rendered_glyphs, 0);
    assert_memory_equal(large, s->pixels, sizeof large);
}

static void a_full_sheet_starts_again(void **state)
{
    stage *s = *state;
    uint8_t first[sizeof s->pixels];
    vela_canvas *kept = vela_canvas_create(s->renderer, &(vela_canvas_desc){.keep = true}, NULL);
    vela_draw_text(kept, (vela_vec2){0}, NULL, "ok");
    draw(s);
    memcpy(first, s->pixels, sizeof first);
    /* A glyph that moves on the sheet may be filtered with other rounding. */
    const char *wide = "MW@%ÆŒ█▓ШЩЖЮ";
    uint32_t most = 0;
    for (int size = 256; size > 196; size -= 10) {
        for (int i = 0; i < 10; i++)
            vela_draw_text(canvas_of(s), (vela_vec2){99, 0},
                           &(vela_text_style){.size = (float)(size - i)}, wide);
        draw(s);
        most = VELA_MAX(most, counted(s).rendered_glyphs);
        assert_picture_near(s, first, 4);
    }
    assert_true(most > 120); /* Some were drawn twice. */
    for (int size = 256; size > 150; size--)
        vela_draw_text(canvas_of(s), (vela_vec2){99, 0}, &(vela_text_style){.size = (float)size},
                       wide);
    assert_frame_fails(s, VELA_ERROR_LIMIT, "glyphs of one frame");
    draw(s);
    assert_picture_near(s, first, 4);
}

static void a_freed_font_leaves_no_trace(void **state)
{
    stage *s = *state;
    vela_asset chinese = load_chinese(s);
    vela_canvas *kept = vela_canvas_create(s->renderer, &(vela_canvas_desc){.keep = true}, NULL);
    vela_draw_text(kept, (vela_vec2){0}, &(vela_text_style){chinese, 28}, "一");
    draw(s);
    static const uint8_t black[4] = {0, 0, 0, 255};
    int inked = 0;
    for (int y = 0; y < SIDE; y++)
        inked += s->pixels[y][14][0] > 0;
    assert_true(inked);
    assert_true(vela_asset_unload(s->assets, chinese, NULL));
    draw(s);
    for (int y = 0; y < SIDE; y++)
        assert_memory_equal(s->pixels[y][14], black, 4);

    assert_int_equal(measure(s, (vela_text_style){make_quarters(s)}, "a").lines, 0);
    assert_frame_fails(s, VELA_ERROR_HANDLE, "not a font");
    vela_draw_text(kept, (vela_vec2){0}, &(vela_text_style){.size = -1}, "a");
    assert_frame_fails(s, VELA_ERROR_ARGUMENT, "negative");
}

static void a_face_of_a_collection_comes_from_a_pack(void **state)
{
    stage *s = *state;
    fixture *files;
    char pack[256];
    assert_false(fixture_set_up((void **)&files));
    assert_true(vela_raw_importer_register(files->assets, "ttc", NULL));
    const vela_raw *raw =
        vela_asset_raw(files->assets, vela_asset_load_file(files->assets, CHINESE_FONT, NULL));
    assert_non_null(raw);
    const char *sidecar = "guid: 0123456789abcdef0123456789abcdef\nvela: {version: 1, face: 1}\n";
    fixture_write(files, "mono.ttc", raw->bytes, raw->size);
    fixture_write(files, "mono.ttc.meta", sidecar, strlen(sidecar));
    fixture_reopen(files, NULL);
    snprintf(pack, sizeof pack, "%s", fixture_path(files, ".out/game.pack"));
    if (!vela_2d_importers_register(files->assets, &files->error) ||
        !vela_cook(files->assets, &(vela_cook_desc){pack}, NULL, &files->error) ||
        !vela_assets_mount(s->assets, pack, &files->error))
        fail_msg("%s", files->error.message);
    vela_text_style mono = {vela_asset_load(s->assets, "/mono.ttc", NULL)};
    assert_close(measure(s, mono, "ii中").width, measure(s, mono, "mm").width + 16);
    assert_false(fixture_tear_down((void **)&files));
}

static void a_file_that_is_no_font_is_refused(void **state)
{
    fixture *files = *state;
    assert_true(vela_2d_importers_register(files->assets, NULL));
    fixture_write(files, "a.ttf", "<html>Not found</html>", 22);
    assert_refused(files, vela_asset_load(files->assets, "/a.ttf", &files->error),
                   VELA_ERROR_FORMAT, "a.ttf: it is not a font");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(widths_match_freetype),
        cmocka_unit_test(kerning_reads_listed_pairs_and_survives_damage),
        picture_test(wrapping_matches_adding_word_by_word),
        picture_test(lines_align_break_and_end),
        picture_test(chinese_comes_from_a_fallback_and_breaks_by_its_rules),
        picture_test(text_is_as_sharp_at_any_density),
        picture_test(a_full_sheet_starts_again),
        picture_test(a_freed_font_leaves_no_trace),
        picture_test(a_face_of_a_collection_comes_from_a_pack),
        fixture_test(a_file_that_is_no_font_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
