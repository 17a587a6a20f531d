"""vela new and vela run, and how scripts are bundled and cooked."""
import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from support import ENVIRONMENT, VELA, Picture, Test

MODULES = Path(__file__).resolve().parents[2] / "node_modules"


class Run(Test):
    def call(self, *arguments, status=0, typed="", **changes):
        done = subprocess.run([VELA, *map(str, arguments)], cwd=self.folder, input=typed, text=True,
                              capture_output=True, env=ENVIRONMENT | changes)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def put(self, files):
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def test_a_new_game_plays_and_ships(self):
        self.call("new", "my gäme", "--script")
        self.call("run", "my gäme", "-o", "first.png")
        left, top, right, bottom = Picture(self.folder / "first.png").extent()
        self.assertTrue(left < 0.5 < right and top < 0.5 < bottom)

        self.call("cook", "my gäme", "-o", "game.pack")
        shutil.rmtree(self.folder / "my gäme")
        move = "setTimeout(() => vela.scene.find('/Player').position = vela.vec3(5, 0.5, 0), 30)"
        done = self.call("run", "game.pack", "--frames", 4, "--console", PATH="/nowhere",
                         typed=f"6 * 7\nnothing\n{move}\n")
        self.assertRegex(done.stdout, "^42\nReferenceError")
        self.assertIn("Coins: 1 of 8", done.stderr)

    def test_a_new_game_passes_its_own_type_check(self):
        self.call("new", "game", "--script")
        tsc = [MODULES / ".bin/tsc", "-p", self.folder / "game"]
        self.assertEqual(subprocess.run(tsc, capture_output=True, text=True).stdout, "")

    def test_a_script_adds_and_rebinds_an_action(self):
        self.put({"game/main.ts": """
            import { defineScript, input } from "vela";
            const jump = input.action("jump", "Space");
            console.warn(`[${jump.prompt} ${jump.held} ${jump.vector.x}]`);
            jump.bindings = "mouse right, j";
            jump.listen(1);
            input.captureMouse(true);
            input.gamepad().rumble(1, 1, 1);
            console.warn(`[${jump.bindings} ${input.listening}]`);
            export default defineScript({});"""})
        done = self.call("run", "game", "--frames", 1)
        self.assertIn("[Space false 0]", done.stderr)
        self.assertIn("[Mouse Right, J true]", done.stderr)

    def test_a_game_in_c_is_named_safely_after_its_folder(self):
        for folder, name in ('a "b" $c', "a_b_c"), ("test", "game"), ("é", "game"):
            self.call("new", folder)
            self.assertIn(f"vela_add_game({name} ",
                          (self.folder / folder / "CMakeLists.txt").read_text())
        self.call("inspect", "test/assets/level.usda")

    def test_new_overwrites_nothing(self):
        self.put({"game/main.ts": "mine"})
        self.assertIn("not empty", self.call("new", "game", "--script", status=1).stderr)
        self.call("new", "game", "--types")
        self.assertEqual((self.folder / "game/main.ts").read_text(), "mine")
        self.assertTrue((self.folder / "game/.vela-types/index.ts").exists())

    def test_faults_are_named(self):
        self.put({"game/other.ts": "\n\nnull!.x;"})
        self.assertIn("has no main.ts", self.call("run", "game", "--frames", 1, status=1).stderr)
        self.call("run", "game", "--frames", 0, status=2)
        self.call("cook", "game", "-o", "game.pack")
        done = self.call("run", "game.pack", "--frames", 1, "--main", "other.ts", status=1)
        self.assertIn("at /other.ts:3:", done.stderr)
        done = self.call("cook", "game", "-o", "b.pack", "--cache", "b", status=1, PATH="/nowhere")
        self.assertIn("esbuild, which cannot be run", done.stderr)

    def test_a_bundle_takes_nothing_from_outside(self):
        self.put({"outside.ts": "export const word = 'hidden';", "outside.json": "{hidden}",
                  "node_modules/leaky/index.js": "export * from '../../outside';",
                  "game/up.ts": "export * from '../outside';",
                  "game/absolute.ts": f"export * from '{self.folder}/outside';",
                  "game/quoted.ts": "export * from '../outside.json';",
                  "game/linked.ts": "export * from './.link';",
                  "game/package.ts": "export * from 'leaky';",
                  "game/system.ts": "export * from 'node:fs';",
                  "game/wide.ts": "export const a = 1;".encode("utf-16")})
        os.symlink(self.folder / "outside.ts", self.folder / "game/.link.ts")
        done = self.call("cook", "game", "-o", "game.pack", "--json", status=1)
        self.assertEqual(json.loads(done.stdout), {"cooked": 0, "cached": 0, "failed": 7})
        self.assertNotIn("hidden", done.stderr)
        self.assertIn("UTF-16", done.stderr)

    def test_cooking_follows_imports_and_not_the_place(self):
        self.put({"a/node_modules/word/index.js": "export default 'one';",
                  "a/lib/-x y.ts": "export { default } from 'word';", "a/types.d.ts": "declare const a: 1;",
                  "a/main.ts": "import 'vela'; import word from './lib/-x y'; console.log(word);"})
        shutil.copytree(self.folder / "a", self.folder / "deeper/b")

        def cook(folder, name):
            done = self.call("cook", folder, "-o", f"{name}.pack", "--cache", f"{name}.cache", "--json")
            return json.loads(done.stdout)["cooked"], (self.folder / f"{name}.pack").read_bytes()

        self.assertEqual(cook("a", "a"), cook("deeper/b", "b"))
        self.assertEqual(cook("a", "a")[0], 0)
        self.put({"a/node_modules/word/index.js": "export default 'second';"})
        self.assertEqual(cook("a", "a")[0], 2)
        self.assertIn("second", self.call("run", "a.pack", "--frames", 1).stderr)

    def test_an_upgraded_package_is_cooked_wherever_it_lies(self):
        for game, packages in [("a/game", "a/node_modules"), ("b", "b/node_modules")]:
            self.put({f"{game}/main.ts": "import word from 'word'; console.log(word);",
                      f"{packages}/word/other.js": "export default 'third';"})
            for name, text, word in [("index.js", "export default 'first';", "first"),
                                     ("index.js", "export default 'second';", "second"),
                                     ("package.json", '{"main": "other.js"}', "third")]:
                self.put({f"{packages}/word/{name}": text})
                self.call("cook", game, "-o", "game.pack")
                self.assertIn(word, self.call("run", "game.pack", "--frames", 1).stderr)


unittest.main()
