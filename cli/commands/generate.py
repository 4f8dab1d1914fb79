"""Write a loader for the project's levels, in the game's language."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.errors import LevelError, ReadError
from ...core.project.sections.loaders import LANGUAGES
from ...core.project.settings import Project
from ...core.project_file.loading import project_for
from ...exporters.loaders.generating import Loader, format_warning, listed_loaders, loader_for
from ..reporting import DONE, NOT_DONE, CallError, fail, note, warn


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="PROJECT", type=Path, nargs="?", default=Path(), help="the project's folder")
    parser.add_argument("--language", choices=LANGUAGES, help="default: the loaders that the project file lists")
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, help="the folder for the loader's file")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")


def run(arguments: Namespace) -> int:
    if not arguments.folder.exists():
        raise ReadError("there is no such folder", file=arguments.folder)
    project = project_for(arguments.folder)
    loaders = _chosen(project, arguments.language, arguments.output)
    if project.root is None:
        note("There is no project file here, so the loader has the built-in kinds only")
    if warning := format_warning(project):
        warn(warning)
    return max([_generate(loader, arguments.check) for loader in loaders])


def _chosen(project: Project, language: str | None, output: Path | None) -> list[Loader]:
    if output and not language:
        raise CallError(f"-o needs --language, which is one of {', '.join(LANGUAGES)}")
    if output and language:
        return [loader_for(project, language, output)]
    if listed := listed_loaders(project, language):
        return listed
    raise CallError("Give --language and -o, or list the loader under [[loaders]] in the project file")


def _generate(loader: Loader, is_check: bool) -> int:
    try:
        is_stale = not loader.is_fresh() if is_check else loader.write()
    except LevelError as error:
        return fail(error)
    print(f"{('stale' if is_check else 'wrote') if is_stale else 'up to date'} {loader.path}")
    return NOT_DONE if is_check and is_stale else DONE
