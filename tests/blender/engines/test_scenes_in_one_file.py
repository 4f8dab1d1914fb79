"""Each scene of an engine's file is a level of its own, and none undoes another's changes."""

import copy
import json
from contextlib import contextmanager
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.cli import main
from levelsmith.exporters.level_files import levels_in
from levelsmith.scene.project import open_and_save, watching
from levelsmith.scene.sync import comparison, outside_changes
from levelsmith.scene.sync.exporting import export_level

from ..helpers import add_cube, import_file, open_blend, place, save, select, use_project

FILE = Path("levels/scenes.json")
ROOT, FIRST, SECOND = (f"0000000{number}-0000-4000-8000-000000000000" for number in range(3))
KEYS = {"Menu": "11", "Cave": "22"}
ops = bpy.ops.levelsmith


def entry(id, name, x, parent=ROOT, children=()):
    links = {"resource_id": id, "parent": parent, "children": list(children)}
    return {"name": name, "position": [x, 0, 0], "rotation": [0, 0, 0], "scale": [1, 1, 1], "components": {}} | links


def scenes():
    """The second is a duplicate of the first, so their entities have the same ids. Two in each have one name."""
    entries = [entry(ROOT, "Root", 0, None, [FIRST, SECOND]), entry(FIRST, "Box", 1), entry(SECOND, "Box", 2)]
    entities = {it["resource_id"]: it for it in entries}
    return {key: {"name": name, "entities": copy.deepcopy(entities)} for name, key in KEYS.items()}


@pytest.fixture(autouse=True)
def _imported(empty_file):
    use_project('format = "playcanvas"\n')
    FILE.parent.mkdir()
    FILE.write_text(json.dumps(scenes(), indent=2))
    import_file(FILE)
    save()


def scene(name):
    return next(it for it in bpy.data.scenes if it.levelsmith.level_name == name)


def box(name, id=FIRST):
    return next(obj for obj in scene(name).objects if obj.get("ls_id") == id)


def run(operator, name, **properties):
    bpy.context.window.scene = scene(name)
    getattr(ops, operator)(**properties)


def xs():
    return [it["entities"][FIRST]["position"][0] for it in json.loads(FILE.read_bytes()).values()]


@contextmanager
def teammate(name):
    data = json.loads(FILE.read_bytes())
    yield data[KEYS[name]]
    FILE.write_text(json.dumps(data, indent=2))


def teammate_moves(name, x, id=FIRST):
    with teammate(name) as it:
        it["entities"][id]["position"][0] = x


def marks():
    watching.refresh(scene("Menu"))
    return [(row.name, row.is_open, row.is_unexported) for row in watching.rows(scene("Menu"))]


def test_each_scene_is_a_level_that_exports_the_same_bytes():
    before = FILE.read_bytes()
    import_file(FILE)
    assert marks() == [("Cave", True, False), ("Menu", True, False)]
    assert box("Cave").parent == box("Cave", ROOT) != box("Menu", ROOT)
    assert main(["export", "work.blend"]) == 0
    assert (FILE.read_bytes(), [path.name for path in FILE.parent.iterdir()]) == (before, [FILE.name])


@pytest.mark.parametrize("how", ["one by one", "all", "command line", "on save"])
def test_exports_do_not_undo_each_other(how):
    for x in (5, 7):
        box("Menu").location.x, box("Cave").location.x = x, x + 1
        if how == "one by one":
            run("export", "Cave")
            assert outside_changes.changed_file(scene("Menu")) is None
            run("export", "Menu")
        elif how == "all":
            ops.export_all()
        else:
            scene("Menu").levelsmith.export_on_save = scene("Cave").levelsmith.export_on_save = how == "on save"
            save()
            assert how == "on save" or main(["export", "work.blend"]) == 0
        assert xs() == [x, x + 1]
        assert marks() == [("Cave", True, False), ("Menu", True, False)]


def test_undoing_past_both_exports_is_no_change_on_disk():
    bpy.ops.ed.undo_push()
    for name in KEYS:
        box(name).location.x = 5
        export_level(scene(name))
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    export_level(scene("Menu"))
    assert xs() == [1, 5]
    export_level(scene("Cave"))
    assert xs() == [1, 1]


@pytest.mark.parametrize("reopened", [False, True])
def test_a_change_to_another_scene_is_no_change_to_this_one(reopened, capfd):
    box("Cave").location.x = 5
    save()
    teammate_moves("Menu", 9)
    assert [outside_changes.changed_file(scene(name)) for name in KEYS] == [FILE.absolute(), None]
    if reopened:
        open_blend()
        assert box("Menu").location.x == 9
    run("export", "Cave")
    assert xs() == [9, 5]
    assert "both changed" not in capfd.readouterr().err
    if not reopened:
        with pytest.raises(RuntimeError, match="changed on disk"):
            run("export", "Menu")


@pytest.mark.parametrize(("how", "x"), [("reload", 2), ("merge", 6)])
def test_the_right_scene_is_taken_in(how, x):
    box("Cave", SECOND).location.x = 6
    teammate_moves("Menu", 8)
    teammate_moves("Cave", 9)
    with pytest.raises(RuntimeError, match="changed on disk"):
        run("export", "Cave")
    run(how, "Cave")
    assert [it.location.x for it in (box("Menu"), box("Cave"), box("Cave", SECOND))] == [1, 9, x]
    assert len(comparison.compare_with_file(scene("Cave"), FILE.absolute()).changes) == (how == "merge")
    ops.export()
    assert xs() == [8, 9]


def test_force_overwrites_only_its_own_scene():
    teammate_moves("Menu", 8)
    teammate_moves("Cave", 9)
    run("export", "Cave", force=True)
    assert xs() == [8, 1]


@pytest.mark.parametrize("force", [False, True])
def test_a_scene_that_was_deleted_from_the_file_does_not_bring_the_old_file_back(force):
    FILE.write_text(json.dumps({"11": scenes()["11"] | {"name": "Title"}}))
    before = FILE.read_bytes()
    with pytest.raises(RuntimeError, match=r"scenes\.json"):
        run("export", "Cave", force=force)
    assert FILE.read_bytes() == before


@pytest.mark.parametrize("how", ["reload", "merge", "open"])
def test_ids_say_who_is_who_whatever_happens_to_names_and_places(how):
    box("Cave")["mine"] = 1
    save()
    with teammate("Cave") as cave:
        cave["name"] = "Cavern"
        cave["entities"][FIRST] |= {"name": "Crate", "position": [4, 0, 0]}
        cave["entities"][SECOND] |= {"position": [1, 0, 0]}
    before = FILE.read_bytes()
    open_blend() if how == "open" else run(how, "Cave")
    assert (box("Cavern")["mine"], box("Cavern").name, box("Cavern").location.x) == (1, "Crate", 4)
    run("export", "Cavern")
    assert FILE.read_bytes() == before


def test_a_new_entity_keeps_its_object_through_an_unsaved_export_and_a_branch_without_it():
    older = FILE.read_bytes()
    bpy.context.window.scene = scene("Cave")
    select(add_cube("Statue", location=(3, 0, 0)))
    ops.make_entity(kind="door")
    api.set_field(place("trigger", "Plate"), "targets", [bpy.data.objects["Statue"]])
    save()
    ops.export()
    newer = FILE.read_bytes()
    for content in (newer, older, newer):
        FILE.write_bytes(content)
        open_blend()
        run("export", "Cave")
        save()
        assert FILE.read_bytes() == content
    assert scene("Cave").objects["Statue"].type == "MESH"


def test_a_change_to_the_whole_project_reaches_every_scene():
    for name, other in (("Menu", "Cave"), ("Cave", "Menu")):
        bpy.context.window.scene = scene(name)
        place("door", f"To {other}", (3, 0, 0))
    api.set_field(bpy.data.objects["To Cave"], "target", bpy.data.objects["To Menu"])
    ops.export_all()
    ops.rename_level(level="Cave", name="Pit")
    assert [it["name"] for it in json.loads(FILE.read_bytes()).values()] == ["Menu", "Pit"]
    assert marks() == [("Menu", True, False), ("Pit", True, False)]
    before = FILE.read_bytes()
    save()
    with open_and_save.opening_as_saved():
        open_blend()
    ops.export_all()
    assert FILE.read_bytes() == before
    target = {"level": "Pit", "entity": bpy.data.objects["To Menu"]["ls_id"]}
    run("reload", "Menu")
    assert api.get_field(bpy.data.objects["To Cave"], "target") == target


def test_a_link_to_a_prefabs_member_has_the_id_that_its_file_gives_it():
    bpy.context.window.scene = scene("Menu")
    near = place("door", "Near", (3, 0, 0))
    bpy.context.window.scene = scene("Cave")
    api.set_field(near, "target", place("door", "Far", (3, 0, 0)))
    ops.make_prefab(name="Arch")
    for name in ("Menu", "Cave", "Menu"):
        run("export", name)
    menu, cave = (file.level.entities for file in levels_in(FILE.absolute()))
    far = next(entity.id for entity in cave if entity.name == "Far")
    assert [entity.fields["target"] for entity in menu if entity.name == "Near"] == [{"level": "Cave", "entity": far}]
