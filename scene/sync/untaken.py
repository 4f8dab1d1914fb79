"""Notes the changes of a level's file that its scene could not take in, so that no export undoes them unasked.

An entity that is linked from a library can't be changed here, nor can a scattered copy, and a constraint can hold one
in its place. A prefab's member is watched too, since it takes a change in only by way of its instance.
"""

import contextlib

import bpy
import numpy as np

from ...core.edits.space_conversion import convert_level
from ...core.errors import LevelError
from ...core.model.level import Entity, Level
from ...core.model.prefab_names import without_prefab_name
from ...core.project.settings import Project
from ...core.values import Raw, RawMap, same_value
from ...exporters.project.overwriting import OverwriteError
from .. import feedback
from ..objects.matrices import uncomposable
from ..objects.members import Member, exported_members
from ..reading.scene_to_level import read_level
from ..solid import solids
from ..storage import entities, id_properties, own_file

_UNTAKEN = "ls_untaken"
"""By entity id: its name, the cause, and the parts of it that the file has otherwise."""
_MOST_NAMED = 5


def note(scene: bpy.types.Scene, level: Level, project: Project) -> None:
    """Call this when a level has been written into a scene, and before the base moves on."""
    members = exported_members(scene)
    own = [member for member in members if entities.is_entity(member.obj)]
    driven = set(uncomposable(member.selectable for member in own))
    causes = {it.entity_id: cause for it in own if (cause := _obstacle(it, driven))}
    scattered_solids = (it for it in solids.solids_among(members, project) if it.copies)
    causes |= {solids.collider_id(it): _obstacle(it, driven) for it in scattered_solids}
    earlier = id_properties.get(scene, _UNTAKEN, {})
    found: dict[str, RawMap] = {}
    with contextlib.suppress(LevelError):  # Nothing can be exported until that is mended.
        base = own_file.base_of(scene, project) if causes else None
        if base:
            before, wanted = convert_level(base.level, level.space, project).by_id(), level.by_id()
            known = {id: it["parts"] for id, it in earlier.items()}
            changes = {id: _changes(before.get(id), wanted.get(id), known.get(id, {}), project) for id in causes}
            shown = read_level(scene, project, level).by_id() if any(changes.values()) else {}
            for id in sorted(causes.keys() & shown.keys()):
                here = _parts(shown[id], project)
                if parts := {key: it for key, it in changes[id].items() if not _is_met(key, it, here)}:
                    found[id] = {"name": shown[id].name, "cause": causes[id], "parts": parts}
    id_properties.put_or_drop(scene, _UNTAKEN, found)
    if found and found != earlier:
        feedback.alert(f'Level "{level.name}" could not take in all of its file', _listed(list(found.values())))


def refuse_undoing(scene: bpy.types.Scene, level: Level, project: Project) -> None:
    """Raise if exporting a level would take back such a change."""
    noted = id_properties.get(scene, _UNTAKEN, {})
    shown = level.by_id() if noted else {}
    here = {id: _parts(shown[id], project) for id in noted if id in shown}
    left = [
        noted[id]
        for id, parts in here.items()
        if not all(_is_met(key, it, parts) for key, it in noted[id]["parts"].items())
    ]
    if left:
        raise OverwriteError(
            f'Level "{level.name}" was not written, because that would undo changes in its file.\n{_listed(left)}\n'
            "Make the same changes there and reload, or force the export"
        )


def forget(scene: bpy.types.Scene) -> None:
    id_properties.put_or_drop(scene, _UNTAKEN, None)


def _obstacle(member: Member, driven: set[bpy.types.Object]) -> str:
    if member.copies:
        return f'it is one of the copies that "{member.selectable.name}" scatters'
    if not member.selectable.is_editable or (member.instancers and member.selectable.override_library):
        return "it is linked from a library"
    if member.selectable in driven:
        return "a constraint or animation holds it"
    return f'it follows the prefab of "{member.selectable.name}"' if member.instancers else ""


def _changes(before: Entity | None, wanted: Entity | None, known: RawMap, project: Project) -> RawMap:
    """Return the parts that the file changed now or earlier. A field that it removed, as a box's shape, is None."""
    was, now = _parts(before, project), _parts(wanted, project)
    if wanted:
        now = dict.fromkeys(was | known) | now
    return {key: it for key, it in now.items() if key in known or not same_value(it, was.get(key))}


def _parts(entity: Entity | None, project: Project) -> RawMap:
    if entity is None:
        return {"presence": False}
    entity = without_prefab_name(entity)
    fields = project.kind(entity.kind).defaults | entity.fields
    return {
        "presence": True,
        **{key: list(getattr(entity, key)) for key in ("position", "rotation", "scale")},
        **{key: getattr(entity, key) for key in ("kind", "name", "parent", "tags", "components", "extras")},
        **{f"field {name}": value for name, value in fields.items()},
    }


def _is_met(key: str, wanted: Raw, parts: RawMap) -> bool:
    """A constraint's arithmetic may change the last digits of a transform."""
    if key not in ("position", "rotation", "scale"):
        return same_value(wanted, parts.get(key))
    signs = (1, -1) if key == "rotation" else (1,)
    return any(np.allclose(np.multiply(wanted, sign), parts[key], rtol=1e-5, atol=2e-4) for sign in signs)


def _listed(notes: list[RawMap]) -> str:
    lines = [
        f'"{it["name"]}": the file changed its {", ".join(it["parts"])}, but {it["cause"]}'
        if it["parts"].get("presence", True)
        else f'"{it["name"]}": the file no longer has it, but {it["cause"]}'
        for it in notes[:_MOST_NAMED]
    ]
    return "\n".join(lines + [f"and {len(notes) - len(lines)} more"] * (len(notes) > len(lines)))
