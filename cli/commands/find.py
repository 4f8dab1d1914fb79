"""List the entities that match a search, such as "health>50 kind:enemy", in a level file or a whole project."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from ...core.model.query import Query, Searchable, words_of
from ...core.values import Values, spell
from ...core.wording import counted
from ...exporters.format import LevelFile
from ...exporters.level_files import levels_in
from ..paths import is_folder_or_project, levels_of_folder, shown_path
from ..reporting import DONE, NOT_DONE, blaming_the_call


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("query", metavar="QUERY", help="words and conditions, in quotes")
    parser.add_argument(
        "path", metavar="PATH", nargs="?", type=Path, default=Path(), help="a level file, or a project's folder"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON list, for tools")


def run(arguments: Namespace) -> int:
    with blaming_the_call():
        query = Query.parse(arguments.query)
    path, status = arguments.path, DONE
    if is_folder_or_project(path):
        _, files, status = levels_of_folder(path)
    else:
        files = levels_in(path)
    found = [(file, subject) for file in files for subject in _matches(query, file)]
    keys = [key for key in query.keys if key.lower() not in ("name", "kind", "id", "level")]
    if arguments.json:
        print(json.dumps([_as_data(file, subject, keys) for file, subject in found], indent=2))
    else:
        for file, subject in found:
            entity, values = subject.entity, "".join(f"  {key}: {subject.text_at(key)}" for key in keys)
            print(f"{shown_path(file.source.path)}: {entity.kind} {spell(entity.name)} ({entity.id}){values}")
        print(f"{counted(len(found), 'entity', 'entities')} in {counted(len(files), 'level')}")
    return status or (DONE if found else NOT_DONE)


def _matches(query: Query, file: LevelFile) -> Iterator[Searchable]:
    level = file.level
    project = file.source.project.in_space(level.space)
    for entity in level.entities:
        subject = Searchable(entity, level.name, project.kind(entity.kind))
        if query.has_its_words_in(words_of(entity)) and query.holds_for(subject):
            yield subject


def _as_data(file: LevelFile, subject: Searchable, keys: list[str]) -> Values:
    entity = subject.entity
    return {
        "file": shown_path(file.source.path),
        "level": subject.level_name,
        "id": entity.id,
        "kind": entity.kind,
        "name": entity.name,
        "position": list(entity.position),
        "values": {key: subject.values_at(key) for key in keys},
    }
