"""The play that is under way. It keeps names and addresses only, so undo, saving and loading can't spoil it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import bpy
from bpy.props import BoolProperty, PointerProperty

from ...core.cache import UNTIL_UNREGISTER
from ...core.console import log
from ...core.errors import LevelError
from ...core.play.game import CHANNEL, Game
from ...core.play.stage import Stage
from ...core.tiles.storeys import Storey
from ...core.vectors import Vec3
from .. import feedback, projects
from ..reading import link_index
from ..reading.open_levels import KnownLevel, known_levels
from ..storage import levels
from ..sync import unexported
from ..tiles import cutaway, storeys
from ..tiles.model_triangles import model_triangles
from .scenery import Scenery, Surfaces


class PlayOptions(bpy.types.PropertyGroup):
    show_wires: BoolProperty(
        name="Wires", description="Draw colliders, triggers and the player's sphere as wireframes (V)"
    )
    use_cameras: BoolProperty(
        name="Cameras",
        description="Let a level's active camera entity take over from the follow camera (C)",
        default=True,
    )


class Session:
    def __init__(self, scene: bpy.types.Scene, start: Vec3 | None) -> None:
        self.sceneries: dict[str, Scenery] = {}
        self.first_line = log.version
        self.region = self.space = 0
        """The addresses of the viewport that it is shown in."""
        self.timer: bpy.types.Timer | None = None
        self._shown_before = (True, True)
        self._stages: dict[str, Stage] = {}
        self._scene_uid = scene.session_uid
        known = known_levels(scene)
        link_index.note_files(known, unexported.in_closed_blends(known, projects.cached(scene).project))
        self._key_ids = _key_ids()
        first = self._load(KnownLevel(scene.levelsmith.level_id, levels.name_of(scene), scene, None), scene)
        self.game = Game(first, self._stage_named, log, start)

    def take_over(self, space: bpy.types.SpaceView3D, region: bpy.types.Region) -> None:
        self.space, self.region = space.as_pointer(), region.as_pointer()
        self.clear_viewport()

    def clear_viewport(self) -> None:
        """Gizmos would be drawn over the game, and overlays for nothing under it."""
        for space in self._spaces():
            self._shown_before = (space.show_gizmo, space.overlay.show_overlays)
            space.show_gizmo = space.overlay.show_overlays = False

    def restore_viewport(self) -> None:
        for space in self._spaces():
            space.show_gizmo, space.overlay.show_overlays = self._shown_before

    def _spaces(self) -> Iterator[bpy.types.SpaceView3D]:
        spaces = (space for screen in bpy.data.screens for area in screen.areas for space in area.spaces)
        return (it for it in spaces if isinstance(it, bpy.types.SpaceView3D) and it.as_pointer() == self.space)

    def _stage_named(self, name: str) -> Stage:
        if name in self._stages:
            return self._stages[name]
        home = next((scene for scene in bpy.data.scenes if scene.session_uid == self._scene_uid), None)
        if home is None:
            raise LevelError("The scene that play started in is gone")
        return self._load(known_levels(home).require(name), home)

    def _load(self, known: KnownLevel, home: bpy.types.Scene) -> Stage:
        project = projects.cached(known.scene or home).project
        stage = Stage(known.read(), project, self._key_ids[known.name], model_triangles)
        scenery = Scenery(project.root or Path(bpy.data.filepath).parent)
        scenery.add_tiles(stage, known.scene or home)
        if known.scene:
            scenery.add_scene(known.scene, stage)
            if cutaway.is_on(known.scene):
                units = stage.game_space.units_per_meter
                found = storeys.all_storeys(known.scene)
                stage.storeys = [Storey(it.number, it.height / units, it.ceiling / units) for it in found]
                stage.always_cuts_away = True
        elif known.file:
            scenery.add_file(known.file.source.path, stage)
        stage.art_below = Surfaces(scenery.art).below
        meshes = Surfaces(scenery.art, scenery.props)
        stage.has_mesh_between, stage.art_along = meshes.lie_between, partial(meshes.along, step=stage.ground.step)
        self._stages[known.name], self.sceneries[known.name] = stage, scenery
        return stage


_running: list[Session] = UNTIL_UNREGISTER.keep([])


def current() -> Session | None:
    return _running[0] if _running else None


def start(scene: bpy.types.Scene, point: Vec3 | None = None) -> Session:
    """Start at a point in Blender's axes, or else at the player start."""
    stop()
    _running.append(Session(scene, point))
    return _running[0]


def stop() -> None:
    if _running:
        session = _running.pop()
        session.restore_viewport()
        if session.timer:
            bpy.context.window_manager.event_timer_remove(session.timer)
        log.add("Stopped playing", "info", CHANNEL)
        feedback.redraw_viewports()


def _key_ids() -> dict[str, set[str]]:
    """By level, the entities that unlock a door anywhere in the project."""
    found = defaultdict(set)
    doors = (node for level in link_index.of_all_levels() for node in level.nodes.values() if node.kind == "door")
    for link in (link for door in doors for link in door.links if link.field == "key"):
        found[link.level].add(link.entity)
    return found


def restore_viewport(_path: str) -> None:
    """For as long as a save takes, so that the .blend keeps its gizmos and overlays."""
    for session in _running:
        session.restore_viewport()


def clear_viewport(_path: str) -> None:
    for session in _running:
        session.clear_viewport()


classes = (PlayOptions,)
PROPERTIES = {"WindowManager.levelsmith_play": PointerProperty(type=PlayOptions)}


def unregister() -> None:
    stop()
