"""What one export hands on to the next is what a first reading of its text would give."""

from dataclasses import replace
from pathlib import Path

import pytest

from levelsmith.core.model.level import Entity
from levelsmith.exporters import recent_files
from levelsmith.exporters.format import Source
from levelsmith.exporters.level_files import parse_level_file, read_level_file, render_level

from ....engine_scenes import OWN, copy_of

EDITS = [
    lambda it: [replace(it[0], position=(7, 8, 9)), *it[1:]],
    lambda it: [*it, Entity("eye", "camera", "Eye", (1, 2, 3))],
    lambda it: [it[0], *it[2:]],
    lambda it: [*it, replace(it[0], id="copy", name="Copy")],
    lambda it: [entity for entity in it if entity.kind != "camera"],
    lambda it: [*it[:-1], replace(it[-1], name="Last")],
]


def exported(base, entities):
    """Return the output, and the base of the next export."""
    path, project = base.source.path, base.source.project
    output = render_level(replace(base.level, entities=entities), base.format, base, path, project)
    source = Source(output.text, path, project)
    recent_files.note_export(source, [path])
    return output, recent_files.parsed(source, base.format)


@pytest.mark.parametrize("format", OWN)
def test_a_chain_of_exports_gives_what_single_ones_do(format, tmp_path):
    base = read_level_file(copy_of(format, tmp_path))
    for edit in EDITS:
        alone = parse_level_file(Source(base.source.text, base.source.path, base.source.project))
        assert base.level == alone.level
        expected, _ = exported(alone, edit(alone.level.entities))
        output, base = exported(base, edit(base.level.entities))
        assert (output.text, output.losses) == (expected.text, expected.losses)


def test_an_untouched_entry_is_not_read_again_and_keeps_its_warnings():
    path = Path("a.hvescn").absolute()
    entries = ("{name: a, components: {SceneRoot: {}}}", "name: A", "name: B", "components: {}")
    path.write_text("scene:\n  entities:\n" + "".join(f"  - {entry}\n" for entry in entries))
    base = read_level_file(path)
    first, second, nameless = base.level.entities
    output, base = exported(base, [replace(first, position=(1, 2, 3)), second, nameless])
    assert base.level.entities[1] is second
    assert any('"entities#3" has no name' in loss for loss in output.losses)
    output, _ = exported(base, base.level.entities[1:])
    assert any('"entities#2" has no name' in loss for loss in output.losses)
