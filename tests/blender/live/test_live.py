"""The level's file and its live file together always say what an export would."""

import json
import math
import random
from pathlib import Path

import bpy
import pytest

from levelsmith.exporters.live.files import LiveReader, live_file, player_file
from levelsmith.scene.live import player, session
from levelsmith.scene.runtime import scheduler
from levelsmith.scene.solid import solids
from levelsmith.scene.storage import id_properties

from ...live_level import LiveLevel
from ..helpers import add_cube, duplicate, export, hang, instance, new_collection, place, use_project

PROJECT = """
[tiles.fence]
shape = "wall"
on = "edge"
role = "wall"
"""


class Game:
    def __init__(self, name="Scene"):
        self.level = LiveLevel.of(json.loads(Path(f"levels/{name}.json").read_bytes()))
        self.reader = LiveReader(live_file(Path.cwd(), name))

    def frame(self):
        bpy.context.view_layer.update()
        if scheduler.is_waiting(session.send):
            scheduler.cancel(session.send)
            session.send()
        lines = self.reader.read()
        for line in lines:
            self.level.apply(line)
        return lines

    def position(self, name):
        return next(it["position"] for it in self.level.entities.values() if it["name"] == name)


def plain(level):
    """Art isn't sent, and a layer's empty cells say nothing."""
    cells = [
        {
            (key, it.box.i + i, it.box.j + j): number
            for key, grid in it.grids.items()
            for j, row in enumerate(grid)
            for i, number in enumerate(row)
            if number
        }
        for it in level.cells
    ]
    settings = {key: it for key, it in level.settings.items() if "geometry" not in key}
    return settings, level.entities, level.layers, cells, level.edges


@pytest.fixture
def game():
    use_project(PROJECT)
    gate, lamp = place(name="Gate"), place("trigger", "Bell", (1, 2, 3))
    hang(lamp, gate)
    prefab = new_collection("Hut", place(name="Hatch", location=(0.1, 0, 0)), in_scene=False)
    instance(prefab, (8, 0, 0))
    bpy.ops.levelsmith.export()
    bpy.ops.levelsmith.live(action="ON")
    yield Game()
    session.stop()


def test_a_move_sends_the_entity_and_its_hidden_child_and_nothing_else(game):
    assert game.frame() == []
    bpy.data.objects["Bell"].hide_viewport = True
    game.frame()
    bpy.data.objects["Gate"].location.x = 5
    sent = {line["entity"]["name"]: line["entity"]["position"] for line in game.frame()}
    assert sent == {"Gate": [5, 0, 0], "Bell": [6, 3, -2]}


@pytest.mark.parametrize("name", ["Bell", "Hatch"])
def test_an_entity_leaves_and_returns_with_its_editor_only_mark(game, name):
    obj = bpy.data.objects[name]
    for is_marked in (True, False):
        obj.levelsmith_editor_only = is_marked
        obj.update_tag()  # As the checkbox does.
        game.frame()
        assert (name in {it["name"] for it in game.level.entities.values()}) != is_marked


def test_a_camera_follows_the_scenes_camera_and_picture(game):
    camera, scene = place("camera", "Eye"), bpy.context.scene
    camera.data.sensor_fit, camera.data.angle = "HORIZONTAL", math.pi / 2
    assert game.frame()[-1]["entity"]["fields"]["active"]
    scene.camera = None
    assert not game.frame()[-1]["entity"]["fields"]["active"]
    scene.render.resolution_y = scene.render.resolution_x
    assert game.frame()[-1]["entity"]["fields"]["fov"] == pytest.approx(90)


def test_what_cannot_be_read_is_named_and_holds_nothing_back(game):
    bpy.data.objects["Bell"]["ls_version"] = 99
    bpy.data.objects["Gate"].location.x = 5
    game.frame()
    assert (game.position("Gate"), game.position("Bell")) == ([5, 0, 0], [1, 3, -2])
    assert '"Bell"' in session.state.problem
    bpy.data.objects["Bell"]["ls_version"] = 1
    bpy.data.objects["Bell"].update_tag()
    game.frame()
    assert (game.position("Bell"), session.state.problem) == ([6, 3, -2], "")


def test_an_edit_that_is_taken_back_while_live_is_off_reaches_the_game(game):
    bpy.data.objects["Gate"].location.x = 5
    game.frame()
    bpy.ops.levelsmith.live()
    assert game.reader.path.read_bytes() == b""
    bpy.data.objects["Gate"].location.x = 0
    bpy.ops.levelsmith.live()
    game.frame()
    assert game.position("Gate") == [0, 0, 0]


def test_an_export_empties_what_a_crash_has_left(game):
    bpy.ops.levelsmith.live(action="OFF")
    game.reader.path.write_text("stale\n")
    bpy.ops.levelsmith.export()
    assert game.reader.path.read_bytes() == b""


@pytest.mark.parametrize("reopens", [True, False], ids=["the .blend is opened", "it is open in a second Blender"])
def test_edits_that_a_crash_has_lost_leave_the_game(game, reopens):
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("town.blend").resolve()))
    exported = plain(Game().level)
    bpy.data.objects["Gate"].location.x = 5
    bpy.data.objects.remove(bpy.data.objects["Bell"])
    place(name="Ghost")
    bpy.ops.levelsmith.paint_tiles(tile="grass", start=(3, 3))
    game.frame()
    assert plain(game.level) != exported
    left = game.reader.path.read_bytes()
    bpy.ops.levelsmith.live(action="OFF")
    session.state.streams.clear()
    if not reopens:
        bpy.ops.wm.revert_mainfile()
    game.reader.path.write_bytes(left + b'{"op":"se')
    if reopens:
        bpy.ops.wm.revert_mainfile()
        assert Game().frame() == []
    bpy.ops.levelsmith.live(action="ON")
    game.frame()
    assert plain(game.level) == exported


def test_each_level_has_its_own_file_and_a_closed_one_goes_back_to_its_export(game):
    bpy.data.objects["Gate"].location.x = 5
    game.frame()
    bpy.context.window.scene = bpy.data.scenes.new("cave")
    place(name="Mouth")
    bpy.ops.levelsmith.export()
    cave = Game("cave")
    bpy.data.objects["Mouth"].location.z = 2
    cave.frame()
    game.frame()
    assert (cave.position("Mouth"), game.position("Gate")) == ([0, 2, 0], [5, 0, 0])
    bpy.ops.wm.read_homefile(use_empty=True)
    game.frame()
    assert game.position("Gate") == [0, 0, 0]
    session.stop()
    assert game.reader.path.read_bytes() == b""


def test_the_player_is_shown_only_in_their_level_and_outlasts_half_a_report(game):
    for report, expected in (
        ('{"level":"Scene","position":[1,2,3]}', (1, -3, 2)),
        ('{"level":"Sce', (1, -3, 2)),
        ('{"level":"cave","position":[1,2,3]}', None),
    ):
        player_file(Path.cwd()).write_text(report)
        player.listen()
        assert player.feet_in(bpy.context.scene) == expected


def edit_at_random(chance):
    scene, paint = bpy.context.scene, bpy.ops.levelsmith.paint_tiles
    own = sorted((it for it in scene.objects if "ls_chunk" not in it and it.visible_get()), key=lambda it: it.name)
    obj, other = chance.sample(own, 2)
    hut = bpy.data.collections["Hut"]
    member, point = chance.choice(hut.objects), [chance.uniform(-9, 9) for _ in range(3)]
    start = (chance.randint(29, 33), chance.randint(-2, 1))
    end = (start[0] + chance.randint(0, 2), start[1] + chance.randint(0, 2))

    def type_in(owner):
        id_properties.put_field(owner, "note", chance.random())
        owner.update_tag()

    def add_to_prefab():
        new = place("trigger", "Part", point)
        new.users_collection[0].objects.unlink(new)
        hut.objects.link(new)

    chance.choice(
        [
            lambda: setattr(obj, "location", point),
            lambda: setattr(obj, "rotation_euler", point),
            lambda: setattr(obj, "name", f"Name {chance.random()}"),
            lambda: setattr(member, "location", point),
            lambda: setattr(hut, "instance_offset", point),
            lambda: type_in(chance.choice([obj, member, scene])),
            lambda: place(chance.choice(["door", "collider", "light"]), "New", point),
            lambda: instance(hut, point),
            lambda: duplicate(obj),
            lambda: len(own) > 3 and bpy.data.objects.remove(obj),
            lambda: other not in obj.children_recursive and hang(obj, other),
            lambda: solids.set_solidity(scene, [add_cube(location=point)], "wall"),
            add_to_prefab,
            lambda: paint(tile=chance.choice(["grass", "wall", "path"]), mode="RECTANGLE", start=start, end=end),
            lambda: paint(tile="fence", start=start, edge="LOW_I"),
            lambda: paint(tile="grass", mode="RECTANGLE", start=start, end=end, erase=True),
        ]
    )()


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_and_undos_the_game_has_what_an_export_would_give(game, seed):
    chance, undoable, redoable = random.Random(seed), 0, 0
    bpy.ops.ed.undo_push()
    for step in range(1, 49):
        roll = chance.random()
        if roll < 0.12 and undoable:
            bpy.ops.ed.undo()
            undoable, redoable = undoable - 1, redoable + 1
        elif roll < 0.5 and redoable:
            bpy.ops.ed.redo()
            undoable, redoable = undoable + 1, redoable - 1
        else:
            edit_at_random(chance)
            bpy.context.view_layer.update()
            bpy.ops.ed.undo_push()
            undoable, redoable = min(undoable + 1, 8), 0
        game.frame()
        if step % 8 == 0:
            late = Game()
            late.frame()
            expected = plain(LiveLevel.of(export("copy/level.json", force=True)))
            assert plain(game.level) == expected, step
            assert plain(late.level) == expected, step
