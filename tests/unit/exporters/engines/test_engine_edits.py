"""What holds for every engine's format: unedited files keep their bytes, and an edit changes only its entity."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from levelsmith.cli import main
from levelsmith.core.edits.relabelling import list_name, relabelled
from levelsmith.core.files.disk import Text
from levelsmith.core.geometry import rotations
from levelsmith.core.geometry.numbers import round_lengths, round_rotation
from levelsmith.core.model.level import Entity, Level
from levelsmith.core.project_file.loading import default_project
from levelsmith.core.vectors import add
from levelsmith.exporters.format import Source
from levelsmith.exporters.formats import format_named
from levelsmith.exporters.level_files import parse_level_file, read_level_file, render_level

from ....engine_scenes import OWN, all_scenes, copy_of

LENGTHS = st.integers(-100_000, 100_000).map(lambda number: number / 1000)
ANGLES = st.floats(-3.1, 3.1)
EDITS = st.one_of(
    st.tuples(st.just("move"), st.tuples(LENGTHS, LENGTHS, LENGTHS)),
    st.tuples(st.just("turn"), st.tuples(ANGLES, ANGLES, ANGLES)),
    st.tuples(st.just("scale"), st.sampled_from([0.5, 1.25, 3])),
    st.tuples(st.just("rename"), st.text(st.characters(codec="utf-8", exclude_characters="#\0"), min_size=1)),
    st.tuples(st.just("extra"), st.one_of(LENGTHS, st.booleans(), st.sampled_from(["on", "// no", "a: b"]))),
    st.tuples(st.just("delete"), st.none()),
    st.tuples(st.just("add"), st.sampled_from(["door", "trigger", "spawner", "collider"])),
)


@pytest.mark.parametrize(("format", "scene"), all_scenes())
@pytest.mark.parametrize("as_on_windows", [False, True])
def test_convert_gives_the_same_bytes(format, scene, as_on_windows, tmp_path):
    content = scene.read_bytes()
    content = b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n") if as_on_windows else content
    (tmp_path / scene.name).write_bytes(content)
    source = tmp_path / scene.name if as_on_windows else scene
    assert main(["convert", str(source), "-o", str(tmp_path / "out"), "--format", format]) == 0
    assert {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()} == {scene.name: content}


@pytest.mark.parametrize(("format", "scene"), all_scenes())
def test_a_level_survives_levelsmiths_own_format(format, scene, tmp_path):
    assert main(["convert", str(scene), "-o", str(tmp_path / "json"), "--format", "json"]) == 0
    assert main(["convert", str(*(tmp_path / "json").iterdir()), "-o", str(tmp_path / "out"), "--format", format]) == 0
    before, after = (read_level_file(path).level for path in (scene, *(tmp_path / "out").iterdir()))
    assert after.extras.items() >= before.extras.items()
    for old, new in zip(before.entities, after.entities, strict=True):
        assert (new.name, new.kind, new.tags, new.extras) == (old.name, old.kind, old.tags, old.extras)
        assert new.position == pytest.approx(old.position, abs=1e-3)
        assert new.components.keys() >= old.components.keys()


@pytest.mark.parametrize(("format", "folder"), [("pvg", "assets/scenes"), ("helios", ".")])
def test_a_sound_scene_checks_clean_in_its_preset(format, folder, capsys):
    assert main(["new", ".", "--preset", format]) == 0
    scene = copy_of(format, Path(folder))
    scene.write_text(scene.read_text().replace("entity = 2", "entity = Bird"))
    assert main(["check", str(scene)]) == 0
    assert "No problems" in capsys.readouterr().out


def edited(level, index, action, value):
    """Return the level after an edit as Blender would make it, where children move with their parent."""
    entities, entity = list(level.entities), level.entities[index]
    if action == "add":
        return replace(level, entities=[*entities, Entity("zz", value, "New", (1, 2, 3))])
    if action == "delete":
        return replace(level, entities=entities[:index] + entities[index + 1 :])
    if action == "move":
        for at, other in enumerate(entities):
            if entity.id in (other.id, other.parent):
                entities[at] = replace(other, position=tuple(round_lengths(add(other.position, value))))
    elif action == "turn":
        entities[index] = replace(entity, rotation=round_rotation(rotations.from_euler(value)))
    elif action == "scale":
        entities[index] = replace(entity, scale=tuple(part * value for part in entity.scale))
    elif action == "rename":
        entities[index] = replace(entity, name=f"{value}!")
    else:
        entities[index] = replace(entity, extras=entity.extras | {"remark": value})
    return replace(level, entities=entities)


def texts_of(file):
    """Return the exact text of each entity's entry, and the rest of the file without blanks and commas."""
    document = file.source.document(file.format.syntax)
    data = [entry.data for entry in file.format.reading(file.source).entries]
    spans, pending = {}, [document.root]
    while pending:
        entry = pending.pop()
        if any(entry.value is item for item in data):
            spans[id(entry.value)] = (entry.start, entry.end)
        elif container := document.inside(entry):
            pending += container.entries
    rest = document.text
    for start, end in sorted(spans.values(), reverse=True):
        rest = rest[:start] + rest[end:]
    return [document.text[slice(*spans[id(item)])] for item in data], rest


@pytest.mark.parametrize(("format", "scene"), all_scenes())
@settings(max_examples=40)
@given(pick=st.integers(0, 1000), edit=EDITS)
def test_a_random_edit_changes_only_its_entity(format, scene, pick, edit):
    file, (action, value) = read_level_file(scene), edit
    index = pick % len(file.level.entities)
    target = file.level.entities[index]
    level = edited(file.level, index, action, value)
    output = render_level(level, file.format, file, scene, file.source.project)
    new = parse_level_file(Source(output.text, scene, file.source.project))
    (old_texts, old_rest), (new_texts, new_rest) = texts_of(file), texts_of(new)

    texts = dict(zip((entity.id for entity in new.level.entities), new_texts, strict=True))
    assert len(texts) == len(level.entities)
    for entity, text in zip(file.level.entities, old_texts, strict=True):
        follows = action in ("rename", "delete") and any(ref["entity"] == target.id for _, ref in entity.refs())
        if not follows and (entity is not target or action == "add"):
            assert texts[output.ids[entity.id]] == text
    if action not in ("add", "delete"):
        assert new_rest == old_rest

    result = {entity.id: entity for entity in new.level.entities}.get(output.ids.get(target.id))
    is_reported = any(target.name in loss for loss in output.losses)
    if action == "move" and not is_reported:
        assert result.position == pytest.approx(level.entities[index].position, abs=5e-3)
    elif action == "rename" and not (format == "pvg" and list_name(target)):
        assert result.name == f"{value}!"
    elif action == "extra":
        assert result.extras["remark"] == value


@pytest.mark.parametrize("format", OWN)
def test_a_cut_off_file_gets_its_own_syntaxs_error(format, tmp_path, capsys):
    text = OWN[format].read_text("utf-8")
    cut = text[: text.index("[", len(text) // 2) + 2]
    (path := tmp_path / OWN[format].name).write_text(cut, "utf-8")
    assert main(["convert", str(path), "-o", str(tmp_path / "out"), "--format", "json"]) == 2
    lines = cut.count("\n") + 1
    assert any(f"{path}, line {line}" in error for error in [capsys.readouterr().err] for line in (lines, lines + 1))


def test_yaml_that_cannot_be_patched_says_that_its_comments_are_lost(monkeypatch):
    text = "levelsmith: 1  # Mine.\nname: town\nnote: |\n  text\nentities: []\n"
    file = parse_level_file(Source(Text(text), Path("town.yaml"), read_level_file(OWN["pvg"]).source.project))
    # No text is known that defeats every attempt, so the attempts are taken away.
    monkeypatch.setattr(type(file.source.document(file.format.syntax)), "_attempts", lambda *_: iter(()))
    output = render_level(replace(file.level, name="city"), file.format, file, file.source.path, file.source.project)
    assert "name: city" in output.text.content
    assert ["comments" in loss for loss in output.losses] == [True]


@pytest.mark.parametrize("format", OWN)
def test_only_the_edited_entry_is_written_again(format, monkeypatch):
    """A door has more in Blender than an engine's file can hold, so it never equals what is read back."""
    format, project, path = format_named(format), default_project(), Path("town").absolute()
    doors = [
        Entity(name, "door", name, (x, 0, 0), scale=(2, 2, 2), fields={"one_way": True}) for x, name in enumerate("ABC")
    ]

    def export(base):
        output = render_level(Level("town", "town", entities=doors), format, base, path, project)
        return format.level_file_of(Source(output.text, path, project)), output.losses

    first, first_losses = export(None)
    doors[1] = replace(doors[1], position=(7, 0, 0))
    edited_ids, entry = [], type(format).entry
    monkeypatch.setattr(type(format), "entry", lambda *given: edited_ids.append(given[1].was.id) or entry(*given))
    _, losses = export(first)
    assert (edited_ids, losses) == (["B"], first_losses)


@pytest.mark.parametrize("format", OWN)
@settings(max_examples=15)
@given(edits=st.lists(st.tuples(st.integers(0, 1000), EDITS), min_size=3, max_size=3))
def test_what_is_remembered_of_earlier_versions_changes_no_result(format, edits):
    file = read_level_file(OWN[format])
    level, path, project = file.level, file.source.path, file.source.project
    for pick, (action, value) in edits:
        level = edited(level, pick % len(level.entities), action, value)
        output = render_level(level, file.format, file, path, project)
        # Nothing is remembered from one project to another.
        cold = parse_level_file(Source(file.source.text, path, replace(project)))
        assert output == render_level(level, cold.format, cold, path, cold.source.project)
        level, file = relabelled(level, output.ids), parse_level_file(Source(output.text, path, project))
        assert file.level == parse_level_file(Source(output.text, path, replace(project))).level


def test_an_entry_with_the_same_text_may_mean_something_else():
    def read(text):
        return parse_level_file(Source(Text(text), Path("town.hvescn"), default_project()))

    head = "at: &at [1, 0, 0]\nscene:\n  entities:\n"
    entries = "  - {name: A, components: {Transform: {position: *at}}}\n  - {components: {}}\n"
    first, second = read(head + entries), read(head.replace("[1", "[2") + "  - {name: B}\n" + entries)
    assert [(it.name, it.position[0]) for it in first.level.entities] == [("A", 1), ("entities#1", 0)]
    assert [(it.name, it.position[0]) for it in second.level.entities] == [("B", 0), ("A", 2), ("entities#2", 0)]
