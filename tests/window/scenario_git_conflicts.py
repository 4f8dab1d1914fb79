"""Settling in the sidebar what git has left unmerged."""

import subprocess

import bpy

from .helpers import place, position, start
from .sidebar import point_at, show_only


def git(ui, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *arguments], cwd=ui.folder, check=False, capture_output=True, text=True)


def test_the_conflicts_of_a_rebase_are_settled_in_the_sidebar(ui):
    yield from start(ui, preset="default")
    yield from place(ui, "door", "Gate", (0, 0, 1))
    yield from place(ui, "door", "Hatch", (0, 3, 1))
    yield from ui.run("levelsmith.export")
    file = ui.folder / "levels" / "town.json"
    git(ui, "init", "--initial-branch=main")
    git(ui, "add", "levels")
    git(ui, "commit", "--message", "Start")
    git(ui, "switch", "--create", "theirs")
    file.write_bytes(file.read_bytes().replace(b"[0, 1, ", b"[4, 1, "))
    git(ui, "commit", "--all", "--message", "Theirs")
    git(ui, "switch", "main")
    for name in ("Gate", "Hatch"):
        bpy.data.objects[name].location.x = 1.5
    yield from ui.run("levelsmith.export")
    git(ui, "commit", "--all", "--message", "Mine")
    assert git(ui, "rebase", "theirs").returncode == 1

    with show_only(ui, "LEVELSMITH_PT_changed_file", "LEVELSMITH_PT_project"):
        panel = bpy.types.LEVELSMITH_PT_changed_file_alone
        yield from ui.open_sidebar()
        yield from ui.until(lambda: panel.poll(bpy.context))
        conflicts = ui.module("scene.sync.git_conflicts").dispute_of(bpy.context.scene).conflicts
        kept, taken = (conflict.title.split('"')[1] for conflict in conflicts)
        yield from ui.run("object.select_all", action="DESELECT")
        yield from point_at(ui, "show_conflict")
        yield from ui.click()
        assert [obj.name for obj in bpy.data.objects if obj.select_get()] == [kept]
        yield from point_at(ui, "OURS", from_right=220)
        yield from ui.screenshot("git-conflict", crop=True, docs=True)
        yield from ui.click()
        yield from point_at(ui, "THEIRS")
        yield from ui.click()
        yield from ui.until(lambda: not panel.poll(bpy.context))
    assert (position(kept)[0], position(taken)[0]) == (1.5, 4)
    assert git(ui, "status", "--porcelain", "--untracked-files=no").stdout == "M  levels/town.json\n"
