"""The peer: Blender's glTF add-on, carrying the same objects with their ids, kinds and fields as extras."""

import bpy

from .measuring import timed

FILE = "peer.glb"


def export_time(applies_modifiers: bool = False) -> float:
    """Export the current scene with the add-on's defaults, and what it takes to carry the entities."""
    return timed(
        lambda: bpy.ops.export_scene.gltf(
            filepath=FILE,
            use_active_scene=True,
            export_extras=True,
            export_lights=True,
            export_cameras=True,
            export_apply=applies_modifiers,
        )
    )


def import_time() -> float:
    """Import what was last exported into an empty file, until Blender has evaluated it."""

    def work() -> None:
        bpy.ops.import_scene.gltf(filepath=FILE)
        bpy.context.view_layer.update()

    bpy.ops.wm.read_homefile(use_empty=True)
    return timed(work)
