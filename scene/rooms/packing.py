"""Packs a room's objects into a .blend in memory, and makes copies from that, in this file or any other."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy

from ...core.errors import LevelError
from ...core.files.disk import private_folder
from ...core.model.level import Ref
from ...core.rooms.room import Room, Thing
from ..content import arrivals
from ..editing import placing
from ..models import display
from ..objects import hiding
from ..objects.members import expand
from ..prefabs import catalog
from ..storage import entities, levels, unique_ids
from ..storage.marks import is_model

_SHARED = ("objects", "collections", "materials")
"""What a file may have already, and then needs no second of."""
_BROUGHT_ALONG = (*_SHARED, "meshes", "curves", "cameras", "lights", "images", "node_groups", "actions", "libraries")
_ByName = dict[str, dict[str, Any]]
"""For each of `_SHARED`, which tells their type, data-blocks by their names."""


def packed(scene: bpy.types.Scene, room: Room, objects: list[bpy.types.Object], is_stamp: bool) -> Room:
    if not objects:
        return room
    # Models are left out: whoever pastes them loads their files.
    members = (member.obj for member in expand(objects) if member.obj.is_editable)
    models = {obj: obj.instance_collection for obj in members if is_model(obj.instance_collection)}
    try:
        for obj in models:
            obj.instance_collection = None
        with _scratch_file(scene, is_stamp) as path:
            bpy.data.libraries.write(str(path), set(objects), path_remap="RELATIVE_ALL" if is_stamp else "ABSOLUTE")
            return replace(room, blend=path.read_bytes())
    finally:
        for obj, model in models.items():
            obj.instance_collection = model


def unpacked(scene: bpy.types.Scene, room: Room) -> dict[bpy.types.Object, Thing]:
    """Add copies of a room's things to a level. They have yet to be put in their places."""
    if not room.things:
        return {}
    is_at_home = room.source.level_id == scene.levelsmith.level_id
    ids_in_use = {entities.id_of(obj) for obj in scene.objects}
    known = set(_all_data())
    twins = {key: {it.name: it for it in getattr(bpy.data, key) if it.library is None} for key in _SHARED}
    try:
        loaded = _load(scene, room)
        arrivals.keep_ids(loaded["objects"].values())
        if missing := [thing.name for thing in room.things if thing.name not in loaded["objects"]]:
            raise LevelError(f'The copy of "{missing[0]}" is damaged. Copy the room, or save the stamp, again')
        things = {loaded["objects"][thing.name]: thing for thing in room.things}
        _share(loaded, twins)
        _leave_outsiders(loaded["objects"], things, {obj.name: obj for obj in scene.objects} if is_at_home else {})
        _add(scene, things)
    finally:
        _remove_unused(set(_all_data()) - known)
    for prefab in set(_all_data()) - known:
        if isinstance(prefab, bpy.types.Collection) and catalog.PREFAB in prefab and prefab.is_editable:
            catalog.shelve(scene, prefab)
    holders = [obj for obj in things if entities.ID in obj]
    # What was cut comes back as itself, so that the links to it hold again.
    if room.stamp or not (is_at_home and ids_in_use.isdisjoint(map(entities.id_of, holders))):
        _renew(scene, holders, entities.THIS_LEVEL if is_at_home else room.source.level_name)
    display.show((member.obj for member in expand(things)), scene)
    return things


@contextmanager
def _scratch_file(scene: bpy.types.Scene, is_stamp: bool) -> Iterator[Path]:
    """A stamp's is equally deep in each clone of the project, so that its paths to textures and libraries hold."""
    root = levels.project_of(scene).root
    with TemporaryDirectory(dir=private_folder(root) if is_stamp and root else None) as folder:
        yield Path(folder, "room.blend")


def _load(scene: bpy.types.Scene, room: Room) -> _ByName:
    """Return the new data by the names that it was packed with."""
    with _scratch_file(scene, bool(room.stamp)) as path:
        path.write_bytes(room.blend)
        try:
            with bpy.data.libraries.load(str(path)) as (offered, taken):
                names = {key: list(getattr(offered, key)) for key in _SHARED}
                for key in _SHARED:
                    setattr(taken, key, list(names[key]))
        except OSError:
            raise LevelError(
                f'This Blender can\'t read the objects of "{room.stamp or "the copy"}". A newer one may have saved them'
            ) from None
    return {key: {name: it for name, it in zip(names[key], getattr(taken, key), strict=True) if it} for key in _SHARED}


def _share(loaded: _ByName, twins: _ByName) -> None:
    """Use the file's own prefab or material where it has the same one."""
    old_names = {obj: name for name, obj in loaded["objects"].items()}

    def members_of(prefab: bpy.types.Collection) -> set[str]:
        return {entities.id_of(obj) or old_names.get(obj, obj.name) for obj in prefab.all_objects}

    for name, prefab in loaded["collections"].items():
        if (twin := twins["collections"].get(name)) and members_of(twin) & members_of(prefab):
            prefab.user_remap(twin)
    for name, material in loaded["materials"].items():
        if (twin := twins["materials"].get(name)) and _look_of(twin) == _look_of(material):
            material.user_remap(twin)


def _look_of(material: bpy.types.Material) -> list[object]:
    look: list[object] = [material.diffuse_color[:]]
    for node in material.node_tree.nodes if material.node_tree else ():
        values = (getattr(socket, "default_value", ()) for socket in node.inputs)
        look += [node.type, *(it[:] if hasattr(it, "__len__") else it for it in values)]
        if image := getattr(node, "image", None):
            look.append(Path(bpy.path.abspath(image.filepath)).resolve())
    return look


def _leave_outsiders(
    loaded: Mapping[str, bpy.types.Object], things: Mapping[bpy.types.Object, Thing], here: dict[str, bpy.types.Object]
) -> None:
    """A parent or a constraint's target outside the room was packed too. Only the level that has it keeps it."""
    for name, obj in loaded.items():
        if obj not in things and not obj.users_collection:
            if name in here:
                obj.user_remap(here[name])
            bpy.data.objects.remove(obj)


def _add(scene: bpy.types.Scene, things: Mapping[bpy.types.Object, Thing]) -> None:
    homes = {home.name: home for home in scene.collection.children_recursive}
    for obj, thing in things.items():
        hiding.forget_reasons(obj)
        home = homes.get(thing.collection, scene.collection)
        if thing.is_editor_only and not home.levelsmith_editor_only:
            obj.levelsmith_editor_only = True
        placing.add_to(scene, home, obj)


def _renew(scene: bpy.types.Scene, holders: list[bpy.types.Object], source_level: str) -> None:
    """Give copies ids of their own. Their links to each other follow, and the others lead where they did."""
    unique_ids.renew(holders)
    own = {entities.id_of(obj) for obj in holders}

    def kept(ref: Ref) -> Ref:
        if ref["level"] == entities.THIS_LEVEL and ref["entity"] and ref["entity"].partition("/")[0] not in own:
            return ref | {"level": source_level}
        return entities.to_stored(ref, levels.name_of(scene))

    for obj in holders:
        entities.change_refs(obj, kept)


def _all_data() -> Iterator[bpy.types.ID]:
    return (data for key in _BROUGHT_ALONG for data in getattr(bpy.data, key))


def _remove_unused(new: set[bpy.types.ID]) -> None:
    while new:
        linked = {data.library for data in _all_data()}
        unused = {data for data, users in bpy.data.user_map(subset=new).items() if not users and data not in linked}
        if not unused:
            return
        new -= unused
        bpy.data.batch_remove(unused)
