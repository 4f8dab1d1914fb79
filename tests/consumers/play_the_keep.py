"""Walks about a copy of the starter project in the example game, and prints where each walk ends."""

import json
import runpy
import sys
from pathlib import Path

import pyray

folder = Path(sys.argv[1])
example = runpy.run_path(str(Path(__file__).parents[2] / "examples/game/game.py"))
pyray.set_trace_log_level(pyray.TraceLogLevel.LOG_ERROR)
pyray.init_window(64, 64, "")
game = example["Game"](folder / "levels/keep.json", None)
ends = []


def walk_north(start, meters):
    game.feet = start
    for _ in range(meters * 15):
        game.walk(0, -1, 1 / 60)
    ends.append(game.feet)


walk_north([18, 0, 25], 3)
walk_north([14, 0, 17], 7)

wall = [entry["name"] for entry in game.level.layers[0].palette].index("wall") + 1
lines = [{"levelsmith_live": 1, "start": "a"}, {"op": "edges", "layer": 0, "edges": [[5, 6, 0, wall, 1, 0]]}]
live = folder / ".levelsmith/live"
live.mkdir(parents=True)
(live / "keep.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines) + '{"op":"rem')
game.level.follow_editor()
walk_north([22, 0, 25], 3)
game.report_player()
pyray.begin_drawing()
game.draw()
pyray.end_drawing()
print(*map(json.dumps, ends), (live / "player.json").read_text(), sep="\n")
