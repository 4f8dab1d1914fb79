"""Draw a level from above, or a project's folder as a graph of its levels, as an SVG."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.errors import suggest
from ...core.files.disk import write_atomically
from ...core.maps.level_map import LevelMap
from ...core.maps.project_map import draw_project
from ...exporters.editors.base import losses_of
from ...exporters.level_files import levels_in
from ..paths import is_folder_or_project, levels_of_folder
from ..reporting import DONE, CallError, warn


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", type=Path, help="a level file, or a project's folder")
    parser.add_argument("-o", "--output", metavar="FILE.svg", type=Path, required=True, help="the picture to write")
    parser.add_argument("--level", metavar="NAME", help="which level of an LDtk project, in place of their graph")


def run(arguments: Namespace) -> int:
    path, status = arguments.path, DONE
    if arguments.output.suffix.lower() != ".svg":
        raise CallError(f"{arguments.output} is not the name of an SVG")
    if is_folder_or_project(path):
        picture, status = _project_map(path)
    else:
        picture = _file_map(path, arguments.level)
    write_atomically(arguments.output, picture.encode())
    print(f"wrote {arguments.output}")
    return status


def _file_map(path: Path, name: str | None) -> str:
    files = levels_in(path)
    levels = {file.level.name: file.level for file in files}
    if name is not None and name not in levels:
        raise CallError(f'{path} has no level "{name}". {suggest(name, levels)}')
    for loss in losses_of(files):
        warn(loss)
    if name is None and len(files) > 1:
        return draw_project(list(levels.values()), None, path.stem)
    return LevelMap(files[0].level if name is None else levels[name], files[0].source.project).drawn()


def _project_map(path: Path) -> tuple[str, int]:
    project, files, status = levels_of_folder(path)
    assert project.root
    return draw_project([file.level for file in files], project.start, project.root.name), status
