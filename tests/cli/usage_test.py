import unittest

from support import Test, model


class Usage(Test):
    def test_help_and_version(self):
        listing = self.vela("--help")
        for command in ("view", "render", "inspect", "graph"):
            self.assertIn(f"  {command} ", listing)
            self.assertIn(f"usage: vela {command} ", self.vela(command, "--help"))
        self.assertIn("--camera PATH", self.vela("render", "-h"))
        self.assertRegex(self.vela("--version"), r"^vela \d+\.\d+\.\d+\n$")

    def test_wrong_usage_is_status_2(self):
        for line, says in {
            "": "usage: vela COMMAND",
            "paint": "unknown command 'paint'",
            "inspect": "missing",
            "inspect a b": "unexpected argument 'b'",
            "inspect a --yaml": "unknown option --yaml",
            "inspect a --json=1": "--json=1",
            "inspect a -z": "unknown option -z",
            "graph pie": "unknown kind of graph 'pie'",
            "render a": "-o OUT.png is missing",
            "render a -o": "-o needs a value",
            "render a.glb -o a.glb": "PNG",
            **{f"view a --size {size}": f"'{size}'" for size in (
                "0x5", "5", "5x", "5x5x5", "-5x5", "16385x1", "4294967297x1", "wide")},
        }.items():
            with self.subTest(line):
                self.assertEqual(self.vela(*line.split(), status=2, says=says), "")

    def test_a_faulty_model_is_status_1_and_is_named(self):
        (self.folder / "empty.glb").touch()
        (self.folder / "cut.gltf").write_text('{"asset": {"vers')
        (self.folder / "notes.txt").write_text("hello")
        (self.folder / "folder.gltf").mkdir()
        self.write(model(nodes=[{"mesh": 7}]), "range.gltf")
        self.write(model(nodes=[{"children": [1]}, {"children": [2]}, {"children": [1]}]), "loop.gltf")
        self.write(model() | {"buffers": [{"byteLength": 72, "uri": "gone.bin"}]}, "side.gltf")
        for name in ["missing.glb", *(path.name for path in self.folder.iterdir())]:
            with self.subTest(name):
                self.assertEqual(self.vela("inspect", name, status=1, says=name), "")
        self.vela("graph", "scene", "side.gltf", status=1, says="gone.bin")
        self.vela("render", "side.gltf", "-o", "out.png", status=1, says="gone.bin")
        self.assertFalse((self.folder / "out.png").exists())

    def test_output_that_cannot_be_written_is_an_error(self):
        with open("/dev/full", "w") as full:
            self.vela("inspect", self.write(model()), stdout=full, status=1, says="standard output")


unittest.main()
