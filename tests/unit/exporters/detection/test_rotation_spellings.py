"""Which spelling detection gives a file's rotations, and that it gives none to those that fit none."""

import pytest

from levelsmith.cli import main
from levelsmith.core.model.level import Entity

from .scenes import data_of, detected, project_file, write

HALF = 0.5**0.5
UNTURNED, QUARTER_ABOUT_X, QUARTER_ABOUT_Y = (0, 0, 0, 1), (HALF, 0, 0, HALF), (0, HALF, 0, HALF)

SPELLINGS = {
    "angle first": lambda angle, *axis: {"rotate": [angle, *axis]},
    "angle last": lambda angle, *axis: {"rotate": [*axis, angle]},
    "in a list of one": lambda angle, *axis: {"rotate": [[angle, *axis]]},
    "text": lambda angle, *axis: {"rotation": " ".join(map(str, (*axis, angle)))},
    "map": lambda angle, *axis: {"rotation": {"axis": list(axis), "angle": angle}},
    "flat map": lambda angle, x, y, z: {"rotation": {"angle": angle, "x": x, "y": y, "z": z}},
    "angle as w": lambda angle, x, y, z: {"rotation": {"x": x, "y": y, "z": z, "w": angle}},
    "two keys": lambda angle, x, y, z: {"rotationAxis": {"x": x, "y": y, "z": z}, "rotationAngle": angle},
    "axis called rotation": lambda angle, *axis: {"rotation": list(axis), "angle": angle},
}


def things(*rotations):
    names = ("Well", "Cart", "Bell")
    return {"things": [{"name": name, "pos": [1, 2, 3]} | it for name, it in zip(names, rotations, strict=False)]}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_an_angle_about_an_axis_is_read_and_written_in_its_shape(spell):
    cart = spell(-30, 0, 0, 1)
    scene = detected(things(spell(90, 0, 1, 0), cart))
    assert scene["Well"].rotation == pytest.approx(QUARTER_ABOUT_Y)
    turns = {QUARTER_ABOUT_X: (90, 1, 0, 0), (0, -HALF, 0, HALF): (-90, 0, 1, 0), UNTURNED: (0, 0, 1, 0)}
    for rotation, numbers in turns.items():
        output = scene.changed("Well", rotation=rotation)
        assert output.losses == ()
        assert repr(data_of(output)) == repr(things(spell(*numbers), cart))
    bell = Entity("bell0001", "prop", "Bell", (1, 2, 3), QUARTER_ABOUT_X)
    assert data_of(scene.added(bell)) == things(spell(90, 0, 1, 0), cart, spell(90, 1, 0, 0))


def test_a_turn_about_the_stored_axis_changes_only_the_angle():
    scene = detected(things({"rotate": [400, 0, -1, -1]}))
    assert data_of(scene.changed("Well", rotation=(0, -0.5, -0.5, HALF))) == things({"rotate": [450, 0, -1, -1]})


def test_an_angle_about_an_axis_may_be_in_radians():
    assert detected(things({"rot": [0, 1, 0, 1.5707963]}))["Well"].rotation == pytest.approx(QUARTER_ABOUT_Y)


def test_entities_are_sooner_all_unturned_than_all_upside_down(capsys):
    assert detected(things({"rot": [0, 1, 0, 0]}))["Well"].rotation == UNTURNED
    found, assumed = capsys.readouterr().out.split("Assumed:")
    assert "rotation" not in found
    assert 'rotation "rot" (an angle, then its axis)' in assumed


@pytest.mark.parametrize("other", [{"rot": [0, 0, 0, 1]}, {}], ids=["identity", "left out"])
def test_a_half_turn_beside_an_unturned_entity_is_a_quaternion(other):
    assert detected(things({"rot": [0, 1, 0, 0]}, other))["Well"].rotation == (0, 1, 0, 0)


@pytest.mark.parametrize("rotation", [{"yaw": 90}, {"rotation": [0, 90, 0], "angle": 20}])
def test_an_axis_beside_a_whole_rotation_is_something_else(rotation):
    scene = detected({"gravity": [0, -9, 0]} | things(rotation | {"axis": [1, 0, 0]}))
    assert scene["Well"].rotation == pytest.approx(QUARTER_ABOUT_Y)


def test_angles_have_a_fourth_number_where_positions_do():
    scene = detected({"things": [{"name": "Well", "pos": [1, 2, 3, 1], "rot": [0, 90, 0, 0]}]})
    assert scene["Well"].rotation == pytest.approx(QUARTER_ABOUT_Y)


@pytest.mark.parametrize(
    "rotations",
    [
        [{"rot": [30, 45, 10, 0]}],
        [{"rot": [90, 0, 1, 0]}, {"rot": [0, 45, 0]}],
        [{"rot": [90, 0, 1, 0]}, {"rot": [[80, 0, 0, 1], [0, 45, 0]]}],
        [{"rot": {"x": 30, "y": 45, "z": 0, "w": 2}}],
        [{"rot": {"x": 0, "y": 0, "z": 0, "w": 0}}],
        [{"rot": 90, "axis": "x"}],
    ],
)
def test_a_rotation_in_no_known_spelling_is_never_rewritten(rotations, capsys):
    scene = detected(things(*rotations))
    assert "rotation" not in project_file()["formats"]["game"]["entries"]
    assert '"rot" is in no spelling that Levelsmith knows' in capsys.readouterr().out
    output = scene.changed("Well", rotation=QUARTER_ABOUT_X)
    assert output.text.content == scene.text
    assert ["can't hold its rotation" in loss for loss in output.losses] == [True]


@pytest.mark.parametrize("rotation", [[0, 45, 0], [90, 0, 0, 0]])
def test_another_file_with_no_angle_and_axis_there_is_refused(rotation, capsys):
    detected(things({"rot": [90, 0, 1, 0]}))
    assert main(["check", str(write("cave.json", things({"rot": rotation})))]) == 2
    assert f'"rot" is {rotation}, which is not an angle and an axis' in capsys.readouterr().out
