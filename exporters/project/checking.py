"""Checks level files, each together with the others of its project."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...core.checks import Game, Problem, find_problems
from ...core.checks.findings import Finding
from ...core.checks.rule import ERROR, WARNING
from ...core.checks.running import listed_note, unreadable_note
from ...core.errors import DuplicateIdError, LevelError, ReadError
from ...core.files import git
from ...core.files.disk import absolute_path
from ...core.geometry.numbers import show
from ...core.model.level import Level
from ...core.project.notes import read_notes
from ...core.project.settings import PROJECT_FILE_NAME, Project
from ...core.project_file.loading import default_project, load_project, open_project_file
from ..comparing.unmerged import Unmerged
from ..editors.base import MapFile
from ..format import Format, LevelFile, in_scene
from ..glb.triangles import triangles_of
from ..level_files import level_files_of, levels_in
from ..native import NativeFormat
from .levels import level_paths, read_project_files

UNREADABLE = "unreadable"


@dataclass(frozen=True)
class FileProblem:
    problem: Problem
    file: Path
    line: int | None = None


@dataclass
class Report:
    checked: list[Path] = field(default_factory=list)
    problems: list[FileProblem] = field(default_factory=list)
    levels: list[Level] = field(default_factory=list)

    def add_unreadable(self, path: Path, error: LevelError) -> None:
        if isinstance(error, ReadError):
            path = Path(error.file or path)
        self.problems.append(FileProblem(unreadable(error, ""), path, getattr(error, "line", None)))


def unreadable(error: LevelError, title: str) -> Problem:
    """No project can make light of this one: nothing else in the file was checked."""
    code = "duplicate-id" if isinstance(error, DuplicateIdError) else UNREADABLE
    return Problem(code, ERROR, Finding(None, None, title, error.cause if isinstance(error, ReadError) else str(error)))


def is_foreign(format: Format) -> bool:
    return not isinstance(format, NativeFormat)


def check_paths(paths: Iterable[Path]) -> Report:
    """Check files and folders. A file's links are followed into its project, but only its own problems count."""
    report = Report()
    by_project: dict[Path | None, list[Path]] = {}
    for path in dict.fromkeys(map(absolute_path, paths)):
        try:
            by_project.setdefault(open_project_file(path), []).extend(level_files_of(path))
        except LevelError as error:
            report.add_unreadable(path, error)
    for project_file, group in by_project.items():
        try:
            project = load_project(project_file) if project_file else default_project()
        except LevelError as error:
            report.add_unreadable(project_file or Path(), error)
            continue
        since = len(report.checked), len(report.problems)
        first_level = len(report.levels)
        whole = (project.root, project.file, project.levels_folder)
        if any(path in whole for path in group):
            _check_together(project, [], report)
        for folder in [path for path in group if path.is_dir() and path not in whole]:
            try:
                _check_folder(project, folder, report)
            except ReadError as error:
                report.add_unreadable(folder, error)
        files = [path for path in group if not (path.is_dir() or path in whole or path in report.checked)]
        _check_one_by_one(project, files, report)
        _check_merged(project, report, since)
        report.problems += _notes(project, report.levels[first_level:], any(path in whole for path in group))
    report.problems = list({(found.problem.message, found.file): found for found in report.problems}.values())
    return report


def _notes(project: Project, levels: Sequence[Level], is_whole: bool) -> Iterator[FileProblem]:
    """A whole project's list also has the notes of levels that have no file."""
    found = read_notes(project.root)
    for note in found.readable:
        level = next((level for level in levels if note.is_in(level.name, [level.id])), None)
        if level or is_whole:
            name, space = (level.name, level.space) if level else (note.level, project.space)
            problem = listed_note(note, name, space)
            title = f'Level "{name}", at [{", ".join(map(show, problem.finding.point or ()))}]'
            yield FileProblem(replace(problem, finding=replace(problem.finding, title=title)), note.path)
    yield from (FileProblem(unreadable_note("", cause), path) for path, cause in found.errors.items())


def _check_merged(project: Project, report: Report, since: tuple[int, int]) -> None:
    """List the conflicts in the files that were just checked, or found unreadable, for as long as git has them."""
    unreadable = (found.file for found in report.problems[since[1] :] if found.problem.code == UNREADABLE)
    paths = {*report.checked[since[0] :], *unreadable}
    for folder in sorted(filter(git.is_in_repository, {path.parent for path in paths})):
        with suppress(git.GitError, OSError):  # Without git there is no merge under way.
            for file in Unmerged.among(folder, paths, project):
                report.problems += _conflicts(file)


def _conflicts(file: Unmerged) -> list[FileProblem]:
    by_hand = "edit the file and `git add` it"
    if file.former:
        by_hand = f"bring in by hand what one side changed in {file.former.name}, and `git rm` that"
    elif file.is_one_sided():
        by_hand = "bring in the other side's changes by hand. The file holds only one side's, so don't `git add` it yet"
    texts = [
        f"{conflict.text}. Choose Keep Mine or Take Theirs in Blender, or {by_hand}" for conflict in file.conflicts
    ]
    finish = f"Git has this file unmerged. Choose Finish Merge in Blender, or {by_hand}"
    findings = (Finding(None, None, "", text) for text in texts or [finish])
    return [FileProblem(Problem("merge-conflict", ERROR, finding), file.path) for finding in findings]


def _check_folder(project: Project, folder: Path, report: Report) -> None:
    """Check a folder that is no project's own. One that lies in no project is taken for a whole game."""
    listed = (level_paths(replace(project, root=folder, levels=name)) for name in (project.levels, "."))
    paths = next(filter(None, listed), [])
    found = read_project_files(replace(project, root=None), paths)
    if not found.files and not found.errors:
        cause = f"this folder holds neither level files nor a {PROJECT_FILE_NAME}"
        report.add_unreadable(folder, ReadError(cause))
    elif project.root:
        _check_one_by_one(project, [*dict.fromkeys(it.source.path for it in found.files), *found.errors], report)
    else:
        _check_together(project, paths, report)


def _check_together(project: Project, paths: Sequence[Path], report: Report) -> None:
    found = read_project_files(project, paths)
    for path, error in found.errors.items():
        report.add_unreadable(path, error)
    game = _game(project, found.files, is_whole=not found.errors)
    report.checked += [file.source.path for file in found.files]
    report.levels += [file.level for file in found.files]
    for problem in _naming_scenes(find_problems(game), found.files):
        report.problems.append(
            FileProblem(problem, game.files.get(problem.finding.level or "") or project.file or Path())
        )


def _check_one_by_one(project: Project, paths: Sequence[Path], report: Report) -> None:
    if not paths:
        return
    found = read_project_files(project)
    known = {file.source.path for file in found.files}
    given: list[LevelFile] = []
    for path in paths:
        try:
            if path.suffix.lower() == ".blend":
                raise ReadError("this is a .blend. Export it, and check its level files")
            given += [file for file in found.files if file.source.path == path] or levels_in(path, project)
        except LevelError as error:
            report.add_unreadable(path, error)
    game = None
    for file in given:
        path, name = file.source.path, file.level.name
        # A copy from outside the levels folder stands in for the level, and is no second one of that name.
        others = [other for other in found.files if other is not file and (path in known or other.level.name != name)]
        names = {name, *(other.level.name for other in others)}
        others += {other.level.name: other for other in given if other.level.name not in names}.values()
        own = file.source.project if isinstance(file, MapFile) else project
        game = _game(own, [file, *others], bool(project.root) and not found.errors, game)
        for loss in file.losses if isinstance(file, MapFile) else ():
            finding = Finding(None, None, "", loss)
            report.problems.append(FileProblem(Problem("not-carried-over", WARNING, finding), path))
        report.checked.append(path)
        report.levels.append(file.level)
        problems = _naming_scenes(find_problems(game, [name]), [file])
        report.problems += [FileProblem(problem, path) for problem in problems if problem.finding.level == name]


def _naming_scenes(problems: Iterable[Problem], files: Sequence[LevelFile]) -> Iterator[Problem]:
    scenes = {file.level.name for file in files if file.format.is_of_scene}
    for problem in problems:
        finding = problem.finding
        is_unclear = finding.level in scenes and finding.entity_id is not None
        title = in_scene(finding.title, finding.level or "") if is_unclear else finding.title
        yield replace(problem, finding=replace(finding, title=title))


def _game(project: Project, files: Sequence[LevelFile], is_whole: bool, earlier: Game | None = None) -> Game:
    paths = {file.level.name: file.source.path for file in reversed(files)}
    foreign = {file.level.name: file.format.family for file in files if is_foreign(file.format)}
    return Game(project, [file.level for file in files], is_whole, paths, earlier, foreign, triangles_of)
