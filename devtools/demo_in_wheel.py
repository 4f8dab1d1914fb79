"""Runs on the bpy wheel: installs the zip, builds a small level, exports it, and prints the files."""

import sys
from pathlib import Path

import bpy


def main(archive: str, folder: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
    api = bpy.context.window_manager.levelsmith.api

    bpy.context.scene.name = "town"
    bpy.ops.mesh.primitive_plane_add(size=10)
    bpy.ops.levelsmith.place(kind="door", name="TownDoor", location=(1, 2, 1))
    door = bpy.context.object
    bpy.ops.levelsmith.place(kind="door", name="CellarDoor", location=(4, 2, 1))
    api.set_field(door, "target", bpy.context.object)
    api.set_field(bpy.context.object, "target", door)
    bpy.ops.levelsmith.place(kind="spawner", name="Goblins", location=(-3, 1, 0))
    spawner = bpy.context.object
    api.set_field(spawner, "spawns", "goblin")
    bpy.ops.levelsmith.place(kind="trigger", name="Ambush", location=(0, -2, 1))
    api.set_field(bpy.context.object, "targets", [spawner])

    for name in ("json", "yaml"):
        bpy.ops.export_scene.levelsmith(filepath=str(folder / f"town.{name}"), format=name)

    for path in sorted(folder.glob("town.*")):
        print(f"\n--- {path.name}, {path.stat().st_size} bytes")
        if path.suffix != ".glb":
            print(path.read_text(encoding="utf-8"), end="")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
