"""Plays a copy of the example game without a keyboard. Its output is the game's own."""

import json
import os
import runpy
import sys
from pathlib import Path

import pyray

folder = Path(sys.argv[1])
example = runpy.run_path(str(folder / "game.py"))
pyray.set_trace_log_level(pyray.TraceLogLevel.LOG_ERROR)
pyray.init_window(64, 64, "")
game = example["Game"](folder / "levels/village.json", None)


def walk(right, back, seconds, start=None):
    """Walk for a time, or until the level changes."""
    game.feet, level = start or game.feet, game.level
    for _ in range(round(seconds * 60)):
        if game.level is level:
            game.walk(right, back, 1 / 60)
    pyray.begin_drawing()
    game.draw()
    pyray.end_drawing()


def edit(change):
    path = game.level.path
    path.write_text(change(path.read_text()))
    os.utime(path, (path.stat().st_mtime + 1,) * 2)
    game.reload_if_changed()


walk(0, -1, 1)
walk(0, -1, 1, start=[0, 0, -4])
walk(1, 0, 1, start=[8, 0, 0])
walk(0, -1, 0.4, start=[4.5, 0, -2.5])
walk(-1, 0, 1, start=[-7, 0, 3])
walk(0, -1, 1, start=[0, 0, -4])
whole = json.loads(game.level.path.read_text())
edit(lambda text: text[:100])
edit(lambda _: json.dumps(whole))
