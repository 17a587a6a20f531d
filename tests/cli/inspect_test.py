import json
import unittest

from support import Test, model

NODES = [{"name": "Ship", "translation": [10, 0, 0], "children": [1, 2]},
         {"name": "Wing", "mesh": 0, "scale": [2, 3, 1]},
         {"name": "Eye", "camera": 0},
         {"mesh": 0, "translation": [0, 0, -0.5]}]


class Inspect(Test):
    def test_totals_count_every_instance_in_world_space(self):
        name = self.write(model(nodes=NODES), "-é ship #1.GLTF")
        self.assertEqual(json.loads(self.vela("inspect", "--json", "--", name)), {
            "triangles": 4, "bounds": {"min": [-1, -3, -0.5], "max": [12, 3, 0]}, "animations": 0})
        self.assertEqual([path.name for path in self.folder.iterdir()], [name])

    def test_tree(self):
        self.assertEqual(self.vela("inspect", self.write(model(nodes=NODES))).splitlines()[:4], [
            "Ship",
            "  Wing  [mesh, triangles: 2, vertices: 6]",
            "  Eye  [camera: /Ship/Eye]",
            "(unnamed)  [mesh, triangles: 2, vertices: 6]"])

    def test_it_needs_no_opengl(self):
        self.vela("inspect", self.write(model()), __EGL_VENDOR_LIBRARY_FILENAMES="none")

    def test_a_model_without_geometry_is_valid_json(self):
        totals = json.loads(self.vela("inspect", self.write(model(nodes=[{}])), "--json"))
        self.assertEqual(totals["bounds"], {"min": [0, 0, 0], "max": [0, 0, 0]})

    def test_bounds_that_overflow_are_refused(self):
        nodes = [{"scale": [1e30] * 3, "children": [1]}, {"scale": [1e30] * 3, "mesh": 0}]
        self.vela("inspect", self.write(model(nodes=nodes)), "--json", status=1, says="too large")

    def test_names_stay_on_their_line(self):
        tree = self.vela("inspect", self.write(model(nodes=[{"name": "a\n\x1b[2J%s"}])))
        self.assertEqual(tree.splitlines()[0], r"a\x0a\x1b[2J%s")

    def test_a_long_chain_gives_short_lines(self):
        nodes = [{"children": [i + 1]} for i in range(5000)] + [{"name": "end"}]
        lines = self.vela("inspect", self.write(model(nodes=nodes))).splitlines()
        self.assertEqual(lines[5000].strip(), "(level 5000) end")
        self.assertLess(max(map(len, lines)), 100)


unittest.main()
