import re
import subprocess
import unittest
from pathlib import Path

from support import Test

DOCS = Path(__file__).resolve().parents[2] / "docs"


def block(page, language, position=0):
    return re.findall(f"```{language}\n(.*?)```", (DOCS / page).read_text(), re.S)[position]


class Trigger(Test):
    def setUp(self):
        super().setUp()
        (self.folder / "my game").mkdir()
        self.file = "my game/Front door.trigger"
        (self.folder / "my game/own.kinds").write_text(block("trigger-kinds.md", "yaml"))
        (self.folder / self.file).write_text(block("triggers.md", "yaml") + "include: [own.kinds]\n")

    def test_the_manual_exports(self):
        self.assertEqual(self.vela("trigger", self.file), "")
        self.vela("trigger", self.file, "-o", "door.c", "--depfile", "door.d")
        code = (self.folder / "door.c").read_text()
        self.assertIn(block("triggers.md", "c", -1), code)
        self.assertIn("const vela_trigger_program front_door_trigger", code)
        self.assertEqual((self.folder / "door.d").read_text(),
                         "door.c: my\\ game/Front\\ door.trigger my\\ game/own.kinds\n")
        self.assertIn("function store__in(", self.vela("trigger", self.file, "--js"))

    def test_the_manual_lists_every_kind(self):
        listed = re.findall(r"^(\w+) \[", self.vela("trigger", "--kinds"), re.M)
        table = (DOCS / "trigger-kinds.md").read_text().split("| Variables")[0].split("| ---")[-1]
        self.assertCountEqual(listed, re.findall(r"`(\w+)`", table))
        self.assertIn("strike [game]", self.vela("trigger", "--kinds", self.file))

    def test_graphviz(self):
        text = self.vela("graph", "trigger", self.file)
        plain = subprocess.check_output(["dot", "-Tplain"], input=text, text=True)
        self.assertEqual(plain.count("\nedge "), 5)
        self.assertIn("next → wait.in", plain)

    def test_faults_write_nothing(self):
        (self.folder / "bad.trigger").write_text("version: 1\nnodes:\n  a: {kind: log, then: {next: a}}\n")
        self.vela("trigger", "bad.trigger", "-o", "bad.c", status=1,
                  says="bad.trigger: line 3: node 'a', pin 'next'")
        self.assertFalse((self.folder / "bad.c").exists())
        self.vela("trigger", "missing.trigger", status=1, says="missing.trigger")
        self.vela("trigger", self.file, "--c", "--name", "a;b", status=1, says="is not a name")
        self.vela("trigger", self.file, "-o", "nowhere/a.c", status=1, says="nowhere/a.c")
        self.vela("trigger", self.file, "--c", "-o", self.file, status=2, says="must end with")
        self.vela("trigger", self.file, "--c", "--js", status=2)


unittest.main()
