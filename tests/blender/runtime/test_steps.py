"""Whatever changes several of a project's files is one step: when killed, and among read-only files and links."""

import itertools
import json
import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import bpy
import pytest

from levelsmith import api
from levelsmith.cli import main
from levelsmith.exporters.level_files import read_level_file
from levelsmith.scene.project import watching

from ...killing import forks, is_killed_at, tree
from ..engines.test_levels_in_engines import make_linked_game
from ..helpers import open_blend, place, save, select
from ..two_blends import entity_in_file, make_game

pytestmark = [pytest.mark.slow, *forks]
ops = bpy.ops.levelsmith

CHEST = """
[kinds.chest]
fields.gold = { type = "int" }
fields.sound = { type = "file", default = "old.wav" }
"""


def make_prefab():
    select(bpy.data.objects["Gate"])
    ops.make_prefab(name="Gatehouse")


STEPS = {
    "level": lambda: ops.rename_level(level="town", name="city"),
    "kind": lambda: ops.rename_definition(owner="chest", to="box"),
    "field": lambda: ops.rename_definition(owner="chest", field="gold", to="coins"),
    "asset": lambda: ops.replace_asset(old="old.wav", new="new.wav"),
    "prefab": make_prefab,
}
each_step = pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return tmp_path_factory.mktemp("built") / "game"


@pytest.fixture
def game(built, tmp_path, monkeypatch):
    """Two levels with a chest each, in two .blends. town.blend is open."""
    if not built.exists():
        built.mkdir()
        monkeypatch.chdir(built)
        make_game()
        with Path("levelsmith.toml").open("a") as file:
            file.write(CHEST)
        for name in ("old.wav", "new.wav"):
            Path(name).touch()
        for name, gold in (("house", 222), ("town", 111)):
            open_blend(f"{name}.blend")
            api.set_field(place("chest", "Chest"), "gold", gold)
            ops.export()
            save(f"{name}.blend")
    monkeypatch.chdir(shutil.copytree(built, tmp_path / "game"))
    open_blend("town.blend")
    return Path.cwd()


def restore(game, built):
    for path in game.iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    shutil.copytree(built, game, dirs_exist_ok=True)
    open_blend("town.blend")


def kills(step, game, built):
    """Yield after each kill, and then start again from the files as they were."""
    for _ in itertools.takewhile(lambda number: is_killed_at(number, step), itertools.count()):
        yield
        restore(game, built)


@each_step
def test_after_any_kill_the_next_opening_has_all_the_old_files_or_all_the_new(game, built, step):
    def changed():
        return sorted({name for name, _ in tree(game).items() ^ tree(built).items()})

    openings = itertools.cycle([lambda: open_blend("house.blend"), lambda: main(["check", "."])])
    outcomes = []
    for _ in kills(step, game, built):
        next(openings)()
        outcomes.append(changed())
    assert len(changed()) > 1
    assert [names for names, _ in itertools.groupby(outcomes)] == [[], changed()]


def test_a_field_keeps_its_values_when_a_killed_rename_is_made_again(game, built):
    for _ in kills(STEPS["field"], game, built):
        open_blend("town.blend")
        STEPS["field"]()
        assert main(["export", "."]) == 0
        for name, coins in (("house", 222), ("town", 111)):
            assert entity_in_file(name, "Chest")["fields"] == {"coins": coins, "sound": "old.wav"}


def scene_state():
    objects = {obj.name: repr(sorted(obj.items())) for obj in bpy.data.objects}
    return bpy.context.scene.levelsmith.level_name, bpy.context.scene.levelsmith.base_text, objects


@each_step
@pytest.mark.parametrize("name", ["levels/town.json", "levels/house.json", "levels"])
def test_a_read_only_file_refuses_the_step_and_nothing_changes(game, built, step, name):
    before = scene_state()
    Path(name).chmod(0o555)
    with pytest.raises(RuntimeError, match=r"Nothing was changed.*read-only"):
        step()
    Path(name).chmod(0o755)
    assert (tree(game), scene_state()) == (tree(built), before)


@each_step
def test_a_linked_file_is_changed_where_it_lies(game, built, step):
    link = Path("levels/house.json")
    target = link.rename(game.parent / "house.json")
    link.symlink_to(target)
    step()
    assert link.readlink() == target
    assert target.read_bytes() != tree(built)["levels/house.json"]


@pytest.mark.parametrize("name", ["town.json", "town.glb"])
def test_a_level_whose_file_is_a_link_is_not_renamed(game, built, name):
    link = Path("levels", name)
    link.symlink_to(link.rename(game.parent / name))
    with pytest.raises(RuntimeError, match=f"{name} is a symbolic link"):
        STEPS["level"]()
    assert (link.is_symlink(), tree(game)) == (True, tree(built))


@each_step
def test_a_level_that_cannot_be_reached_stops_the_step(game, step):
    Path("levels/cave.json").symlink_to("../unplugged/cave.json")
    with pytest.raises(RuntimeError, match=r"cave\.json: this is a symbolic link that can't be followed"):
        step()


@contextmanager
def as_ordinary_user():
    """Root may read any folder."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.parametrize("mode", [0o000, 0o444, 0o333])
def test_a_levels_folder_that_cannot_be_read_is_named_with_the_cause(game, mode, capsys, monkeypatch):
    commands = (["check", "."], ["check", "levels", "--json"], ["map", ".", "-o", "map.svg"], ["export", "town.blend"])
    for command in commands:
        main(command)  # Imports what they need, which the other user may be unable to read.
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(game, folder, dirs_exist_ok=True)
        monkeypatch.chdir(folder)
        for path in (Path(), *Path().rglob("*")):
            path.chmod(0o777)
        Path("levels").chmod(mode)
        cause = "the folder can't be read: Permission denied"
        with as_ordinary_user():
            for command in commands:
                capsys.readouterr()
                assert main(command) != 0
                printed = "".join(capsys.readouterr())
                assert cause in printed
                assert "levels" in printed
            assert f"{folder}/levels: {cause}" in [row.error for row in watching.rows(bpy.context.scene)]
            for step in (ops.export, *STEPS.values()):
                with pytest.raises(RuntimeError, match=f"levels: {cause}"):
                    step()
            save("town.blend")
        Path("levels").chmod(0o777)


@pytest.mark.parametrize("preset", ["pvg", "babylon"])
def test_make_prefab_leaves_an_engines_links_by_name_as_they_are(preset):
    def targets():
        files = (next(Path().rglob(f"scenes/{name}*.json")) for name in ("house", "town"))
        return [ref["entity"] for file in files for it in read_level_file(file).level.entities for _, ref in it.refs()]

    make_linked_game(preset)
    save("town.blend")
    before = json.loads(next(Path().rglob("scenes/town*.json")).read_bytes())
    make_prefab()
    assert targets() == ["Gate", "To town"]
    ops.export()
    save("town.blend")
    assert main(["export", "."]) == 0
    assert targets() == ["Gate", "To town"]
    assert json.loads(next(Path().rglob("scenes/town*.json")).read_bytes()) == before


def test_a_killed_export_of_a_renamed_entity_leaves_no_link_broken():
    def files_that_know_it():
        main(["check", "."])
        return sum(b"Portal" in content for name, content in tree(Path()).items() if name.endswith(".json"))

    make_linked_game("pvg")
    bpy.data.objects["Gate"].name = "Portal"
    before, outcomes = tree(Path()), set()
    for _ in itertools.takewhile(lambda number: is_killed_at(number, ops.export), itertools.count()):
        outcomes.add(files_that_know_it())
        for name, content in before.items():
            Path(name).write_bytes(content)
    assert outcomes == {0, 2}
