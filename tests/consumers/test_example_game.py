"""The example game can be won, from the exported files alone."""

import json
import shutil
from pathlib import Path

from ..keep_route import ROUTE

GAME = Path(__file__).parents[2] / "examples/game"


def test_the_key_from_the_forest_opens_the_crypt(run_with_raylib, tmp_path):
    game = shutil.copytree(GAME, tmp_path / "game", ignore=shutil.ignore_patterns("*.blend", "*.toml"))
    lines = iter(run_with_raylib("play_the_example.py", game))
    # Each arrival is a metre in front of its door.
    for expected in (
        'In "village" at 0, 0, 8',
        'Trigger "Welcome" fired: welcome',
        '"Crypt Door" is locked',
        'In "forest" at -7.5, 0, 3',
        'Picked up "Crypt Key"',
        'In "village" at 8.5, 0, 0',
        'In "crypt" at 0, 0, 6.75',
        "Warning: crypt.json was not reloaded",
        "Reloaded crypt.json",
        'In "crypt" at 0, 0, 6.75',
    ):
        assert any(line.startswith(expected) for line in lines), expected


def test_it_plays_the_keep_that_open_example_opens(run_with_raylib):
    keep = GAME.with_name("starter") / "levels/keep.json"
    lines = iter(run_with_raylib("play_a_route.py", GAME / "game.py", keep, json.dumps(ROUTE)))
    for expected in ('In "keep"', 'Picked up "Vault Key"', 'In "vault"', 'Trigger "Treasure" fired: you win'):
        assert any(line.startswith(expected) for line in lines), expected
