"""vela assets."""
import base64
import shutil
import struct
import subprocess
import unittest
import uuid

from support import Test, model

GUID = "0123456789abcdef0123456789abcdef"


def export(meshes, clips):
    """A model with these names, whose vertices are in model.bin."""
    document = model(nodes=[{"mesh": i} for i in range(len(meshes))])
    document["meshes"] = [document["meshes"][0] | {"name": name} for name in meshes]
    document["buffers"][0]["uri"] = "model.bin"
    keys = base64.b64encode(struct.pack("<4f", 0, 1, 2, 3)).decode()
    document["buffers"].append({"byteLength": 16, "uri": "data:;base64," + keys})
    document["bufferViews"].append({"buffer": 1, "byteLength": 16})
    key = {"bufferView": 1, "componentType": 5126, "count": 1}
    document["accessors"] += [key | {"type": "SCALAR", "min": [0], "max": [0]},
                              key | {"type": "VEC3", "byteOffset": 4}]
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    document["animations"] = [{"name": name, "samplers": [{"input": 1, "output": 2}],
                               "channels": [channel]} for name in clips]
    return document


class Assets(Test):
    def setUp(self):
        super().setUp()
        self.top = self.folder / "my assets"
        (self.top / "enemy").mkdir(parents=True)
        self.write(export(["Door"], ["Run"]), "my assets/enemy/model.gltf")
        data = model()["buffers"][0]["uri"].split(",")[1]
        (self.top / "enemy/model.bin").write_bytes(base64.b64decode(data))

    def assets(self, action, *arguments, **expected):
        return self.vela("assets", action, "my assets", *arguments, **expected)

    def test_find_takes_a_path_or_any_spelling_of_a_uuid_and_writes_nothing(self):
        (self.top / "enemy.meta").write_text(f"fileFormatVersion: 2\nguid: {GUID}\n")
        before = sorted(self.top.rglob("*"))
        for name in ("/enemy", "ENEMY/", GUID, GUID.upper(), str(uuid.UUID(GUID))):
            self.assertEqual(self.assets("find", name), f"{GUID} /enemy\n")
        self.assertEqual(self.assets("find", "/none", status=1, says="/none"), "")
        self.assertEqual(self.assets("find", "f" * 32, status=1, says="no asset has"), "")
        self.assets("check")
        self.assertEqual(sorted(self.top.rglob("*")), before)

    def test_git_sees_the_sidecars_and_not_the_index(self):
        self.assertEqual(self.assets("scan"), "3 new sidecars\n")
        self.assertEqual(self.assets("scan"), "")
        self.assets("check")
        subprocess.run(["git", "init", "-q"], cwd=self.top, check=True)
        seen = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], cwd=self.top)
        self.assertEqual(seen.split(), [b"enemy.meta", b"enemy/model.bin", b"enemy/model.bin.meta",
                                        b"enemy/model.gltf", b"enemy/model.gltf.meta"])

    def test_deps_check_and_rm_follow_a_move(self):
        gltf, data = (self.assets("find", f"/enemy/model.{end}") for end in ("gltf", "bin"))
        self.assertEqual(self.assets("deps", "/enemy/model.gltf"), data)
        self.assertEqual(self.assets("deps", data[:32], "--reverse"), gltf)
        self.assertEqual(self.assets("ls", "/enemy"), data + gltf)
        self.assertEqual(self.assets("ls", "**/*.BIN"), data)
        self.assets("rm", "/enemy/model.bin", status=1, says="/enemy/model.gltf would break")
        self.assets("mv", "enemy/model.bin", "/", says="model.bin is now ../model.bin")
        self.assertEqual(self.assets("find", data[:32]), data[:32] + " /model.bin\n")
        self.assets("check")
        self.assets("cp", "/model.bin", "/enemy")
        self.assets("rm", "/model.bin", "--force", says="/enemy/model.gltf breaks")
        self.assets("check", status=1, says="broken link to ../model.bin")
        self.assets("mv", "/enemy/model.bin", "/enemy/model.gltf", status=1, says="exists")

    def test_a_move_mends_the_paths_of_materials_effects_pipelines_and_atlases(self):
        subprocess.run(["convert", "-size", "4x4", "xc:red", self.top / "wood.png"], check=True)
        (self.top / "a.frag").write_text("out vec4 color;\nvoid main() { color = vec4(1); }\n")
        files = {"a.effect": "fragment: a.frag",
                 "a.material": "effect: a.effect\ntextures: {base_color: wood.png}",
                 "a.atlas": "texture: wood.png\nimages: {wall: [0, 0, 4, 4]}",
                 "a.pipeline": "extends: forward", "b.pipeline": "extends: a.pipeline"}
        for name, text in files.items():
            (self.top / name).write_text(f"version: 1\n{text}\n")
        for name in ("wood.png", "a.effect", "a.pipeline"):
            self.assets("mv", name, "new/", says=f"{name} is now new/{name}")
            self.assets("check")

    def test_a_texture_that_an_importer_had_to_look_for_is_a_link_like_any_other(self):
        (self.top / "a.obj").write_text("mtllib a.mtl\nusemtl M\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        (self.top / "a.mtl").write_text("newmtl M\nmap_Kd C:\\Users\\me\\wood.png\n")
        self.assets("check", status=1, says="wood.png")
        subprocess.run(["convert", "-size", "1x1", "xc:red", self.top / "wood.png"], check=True)
        self.assets("scan")
        self.assets("check")
        self.assertEqual(self.assets("deps", "/wood.png", "--reverse"), self.assets("find", "/a.obj"))
        self.assets("mv", "/wood.png", "/enemy", says="/a.obj refers to")

    def test_a_clash_is_repaired_on_request(self):
        self.assets("scan")
        line = self.assets("find", "/enemy/model.bin")
        shutil.copytree(self.top / "enemy", self.top / "a_enemy")
        shutil.rmtree(self.top / ".vela")
        for action in ("check", "scan"):
            self.assets(action, status=1, says="vela assets repair")
        self.assets("find", line[:32], status=1, says="same UUID")
        self.assets("repair", "/enemy", says="/a_enemy/model.bin is a copy of /enemy/model.bin")
        self.assertEqual(self.assets("find", line[:32]), line)
        self.assets("check")

    def test_a_merge_conflict_fails_the_scan_and_the_cook_but_no_other_asset(self):
        (self.top / "note.txt").write_text("hello")
        text = f"<<<<<<< HEAD\nguid: {GUID}\n=======\nguid: {'b' * 32}\n>>>>>>> theirs\n"
        (self.top / "note.txt.meta").write_text(text)
        self.assets("scan", status=1, says="/note.txt.meta:1:")
        self.assets("find", "/note.txt", status=1, says="/note.txt.meta:1:")
        counts = self.vela("cook", "my assets", "-o", "game.pack", "--json", status=1,
                           says="/note.txt.meta:1:")
        self.assertIn('"failed": 1', counts)
        self.assertNotIn('"cooked": 0', counts)
        self.assertEqual((self.top / "note.txt.meta").read_text(), text)

    def test_parts_keep_their_uuids_when_exported_again(self):
        self.assets("scan")
        lines = [self.assets("find", f"/enemy/model.gltf#{part}") for part in ("mesh/Door", "clip/Run")]
        self.write(export(["Wall", "", "Door", "Door"], ["Idle", "Run"]), "my assets/enemy/model.gltf")
        for line in lines:
            self.assertEqual(self.assets("find", line[:32]), line)
        for part in ("mesh/unnamed", "mesh/Door~2"):
            self.assets("find", f"/enemy/model.gltf#{part}")
        self.write(export(["Wall"], ["Run"]), "my assets/enemy/model.gltf")
        self.assets("find", lines[0][:32], status=1, says="no asset has this UUID")
        self.assets("find", "/enemy/model.gltf#mesh/Door", status=1, says="no such part")

    def test_a_pack_is_searched_and_checked_but_not_scanned(self):
        (self.top / "note.txt").write_text("hello")
        self.vela("cook", "my assets", "-o", "game.pack")
        self.assertEqual(self.vela("assets", "find", "game.pack", "/note.txt"),
                         self.assets("find", "/note.txt"))
        self.vela("assets", "check", "game.pack")
        self.vela("assets", "scan", "game.pack", status=1, says="needs a folder")
        self.vela("assets", "deps", "game.pack", "/note.txt", status=1, says="needs a folder")
        pack = self.top.parent / "game.pack"
        pack.write_bytes(pack.read_bytes()[:300] + bytes(8 * [255]) + pack.read_bytes()[308:])
        self.vela("assets", "check", "game.pack", status=1, says="damaged")

    def test_wrong_usage(self):
        for arguments in (["find"], ["scan", "x"], ["mv", "x"], ["dance"], ["scan", "--reverse"]):
            self.assets(*arguments, status=2, says="usage: vela assets")
        self.vela("assets", "scan", "absent", status=1, says="absent")


unittest.main()
