import base64
import errno
import json
import math
import os
import random
import resource
import shutil
import struct
import subprocess
import time
import unittest
import zlib

from support import ENVIRONMENT, SQUARE, VELA, Picture, Test, model

COOK = ("cook", "art", "-o", "game.pack", "--json")


def png(side, pixel):
    rows = b"".join(b"\0" + bytes(round(value) for x in range(side) for value in pixel(x, y))
                    for y in range(side))
    chunks = [b"IHDR" + struct.pack(">2I5B", side, side, 8, 6, 0, 0, 0),
              b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks)


def wood(x, y):
    grain = 25 * math.sin(x / 3 + 4 * math.sin(y / 17)) + (x * 7919 + y * y * 31) % 13
    return 130 + grain + y / 4, 80 + grain + x / 5, 45 + grain, 255


def textured(material, *images):
    """A lit square whose material uses these image files, in order."""
    document = model()
    uvs = b"".join(struct.pack("<2f", (x + 1) / 2, (1 - y) / 2) for x, y, _ in SQUARE)
    document["buffers"].append({"byteLength": len(uvs), "uri": "data:application/octet-stream;"
                                "base64," + base64.b64encode(uvs).decode()})
    document["bufferViews"].append({"buffer": 1, "byteLength": len(uvs)})
    document["accessors"].append({"bufferView": 1, "componentType": 5126, "count": 6, "type": "VEC2"})
    document["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = 1
    return document | {"materials": [material], "images": [{"uri": image} for image in images],
                       "textures": [{"source": i} for i in range(len(images))]}


def painted(image):
    return textured({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}, image)


class Cook(Test):
    def setUp(self):
        super().setUp()
        self.art, self.pack = self.folder / "art", self.folder / "game.pack"
        self.art.mkdir()
        (self.art / "wood.png").write_bytes(png(128, wood))
        self.write(painted("wood.png"), "art/door.gltf")

    def cook(self, *more, **expected):
        return tuple(json.loads(self.vela(*COOK, *more, **expected)).values())

    def start(self, *more, **options):
        return subprocess.Popen([VELA, *COOK, *more], cwd=self.folder, env=ENVIRONMENT, text=True,
                                stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options)

    def add_files(self, count):
        for i in range(count):
            self.write(model(nodes=[{"mesh": 0, "name": f"{count} {i}"}]), f"art/{i}.gltf")

    def git(self, *arguments):
        return subprocess.check_output(["git", "-c", "user.name=T", "-c", "user.email=t@example.org",
                                        *arguments], cwd=self.folder, stderr=subprocess.DEVNULL)

    def test_a_fresh_checkout_cooks_once_and_stays_clean(self):
        (self.folder / ".gitignore").write_text("*.pack\n")
        for arguments in ("init",), ("add", "."), ("commit", "-m", "Art"):
            self.git(*arguments)
        self.assertEqual(json.loads(self.vela(*COOK)), {"cooked": 2, "cached": 0, "failed": 0})
        written = self.pack.stat()
        self.assertEqual(self.cook(), (0, 2, 0))
        self.assertEqual(self.pack.stat().st_mtime_ns, written.st_mtime_ns)
        self.assertEqual(self.git("status", "--porcelain"), b"")
        self.assertEqual(sorted(os.listdir(self.art)), ["door.gltf", "wood.png"])

    def test_a_pack_stands_alone(self):
        totals = self.vela("inspect", "art/door.gltf", "--json")
        self.cook()
        shutil.rmtree(self.art)
        shutil.rmtree(self.folder / ".vela-cache")
        self.assertEqual(self.vela("inspect", "game.pack/door.gltf", "--json"), totals)
        self.vela("inspect", "game.pack/gate.gltf", status=1, says="gate.gltf")
        self.vela("inspect", "game.pack", status=1, says="game.pack/PATH")

    def test_a_bad_file_fails_alone_and_the_last_pack_stays(self):
        self.cook()
        good = self.pack.read_bytes()
        self.add_files(3)
        faults = [
            ("bad.png", "not a picture", "/bad.png"),
            ("bad.gltf", json.dumps(painted("gone.png")), "gone.png"),
            ("0.gltf.meta", f"<<<<<<< HEAD\nguid: {1:032}\n=======\nguid: {2:032}\n>>>>>>> b\n",
             "/0.gltf.meta:1"),
            ("wood.png.meta", f"guid: {3:032}\nvela:\n  version: 1\n  compression: most\n",
             "auto, none, always"),
        ]
        for name, text, says in faults:
            (self.art / name).write_text(text)
            cooked, cached, failed = self.cook(status=1, says=says)
            self.assertEqual((cooked + cached, failed), (4 if ".meta" in name else 5, 1))
            self.assertEqual(self.pack.read_bytes(), good)
            self.assertEqual((self.art / name).read_text(), text)
            (self.art / name).unlink()
        (self.art / "bad.png").write_text("not a picture")
        self.assertEqual(self.cook("--partial", status=1, says="incomplete"), (0, 5, 1))
        self.vela("inspect", "game.pack/2.gltf")

    def test_nothing_from_outside_gets_in(self):
        (self.folder / "private").mkdir()
        private = self.folder / "private/photo.png"
        private.write_bytes(png(2, lambda x, y: b"MINE"))
        (self.art / "link.png").symlink_to(private)
        (self.art / "linked").symlink_to(private.parent)
        uris = "../private/photo.png", str(private), "link.png", "linked/photo.png"
        for i, uri in enumerate(uris):
            self.write(painted(uri), f"art/image{i}.gltf")
            reader = model()
            reader["buffers"][0]["uri"] = uri
            self.write(reader, f"art/buffer{i}.gltf")
        cooked, _, failed = self.cook("--partial", status=1, says="photo.png")
        self.assertEqual(cooked, 2)
        self.assertGreaterEqual(failed, 2 * len(uris))
        for secret in b"MINE", b"IHDR":
            self.assertNotIn(secret, self.pack.read_bytes())

    def test_outputs_are_neither_cooked_nor_put_over_sources(self):
        inside = "cook", "art", "-o", "art/game.pack", "--cache", "art/cache"
        self.vela(*inside)
        first = (self.art / "game.pack").read_bytes()
        self.assertIn("0 cooked, 2 cached", self.vela(*inside))
        self.assertEqual((self.art / "game.pack").read_bytes(), first)
        self.vela("cook", "art", "-o", "art/wood.png", status=1, says="no pack")
        self.vela("cook", "art", "-o", "art", status=1, says="not a regular file")
        self.vela("cook", "art", "-o", "absent/game.pack", status=1, says="absent/game.pack")
        self.vela("cook", "absent", "-o", "game.pack", status=1, says="absent")
        self.vela("cook", "art", status=2, says="-o OUT.pack")
        self.vela(*COOK, "--threads", "0", status=2, says="--threads")
        self.vela(*COOK, "--cache-limit", "4G", status=2, says="number of MiB")

    def two_packs(self):
        """The pack before and after a change, and how long the second takes from nothing."""
        self.cook()
        old = self.pack.read_bytes()
        self.add_files(60)
        began = time.monotonic()
        self.cook("--cache", "reference")
        took, new = time.monotonic() - began, self.pack.read_bytes()
        self.pack.write_bytes(old)
        return old, new, took

    def test_killing_it_leaves_a_good_pack_and_a_good_cache(self):
        old, new, took = self.two_packs()
        chance = random.Random(1)
        for round in range(24):
            self.pack.write_bytes(old)
            if round % 2:
                shutil.rmtree(self.folder / ".vela-cache")
            with self.start() as process:
                time.sleep(chance.uniform(0, took))
                process.kill()
            self.assertIn(self.pack.read_bytes(), (old, new))
            self.cook()
            self.assertEqual(self.pack.read_bytes(), new)
        self.assertEqual(list(self.folder.glob(".*.tmp")), [])

    def test_a_full_disk_leaves_the_last_pack(self):
        old, new, _ = self.two_packs()
        for room in 0, 500, len(new) // 2, len(new) - 1:
            # Python ignores SIGXFSZ, so the write fails as it does on a full disk.
            with self.start(restore_signals=False, preexec_fn=lambda: resource.setrlimit(
                    resource.RLIMIT_FSIZE, (room, room))) as process:
                self.assertIn(os.strerror(errno.EFBIG).lower(), process.stderr.read().lower())
            self.assertEqual(process.returncode, 1)
            self.assertEqual(self.pack.read_bytes(), old)
            self.assertEqual(list(self.folder.rglob("*.tmp")), [])
        self.cook()
        self.assertEqual(self.pack.read_bytes(), new)

    def test_several_at_once_share_a_cache_and_a_pack(self):
        _, new, _ = self.two_packs()
        for process in [self.start("--threads", str(threads)) for threads in (1, 2, 3, 4)]:
            self.assertEqual((process.communicate()[1], process.returncode), ("", 0))
        self.assertEqual(self.pack.read_bytes(), new)

    def picture(self, file, size):
        self.vela("render", file, "-o", "out.png", "--size", size, "--sky", "none")
        return Picture(self.folder / "out.png").rgba

    def test_cooked_and_source_pictures_match(self):
        def bumps(x, y):
            across, down = 0.5 * math.sin(x / 4), 0.4 * math.cos(y / 6)
            return [127.5 * (1 + value)
                    for value in (across, down, math.sqrt(1 - across**2 - down**2), 1)]

        images = {
            "leaf.png": lambda x, y: (*wood(x, y)[:3], min(255, max(0, 900 - 15 * math.hypot(x - 64, y - 64)))),
            "bumps.png": bumps,
            "factors.png": lambda x, y: (0, 60 + x, 2 * y, 255),
            "shade.png": lambda x, y: (160 + 90 * math.sin((x + y) / 9), 0, 0, 255),
        }
        for name, pixel in images.items():
            (self.art / name).write_bytes(png(128, pixel))
        self.write(textured({
            "pbrMetallicRoughness": {"baseColorTexture": {"index": 0},
                                     "metallicRoughnessTexture": {"index": 2}},
            "normalTexture": {"index": 1}, "occlusionTexture": {"index": 3}, "alphaMode": "BLEND",
        }, *images), "art/leaf.gltf")
        self.cook()
        self.assertLess(self.pack.stat().st_size, 6 * 128 * 128)  # All five are compressed.
        for name, size in ("door", "256x256"), ("leaf", "256x256"), ("leaf", "48x48"):
            source = self.picture(f"art/{name}.gltf", size)
            cooked = self.picture(f"game.pack/{name}.gltf", size)
            misses = [abs(source[i] - cooked[i]) for i in range(len(source)) if source[i | 3] > 64]
            self.assertGreater(len(misses), len(source) / 10)
            self.assertLess(sum(misses) / len(misses), 2)
            self.assertLess(sum(miss > 12 for miss in misses), len(misses) / 200)


unittest.main()
