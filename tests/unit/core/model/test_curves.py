"""Curves in level files: their samples, and what diffs, merges, checks and other spaces make of them."""

import copy
from pathlib import Path

import pytest

from levelsmith.cli import main
from levelsmith.core.checks import Game, find_problems
from levelsmith.core.comparing.diff import diff_levels
from levelsmith.core.comparing.merge import merge_levels
from levelsmith.core.edits.space_conversion import convert_level
from levelsmith.core.geometry.space import Space
from levelsmith.core.model import curves
from levelsmith.core.model.level import Entity, Level
from levelsmith.core.project.renames import Owner
from levelsmith.core.project_file import editing
from levelsmith.core.project_file.loading import default_project, load_project, parse_project
from levelsmith.exporters.formats import format_named
from levelsmith.exporters.level_files import read_level_file, render_level

PROJECT = default_project()


def line(*xs, **keys):
    return curves.completed([{"resolution": 2, **keys, "points": [{"position": [x, 0, 0]} for x in xs]}])


def level(curve, kind="spline"):
    return Level("id", "town", entities=[Entity("a", kind, "Rail", fields={"curve": curve})])


def edited(curve, index, **keys):
    curve = copy.deepcopy(curve)
    curve[0]["points"][index] |= keys
    return curve


def test_a_bezier_segment_is_sampled_by_its_polynomial():
    points = [
        {"position": [0, 0, 0], "in": [0, 0, 0], "out": [0, 4, 0]},
        {"position": [8, 0, 0], "in": [0, 4, 0], "out": [0, 0, 0]},
    ]
    assert curves.completed([{"resolution": 2, "points": points}])[0]["samples"] == [[0, 0, 0], [4, 3, 0], [8, 0, 0]]


@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [
        ((0, 3, 4, 6), (0, 2, 5, 6), (0, 3, 5, 6)),
        ((0, 2, 4, 6, 8), (1, 2, 4, 6), (1, 2, 4, 6, 8)),
        ((0, 4, 6), (0, 2, 4, 5, 6), (0, 4, 5, 6)),
    ],
)
def test_edits_of_different_points_merge_and_are_sampled_anew(ours, theirs, merged):
    result = merge_levels(level(line(0, 2, 4, 6)), level(line(*ours)), level(line(*theirs)), PROJECT)
    assert not result.conflicts
    assert result.level.entities[0].fields["curve"] == line(*merged)


@pytest.mark.parametrize("theirs", [(0, 1, 4, 6), (0, 4, 6), (6, 4, 2, 0)])
def test_edits_of_one_point_are_one_conflict_that_leaves_a_whole_curve(theirs):
    result = merge_levels(level(line(0, 2, 4, 6)), level(line(0, 3, 4, 6)), level(line(*theirs)), PROJECT)
    assert len(result.conflicts) == 1
    assert result.level.entities[0].fields["curve"] == line(0, 3, 4, 6)


@pytest.mark.parametrize("format_name", ["json", "yaml", "babylon", "threejs", "hazel"])
@pytest.mark.parametrize(("theirs", "status", "merged"), [((0, 2, 5), 0, (0, 3, 5)), ((0, 1, 4), 1, (0, 3, 4))])
def test_files_merge_to_a_curve_with_its_own_samples(format_name, theirs, status, merged, tmp_path):
    format, paths = format_named(format_name, PROJECT), []
    for folder, xs in (("base", (0, 2, 4)), ("ours", (0, 3, 4)), ("theirs", theirs)):
        path = tmp_path / folder / format.file_name("town")
        path.parent.mkdir()
        path.write_bytes(render_level(level(line(*xs)), format, None, path, PROJECT).text.encode())
        paths.append(str(path))
    assert main(["merge", *paths, "-o", paths[1]]) == status
    assert read_level_file(Path(paths[1])).level.entities[0].fields["curve"] == line(*merged)


def test_a_diff_names_the_point_and_nothing_that_is_derived():
    (change,) = diff_levels(level(line(0, 2, 4)), level(line(0, 3, 4)), PROJECT)
    assert change.text == 'Spline "Rail": curve.point 2.position changed from [2, 0, 0] to [3, 0, 0]'


@pytest.mark.parametrize("kind", ["spline", "prop"])
@pytest.mark.parametrize(
    ("curve", "codes"),
    [(line(0, 2), []), (edited(line(0, 2), 1, position=[5, 0, 0]), ["stale-samples"]), (line(0), ["empty-curve"])],
)
def test_checks(kind, curve, codes):
    assert [problem.code for problem in find_problems(Game(PROJECT, [level(curve, kind)]))] == codes


def test_a_mistake_is_named_with_its_point():
    (problem,) = find_problems(Game(PROJECT, [level(edited(line(0, 2), 1, tilt="steep"))]))
    assert 'spline 1, point 2: "tilt" is "steep", which is not a number' in problem.message


@pytest.mark.parametrize("kind", ["spline", "prop"])
def test_another_space_converts_the_points_and_mirrors_the_tilt(kind):
    curve = curves.completed(edited(line(0, 2), 1, position=[1, 2, 3], tilt=30))
    (spline,) = convert_level(level(curve, kind), Space("z", "left", 100), PROJECT).entities[0].fields["curve"]
    assert spline["points"][1]["position"] == spline["samples"][-1] == [100, 300, 200]
    assert spline["points"][1]["tilt"] == -30


def test_a_projects_own_spline_stays_its_own():
    project = parse_project('[kinds.spline]\nfields.speed = { type = "float" }\n')
    assert list(project.kinds["spline"].fields) == ["speed"]
    assert not editing.is_builtin(project, Owner("kinds", "spline"))
    assert "spline" not in parse_project('[kinds.rail]\n[[renames]]\nkind = "spline"\nto = "rail"\n').kinds


def test_a_field_that_is_added_to_the_built_in_spline_leaves_it_a_curve(tmp_path):
    file = tmp_path / "levelsmith.toml"
    file.write_text("")
    edit = editing.set_field(load_project(file), Owner("kinds", "spline"), "speed", {"type": "float"})
    assert list(edit.project.kinds["spline"].fields) == ["curve", "speed"]
