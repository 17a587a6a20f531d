"""Runs the program that $VELA names, on models that are made here."""
import base64
import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

VELA = os.path.abspath(os.environ["VELA"])
SQUARE = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, -1, 0), (1, 1, 0), (-1, 1, 0)]
POINTS, TRIANGLES = 0, 4

# The program must not reach the desktop of whoever runs the tests.
ENVIRONMENT = {name: value for name, value in os.environ.items()
               if name not in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER")}
ENVIRONMENT.update(DBUS_SESSION_BUS_ADDRESS="disabled:", DBUS_SYSTEM_BUS_ADDRESS="disabled:")
# A sanitizer's report must not pass for the program's own status of 1.
for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
    ENVIRONMENT[name] = "exitcode=99:" + os.environ.get(name, "")


def model(points=SQUARE, nodes=({"mesh": 0},), mode=TRIANGLES):
    """A glTF document whose one mesh is red, unlit and double-sided."""
    data = b"".join(struct.pack("<3f", *point) for point in points)
    children = {child for node in nodes for child in node.get("children", ())}
    return {
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_unlit"],
        "scenes": [{"nodes": [i for i in range(len(nodes)) if i not in children]}],
        "nodes": list(nodes),
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0, "mode": mode}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]},
                       "doubleSided": True, "extensions": {"KHR_materials_unlit": {}}}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": len(points), "type": "VEC3",
                       "min": [min(axis) for axis in zip(*points)],
                       "max": [max(axis) for axis in zip(*points)]}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": "data:application/octet-stream;base64,"
                     + base64.b64encode(data).decode()}],
    }


class Picture:
    """Reads an image with ImageMagick. `red` lists the pixels that show the model."""

    def __init__(self, *source, env=None):
        data = subprocess.check_output(["convert", *source, "-depth", "8", "-alpha", "set", "pam:-"],
                                       env=env)
        header, self.rgba = data.split(b"ENDHDR\n", 1)
        self.width, self.height = (int(header.split()[i]) for i in (2, 4))
        colors = enumerate(struct.iter_unpack("4B", self.rgba))
        self.red = [(i % self.width, i // self.width) for i, (r, g, b, a) in colors
                    if a and r > g + 60 and r > b + 60]

    def extent(self):
        """The left, top, right and bottom of the model, as shares of the picture."""
        xs, ys = zip(*self.red)
        return (min(xs) / self.width, min(ys) / self.height,
                (max(xs) + 1) / self.width, (max(ys) + 1) / self.height)


class Test(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, document, name="model.gltf"):
        (self.folder / name).write_text(json.dumps(document))
        return name

    def vela(self, *arguments, status=0, says="", stdout=subprocess.PIPE, **environment):
        """Checks the exit status and standard error, and returns standard output."""
        run = subprocess.run([VELA, *arguments], cwd=self.folder, env=ENVIRONMENT | environment,
                             stdout=stdout, stderr=subprocess.PIPE, text=True, timeout=100)
        self.assertEqual(run.returncode, status, run.stderr)
        self.assertIn(says, run.stderr)
        return run.stdout
