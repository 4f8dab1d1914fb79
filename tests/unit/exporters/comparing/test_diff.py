import json
from pathlib import Path

from levelsmith.cli import main

from .helpers import Version, ref
from .test_merge import boxes


def changed_town():
    new = Version()
    new["gate"].update(position=[3, 1, 4], rotation=[0, 0.707107, 0, 0.707107])
    new["gate"]["fields"]["target"] = ref("gate")
    new["nest"]["name"], new["nest"]["fields"]["count"] = "Hive", 4
    new.remove("well")
    new.add("zoo", "prop", [1, 0, 0.5])
    new.paint(0, 0, "water")
    new.paint(1, 0, None)
    new.data["settings"]["grid"]["tile"] = 2
    return [Version().save("old.json"), new.save("new.json")]


def test_changes_in_a_designers_words(capsys):
    assert main(["diff", *changed_town()]) == 1
    assert capsys.readouterr().out.splitlines() == [
        "The level: grid.tile changed from 1 to 2",
        'Door "Gate": moved by [3, 0, 4] (a distance of 5), from [0, 1, 0] to [3, 1, 4]',
        'Door "Gate": turned by 90 degrees',
        'Door "Gate": target changed from "Hatch" to "Gate"',
        'Spawner "Hive": renamed from "Nest"',
        'Spawner "Hive": count changed from 1 to 4',
        'Prop "Zoo": added at [1, 0, 0.5]',
        'Prop "Well": removed at [8, 0, 2]',
        'Layer "ground": 2 cells changed (1 erased, 1 replaced)',
    ]


def test_json_for_tools(capsys):
    main(["diff", *changed_town(), "--json"])
    moved = next(change for change in json.loads(capsys.readouterr().out)["changes"] if change["action"] == "moved")
    assert (moved["id"], moved["by"], moved["distance"]) == ("gate", [3, 0, 4], 5)


def test_another_format_and_order_is_no_change(capsys):
    reordered = Version()
    reordered.data["entities"].reverse()
    main(["convert", reordered.save("a.json"), "-o", ".", "--format", "yaml"])
    capsys.readouterr()
    assert (main(["diff", Version().save("old.json"), "town.yaml"]), capsys.readouterr().out) == (0, "")


def test_removing_an_unnamed_entry_does_not_move_the_rest(capsys):
    Path("old.json").write_text(boxes((1, 1), (2, 1), (3, 1)), encoding="utf-8")
    Path("new.json").write_text(boxes((2, 1), (3, 1)), encoding="utf-8")
    main(["diff", "old.json", "new.json"])
    (line,) = capsys.readouterr().out.splitlines()
    assert line.endswith("removed at [1, 0, 0]")


def test_a_missing_file_is_status_2():
    assert main(["diff", "gone.json", Version().save("new.json")]) == 2


def test_a_move_below_the_last_decimal_is_none_and_positions_are_shown_rounded(capsys):
    new = Version()
    new["gate"]["position"] = [5.26e-06, 1.0000115, 0]
    new["well"]["position"] = [9.000011568734352, 0, 2]
    main(["diff", Version().save("old.json"), new.save("new.json")])
    assert capsys.readouterr().out == 'Prop "Well": moved by [1, 0, 0] (a distance of 1), from [8, 0, 2] to [9, 0, 2]\n'


def test_an_empty_link_that_the_file_leaves_out_is_called_that(capsys):
    old, new = Version(), Version()
    old["gate"]["fields"]["key"] = None
    new["gate"]["fields"].pop("key", None)
    main(["diff", old.save("old.json"), new.save("new.json")])
    assert capsys.readouterr().out == 'Door "Gate": key, which is empty, is no longer in the file\n'
