#include "tests/graph/fixture.h"

#include <unistd.h>
#include <vela/graphviz.h>

/* Has Graphviz itself draw the graph, and returns the picture and any complaints. */
static char *draw(const vela_graph *graph, const vela_graph_legend *desc)
{
    char path[] = "/tmp/vela-graphviz-XXXXXX", command[64];
    FILE *file = fdopen(mkstemp(path), "w");
    assert_true(vela_graph_show(graph, desc, vela_graphviz_viewer(file), NULL));
    fclose(file);
    snprintf(command, sizeof command, "dot -Tsvg %s 2>&1", path);
    FILE *dot = popen(command, "r");
    char *picture = calloc(1 << 20, 1);
    assert_true(fread(picture, 1, (1 << 20) - 1, dot) > 0);
    assert_int_equal(pclose(dot), 0);
    unlink(path);
    return picture;
}

static int occurrences(const char *text, const char *words)
{
    int count = 0;
    for (; (text = strstr(text, words)); text++)
        count++;
    return count;
}

static void users_text_stays_text(void **state)
{
    vela_graph *graph = *state;
    char long_name[20000] = "";
    for (size_t i = 0; i < sizeof long_name - 1; i++)
        long_name[i] = i % 50 ? 'w' : '\n';
    vela_vertex trick = add(graph, TOP, "\"]; injected [label=\"x");
    vela_vertex child = add(graph, trick, "\\N &lt; 船 \xff end\\");
    add(graph, TOP, long_name);
    assert_non_null(vela_component_set(graph, child, define(graph, (vela_component_desc){"a\"tag"}),
                                       NULL, NULL));
    assert_true(vela_edge_add(graph, child, trick, 1, NULL, NULL));

    char *picture =
        draw(graph, &(vela_graph_legend){.title = "<b>\"",
                                         .edge_kinds = (const char *[]){NULL, "\"uses\""},
                                         .edge_kind_count = 2});
    assert_int_equal(occurrences(picture, "class=\"node\""), 3);
    assert_int_equal(occurrences(picture, "class=\"edge\""), 2);
    assert_int_equal(occurrences(picture, "Warning"), 0);
    assert_int_equal(occurrences(picture, ">\\N &amp;lt; 船 \xef\xbf\xbd end\\<"), 1);
    assert_int_equal(occurrences(picture, ">(a&quot;tag)<"), 1);
    assert_int_equal(occurrences(picture, ">&quot;uses&quot;<"), 1);
    free(picture);
}

static void a_failed_write_is_reported(void **state)
{
    FILE *full = fopen("/dev/full", "w");
    vela_error error = {0};
    assert_false(vela_graph_show(*state, NULL, vela_graphviz_viewer(full), &error));
    assert_error(error, VELA_ERROR_IO, "No space");
    fclose(full);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        graph_test(users_text_stays_text),
        graph_test(a_failed_write_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
