#include "tests/assets/fixture.h"

#include <vela/effect.h>
#include <vela/loading.h>
#include <vela/shader_graph.h>

static const char PLAIN[] = "version: 1\n"
                            "modules: [vela/surface.shader, vela/finish.glsl, vela/pbr.glsl, "
                            "vela/output.glsl]\n";

typedef struct desk {
    fixture *files;
    vela_shader_graph *graph;
    const vela_shader_node *nodes;
    uint32_t count;
    char text[4096];
} desk;

static void take(desk *self, const char *text)
{
    if (!text)
        fail_msg("%s", self->files->error.message);
    snprintf(self->text, sizeof self->text, "%s", text);
    vela_shader_graph_destroy(self->graph);
    self->graph = vela_shader_graph_create(self->files->assets, "/fx/a.shader", self->text,
                                           strlen(self->text), &self->files->error);
    if (!self->graph)
        fail_msg("%s in\n%s", self->files->error.message, self->text);
    self->nodes = vela_shader_graph_nodes(self->graph, &self->count);
}

static void start(desk *self, void **state, const char *text)
{
    *self = (desk){*state};
    assert_true(vela_effect_importers_register(self->files->assets, NULL));
    fixture_write(self->files, "fx/a.shader", PLAIN, strlen(PLAIN));
    const char gust[] =
        "#pragma module fragment\n"
        "void gust(in vec3 wind, inout vec4 base_color) { base_color.rgb += wind; }";
    fixture_write(self->files, "fx/a gust, é.glsl", gust, strlen(gust));
    take(self, text);
}

static void add(desk *self, const char *file)
{
    take(self, vela_shader_graph_add(self->graph, file, (vela_vec2){1, 2}, &self->files->error));
}

static uint32_t node_of(const desk *self, const char *part)
{
    for (uint32_t i = 0; i < self->count; i++)
        if (self->nodes[i].file && strstr(self->nodes[i].file, part))
            return i;
    fail_msg("no node %s", part);
    return 0;
}

static vela_shader_place place_of(const desk *self, const char *file, const char *pin, bool output)
{
    const vela_shader_node *node = &self->nodes[node_of(self, file)];
    for (uint32_t i = 0; i < node->pin_count; i++)
        if (node->pins[i].is_output == output && !strcmp(node->pins[i].name, pin))
            return (vela_shader_place){node_of(self, file), i};
    fail_msg("no pin %s", pin);
    return (vela_shader_place){0};
}

static bool has_fault(const desk *self)
{
    bool any = false;
    for (uint32_t i = 0; i < self->count; i++)
        any |= self->nodes[i].fault != NULL;
    return any;
}

static bool loads(const desk *self)
{
    vela_assets *assets = self->files->assets;
    assert_true(
        vela_assets_set_draft(assets, "/fx/a.shader", self->text, strlen(self->text), NULL));
    vela_asset effect = vela_asset_load(assets, "/fx/a.shader", NULL);
    vela_asset_release(assets, effect, NULL);
    return effect.id;
}

static void files_go_where_they_work_and_wires_reorder_them(void **state)
{
    desk self;
    start(&self, state, PLAIN);
    add(&self, "vela/rim.glsl");
    add(&self, "vela/wave.glsl");
    add(&self, "vela/tint.glsl");
    add(&self, "vela/checker.glsl");
    const char *order[] = {"wave", "surface", "checker", "tint", "finish", "pbr", "rim", "output"};
    for (uint32_t i = 0; i < 8; i++) {
        assert_int_equal(node_of(&self, order[i]), i + 1);
        assert_true(self.nodes[i + 1].is_used);
    }
    take(&self, vela_shader_graph_connect(self.graph, place_of(&self, "tint", "base_color", true),
                                          place_of(&self, "checker", "base_color", false), NULL));
    assert_int_equal(node_of(&self, "checker"), node_of(&self, "tint") + 1);
    assert_true(!has_fault(&self) && loads(&self));

    vela_error error;
    assert_null(vela_shader_graph_add(self.graph, "vela/normals.glsl", (vela_vec2){0}, &error));
    assert_error(error, VELA_ERROR_EXISTS, "already");
    assert_null(vela_shader_graph_connect(self.graph, place_of(&self, "pbr", "radiance", true),
                                          place_of(&self, "tint", "base_color", false), &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "radiance is a vec3");
    vela_shader_graph_destroy(self.graph);
}

static void a_fault_is_its_nodes_until_the_input_is_wired_or_zero(void **state)
{
    desk self;
    start(&self, state, PLAIN);
    add(&self, "a gust, é.glsl");
    assert_non_null(strstr(self.nodes[node_of(&self, "gust")].fault, "produces 'wind'"));
    assert_false(loads(&self));
    take(&self, vela_shader_graph_connect(self.graph, place_of(&self, "surface", "emission", true),
                                          place_of(&self, "gust", "wind", false), NULL));
    assert_non_null(strstr(self.text, "wires: {wind: emission}"));
    assert_true(!has_fault(&self) && loads(&self));
    take(&self,
         vela_shader_graph_disconnect(self.graph, place_of(&self, "gust", "wind", false), NULL));
    assert_non_null(strstr(self.text, "wires: {wind: 0}"));
    assert_true(!has_fault(&self) && loads(&self));
    assert_int_equal(vela_shader_graph_blame(self.graph, "/fx/a gust, é.glsl:2: error"),
                     node_of(&self, "gust"));
    take(&self, "version: 1\nmodules: [vela/unlit.shader, gone.glsl]");
    assert_true(self.nodes[2].fault && !self.nodes[1].fault && !self.nodes[3].fault);
    vela_shader_graph_destroy(self.graph);
}

static void edits_keep_the_rest_of_the_file(void **state)
{
    desk self;
    start(&self, state,
          "\xef\xbb\xbfversion: 1\r\n# Why\r\nmodules:\r\n- vela/toon.shader # Flat\r\n\r\n"
          "# Both sides\r\ncull:   none");
    take(&self, vela_shader_graph_set(self.graph, "toon_rim", &(float){0.1f}, NULL));
    assert_string_equal(
        self.text, "\xef\xbb\xbfversion: 1\r\n# Why\r\nmodules:\r\n- vela/toon.shader # Flat\r\n"
                   "\r\n# Both sides\r\ncull:   none\r\nvalues:\r\n  toon_rim: 0.1\r\n");
    add(&self, "vela/wave.glsl");
    take(&self, vela_shader_graph_remove(self.graph, 1u << node_of(&self, "toon"), NULL));
    assert_string_equal(
        self.text,
        "\xef\xbb\xbfversion: 1\r\n# Why\r\n# Flat\r\nmodules:\r\n"
        "  - {file: vela/wave.glsl, at: [1, 2]}\r\n\r\n# Both sides\r\ncull:   none\r\n");
    vela_shader_graph_destroy(self.graph);

    const char *const refused[][2] = {
        {"{version: 1, modules: [a.glsl]}", "start its line"},
        {"version: 1\nfragment: a.frag", "no graph"},
        {"version: 1\nmodules: [{at: [1, 2]}]", "needs a file"},
        {"version: 1\nmodules: [{file: a, wires: {a: b c}}]", "a wire"}};
    for (size_t i = 0; i < 4; i++) {
        vela_error error;
        assert_null(vela_shader_graph_create(self.files->assets, "/a.shader", refused[i][0],
                                             strlen(refused[i][0]), &error));
        assert_non_null(strstr(error.message, refused[i][1]));
    }
}

static const char *edit_at_random(desk *self, unsigned *seed)
{
    vela_shader_place ends[2];
    for (int i = 0; i < 2; i++) {
        ends[i].node = (uint32_t)rand_r(seed) % self->count;
        ends[i].pin = (uint32_t)rand_r(seed) % (self->nodes[ends[i].node].pin_count + 1);
    }
    int choice = rand_r(seed) % 300;
    if (choice < 6)
        return vela_shader_graph_add(
            self->graph, vela_shader_library_at((uint32_t)rand_r(seed) % 11), (vela_vec2){0}, NULL);
    if (choice < 7)
        return vela_shader_graph_remove(self->graph, UINT64_C(1) << ends[0].node, NULL);
    if (choice < 9)
        return vela_shader_graph_disconnect(self->graph, ends[0], NULL);
    return vela_shader_graph_connect(self->graph, ends[0], ends[1], NULL);
}

static void a_graph_has_a_fault_just_when_loading_refuses_it(void **state)
{
    desk self;
    start(&self, state, PLAIN);
    unsigned seed = 10;
    int faulty = 0;
    for (int edits = 1; edits <= 240; edits++) {
        const char *text = edits % 12 ? NULL : PLAIN;
        while (!text)
            text = edit_at_random(&self, &seed);
        take(&self, text);
        if (has_fault(&self) == loads(&self))
            fail_msg("they disagree on\n%s", self.text);
        faulty += has_fault(&self);
    }
    assert_in_range(faulty, 20, 220);
    vela_shader_graph_destroy(self.graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(files_go_where_they_work_and_wires_reorder_them),
        fixture_test(a_fault_is_its_nodes_until_the_input_is_wired_or_zero),
        fixture_test(edits_keep_the_rest_of_the_file),
        fixture_test(a_graph_has_a_fault_just_when_loading_refuses_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
