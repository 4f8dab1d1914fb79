"""Writes a scene file, reads it through a layout, and edits it as an export would."""

import json
import tomllib
from dataclasses import replace
from pathlib import Path

from levelsmith.cli import main
from levelsmith.exporters.level_files import read_level_file, render_level


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((content if isinstance(content, str) else json.dumps(content, indent=1)).encode())
    return path


def project_file():
    return tomllib.loads(Path("levelsmith.toml").read_text(encoding="utf-8"))


def detected(content, name="town.json"):
    assert main(["detect", str(write(name, content))]) == 0
    return Scene(read_level_file(Path(name).absolute()))


class Scene:
    """Each edit starts from the file as it was read, and returns the `Output`."""

    def __init__(self, file):
        self.file, self.entities = file, file.level.entities
        self.text = file.source.text.content
        self.names = [entity.name for entity in self.entities]

    def __getitem__(self, name):
        return self.entities[self.names.index(name)]

    def written(self, entities):
        file = self.file
        level = replace(file.level, entities=entities)
        return render_level(level, file.format, file, file.source.path, file.source.project)

    def changed(self, name, **attributes):
        return self.written([replace(it, **attributes) if it is self[name] else it for it in self.entities])

    def added(self, *entities):
        return self.written([*self.entities, *entities])

    def copied(self, name):
        return self.added(replace(self[name], id="copy0001", name="Copy"))

    def deleted(self, name):
        gone = self[name]
        others = (entity for entity in self.entities if entity is not gone)
        return self.written([replace(it, parent=gone.parent) if it.parent == gone.id else it for it in others])


def data_of(output):
    return json.loads(output.text.content)
