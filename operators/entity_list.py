"""Selecting, framing, hiding and locking many entities: those that the entity list shows, or all of a kind."""

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

from ..core.errors import LevelError
from ..core.wording import counted
from ..scene.content import listing
from ..scene.editing import overriding
from ..scene.objects import hiding, selection
from ..scene.storage import entities, id_properties, levels
from ..scene.viewport import kind_switches
from .base import OBJECT_MODE, LevelOperator, LevelSceneOperator, Need
from .view import frame

_ALL = -1
_ACTIONS = {
    "SELECT": "Select {}",
    "TOGGLE": "Add {} to the selection, or take it out",
    "FRAME": "Move the view to {}",
    "HIDE": "Hide {} in the viewport. What is hidden is still exported",
    "SHOW": "Show {} in the viewport",
}


def current_listing(context: bpy.types.Context) -> listing.Listing:
    state = context.window_manager.levelsmith_entities
    columns = tuple(dict.fromkeys(state.columns.replace(",", " ").split()))
    wanted = listing.Filter(state.search, state.kind, state.tag, columns, state.sorted_by, state.is_reversed)
    return listing.listing_for(context, wanted, state.in_project)


class LEVELSMITH_OT_listed_entities(LevelOperator):
    """Select, frame, hide or show what the entity list shows"""

    bl_idname = "levelsmith.listed_entities"
    bl_label = "Entity List"
    bl_options = {"UNDO", "INTERNAL"}
    needs = [OBJECT_MODE, Need(lambda context: current_listing(context).shown, "No entity is listed")]

    action: EnumProperty(name="Action", items=[(action, action.title(), "") for action in _ACTIONS])
    row: IntProperty(name="Row", description="The row, or -1 for all", default=_ALL, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return _ACTIONS[properties.action].format("all listed entities" if properties.row == _ALL else "this entity")

    def run(self, context: bpy.types.Context) -> None:
        shown = current_listing(context).shown
        rows = shown if self.row == _ALL else shown[self.row : self.row + 1]
        members = [member for row in rows if (member := row.member_here)]
        if elsewhere := len(rows) - len(members):
            self.report({"WARNING"}, f"Left out {counted(elsewhere, 'entity', 'entities')} of other levels")
        objects = list(dict.fromkeys(member.selectable for member in members))
        if self.action == "FRAME":
            frame(context, members)
        elif self.action in ("HIDE", "SHOW"):
            _hide(context.view_layer, objects, self.action == "HIDE")
        else:
            context.window_manager.levelsmith_entities.clicked = max(self.row, 0)
            self._select(context.view_layer, objects)
            for member in members[:1]:
                overriding.choose(member)

    def _select(self, view_layer: bpy.types.ViewLayer, objects: list[bpy.types.Object]) -> None:
        within_reach = [obj for obj in objects if obj.visible_get() and not obj.hide_select]
        if len(within_reach) < len(objects):
            self.report({"WARNING"}, "Hidden or locked entities can't be selected")
        if self.action == "TOGGLE":
            for obj in within_reach:
                if obj.select_get():
                    obj.select_set(False)
                else:
                    selection.extend(view_layer, [obj])
        elif within_reach:
            selection.select_only(view_layer, within_reach)


class LEVELSMITH_OT_sort_entities(LevelOperator):
    """Sort the entity list by this column. Click again to reverse it"""

    bl_idname = "levelsmith.sort_entities"
    bl_label = "Sort Entity List"
    bl_options = {"INTERNAL"}

    column: StringProperty(name="Column", description="One of the list's columns, or nothing for the name")

    def run(self, context: bpy.types.Context) -> None:
        state = context.window_manager.levelsmith_entities
        state.is_reversed = state.sorted_by == self.column and not state.is_reversed
        state.sorted_by = self.column


def _hide(view_layer: bpy.types.ViewLayer, objects: list[bpy.types.Object], hidden: bool) -> None:
    hiding.set_hidden(view_layer, objects, hidden)
    view_layer.update()
    if not hidden and objects and not any(obj.visible_get() for obj in objects):
        raise LevelError(f'"{objects[0].name}" or its collection is switched off. Switch it on in the Outliner')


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


classes = (LEVELSMITH_OT_listed_entities, LEVELSMITH_OT_sort_entities, LEVELSMITH_OT_hide_kind, LEVELSMITH_OT_lock_kind)
