"""World points that stay behind when a prefab is placed elsewhere."""

import pytest

from levelsmith.core.checks import Game, find_problems
from levelsmith.core.model.level import Entity, Level
from levelsmith.core.project_file.loading import parse_project

PROJECT = """
[records.Stop]
fields.at = { type = "vec3", role = "point" }
[kinds.guard]
fields.route = { type = "vec3", role = "point", list = true }
fields.beat = { type = "vec3", role = "offset", list = true }
fields.stops = { type = "record", of = "Stop", list = true }
"""
POINTS = [[1, 0, 0], [2, 0, 0]]
STOPS = [{"at": point} for point in POINTS]


@pytest.mark.parametrize(
    ("first", "second", "id", "blamed"),
    [
        ({"route": POINTS}, {"route": POINTS}, "b/guard", ["b/guard"]),
        ({"stops": STOPS}, {"stops": STOPS}, "b/guard", ["b/guard"]),
        ({"route": POINTS}, {"route": [[31, 0, 0]]}, "b/guard", []),
        ({"route": POINTS}, {"route": POINTS}, "guard", []),
        ({"beat": POINTS}, {"beat": POINTS}, "b/guard", []),
        ({"route": []}, {"route": []}, "b/guard", []),
    ],
)
def test_instances_that_share_world_points_are_warned_of(first, second, id, blamed):
    guards = [Entity("a/guard", "guard", "A", fields=first), Entity(id, "guard", "B", (30, 0, 0), fields=second)]
    problems = find_problems(Game(parse_project(PROJECT, None), [Level("town", "town", entities=guards)], True))
    assert [it.finding.entity_id for it in problems if it.code == "shared-points"] == blamed
