import pytest

from levelsmith.core.errors import LevelError
from levelsmith.core.gestures import quick_place
from levelsmith.core.project_file.loading import default_project


@pytest.mark.parametrize(
    ("text", "expected"),
    [("door TownDoor", ("door", "TownDoor")), ("  SP  Rat Nest ", ("spawner", "Rat Nest")), ("light", ("light", ""))],
)
def test_a_kind_or_its_start_and_a_name(text, expected):
    assert quick_place.parse(text, default_project()) == expected


@pytest.mark.parametrize(("text", "cause"), [("", "Type a kind"), ("c Box", "collider or camera"), ("dor", '"door"')])
def test_what_is_no_kind_says_why(text, cause):
    with pytest.raises(LevelError, match=cause):
        quick_place.parse(text, default_project())


def test_completion_keeps_the_name():
    assert [text for text, _ in quick_place.completions("p Hero", default_project())] == [
        "player_start Hero",
        "prop Hero",
    ]
