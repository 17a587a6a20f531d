"""Plays scenes in `vela edit`, under an X server of its own. Scripts report through the log."""
import json
import subprocess
import time
import unittest

from support import ENVIRONMENT, VELA, Test

SCENE = """#usda 1.0
def Xform "Door" {
    asset[] userProperties:script = [@./open.trigger@, @./watch.ts@]
}
"""
TRIGGER = """version: 1
nodes:
  begin: {kind: on_start, then: {next: lift}}
  lift: {kind: translate, set: {offset: [0, 3, 0]}}
"""
WATCH = """import { defineScript } from "vela";
let frames = 0;
export default defineScript({
  update({ node }) {
    if (++frames == 3) console.warn("seen", node.position.y);
  },
  destroy() { console.warn("seen", "null"); },
});
"""
MAIN = """import { defineScript, input, quit, view } from "vela";
export default defineScript({
  start() { console.warn("seen", JSON.stringify([view.size.x, view.size.y])); },
  update() {
    const at = input.mousePosition;
    if (input.pressed("Space")) console.warn("seen", JSON.stringify([at.x, at.y]));
    if (input.pressed("K")) quit();
  },
  destroy() { console.warn("seen", "null"); },
});
"""


class Edit(Test):
    def start(self, command, **options):
        process = self.enterContext(subprocess.Popen(command, text=True, **options))
        self.addCleanup(process.kill if command[0] == VELA else process.terminate)
        return process

    def open_editor(self, files):
        project = self.folder / "project"
        project.mkdir()
        for name, text in files.items():
            (project / name).write_text(text)
        server = self.start(["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "900x560x24"],
                            stdout=subprocess.PIPE)
        self.environment = ENVIRONMENT | {"DISPLAY": ":" + server.stdout.readline().strip()}
        self.editor = self.start([VELA, "edit", project], env=self.environment,
                                 stderr=subprocess.PIPE)
        self.window = self.xdotool("search --sync --onlyvisible --name project").strip()
        self.xdotool(f"windowsize --sync {self.window} 900 560 windowmove {self.window} 0 0 "
                     f"windowfocus {self.window}")
        deadline = time.monotonic() + 100  # A scene that is open has a journal.
        while not (project / ".vela/journal").exists():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def xdotool(self, line):
        return subprocess.check_output(["xdotool", *line.split()], env=self.environment, text=True,
                                       timeout=60)

    def report_after(self, actions):
        self.xdotool(actions)
        line = self.editor.stderr.readline()
        self.assertIn("seen ", line)
        return json.loads(line.split("seen ")[1])

    def test_each_play_runs_scripts_and_triggers_on_the_scene_as_edited(self):
        self.open_editor({"main.usda": SCENE, "open.trigger": TRIGGER, "watch.ts": WATCH,
                          "main.ts": MAIN})
        for _ in range(2):
            self.assertEqual(self.report_after("key F5"), 3)
            self.assertIsNone(self.report_after("key F5"))

    def test_an_empty_scene_runs_the_main_script_within_the_viewport(self):
        self.open_editor({"main.ts": MAIN})
        width, height = self.report_after("key F5")
        self.assertTrue(100 < width < 450 and 100 < height < 400, (width, height))
        x, y = self.report_after(f"mousemove --window {self.window} 300 100 key space")
        self.assertTrue(0 < x < 60 and 0 < y < 60, (x, y))
        self.assertIsNone(self.report_after("key k"))  # Quitting ends the game alone.
        self.assertEqual(self.report_after("key F5"), [width, height])


if __name__ == "__main__":
    unittest.main()
