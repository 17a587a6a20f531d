#include "tests/trigger/random_graph.h"

#include "tests/support/test.h"

const char *const awkward_texts[] = {
    "",
    "plain",
    "\"); abort(); (\"",
    "'`${1}`'",
    "*/ oops /*",
    "// \\",
    "one\ntwo\r\n# three",
    "?\?/ ?\?= ?\?\?'",
    "\xe2\x80\xa8 \xe2\x80\xa9 \xc2\x85",
    "\xe2\x80\xae \xef\xbb\xbf \xef\xbf\xbf",
    "%s %n",
    "\\u0041 \\0",
    "\0017\x7f\t",
    "gr\xc3\xbc\xc3\x9f \xf0\x9f\x99\x82",
    " a: [b, {c}] ",
    "</script>",
    "state->x, state);",
    "null",
};
const uint32_t awkward_text_count = VELA_COUNT_OF(awkward_texts);

static vela_trigger_value random_value(vela_trigger_type type, uint64_t *random)
{
    static const char *const paths[] = {".", "A", "B", "A/../B"};
    vela_trigger_value value = {0};
    if (type == VELA_TRIGGER_BOOLEAN)
        value.boolean = random_below(random, 2);
    else if (type == VELA_TRIGGER_NUMBER)
        value.number =
            random_below(random, 2) ? random_below(random, 4) : random_between(random, -1, 3) / 3.0;
    else if (type == VELA_TRIGGER_TEXT)
        value.text = awkward_texts[random_below(random, awkward_text_count)];
    else if (type == VELA_TRIGGER_NODE)
        value.text = paths[random_below(random, VELA_COUNT_OF(paths))];
    else if (type == VELA_TRIGGER_KEY)
        value.number = VELA_KEY_A + random_below(random, 4);
    for (int i = 0; type == VELA_TRIGGER_VEC3 && i < 3; i++)
        value.vec3 = (vela_vec3){value.vec3.y, value.vec3.z, random_between(random, -2, 2)};
    return value;
}

static vela_vertex random_node(const vela_trigger_graph *graph, uint64_t *random)
{
    const vela_graph *nodes = vela_trigger_graph_structure(graph);
    uint32_t count = vela_graph_vertex_count(nodes);
    return count ? vela_graph_vertices(nodes)[random_below(random, count)] : (vela_vertex){0};
}

/* One without a name, for a null node or a kind with no pins. */
static vela_trigger_pin random_pin(const vela_trigger_graph *graph, vela_vertex node,
                                   uint64_t *random)
{
    const vela_trigger_node *shown = vela_trigger_node_describe(graph, node);
    return shown ? shown->kind->pins[random_below(random, shown->kind->pin_count)]
                 : (vela_trigger_pin){0};
}

static const char *random_kind(const vela_trigger_graph *graph, uint64_t *random)
{
    const vela_trigger_kind *kind = NULL;
    while (!kind)
        kind = vela_trigger_kind_at(graph, random_below(random, 128));
    return kind->name;
}

static const char *const keywords[] = {"int",  "function",    "state", "run",    "null",
                                       "NULL", "constructor", "yes",   "update", "variable_int"};

static void set_variable(vela_trigger_graph *graph, uint32_t position, uint64_t *random)
{
    vela_trigger_type type = VELA_TRIGGER_BOOLEAN + position % VELA_TRIGGER_KEY;
    vela_trigger_variable variable = {keywords[position], type, random_value(type, random)};
    assert_true(vela_trigger_variable_set(graph, &variable, NULL));
}

static bool wire_at_random(vela_trigger_graph *graph, vela_vertex to, vela_trigger_pin input,
                           uint64_t *random)
{
    for (int attempt = 0; attempt < 200; attempt++) {
        vela_vertex from = random_node(graph, random);
        vela_trigger_pin output = random_pin(graph, from, random);
        if (vela_trigger_connect(graph, from, output.name, to, input.name, NULL))
            return true;
    }
    return false;
}

void edit_at_random(vela_trigger_graph *graph, uint64_t *random)
{
    vela_vertex node = random_node(graph, random);
    vela_trigger_pin pin = random_pin(graph, node, random);
    uint32_t word = random_below(random, VELA_COUNT_OF(keywords)),
             choice = random_below(random, 16);
    if (choice < 4)
        vela_trigger_node_add(graph, random_kind(graph, random), NULL, NULL);
    else if (choice < 8)
        wire_at_random(graph, node, pin, random);
    else if (choice == 8)
        vela_trigger_node_remove(graph, node, NULL);
    else if (choice == 9)
        vela_trigger_node_rename(graph, node, keywords[word], NULL);
    else if (choice == 10)
        vela_trigger_node_move(graph, node, (vela_vec2){random_between(random, -900, 900), 0.1f},
                               NULL);
    else if (choice == 11)
        vela_trigger_node_set_note(graph, node, random_value(VELA_TRIGGER_TEXT, random).text, NULL);
    else if (choice == 12)
        vela_trigger_node_set(graph, node, pin.name, random_value(pin.type, random), NULL);
    else if (choice == 13)
        vela_trigger_disconnect(graph, node, pin.name, NULL);
    else if (choice == 14)
        set_variable(graph, word, random);
    else
        vela_trigger_variable_remove(graph, keywords[word], NULL);
}

static vela_vertex add_fed(vela_trigger_graph *graph, const char *kind, vela_vertex from,
                           const char *output, const char *input)
{
    vela_vertex node = vela_trigger_node_add(graph, kind, NULL, NULL);
    assert_true(vela_trigger_connect(graph, from, output, node, input, NULL));
    return node;
}

/* Logs an output in every frame. */
static void watch(vela_trigger_graph *graph, vela_vertex node, const vela_trigger_pin *pin)
{
    const char *output = pin->name;
    if (pin->type != VELA_TRIGGER_TEXT) {
        if (pin->type == VELA_TRIGGER_BOOLEAN)
            node = add_fed(graph, "choose", node, output, "condition"), output = "result";
        else if (pin->type == VELA_TRIGGER_VEC3)
            node = add_fed(graph, "split", node, output, "value"), output = "length";
        else if (pin->type != VELA_TRIGGER_NUMBER)
            return;
        node = add_fed(graph, "number_text", node, output, "value"), output = "result";
    }
    node = add_fed(graph, "log", node, output, "text");
    assert_true(vela_trigger_connect(graph, vela_trigger_node_add(graph, "on_update", NULL, NULL),
                                     "next", node, "in", NULL));
}

static void feed(vela_trigger_graph *graph, vela_vertex node, uint64_t *random)
{
    const vela_trigger_kind *kind = vela_trigger_node_describe(graph, node)->kind;
    for (const vela_trigger_pin *pin = kind->pins; pin < kind->pins + kind->pin_count; pin++) {
        if (pin->is_output ||
            (pin->type == VELA_TRIGGER_FLOW && pin > kind->pins && random_below(random, 3)))
            continue;
        if (pin->type != VELA_TRIGGER_FLOW)
            assert_true(vela_trigger_node_set(graph, node, pin->name,
                                              random_value(pin->type, random), NULL));
        if (pin->type != VELA_TRIGGER_FLOW &&
            random_below(random, pin->type == VELA_TRIGGER_NODE ? 8 : 2))
            continue;
        if (!wire_at_random(graph, node, *pin, random) && pin->type == VELA_TRIGGER_FLOW)
            vela_trigger_connect(graph, vela_trigger_node_add(graph, "on_update", NULL, NULL),
                                 "next", node, pin->name, NULL);
    }
}

vela_trigger_graph *random_graph(uint64_t seed, uint32_t nodes)
{
    vela_trigger_graph *graph = vela_trigger_graph_create(NULL, NULL);
    for (uint32_t i = 0; i < 8; i++)
        set_variable(graph, i, &seed);
    vela_vertex *added = calloc(nodes, sizeof *added);
    for (uint32_t i = 0; i < nodes; i++) {
        /* With random inputs these nearly always stop the graph, and so the rest goes untested. */
        const char *kind, *const faulty =
                              " field set_field play spawn find destroy set_parent while ";
        do
            kind = random_kind(graph, &seed);
        while (strstr(faulty, kind) && random_below(&seed, 16));
        added[i] = vela_trigger_node_add(graph, kind,
                                         i < VELA_COUNT_OF(keywords) ? keywords[i] : NULL, NULL);
        assert_true(vela_trigger_node_set_note(graph, added[i],
                                               random_value(VELA_TRIGGER_TEXT, &seed).text, NULL));
    }
    for (uint32_t i = 0; i < nodes; i++)
        feed(graph, added[i], &seed);
    for (uint32_t i = 0; i < nodes; i++) {
        const vela_trigger_kind *kind = vela_trigger_node_describe(graph, added[i])->kind;
        const vela_trigger_pin *pin = &kind->pins[kind->pin_count - 1];
        if (random_below(&seed, 2))
            watch(graph, added[i], pin);
    }
    free(added);
    return graph;
}
