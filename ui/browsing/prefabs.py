"""The Prefabs panel."""

import bpy

from ...core.cache import UNTIL_LOAD, UNTIL_UNDO
from ...scene.brush import things
from ...scene.brush.things import Thing
from ...scene.content import thumbnails
from ...scene.prefabs import catalog
from ...scene.runtime.lifecycle import Update
from ..icon_store import ask_for, icon_from
from ..sidebar import SidebarPanel, paragraph

_listed: list[list[bpy.types.Collection]] = UNTIL_UNDO.keep([])
"""Empty until the panel is drawn, and again after a collection changes."""
_pictures: dict[str, tuple[object, int]] = UNTIL_LOAD.keep({})
"""Each prefab's icon, after how it looked then."""


class LEVELSMITH_PT_prefabs(SidebarPanel):
    bl_label = "Prefabs"
    bl_order = 26
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        row = layout.row(align=True)
        row.operator("levelsmith.make_prefab", text="Make...", icon="PACKAGE")
        row.operator("levelsmith.unpack_prefab", text="Unpack", icon="UGLYPACKAGE")
        prefabs = listed()
        if not prefabs:
            paragraph(context, layout, "Select entities that belong together, and make them a prefab to place again.")
        column = layout.column(align=True)
        for prefab in prefabs:
            row = column.row(align=True)
            row.operator("levelsmith.place_prefab", text=prefab.name, icon="ADD", translate=False).prefab = prefab.name
            row.operator("levelsmith.take_brush", text="", icon="BRUSH_DATA").prefab = prefab.name
            is_open = catalog.is_open(context.view_layer, prefab)
            icon = "CHECKMARK" if is_open else "GREASEPENCIL"
            row.operator("levelsmith.edit_prefab", text="", icon=icon, depress=is_open).prefab = prefab.name


def listed() -> list[bpy.types.Collection]:
    if not _listed:
        _listed.append(catalog.all_prefabs())
    # A collection that is in no scene can be removed without any update.
    existing = set(bpy.data.collections)
    return [prefab for prefab in _listed[0] if prefab in existing]


def icon_for(name: str) -> int:
    """Return a picture of a prefab's meshes, or 0 if it has none or the picture is still to be made."""
    members = bpy.data.collections[name].all_objects
    look = [(obj.name, obj.matrix_basis.copy(), getattr(obj.instance_collection, "name", "")) for obj in members]
    pictured, icon = _pictures.get(name, (None, 0))
    if look != pictured:
        ask_for(f"prefab {name}", lambda: _make_picture(name, look))
    return icon


def _make_picture(name: str, look: object) -> None:
    body = things.loaded_body_of(Thing(prefab=name), bpy.context.scene)
    meshes = [(obj, at) for obj, at in (body.meshes if body else ()) if obj.type == "MESH" and obj.data.polygons]
    _pictures[name] = (look, icon_from(f"prefab {name}", thumbnails.of_meshes(meshes)) if meshes else 0)


def note_update(update: Update) -> None:
    if update.may_add_or_remove:
        _listed.clear()


classes = (LEVELSMITH_PT_prefabs,)
