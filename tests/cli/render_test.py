import subprocess
import base64
import struct
import unittest
from pathlib import Path

from support import POINTS, SQUARE, Picture, Test, model


class Render(Test):
    def render(self, document, *options):
        self.vela("render", self.write(document), "-o", "out.png", "--size", "96x64", *options)
        return Picture(self.folder / "out.png")

    def test_the_sky_is_opaque_unless_left_out(self):
        picture = self.render(model())
        self.assertEqual((picture.width, picture.height), (96, 64))
        self.assertEqual(set(picture.rgba[3::4]), {255})
        picture = self.render(model(), "--sky", "none")
        self.assertEqual(picture.rgba[3], 0)
        self.assertIn((48, 32), picture.red)

    def test_a_sky_from_a_file(self):
        for name, size in ("green.png", "8x8"), ("small.png", "4x4"):
            subprocess.check_call(["convert", "-size", size, "xc:#00c000", self.folder / name])
        faces = "version: 1\nfaces: {+x: G, -x: G, +y: G, -y: G, +z: G, -z: %s}\n".replace("G", "green.png")
        (self.folder / "good.sky").write_text(faces % "green.png")
        (self.folder / "bad.sky").write_text(faces % "small.png")
        for sky in "green.png", "good.sky":
            red, green, blue, alpha = self.render(model(), "--sky", sky).rgba[:4]
            self.assertEqual((red, blue, alpha), (0, 0, 255))
            self.assertAlmostEqual(green, 192, delta=6)
        for sky, words in ("bad.sky", "must be equal"), ("cloudy", "cloudy"), ("model.gltf", "--sky takes"):
            self.vela("render", "model.gltf", "-o", "out.png", "--sky", sky, status=1, says=words)

    def test_time_chooses_a_pose_under_one_camera(self):
        document = model()
        keys = struct.pack("<8f", 0, 2, -4, 0, 0, 4, 0, 0)
        document["buffers"].append({"byteLength": 32, "uri": "data:application/octet-stream;base64,"
                                    + base64.b64encode(keys).decode()})
        document["bufferViews"].append({"buffer": 1, "byteLength": 32})
        floats = {"bufferView": 1, "componentType": 5126, "count": 2}
        document["accessors"] += [floats | {"type": "SCALAR"},
                                  floats | {"type": "VEC3", "byteOffset": 8}]
        document["animations"] = [{
            "name": "Slide", "samplers": [{"input": 1, "output": 2}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]
        start, middle, end = (self.render(document, "--time", time) for time in "012")
        self.assertLess(start.extent()[2], middle.extent()[0])
        self.assertLess(middle.extent()[2], end.extent()[0])
        self.assertEqual(self.render(document, "--time", "3", "--clip", "Slide").red, middle.red)
        self.assertEqual(self.render(document).red, self.render(model()).red)
        self.vela("render", self.write(document), "-o", "out.png", "--clip", "Run", status=1,
                  says="no clip named 'Run'; it has Slide")
        self.vela("render", "model.gltf", "-o", "out.png", "--time", "soon", status=2, says="--time")

    def test_a_pipeline_by_name_or_file(self):
        usual = self.render(model())
        self.assertEqual(self.render(model(), "--pipeline", "forward").rgba, usual.rgba)
        example = Path(__file__).parents[2] / "examples/pipelines/vignette.pipeline"
        shaded = self.render(model(), "--pipeline", str(example))
        self.assertLess(shaded.rgba[0], usual.rgba[0] / 2)
        self.assertIn((48, 32), shaded.red)

    def test_a_faulty_pipeline_is_named_before_drawing_and_in_cooking(self):
        (self.folder / "game").mkdir()
        (self.folder / "game/bad.pipeline").write_text(
            "version: 1\nextends: forward\nresources: {glow: {}}\n"
            "stages: [{name: add, after: resolve, copy: {from: glow, to: picture}}]")
        fault = "bad.pipeline: line 4: pass 'add': it reads 'glow'"
        self.vela("render", self.write(model()), "-o", "out.png", "--pipeline", "game/bad.pipeline",
                  status=1, says=fault)
        self.assertFalse((self.folder / "out.png").exists())
        self.vela("cook", "game", "-o", "game.pack", status=1, says=fault)

    def test_size_and_place_do_not_change_the_picture(self):
        usual = set(self.render(model()).red)
        for name, document in {
            "tiny": model([(x * 1e-9, y * 1e-9, z) for x, y, z in SQUARE]),
            "huge": model([(x * 1e12, y * 1e12, z) for x, y, z in SQUARE]),
            "scaled down": model(nodes=[{"mesh": 0, "scale": [1e-6] * 3}]),
            "far vertices": model([(200 * x + 6e6, 200 * y - 4e6, 5e6) for x, y, z in SQUARE]),
            "far node": model(nodes=[{"mesh": 0, "translation": [3e9, 1e8, -7e9]}]),
        }.items():
            with self.subTest(name):
                self.assertLess(len(set(self.render(document).red) ^ usual), 0.05 * len(usual))

    def test_flat_models_fill_the_picture_whichever_way_they_face(self):
        for points in (SQUARE, [(x, z, y) for x, y, z in SQUARE], [(z, y, x) for x, y, z in SQUARE]):
            picture = self.render(model(points))
            self.assertGreater(len(picture.red), 0.25 * 96 * 64)
            left, top, right, bottom = picture.extent()
            self.assertTrue(left > 0 and top > 0 and right < 1 and bottom < 1)

    def test_a_single_point_is_in_the_middle(self):
        alpha = self.render(model([(1e4, 2, 3)], mode=POINTS), "--sky", "none").rgba[3::4]
        shown = [divmod(i, 96) for i, value in enumerate(alpha) if value]
        self.assertTrue(shown and all(abs(y - 32) < 5 and abs(x - 48) < 5 for y, x in shown))

    def test_a_camera_of_the_model_is_used_only_when_named(self):
        document = model(nodes=[{"mesh": 0}, {"name": "Eye", "camera": 0, "translation": [3, 0, 9]}])
        self.assertIn((48, 32), self.render(document).red)
        self.assertLess(self.render(document, "--camera", "/Eye").extent()[2], 0.4)
        self.vela("render", "model.gltf", "-o", "out.png", "--camera", "/Ear", status=1, says="/Ear")

    def test_a_picture_is_not_a_model(self):
        self.render(model())
        self.vela("inspect", "out.png", status=1, says="out.png: it is not a model")

    def test_an_output_that_cannot_be_written_is_named(self):
        self.vela("render", self.write(model()), "-o", "no/out.png", "--size", "8x8", status=1,
                  says="no/out.png")

    def test_without_opengl_4_5_it_says_what_was_found(self):
        command = ("render", self.write(model()), "-o", "out.png")
        self.vela(*command, status=1, says="3.3", MESA_GL_VERSION_OVERRIDE="3.3",
                  __EGL_VENDOR_LIBRARY_FILENAMES="/usr/share/glvnd/egl_vendor.d/50_mesa.json")
        self.vela(*command, status=1, says="needs OpenGL 4.5", __EGL_VENDOR_LIBRARY_FILENAMES="none")


unittest.main()
