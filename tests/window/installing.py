"""The scenarios of test_installing.py. They replace the extension, so they can't share the others' Blender."""

import json
import sys
from pathlib import Path

import bpy

from ..packaging.life_cycle import ADDON, inventory
from .helpers import drag_arrow, near, place, position, start
from .sidebar import point_at


def install_from_disk(ui, archive):
    """Blender's own dialog, as it opens for a zip that is dropped on the window."""
    before = sys.modules.get(ADDON)
    yield from ui.run("extensions.package_install_files", invoke=True, url=archive)
    yield from ui.key("RET")
    yield from ui.until(lambda: sys.modules.get(ADDON) not in (None, before), seconds=120)


def our_modules():
    return {module for name, module in sys.modules.items() if name.startswith(ADDON)}


def left_behind():
    # The user's keymaps are Blender's own copies, which it keeps.
    return [item for item in inventory() if "levelsmith" in item.lower() and not item.startswith("key Blender user")]


def files_in(folder):
    """The tiles' meshes are the same shapes in other bytes, since equal tiles share a mesh."""
    return {path.name: path.name.endswith(".tiles.glb") or path.read_bytes() for path in folder.iterdir()}


def upgrade(ui, archive):
    levels = ui.folder / "game/levels"
    yield from ui.run("levelsmith.open_example", directory=str(levels.parent))
    yield from start(ui)
    yield from ui.open_sidebar()
    yield from ui.run("levelsmith.paint_tiles", tile="water", start=(3, 3), end=(5, 3))
    yield from place(ui, "light", "Unsaved", (0, 0, 3))
    yield from ui.run("levelsmith.export")
    exported, objects, old_modules = files_in(levels), sorted(bpy.context.scene.objects.keys()), our_modules()
    assert b"Unsaved" in exported["town.json"]

    yield from install_from_disk(ui, archive)
    assert not our_modules() & old_modules
    assert not Path(sys.modules[ADDON].__file__).with_name("scene").joinpath("timers.py").exists()
    assert sorted(bpy.context.scene.objects.keys()) == objects
    yield from ui.screenshot("upgraded")
    assert (yield from ui.run("levelsmith.export")) == {"FINISHED"}
    assert files_in(levels) == exported

    # The tool that was in hand still works, and undo reaches back to what the old version did.
    yield from drag_arrow(ui, (0, 0, 3), (1, 0, 0), 2)
    assert position("Unsaved") == near((2, 0, 3))
    for _ in range(3):  # The drag, perhaps a redrawing of the tiles, and the placing.
        if "Unsaved" in bpy.data.objects:
            yield from ui.undo()
    yield from ui.run("levelsmith.export")
    assert b"Unsaved" not in files_in(levels)["town.json"]

    yield from ui.run("preferences.addon_disable", module=ADDON)
    assert left_behind() == []
    yield from ui.run("preferences.addon_enable", module=ADDON)


def install_afresh(ui, archive):
    folder = Path(sys.modules[ADDON].__file__).parent
    yield from ui.run("extensions.package_uninstall", repo_directory=str(folder.parent), pkg_id=folder.name)
    yield from ui.until(lambda: not folder.exists())
    assert left_behind() == []
    yield from ui.run("preferences.addon_disable", module="io_scene_gltf2")

    yield from install_from_disk(ui, archive)
    (ui.folder / "levelsmith.toml").touch()
    yield from ui.run("wm.save_as_mainfile", filepath=str(ui.folder / "town.blend"))
    yield from start(ui)
    yield from place(ui, "door", "Gate", (1, 2, 0))
    yield from ui.run("mesh.primitive_cube_add")
    yield from ui.open_sidebar()
    yield from point_at(ui, "levelsmith.export(", from_right=200)
    yield from ui.click()
    yield from ui.screenshot("gltf-disabled")
    assert "io_scene_gltf2" not in bpy.context.preferences.addons

    yield from ui.key("ESC")
    yield from point_at(ui, "addon_enable")
    yield from ui.click()
    yield from ui.run("levelsmith.export")
    (level,) = (ui.folder / "levels").glob("*.json")
    assert [entity["name"] for entity in json.loads(level.read_bytes())["entities"]] == ["Gate"]
    assert level.with_suffix(".glb").is_file()
