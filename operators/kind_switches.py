"""Hiding and locking all entities of a kind."""

import bpy
from bpy.props import BoolProperty, StringProperty

from ..scene.storage import entities, id_properties, levels
from ..scene.viewport import kind_switches
from .base import LevelSceneOperator


class _KindSwitch:
    kind: StringProperty(name="Kind")
    on: BoolProperty(name="On", description="Switch it on, or else off", default=True, options={"SKIP_SAVE"})


def _switch(scene: bpy.types.Scene, switch: str, kind: str, is_on: bool) -> None:
    id_properties.require_editable(scene)
    if is_on and kind not in map(entities.kind_name, entities.in_scene(scene)):
        levels.project_of(scene).defined_kind(kind)
    kind_switches.set_switch(scene, switch, kind, is_on)


class LEVELSMITH_OT_hide_kind(_KindSwitch, LevelSceneOperator):
    """Hide or show all entities of this kind. What is hidden is still exported"""

    bl_idname = "levelsmith.hide_kind"
    bl_label = "Hide Kind"
    bl_options = {"UNDO", "INTERNAL"}

    def run(self, context: bpy.types.Context) -> None:
        _switch(context.scene, kind_switches.HIDDEN, self.kind, self.on)


class LEVELSMITH_OT_lock_kind(_KindSwitch, LevelSceneOperator):
    """Lock or unlock all entities of this kind. A click passes through what is locked"""

    bl_idname = "levelsmith.lock_kind"
    bl_label = "Lock Kind"
    bl_options = {"UNDO", "INTERNAL"}

    def run(self, context: bpy.types.Context) -> None:
        _switch(context.scene, kind_switches.LOCKED, self.kind, self.on)


classes = (LEVELSMITH_OT_hide_kind, LEVELSMITH_OT_lock_kind)
