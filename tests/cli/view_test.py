"""Drives the viewer in a real window, on an X server of its own."""
import ctypes
import struct
import subprocess
import time
import unittest

from support import ENVIRONMENT, VELA, Picture, Test, model


def ask_to_close(display_name, window):
    """Sends what a window manager does for its close button, which this xdotool cannot."""
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(x11.XOpenDisplay(display_name.encode()))
    kind, action = (x11.XInternAtom(display, name, 0) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
    client_message = 33
    event = struct.pack("iLiPLLil", client_message, 0, 1, 0, window, kind, 32, action)
    x11.XSendEvent(display, ctypes.c_ulong(window), 0, ctypes.c_long(0), event.ljust(192, b"\0"))
    x11.XCloseDisplay(display)


class View(Test):
    def start(self, command, **options):
        process = self.enterContext(subprocess.Popen(command, text=True, **options))
        self.addCleanup(process.terminate)
        return process

    def open_viewer(self, **options):
        server = self.start(["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "640x480x24"],
                            stdout=subprocess.PIPE)
        self.environment = ENVIRONMENT | {"DISPLAY": ":" + server.stdout.readline().strip()}
        self.viewer = self.start([VELA, "view", self.write(model()), "--size", "200x160"],
                                 cwd=self.folder, env=self.environment, **options)
        self.window = self.xdotool("search --sync --onlyvisible --name model.gltf").strip()
        picture = self.wait_for(lambda picture: picture.red)
        self.xdotool(f"windowfocus {self.window} mousemove --window {self.window} 100 80")
        return picture

    def xdotool(self, line):
        return subprocess.check_output(["xdotool", *line.split()], env=self.environment, text=True,
                                       timeout=60)

    def wait_for(self, condition):
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline and self.viewer.poll() is None:
            picture = Picture(f"x:{self.window}", env=self.environment)
            if condition(picture):
                return picture
        self.fail("the window never showed it")

    def test_mouse_keys_resizing_and_closing(self):
        first = self.open_viewer()
        self.vela("render", "model.gltf", "-o", "out.png", "--size", "200x160")
        self.assertEqual(first.red, Picture(self.folder / "out.png").red)

        for actions, condition in {
            "mousedown 1 mousemove_relative -- -45 0 mouseup 1":  # Nearly edge on.
                lambda picture: 0 < len(picture.red) < 0.5 * len(first.red),
            "click --repeat 3 5":
                lambda picture: 0.3 < len(picture.red) / len(first.red) < 0.45,
            "mousedown 3 mousemove_relative 30 0 mouseup 3":
                lambda picture: abs(picture.extent()[0] - first.extent()[0] - 0.15) < 0.03,
        }.items():
            self.xdotool(actions)
            self.wait_for(condition)
            self.xdotool("key f")
            self.wait_for(lambda picture: picture.red == first.red)

        self.xdotool(f"windowsize --sync {self.window} 400 320")
        self.wait_for(lambda picture: abs(len(picture.red) / len(first.red) - 4) < 0.2)
        ask_to_close(self.environment["DISPLAY"], int(self.window))
        self.assertEqual(self.viewer.wait(60), 0)

    def test_it_follows_the_file(self):
        first = self.open_viewer(stderr=subprocess.PIPE)
        self.write(model(nodes=[{"mesh": 0, "scale": [0.5, 0.5, 0.5]}]))
        self.wait_for(lambda picture: 0.2 < len(picture.red) / len(first.red) < 0.3)
        (self.folder / "model.gltf").write_text('{"asset": {"ver')
        self.assertIn("the last good version stays", self.viewer.stderr.readline())
        self.wait_for(lambda picture: 0.2 < len(picture.red) / len(first.red) < 0.3)
        (self.folder / self.write(model(), "saved.tmp")).rename(self.folder / "model.gltf")
        self.wait_for(lambda picture: picture.red == first.red)

    def test_it_runs_on_while_hidden_or_tiny(self):
        first = self.open_viewer(stderr=subprocess.PIPE)
        self.xdotool(f"windowunmap --sync {self.window}")  # SDL takes that as minimized.
        (self.folder / "model.gltf").write_text('{"asset": {"ver')
        self.assertIn("the last good version stays", self.viewer.stderr.readline())
        self.xdotool(f"windowsize {self.window} 1 1 windowmap --sync {self.window}")
        self.wait_for(lambda picture: picture.width == 1 and picture.red)
        self.xdotool(f"windowsize --sync {self.window} 200 160")
        self.wait_for(lambda picture: picture.red == first.red)

    def test_escape_quits(self):
        self.open_viewer()
        self.xdotool("key Escape")
        self.assertEqual(self.viewer.wait(60), 0)

    def test_without_a_display_it_says_so(self):
        self.vela("view", self.write(model()), status=1, says="there is no display")


unittest.main()
