import json
import subprocess
import unittest

from support import Test, model


class Graph(Test):
    def graph(self, *arguments):
        """The labels and the number of links, as Graphviz reads them."""
        text = self.vela("graph", *arguments)
        graph = json.loads(subprocess.check_output(["dot", "-Tdot_json"], input=text, text=True))
        labels = "\n".join(item.get("label", "") for item in graph.get("objects", ()))
        return labels, len(graph.get("edges", ()))

    def test_every_kind(self):
        nodes = [{"name": 'Ship"]; a -> b; //', "children": [1]}, {"name": "Hull", "mesh": 0}]
        name = self.write(model(nodes=nodes))
        self.assertEqual(self.graph("scene", name)[1], 1)
        for kind, words in {"scene": ["Ship", "Hull"], "asset": ["model.gltf"],
                            "task": ["update", "cull", "sort", "post"], "render-queue": ["opaque"],
                            "shader": ["place_vertex"], "root-signature": ["vela/pbr.shader", "+0 mat4"],
                            "value": ["eye_to_clip", "to frame +0"],
                            "render-dependency": ["resolve", "light"],
                            "resource": ["1280x720 depth32f"], "render": ["/solid", "camera 0"]}.items():
            with self.subTest(kind):
                labels, links = self.graph(kind, name)
                self.assertGreater(links, 0)
                for word in words:
                    self.assertIn(word, labels)

    def test_the_modules_of_a_users_shader(self):
        (self.folder / "red.glsl").write_text(
            "#pragma module fragment\nvoid redden(inout vec4 base_color) { base_color.r = 1.0; }")
        (self.folder / "a.shader").write_text(
            "version: 1\ndefines: [UNLIT]\nmodules: [vela/surface.shader, red.glsl, vela/output.glsl]")
        labels = self.graph("shader", "a.shader")[0]
        self.assertIn("redden", labels)
        self.assertNotIn("smooth_normal", labels)

    def test_plain_glsl_has_no_modules_to_show(self):
        (self.folder / "a.vert").write_text("void main() { gl_Position = vec4(0.0); }")
        (self.folder / "a.frag").write_text("out vec4 color; void main() { color = vec4(1.0); }")
        (self.folder / "a.effect").write_text("version: 1\nvertex: a.vert\nfragment: a.frag")
        self.vela("graph", "shader", "a.effect", status=1, says="a.effect is plain GLSL")

    def test_a_pipeline_as_the_file(self):
        (self.folder / "a.pipeline").write_text(
            "version: 1\nextends: forward\nstages: [{name: wipe, after: resolve, color: picture}]")
        self.assertIn("wipe", self.graph("render-dependency", "a.pipeline")[0])

    def test_executors_and_content(self):
        self.assertIn("on /gpu0/main", self.graph("content", self.write(model()))[0])
        self.assertIn("background", self.graph("executor")[0])
        (self.folder / "a.executors").write_text(
            "version: 1\ndevices: [{tier: low, queues: [{name: oven}]}]")
        labels = self.graph("executor", "a.executors")[0]
        for word in ["tier: low", "oven", "4096 KiB"]:
            self.assertIn(word, labels)

    def test_the_files_of_a_folder(self):
        (self.folder / "ships").mkdir()
        self.write(model(), "ships/scout.gltf")
        self.assertIn("scout.gltf", self.graph("asset", ".")[0])

    def test_no_file_means_an_empty_scene(self):
        self.assertEqual(self.graph("scene"), ("", 0))
        self.assertIn("update", self.graph("task")[0])


unittest.main()
