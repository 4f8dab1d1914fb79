"""A throw-away scene in which Blender evaluates objects that are hidden in their own."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import bpy

T = TypeVar("T", bound=bpy.types.ID)


def view_layer_of(scene: bpy.types.Scene) -> bpy.types.ViewLayer:
    return bpy.context.view_layer if bpy.context.scene == scene else scene.view_layers[0]


def flush_edit_mode(data: bpy.types.ID | None) -> None:
    """Store what Edit Mode has changed. Shared data may be in it through any of its objects."""
    for user in bpy.data.objects if getattr(data, "is_editmode", False) else ():
        if user.mode == "EDIT" and user.data == data:
            user.update_from_editmode()


class Stage:
    def __init__(self, like: bpy.types.Scene) -> None:
        self.scene = bpy.data.scenes.new("Levelsmith Stage")
        self.scene.frame_current = like.frame_current
        self.temporary: list[bpy.types.ID] = []

    def own(self, data: T) -> T:
        """Have data removed along with the stage."""
        self.temporary.append(data)
        return data

    def add(self, obj: bpy.types.Object) -> bpy.types.Object:
        self.scene.collection.objects.link(self.own(obj))
        return obj

    def add_visible_copy(self, obj: bpy.types.Object) -> bpy.types.Object:
        """The copy keeps the original's parent, constraints and modifiers, which Blender then evaluates too."""
        flush_edit_mode(obj.data)
        copy = self.add(obj.copy())
        copy.hide_viewport = False
        if obj.type == "MESH" and obj.data.is_editmode:
            copy.data = self.plain(obj.data)
        return copy

    def plain(self, mesh: bpy.types.Mesh) -> bpy.types.Mesh:
        """Return a mesh, or a copy if it is in Edit Mode, where it has no attributes and in Blender 5 no faces."""
        return self.own(mesh.copy()) if mesh.is_editmode else mesh

    def evaluate(self) -> bpy.types.Depsgraph:
        view_layer = self.scene.view_layers[0]
        view_layer.update()
        return view_layer.depsgraph


@contextmanager
def restoring_window() -> Iterator[bpy.types.Window]:
    """Importers and exporters go by the window's scene. Changing that makes the viewports leave their cameras."""
    windows = bpy.context.window_manager.windows
    window = bpy.context.window or windows[0]
    shown = window.scene, window.view_layer
    areas = [area for each in windows for area in each.screen.areas]
    spaces = [space for area in areas for space in area.spaces if space.type == "VIEW_3D"]
    cameras = {space: space.camera for space in spaces}
    views = [view for space in spaces for view in (space.region_3d, *space.region_quadviews)]
    through_camera = [view for view in views if view and view.view_perspective == "CAMERA"]
    # Only a change of the context's own window reaches `context.scene`, which would else be left on the freed one.
    with bpy.context.temp_override(window=window):
        try:
            yield window
        finally:
            window.scene, window.view_layer = shown
            for space, camera in cameras.items():
                if space.camera != camera:
                    space.camera = camera
            for view in through_camera:
                view.view_perspective = "CAMERA"


@contextmanager
def stage(like: bpy.types.Scene) -> Iterator[Stage]:
    temporary = Stage(like)
    try:
        yield temporary
    finally:
        bpy.data.batch_remove([*temporary.temporary, temporary.scene])
