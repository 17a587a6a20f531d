#include "tests/assets/usd/layer/layers.h"

const char layers_sample[] =
    "#usda 1.0\n"
    "# Above the metadata.\n"
    "(\n"
    "    \"A bare comment\"\n"
    "    defaultPrim = \"World\" # Beside it.\n"
    "    subLayers = [@./a.usda@ (offset = 2; scale = 0.5), @b\\c.usda@]\n"
    "    customLayerData = { int n = 1; dictionary \"two words\" = { token[] t = ['x'] } }\n"
    "    studio = [1, (2, \"]\"), <x>]\n"
    "    relocates = { </A/B>: </A/C> }\n"
    "    // Before the bracket.\n"
    ")\n"
    "\n"
    "reorder rootPrims = [\"Base\", \"World\"]\n"
    "\n"
    "def Xform \"World\" ( /* Opening. */\n"
    "    prepend references = [@./d.usda@</Door> (customData = { bool b = 1 }), </Base>]\n"
    "    delete payload = @@@odd@name\\@@@.usda@@@\n"
    "    inherits = <../Base>\n"
    "    specializes = None\n"
    "    append apiSchemas = [\"A\", \"B:c\"]\n"
    "    variants = { string paint = \"red\" }\n"
    "    add variantSets = \"paint\"\n"
    "    permission = private\n"
    "    inactiveIds = [9007199254740993]\n"
    "    active = true; weight = 0.25\n"
    ") # Closing.\n"
    "{ # Brace.\n"
    "    # A size.\n"
    "    custom uniform double size = 1.50 (doc = '''two\n"
    "lines''') # Metres.\n"
    "    half3 tint = (0.1, -inf, 1e5,)\n"
    "    matrix2d m = ( (1, 2), (3, 4) )\n"
    "    quatf turn.timeSamples = { 2: None, 1: (0, 0, 0, 1), 1: (1, 0, 0, 0), }\n"
    "    float[] empty = []; uchar u = 255; uint64 big = 18446744073709551615\n"
    "    string text = \"tab\\t\\\"\\x41\\101\\\\ é\"\n"
    "    asset[] maps = [@a.png@, @@]\n"
    "    color3f inputs:color = None\n"
    "    prepend color3f inputs:color.connect = <Light.outputs:color>\n"
    "    double curve.spline = { bezier, 1: 2; post curve (0.5), }\n"
    "    Wobble[] strange = [w(1), {2}]\n"
    "    opaque port\n"
    "    custom rel lights\n"
    "    delete rel lights = [<Light>, </Base>]\n"
    "    rel none = None\n"
    "    reorder nameChildren = [\"Light\"]\n"
    "    def \"Light\" { float def = 2 } // One line.\n"
    "    variantSet \"paint\" = {\n"
    "        \"red\" (kind = \"component\") { over \"Light\" { rel up = <..> } }\n"
    "        \"2-tone\" {}\n"
    "    }\n"
    "    # Last in the body.\n"
    "}\n"
    "\n"
    "class \"Base\" {}\n"
    "over Sphere \"Äpfel\"\n"
    "{\n"
    "}\n"
    "# The end.\n";

vela_usd_layer *layers_parse(const char *text)
{
    vela_error error;
    vela_usd_layer *layer = vela_usd_layer_parse(NULL, text, strlen(text), &error);
    if (!layer)
        fail_msg("%s, in:\n%s", error.message, text);
    return layer;
}

static void keep(void *kept, const char *text, size_t length)
{
    *(char **)kept = strndup(text, length);
}

char *layers_print(const vela_usd_layer *layer)
{
    char *text = NULL;
    assert_true(vela_usd_layer_print(layer, keep, &text, NULL));
    assert_non_null(text);
    return text;
}

vela_usd_value layers_get(const vela_usd_layer *layer, const char *path, const char *key)
{
    assert_true(vela_usd_spec_find(layer, path));
    return vela_usd_spec_get(layer, vela_usd_spec_find(layer, path), key, VELA_USD_EXPLICIT);
}

vela_usd_layer *layers_copy(const vela_usd_layer *layer)
{
    vela_usd_layer *copy = vela_usd_layer_create(NULL, NULL);
    uint32_t count;
    const vela_usd_field *fields = vela_usd_spec_fields(layer, VELA_USD_ROOT, &count);
    for (uint32_t i = 0; i < count; i++)
        if (!vela_usd_spec_set(copy, VELA_USD_ROOT, fields[i].key, fields[i].operation,
                               fields[i].value, NULL)) {
            vela_usd_layer_destroy(copy);
            return NULL;
        }
    for (vela_usd_spec spec = vela_usd_spec_first_child(layer, VELA_USD_ROOT); spec;
         spec = vela_usd_spec_next_sibling(layer, spec))
        assert_true(vela_usd_spec_copy(copy, VELA_USD_ROOT, NULL, layer, spec, NULL));
    return copy;
}

void layers_touch(vela_usd_layer *layer, vela_usd_spec spec)
{
    for (vela_usd_spec child = vela_usd_spec_first_child(layer, spec); child;
         child = vela_usd_spec_next_sibling(layer, child)) {
        vela_usd_spec_desc desc = vela_usd_spec_describe(layer, child);
        assert_true(vela_usd_spec_change(layer, child, &desc, NULL));
        layers_touch(layer, child);
    }
}

/* A variant set with nothing in it cannot be written. */
static vela_usd_spec skip_empty_sets(const vela_usd_layer *layer, vela_usd_spec spec)
{
    while (spec && vela_usd_spec_describe(layer, spec).kind == VELA_USD_VARIANT_SET &&
           !vela_usd_spec_first_child(layer, spec))
        spec = vela_usd_spec_next_sibling(layer, spec);
    return spec;
}

static void assert_same(const vela_usd_layer *left, vela_usd_spec a, const vela_usd_layer *right,
                        vela_usd_spec b, const char *text)
{
    vela_usd_spec_desc x = vela_usd_spec_describe(left, a), y = vela_usd_spec_describe(right, b);
    uint32_t count, other_count;
    const vela_usd_field *fields = vela_usd_spec_fields(left, a, &count);
    vela_usd_spec_fields(right, b, &other_count);
    if (!x.name || !y.name || strcmp(x.name, y.name) != 0 ||
        strcmp(x.type_name, y.type_name) != 0 || x.kind != y.kind || x.specifier != y.specifier ||
        x.is_custom != y.is_custom || x.is_uniform != y.is_uniform || count != other_count)
        fail_msg("%s reads back differently from:\n%s", x.name ? x.name : "a spec", text);
    for (uint32_t i = 0; i < count; i++)
        if (!vela_usd_equal(fields[i].value,
                            vela_usd_spec_get(right, b, fields[i].key, fields[i].operation)))
            fail_msg("%s of %s reads back differently from:\n%s", fields[i].key, x.name, text);
    for (a = vela_usd_spec_first_child(left, a), b = vela_usd_spec_first_child(right, b);
         (a = skip_empty_sets(left, a)) | (b = skip_empty_sets(right, b));
         a = vela_usd_spec_next_sibling(left, a), b = vela_usd_spec_next_sibling(right, b))
        assert_same(left, a, right, b, text);
}

void layers_assert_round_trip(const vela_usd_layer *layer)
{
    char *text = layers_print(layer);
    vela_usd_layer *again = layers_parse(text);
    assert_same(layer, VELA_USD_ROOT, again, VELA_USD_ROOT, text);
    layers_assert_text(again, text);
    vela_usd_layer_destroy(again);
    free(text);
}

void layers_assert_text(const vela_usd_layer *layer, const char *expected)
{
    char *text = layers_print(layer);
    assert_string_equal(text, expected);
    free(text);
}
