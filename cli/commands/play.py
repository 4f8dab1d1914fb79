"""Build the game and start it in a level, with the project's [commands]. No Blender is needed."""

import sys
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.errors import LevelError, suggest
from ...core.launching.approvals import Approval
from ...core.launching.launch import Launch, Start, Status, start_position
from ...core.project.settings import PROJECT_FILE_NAME, Project
from ...core.project_file.loading import project_for
from ...exporters.format import LevelFile
from ...exporters.project.levels import read_project_files
from ..reporting import DONE, CallError

_POLL_SECONDS = 0.05


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "level", metavar="LEVEL", nargs="?", help="a level's name or file; by default the project's start level"
    )
    parser.add_argument("--trust", action="store_true", help="approve the project's commands as they are now")


def run(arguments: Namespace) -> int:
    path = Path(arguments.level).absolute() if arguments.level and Path(arguments.level).is_file() else None
    project = project_for(path or Path.cwd())
    if project.root is None:
        raise CallError(f"There is no {PROJECT_FILE_NAME} in or above {path.parent if path else Path.cwd()}")
    file = _level_file(project, arguments.level or project.start, path)
    approval = Approval.needed_for(project)
    if not approval.is_given:
        _ask_for(approval, arguments.trust)
    launch = Launch(approval, Start(file.level.name, file.source.path, start_position(file.level, project)), log=None)
    try:
        _see_out(launch)
    except KeyboardInterrupt:
        launch.stop()
        _see_out(launch)
        raise
    finally:
        launch.kill()
    if launch.status is Status.FAILED:
        raise LevelError(launch.message)
    return DONE


def _level_file(project: Project, name: str | None, path: Path | None) -> LevelFile:
    found = read_project_files(project, [path] if path else [])
    by_name = {file.level.name: file for file in found.files}
    if name is None and len(found.files) == 1:
        return found.files[0]
    if name is None:
        raise CallError(f"Name a level, as the project has no start level. {suggest('', by_name)}")
    if file := next((file for file in found.files if file.source.path == path), by_name.get(name)):
        return file
    if error := next((error for at, error in found.errors.items() if at == path or at.stem == name), None):
        raise error
    raise CallError(f'No level "{name}" has been exported. {suggest(name, by_name)}')


def _ask_for(approval: Approval, is_trusted: bool) -> None:
    print(f"The project in {approval.root} runs these commands:", *approval.shown(), sep="\n  ", flush=True)
    if not (is_trusted or _user_agrees()):
        raise LevelError("Nothing was run. If you trust the project, approve its commands with --trust")
    approval.give()


def _user_agrees() -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    print("They can do anything that you can. Run them, now and from now on? [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _see_out(launch: Launch) -> None:
    while launch.advance():
        time.sleep(_POLL_SECONDS)
