"""Walks the example game's player through a level, from point to point. Its output is the game's own."""

import json
import runpy
import sys
from pathlib import Path

import pyray

program, level_file, route = sys.argv[1:]
pyray.set_trace_log_level(pyray.TraceLogLevel.LOG_ERROR)
pyray.init_window(64, 64, "")
game = runpy.run_path(program)["Game"](Path(level_file), None)

for x, z in json.loads(route):
    level = game.level
    for _ in range(300):
        right, back = ((gap > 0.1) - (gap < -0.1) for gap in (x - game.feet[0], z - game.feet[2]))
        if not (right or back) or game.level is not level:
            break
        game.walk(right, back, 1 / 30)
