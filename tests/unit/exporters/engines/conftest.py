from dataclasses import replace
from pathlib import Path

import pytest

from levelsmith.core.model.level import Level
from levelsmith.core.project_file.loading import project_for
from levelsmith.exporters.formats import format_named
from levelsmith.exporters.level_files import read_level_file, render_level


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def fresh():
    """Write some entities as a new level. Return the file's data, and the warnings."""

    def write(format_name, *entities, path="town"):
        project = project_for(Path.cwd())
        format = format_named(format_name, project)
        level = Level("level001", "town", project.space, entities=list(entities))
        output = render_level(level, format, None, Path(path).absolute(), project)
        return format.syntax.parse(output.text.content).data, output.losses

    return write


@pytest.fixture
def edit():
    """Replace attributes of one entity of a file. Return the output."""

    def change(path, id, **attributes):
        file = read_level_file(Path(path))
        entities = [replace(entity, **attributes) if entity.id == id else entity for entity in file.level.entities]
        return render_level(replace(file.level, entities=entities), file.format, file, Path(path), file.source.project)

    return change
