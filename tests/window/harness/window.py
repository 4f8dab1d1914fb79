"""Keeps one Blender running under an Xvfb of its own, and hands it scenarios."""

import ast
import importlib.util
import io
import os
import queue
import shutil
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

from levelsmith.devtools import extension

from .protocol import MARKER, Outcome, Request
from .screen import HEIGHT, WIDTH, Screen

TIMEOUT_SECONDS = 240
TRACEBACK = "Traceback (most recent call last)"

# Blender gets these and nothing else from our environment, which would hide a wheel that the zip lacks.
PYTEST_MODULES = ["pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments"]


class BlenderWindow:
    def __init__(self, command, folder, screenshots, docs_images):
        self.command = command
        self._folder = folder
        self._screenshots = screenshots
        self._docs_images = docs_images
        self._profile = folder / "profile"
        self._libraries = folder / "libraries"
        self._frame_buffer = folder / "Xvfb_screen0"
        self.archive = self._xvfb = self._blender = self._lines = None

    def another(self, folder):
        """Return a window of the same Blender with a profile of its own."""
        return BlenderWindow(self.command, folder, self._screenshots, None)

    def install(self, archive=None):
        self.archive = archive or extension.build(extension.builder_in_blender(self.command), self._folder)
        output = extension.install(self.command, self.archive, self._profile)
        if TRACEBACK in output:
            pytest.fail(f"Installing the zip printed a traceback:\n{output}", pytrace=False)
        self._libraries.mkdir()
        for name in PYTEST_MODULES:
            origin = Path(importlib.util.find_spec(name).origin)
            if origin.name == "__init__.py":
                shutil.copytree(origin.parent, self._libraries / name)
            else:
                shutil.copy(origin, self._libraries)

    def run(self, module, function, arguments):
        """Run one scenario, and fail or skip the current test if it does."""
        if not self._blender:
            self._start()
        request = Request(
            module,
            function,
            arguments,
            folder=tempfile.mkdtemp(dir=self._folder, prefix="scenario-"),
            frame_buffer=str(self._frame_buffer),
            screenshots=str(self._screenshots),
            docs_images=self._docs_images and str(self._docs_images),
        )
        with suppress(BrokenPipeError):  # Blender has died, and its output says why
            self._blender.stdin.write(f"{tuple(request)!a}\n".encode())
        outcome, output = self._await_outcome()
        print(output, end="")
        if outcome.status != "failed" and TRACEBACK in output:
            outcome = Outcome("failed", f"Blender printed a traceback:\n{output[output.index(TRACEBACK) :][:4000]}")
        if outcome.status == "skipped":
            pytest.skip(outcome.message)
        if outcome.status == "failed":
            picture = Screen(self._frame_buffer).save(self._screenshots / f"failed-{function}.png")
            self.stop()  # it may be in mid-drag, or worse
            pytest.fail(f"{outcome.message}\nThe screen: {picture}", pytrace=False)

    def stop(self):
        if self._blender:
            self._blender.kill()
            self._blender.wait()
            self._blender.stdin.close()
        if self._xvfb:
            self._xvfb.terminate()  # not killed, so that it removes its socket
            self._xvfb.communicate()
        self._xvfb = self._blender = None

    def _start(self):
        env = {**os.environ, **extension.profile_env(self._profile), "TMPDIR": str(self._folder)}
        env["DISPLAY"] = self._start_xvfb()
        env["WAYLAND_DISPLAY"] = ""  # or Blender opens on the developer's desktop
        options = ["--enable-event-simulate", "-noaudio", "--window-geometry", "0", "0", str(WIDTH), str(HEIGHT)]
        script = ["--python-exit-code", "1", "--python", Path(__file__).with_name("start.py"), "--", self._libraries]
        self._blender = subprocess.Popen(
            [*self.command, *options, *script],
            env=env,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self._lines = queue.SimpleQueue()
        threading.Thread(target=_forward_lines, args=(self._blender.stdout, self._lines), daemon=True).start()

    def _start_xvfb(self):
        # With -displayfd, Xvfb picks a free display, and prints its number once it takes connections.
        options = f"-displayfd 1 -screen 0 {WIDTH}x{HEIGHT}x24 -nolisten tcp -nocursor -noreset".split()
        log = self._folder / "xvfb.log"
        with log.open("w") as errors:
            self._xvfb = subprocess.Popen(
                ["Xvfb", *options, "-fbdir", self._folder], stdout=subprocess.PIPE, stderr=errors, text=True
            )
        number = self._xvfb.stdout.readline().strip()
        if not number:
            pytest.fail(f"Xvfb did not start:\n{log.read_text()}", pytrace=False)
        return f":{number}"

    def _await_outcome(self):
        """Return the outcome, and all that Blender printed before it."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        output = []
        while (seconds_left := deadline - time.monotonic()) > 0:
            try:
                line = self._lines.get(timeout=seconds_left)
            except queue.Empty:
                break
            if line is None:
                return Outcome("failed", f"Blender ended with status {self._blender.wait()}"), "".join(output)
            before, marker, outcome = line.partition(MARKER)
            output.append(before)
            if marker:
                return Outcome(*ast.literal_eval(outcome)), "".join(output)
        return Outcome("failed", f"The scenario took more than {TIMEOUT_SECONDS} s"), "".join(output)


def _forward_lines(stream, lines):
    with io.TextIOWrapper(io.BufferedReader(stream), encoding="utf-8", errors="replace") as text:
        for line in text:
            lines.put(line)
    lines.put(None)
