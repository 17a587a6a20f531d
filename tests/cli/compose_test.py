import json
import unittest

from support import Test

LEVEL = """#usda 1.0
def Xform "Level" (references = @.\\props\\lamp é.usda@) {
    double3 xformOp:translate.timeSamples = { 0: (0, 0, 0), 10: (10, 0, 0) }
    double3 xformOp:translate = (1, 2, 3)
    uniform token[] xformOpOrder = ["xformOp:translate"]
}
"""
LAMP = """\ufeff#usda 1.0\r
(defaultPrim = "Lamp")\r
def "Lamp" {\r
    def Scope "Bulb" {\r
        string note = "a \\"b\\"\\n"\r
        matrix2d[] m = [((1, 2), (3, inf))]\r
        uint64 big = 18446744073709551615\r
        rel owner = [</Lamp>, </Elsewhere>]\r
    }\r
}\r
"""


class Compose(Test):
    def setUp(self):
        super().setUp()
        (self.folder / "props").mkdir()
        (self.folder / "level.usda").write_bytes(LEVEL.encode())
        (self.folder / "props/lamp é.usda").write_bytes(LAMP.encode())

    def compose(self, *options, **expected):
        return json.loads(self.vela("compose", "level.usda", *options, **expected))

    def test_json(self):
        level, bulb = self.compose("--json")["prims"]
        self.assertEqual(level["world"][12:], [1, 2, 3, 1])
        self.assertEqual(bulb, {
            "path": "/Level/Bulb", "type": "Scope", "relationships": {"owner": ["/Level"]},
            "attributes": {"note": 'a "b"\n', "m": [[[1, 2], [3, "inf"]]], "big": 2**64 - 1}})

    def test_stacks_summary_and_text(self):
        self.assertEqual(self.compose("--stacks")["/Level"],
                         [["level.usda", "/Level"], ["props/lamp é.usda", "/Lamp"]])
        self.assertEqual(self.compose("--summary"), {"prims": 2, "translation_sum": 12})
        self.assertEqual(self.compose("--summary", "--time-code", "2.5")["translation_sum"], 5)
        self.assertIn("xformOp:translate = [1,2,3]  # level.usda", self.vela("compose", "level.usda"))

    def test_a_fault_still_prints_the_rest(self):
        (self.folder / "props/lamp é.usda").unlink()
        self.assertEqual(self.compose("--summary", status=1, says="references props/lamp é.usda"),
                         {"prims": 1, "translation_sum": 6})

    def test_misuse_and_limits(self):
        self.vela("compose", "level.usda", "--json", "--stacks", status=2)
        self.vela("compose", "level.usda", "--time-code", "noon", status=2)
        self.vela("compose", "level.usda", "--max-prims", "1", status=1, says="limit of 1 prims")
        self.vela("compose", "none.usda", status=1, says="none.usda")


if __name__ == "__main__":
    unittest.main()
