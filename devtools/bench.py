"""Runs the modules of benchmarks/ on the installed zip, and prints their ratios."""

import json
import os
import platform
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from . import debian_blender, environments, extension, installed_blender, system
from .benchmarks.measuring import MARKER, Ratio
from .demo import has_screen
from .process import Command, DevError, announce, run

FOLDER = Path(__file__).with_name("benchmarks")
_START = FOLDER / "start.py"


def names() -> dict[str, str]:
    """Return each benchmark's name with where it runs: "headless" on the bpy wheel, or in a "window"."""
    return {path.stem: path.parent.name for path in sorted(FOLDER.glob("*/[!_]*.py"))}


def run_all(wanted: Sequence[str], bpy_version: str | None, window: str | None) -> int:
    """Each gets a Blender of its own, one after the other. Return 1 if a ratio misses its target."""
    known = names()
    if unknown := [name for name in wanted if name not in known]:
        raise DevError(f'There is no benchmark "{unknown[0]}". Choose from {", ".join(known)}')
    announce(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores\n")
    announce("| Benchmark | Blender | Measured | Against | Ratio | Target |\n|---|---|---|---|---|---|")
    durations = []
    ratios: list[Ratio] = []
    with tempfile.TemporaryDirectory(prefix="levelsmith-bench-", ignore_cleanup_errors=True) as scratch:
        python = environments.for_bpy(bpy_version or environments.default_bpy())
        archive = extension.build(extension.builder_in_wheel(python), Path(scratch))
        for name in wanted or known:
            if known[name] == "window" and not (window or installed_blender.find()):
                announce(f"\n{name}: skipped, because no Blender was found. Set BLENDER, or use --window trixie")
                continue
            folder, profile = Path(scratch, name), Path(scratch, name, "profile")
            profile.mkdir(parents=True)
            blender = _in_window(window or "own") if known[name] == "window" else [python, "-P", _START]
            started = time.monotonic()
            output = run([*blender, f"{known[name]}.{name}", archive, folder], env=extension.profile_env(profile))
            ratios += _report(name, output)
            durations.append(f"{name} {time.monotonic() - started:.0f} s")
    announce(f"\nTook: {', '.join(durations)}")
    return int(any(ratio.is_missed for ratio in ratios))


def _in_window(window: str) -> Command:
    own = installed_blender.find() if window == "own" else None
    if window == "own" and own is None:
        raise DevError("No Blender found. Set BLENDER, or use --window trixie")
    screen = []
    if own is None or not has_screen():
        system.require_program("xvfb-run", "xvfb")
        system.require_program("xauth", "xauth")
        screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x900x24 -nolisten tcp"]
    options = ["-noaudio", "--window-geometry", "0", "0", "1400", "900", "--python-exit-code", "1"]
    return [*screen, *([own] if own else debian_blender.command(window)), *options, "--python", _START, "--"]


def _report(name: str, output: str) -> list[Ratio]:
    results = [json.loads(line.partition(MARKER)[2]) for line in output.splitlines() if MARKER in line]
    if not results:
        raise DevError(f"{output}\n{name} gave no result")
    ratios = [Ratio(*parts) for parts in results[0]["ratios"]]
    for ratio in ratios:
        announce(f"| {' | '.join((f'`{name}`', results[0]['setting'], *ratio.cells()))} |")
    return ratios
