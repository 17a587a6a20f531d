/* Small stages, and the specs and targets that OpenUSD 25.11 gives each of their prims. */
#include "tests/assets/usd/compose/stages.h"

static struct {
    layer_texts files;
    const char *expected;
} cases[] = {
    /* Every kind of arc, in order of strength. */
    {{{"(subLayers = [@1.usda@])\n"
       "def \"A\" (specializes = </S>; payload = </P>; references = </R>; inherits = </I>; "
       "variantSets = \"v\"; variants = { string v = \"x\" }) { variantSet \"v\" = { \"x\" "
       "{}\n"
       "}\n"
       "}",
       "over \"A\" {}\n"
       "class \"S\" {}\n"
       "class \"P\" {}\n"
       "class \"R\" {}\n"
       "class \"I\" {}"}},
     "/A: 0/A 1/A 1/I 0/A{v=x} 1/R 1/P 1/S; "},
    /* Lists are edited weakest first, and children are ordered so too. */
    {{{"(subLayers = [@1.usda@])\n"
       "over \"A\" (delete references = </P>; append references = </Q>; prepend references ="
       " </S>) { reorder nameChildren = [\"s\", \"r\"]\n"
       "}",
       "def \"A\" (references = [</P>, </Q>, </R>]) {}\n"
       "class \"P\" { def \"p\" {}\n"
       "}\n"
       "class \"Q\" { def \"q\" {}\n"
       "}\n"
       "class \"R\" { def \"r\" {}\n"
       "}\n"
       "class \"S\" { def \"s\" {}\n"
       "}"}},
     "/A: 0/A 1/A 1/S 1/R 1/Q; /A/q: 1/Q/q; /A/s: 1/S/s; /A/r: 1/R/r; "},
    /* Classes are implied into the referencing stack, global and local ones. */
    {{{"def \"A\" (references = @1.usda@</M>) { class \"L\" {}\n"
       "}\n"
       "def \"B\" (references = @1.usda@</M>) {}\n"
       "def \"C\" (references = @1.usda@</M>) {}\n"
       "class \"G\" {}",
       "def \"M\" { class \"L\" {}\n"
       " def \"X\" (inherits = [</M/L>, </G>]) {}\n"
       "}\n"
       "class \"G\" {}"}},
     "/A: 0/A 1/M; /A/X: 0/A/L 0/G 1/M/X 1/M/L 1/G; /B: 0/B 1/M; /B/X: 0/G 1/M/X 1/M/L "
     "1/G; /C: 0/C 1/M; /C/X: 0/G 1/M/X 1/M/L 1/G; "},
    /* A sub-prim brings its ancestors' arcs and variants. */
    {{{"def \"A\" (references = @1.usda@</M/X>) {}",
       "def \"M\" (references = </N>; variantSets = \"v\"; variants = { string v = \"x\" }) "
       "{ variantSet \"v\" = { \"x\" { over \"X\" { def \"Y\" {}\n"
       "}\n"
       "}\n"
       "}\n"
       "}\n"
       "def \"N\" { def \"X\" {}\n"
       "}"}},
     "/A: 0/A 1/M{v=x}X 1/N/X; /A/Y: 1/M{v=x}X/Y; "},
    /* A variant may select another, and a stronger layer wins. */
    {{{"def \"A\" (references = @1.usda@</M>; variants = { string v = \"y\" }) {}",
       "def \"M\" (variantSets = [\"u\", \"v\"]; variants = { string v = \"x\" }) { "
       "variantSet \"u\" = { \"z\" { def \"Z\" {}\n"
       "}\n"
       "}\n"
       " variantSet \"v\" = { \"x\" {} \"y\" (variants = { string u = \"z\" }) {}\n"
       "}\n"
       "}"}},
     "/A: 0/A 1/M 1/M{u=z} 1/M{v=y}; /A/Z: 1/M{u=z}Z; "},
    /* Targets are mapped or dropped, and an instance ignores overrides. */
    {{{"def \"A\" (references = @1.usda@</M>) { over \"X\" { append rel r = </B>\n"
       "}\n"
       "}\n"
       "def \"B\" (references = @1.usda@</M>; instanceable = true) { over \"X\" { rel r = "
       "</A>\n"
       "}\n"
       " def \"Y\" {}\n"
       "}",
       "def \"M\" { def \"X\" { rel r = [</M/X.a>, </Out>]\n"
       "}\n"
       "}"}},
     "/A: 0/A 1/M; /A/X: 0/A/X 1/M/X r->/A/X.a r->/B; /B: 0/B 1/M; /B/X: 1/M/X r->/B/X.a; "},
    /* Traversal skips classes, inactive prims and undefined overs. */
    {{{"class \"A\" { def \"X\" {}\n"
       "}\n"
       "def \"B\" (active = false) { def \"X\" {}\n"
       "}\n"
       "over \"C\" { def \"X\" {}\n"
       "}\n"
       "over \"D\" (inherits = </A>; references = </C/X>) {}"}},
     "/D: 0/D 0/A 0/C/X; /D/X: 0/A/X; "},
    /* A specializes arc below another is the weaker, however deep its prim. */
    {{{"def \"A\" (references = @1.usda@</M>) {}",
       "def \"M\" (specializes = </S>) { over \"Y\" {}\n"
       "}\n"
       "class \"S\" { def \"X\" (specializes = </S/Y>) {}\n"
       " def \"Y\" {}\n"
       "}"}},
     "/A: 0/A 1/M 1/S; /A/X: 1/S/X 1/M/Y 1/S/Y; /A/Y: 1/M/Y 1/S/Y; "},
    /* Found at random: a link to the root's file leads to another stack. */
    {{{"def \"C\" {}\n"
       "def \"B\" (payload = @1.usda@</B>) {}",
       "def \"B\" { def \"C\" (payload = @0.usda@</C>; specializes = </C>) {}\n"
       "}"}},
     "/C: 0/C; /B: 0/B 1/B; /B/C: 1/B/C 0/C 0/C; "},
    /* Found at random: an implied class can reach an override inside an instance. */
    {{{"def \"D\" (references = @1.usda@</A>) { over \"D\" {}\n"
       "}",
       "def \"A\" (references = </B>; instanceable = true) {}\n"
       "def \"B\" { def \"C\" (specializes = </B/D>) {}\n"
       "}"}},
     "/D: 0/D 1/A 1/B; /D/C: 1/B/C 0/D/D; "},
    /* Found at random: a placeholder is enough to make an instance. */
    {{{"def \"C\" { def \"A\" { def \"B\" (inherits = </C/C>) {}\n"
       "}\n"
       "}\n"
       "def \"D\" { def \"A\" {}\n"
       "}\n"
       "def \"B\" { def \"D\" (inherits = </C>; specializes = </D/A>; instanceable = true) {"
       " over \"C\" {}\n"
       "}\n"
       "}"}},
     "/C: 0/C; /C/A: 0/C/A; /C/A/B: 0/C/A/B; /D: 0/D; /D/A: 0/D/A; /B: 0/B; /B/D: 0/B/D "
     "0/C 0/D/A; /B/D/A: 0/C/A; /B/D/A/B: 0/C/A/B; "},
    /* Found at random: a spec that only reorders children stops their sharing. */
    {{{"def \"B\" (references = [</E>, </D>]) {}\n"
       "def \"C\" (references = </D>) {}\n"
       "class \"E\" { reorder nameChildren = [\"Y\", \"X\"]\n"
       "}\n"
       "class \"D\" { def \"X\" {}\n"
       " def \"Y\" {}\n"
       "}"}},
     "/B: 0/B 0/E 0/D; /B/Y: 0/D/Y; /B/X: 0/D/X; /C: 0/C 0/D; /C/X: 0/D/X; /C/Y: 0/D/Y; "},
    /* Found at random: a site that is kept only as an origin keeps its own origin. */
    {{{"over \"D\" { def \"B\" { over \"A\" (inherits = [</D/C>, </E>]) {} }\n"
       " def \"C\" {} }\n"
       "def \"A\" { def \"D\" (variants = { string v = \"y\" }; variantSets = \"v\") {\n"
       " variantSet \"v\" = { \"y\" { def \"D\" (specializes = </B/D>) {} } } } }\n"
       "over \"B\" { def \"D\" { def \"B\" (specializes = [</D/A>, </D>]) {} } }\n"}},
     "/A: 0/A; /A/D: 0/A/D 0/A/D{v=y}; /A/D/D: 0/A/D{v=y}D 0/B/D; /A/D/D/B: 0/B/D/B 0/D; "
     "/A/D/D/B/B: 0/D/B; /A/D/D/B/C: 0/D/C; "},
    /* Found at random: the same decides the order of specializes arcs. */
    {{{"over \"A\" { over \"A\" { def \"D\" (references = @1.usda@</B>) {} } }\n"
       "over \"B\" (specializes = [</B>, </A>]) {}\n"
       "def \"C\" { def \"D\" (references = @1.usda@</A>; variantSets = \"u\") {\n"
       " variantSet \"u\" = { \"x\" { def \"A\" (references = @2.usda@</C>) {} } } } }\n",
       "def \"B\" (specializes = </A>) { def \"D\" { def \"C\" (references = @2.usda@</C>) {} } }\n"
       "over \"A\" (variants = { string u = \"x\" }) { def \"D\" {} }\n",
       "def \"C\" (specializes = </B>) { def \"A\" {} }\n"
       "def \"B\" {}\n"}},
     "/C: 0/C; /C/D: 0/C/D 0/C/D{u=x} 1/A; /C/D/D: 1/A/D; /C/D/A: 0/C/D{u=x}A 2/C 0/B 2/B 0/A; "
     "/C/D/A/A: 2/C/A 0/A/A; /C/D/A/A/D: 0/A/A/D 1/B 1/A; /C/D/A/A/D/D: 1/B/D 1/A/D; "
     "/C/D/A/A/D/D/C: 2/B 1/B/D/C 2/C; /C/D/A/A/D/D/C/A: 2/C/A; "},
    /* Found at random: a class makes a cycle in only one of two instances that look alike. OpenUSD
     * shows either for both, unless the stage is masked to one. */
    {{{"def \"B\" (inherits = </D>) {}\n"
       "def \"D\" { def \"A\" (references = @1.usda@</A>) {} }\n",
       "def \"A\" (instanceable = true) { def \"X\" (inherits = </B>) {} }\n"
       "def \"B\" {}\n"}},
     "/B: 0/B 0/D; /B/A: 0/D/A 1/A; /B/A/X: 1/A/X 1/B; /D: 0/D; /D/A: 0/D/A 1/A; "
     "/D/A/X: 0/B 1/A/X 1/B; "},
};

static void stages_match_openusd(void **state)
{
    (void)state;
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        vela_stage *stage = open_stage(&cases[i].files);
        assert_stage(stage, cases[i].expected);
        vela_stage_destroy(stage);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(stages_match_openusd)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
