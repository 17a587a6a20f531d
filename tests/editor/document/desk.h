/* A project of two layers, a prefab and a model, with a document on it. */
#ifndef VELA_TESTS_EDITOR_DOCUMENT_DESK_H
#define VELA_TESTS_EDITOR_DOCUMENT_DESK_H

#include "editor_stub/document/document.h"
#include "tests/scene/usd/level.h"

#include <stdlib.h>
#include <vela/path.h>

typedef struct desk {
    vela_jobs *jobs;
    vela_scene *scene;
    vela_graph *graph;
    vela_document *document;
    vela_component health, enemy, transform;
} desk;

static inline void write_project(fixture *test)
{
    write_ship(test);
    write_layer(test, "prefabs/tree.usda",
                "(defaultPrim = 'Tree')\n"
                "def Xform 'Tree' (variants = {string season = 'summer'}\n"
                "    prepend variantSets = 'season') {\n"
                "  float userProperties:health:points = 5\n"
                "  def Cube 'Trunk' {}\n"
                "  variantSet 'season' = {'summer' {def Sphere 'Leaves' {}\n} 'winter' {}}\n}\n");
    write_layer(test, "layout.usda",
                "def Xform 'Farm' { # Mind the gate.\n"
                "  double3 xformOp:translate = (10, 0, 0)\n"
                "  uniform token[] xformOpOrder = ['xformOp:translate']\n"
                "  def 'Oak' (prepend references = @./prefabs/tree.usda@) {}\n"
                "  def Xform 'Dog' {\n rel userProperties:health:friends = </Farm/Oak/Trunk>\n}\n"
                "}\n");
    write_layer(test, "main.usda",
                "(subLayers = [@./layout.usda@])\n# The top.\n"
                "over 'Farm' {\n over 'Oak' {\n int userProperties:health:lives = 9\n}\n}\n");
}

static inline void ignore(void *user, vela_log_level level, const char *message)
{
    (void)user, (void)level, (void)message;
}

static inline void open_scene(fixture *test, desk *at_desk, const char *path)
{
    OK(vela_document_open(at_desk->document, path, &test->error));
    OK(vela_document_wait(at_desk->document, &test->error));
}

static inline desk sit_down(fixture *test)
{
    desk made = {vela_jobs_create(&(vela_jobs_desc){1}, NULL), open_level(test)};
    made.graph = vela_scene_graph(made.scene);
    made.health = vela_component_find(made.graph, "health");
    made.enemy = vela_component_find(made.graph, "enemy");
    made.transform = vela_scene_builtins(made.scene)->transform;
    OK(made.document = vela_document_create(
           &(vela_document_desc){made.scene, made.jobs, test->folder, {ignore}}, &test->error));
    open_scene(test, &made, "/main.usda");
    return made;
}

static inline void leave(desk *at_desk)
{
    vela_document_destroy(at_desk->document);
    vela_scene_destroy(at_desk->scene);
    vela_jobs_destroy(at_desk->jobs);
}

static inline void print_path(FILE *out, const desk *at_desk, vela_node node)
{
    char path[2048] = "";
    vela_vertex_path(at_desk->graph, node, path, sizeof path);
    fprintf(out, " %s", path);
}

static inline void print_layer(void *out, const char *text, size_t length)
{
    fwrite(text, 1, length, out);
}

/* The nodes with all that the tests edit, and perhaps the layers' text. The caller frees it. */
static inline char *picture(const desk *at_desk, bool with_layers)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    const vela_graph *graph = at_desk->graph;
    for (vela_node node = vela_vertex_first_child(graph, (vela_node){0}); node.id;
         node = vela_vertex_next_within(graph, (vela_node){0}, node)) {
        vela_affine matrix = vela_node_matrix(at_desk->scene, node);
        float numbers[12];
        memcpy(numbers, &matrix, sizeof numbers);
        print_path(out, at_desk, node);
        for (int i = 0; i < 12; i++)
            fprintf(out, " %.9g", numbers[i] + 0.0);
        fprintf(out, " on %d enemy %d mesh %d", vela_node_is_enabled(at_desk->scene, node),
                !!vela_component_get(graph, node, at_desk->enemy),
                !!vela_component_get(graph, node, vela_scene_builtins(at_desk->scene)->mesh));
        const health *own = vela_component_get(graph, node, at_desk->health);
        if (own) {
            fprintf(out, " health %.9g %d '%s'", own->points, own->lives, own->title);
            print_path(out, at_desk, own->friends[0]);
        }
        fputc('\n', out);
    }
    const vela_usd_layer *layer;
    for (uint32_t i = 0;
         with_layers && (layer = vela_stage_local_layer(vela_document_stage(at_desk->document), i));
         i++)
        assert_true(vela_usd_layer_print(layer, print_layer, out, NULL));
    assert_int_equal(fclose(out), 0);
    return text;
}

static inline void assert_picture(const desk *at_desk, bool with_layers, const char *expected)
{
    char *now = picture(at_desk, with_layers);
    assert_string_equal(now, expected);
    free(now);
}

static inline bool file_has(fixture *test, const char *name, const char *words)
{
    char text[16384] = "";
    FILE *file = fopen(fixture_path(test, name), "rb");
    assert_non_null(file);
    assert_true(fread(text, 1, sizeof text - 1, file));
    fclose(file);
    return strstr(text, words);
}

#define REFUSED(call, code, words)                                                                 \
    do {                                                                                           \
        assert_false(call);                                                                        \
        assert_error(test->error, code, words);                                                    \
    } while (0)

#endif
