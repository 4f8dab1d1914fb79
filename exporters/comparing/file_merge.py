"""Merges three versions of a level's file. The result is our text with their changes spliced in."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace

from ...core.bulk import without_garbage_collection
from ...core.comparing.parts import Speaker
from ...core.comparing.three_way import Conflict
from ...core.errors import NewerVersionError, ReadError
from ...core.files.disk import Text
from ...core.model.level import Level
from ...core.model.places import ABSENT
from ...core.values import Raw
from ..format import LevelFile, common_format, in_scene
from ..level_files import has_own_id, render_level
from ..native import NativeFormat
from ..syntax import YAML, Syntax
from .agreement import Agreement, clashing_ids, renumbered
from .data_merge import DataMerge
from .places import Directory, Place
from .texts import with_text_of
from .version import Version

REGISTRIES = {".hvereg": YAML}
"""The files that an export writes besides the level, and that each side therefore adds to."""
WHOLE_FILE = "whole file"
_COMMENTS = Conflict("comments", "The comments", "changed a line", "changed a comment on that line")


@dataclass(frozen=True)
class MergedFile:
    text: Text
    conflicts: list[Conflict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _InLevel:
    """The keys of conflicts in one of a file's levels."""

    index: int
    keys: Container[str]

    def __contains__(self, key: object) -> bool:
        return f"{self.index}: {key}" in self.keys


@without_garbage_collection()
def merge_versions(base: Version | None, ours: Version, theirs: Version, for_them: Container[str] = ()) -> MergedFile:
    """Each conflict goes to our side, unless its key is in `for_them`. At least one version must hold a level."""
    versions = [version for version in (ours, theirs, base) if version]
    syntax = next((version.syntax for version in versions if version.files), None)
    for version in versions:
        if version.error and not _is_data(version, syntax):
            raise version.error
    if base and base.source.text == ours.source.text:
        return MergedFile(theirs.source.text)
    if base and _are_different_levels(base, ours, theirs):
        names = " and ".join(f'"{version.files[0].level.name}"' for version in (ours, theirs))
        conflict = whole_file_conflict(f"The whole file, in which git has paired the different levels {names}")
        return MergedFile((theirs if WHOLE_FILE in for_them else ours).source.text, [conflict])
    formats = {version.files[0].format.label for version in versions if version.files}
    if syntax is None or len(formats) > 1:
        if error := next((version.error for version in versions if version.error), None):
            raise error
        return _merge_by_meaning(base, ours, theirs, ours.files[0], for_them)
    if all(version.files and isinstance(version.files[0].format, NativeFormat) for version in versions):
        return _with_their_text(
            _merge_native(base, ours, theirs, syntax, for_them), base, ours, theirs, syntax, for_them
        )
    return _merge_by_data(base, ours, theirs, syntax, for_them)


def merge_registries(base: Version | None, ours: Version | None, theirs: Version | None) -> bytes | None:
    """Merge an engine's list of assets as data. Return None for any other file, and at a conflict."""
    syntax = ours and REGISTRIES.get(ours.source.path.suffix.lower())
    if not (ours and theirs and syntax) or not all(_is_data(it, syntax) for it in (base, ours, theirs) if it):
        return None
    root = root_of([ours])
    merge = DataMerge()
    old, here, there = _data_of([base, ours, theirs], syntax)
    text = replace(ours.source.text, content=ours.document(syntax).patched(merge.merged(old, here, there, root)))
    merged = _with_their_text(MergedFile(text, merge.conflicts), base, ours, theirs, syntax, ())
    return None if merged.conflicts else merged.text.encode()


def whole_file_conflict(title: str, ours: str = "edited it", theirs: str = "edited it") -> Conflict:
    return Conflict(WHOLE_FILE, title, ours, theirs)


def root_of(versions: Sequence[Version]) -> Place:
    first, levels = versions[0], [file.level for version in versions for file in version.files]
    whole = Directory(levels, Speaker(first.source.project, *(levels or [Level("", "")])))
    if not (first.syntax and any(len(version.files) > 1 for version in versions)):
        return Place(whole, "The level")
    for index, file in enumerate(first.files):
        twins = [(it, at) for it in versions if (at := it.position_of(first, index)) is not None]
        levels = [version.files[at].level for version, at in twins]
        directory = Directory(levels, Speaker(first.source.project, *levels), index, file.level.name)
        whole.scenes |= {id(version.data_of(at, first.syntax)): directory for version, at in twins}
    return Place(whole, "The file")


def _are_different_levels(base: Version, ours: Version, theirs: Version) -> bool:
    """Git finds a renamed file by likeness, so among similar levels it can pick the wrong one."""
    if not all(len(version.files) == 1 and has_own_id(version.files[0]) for version in (base, ours, theirs)):
        return False
    here, there = ours.files[0].level, theirs.files[0].level
    return base.source.text != theirs.source.text and here.id != there.id and here.name != there.name


def _is_data(version: Version, syntax: Syntax | None) -> bool:
    """A version that our project can't read as a level may be one for theirs."""
    if syntax is None or isinstance(version.error, NewerVersionError):
        return False
    try:
        return isinstance(version.document(syntax).data, dict | list)
    except ReadError:
        return False


def _merge_by_meaning(
    base: Version | None, ours: Version, theirs: Version, target: LevelFile, for_them: Container[str]
) -> MergedFile:
    here, there, project = ours.files[0], theirs.files[0], ours.source.project
    format = common_format([version.files[0] for version in (base, ours, theirs) if version])
    before = base.files[0].level if base else _empty(here.level)
    merged = format.merge_levels(before, here.level, there.level, project, for_them)
    output = render_level(merged.level, target.format, target, ours.source.path, project)
    # A format also warns of unfinished work, such as a missing camera. A side may have had that already.
    known = {warning for side in (here, there) for warning in _warnings(side)} if output.losses else set()
    lost = [loss for loss in output.losses if loss not in known]
    conflicts = [whole_file_conflict(f"The whole file ({loss})") for loss in lost[:1]]
    is_theirs = lost and WHOLE_FILE in for_them
    return MergedFile(theirs.source.text if is_theirs else output.text, merged.conflicts + conflicts, lost[1:])


def _merge_native(
    base: Version | None, ours: Version, theirs: Version, syntax: Syntax, for_them: Container[str]
) -> MergedFile:
    """The level holds all of such a file's values. Only the data knows which keys are left out."""
    old, here, there = _data_of([base, ours, theirs], syntax)
    old, there = {**(old if base else {}), "layers": None}, {**there, "layers": None}  # Those are merged by cell.
    if base:  # What they deleted may yet stay, so it keeps its text until the levels are merged.
        remaining = {entity.id for entity in theirs.files[0].level.entities}
        stored = zip(base.files[0].level.entities, old.get("entities") or (), strict=True)
        old["entities"] = [data for entity, data in stored if entity.id in remaining]
    keyed = ours.with_data(DataMerge().merged(old, here, there, root_of([ours])), syntax)
    return _merge_by_meaning(base, ours, theirs, (keyed.files or ours.files)[0], for_them)


def _merge_by_data(
    base: Version | None, ours: Version, theirs: Version, syntax: Syntax, for_them: Container[str]
) -> MergedFile:
    given, notes = (ours, theirs), []
    agreements: dict[int, Agreement] = {}
    for index in range(len(ours.files)) if not (base and base.error) else ():
        was, at = base.position_of(ours, index) if base else None, theirs.position_of(ours, index)
        if at is None:
            continue
        level = ours.files[index].level
        before = _empty(level) if base is None or was is None else base.files[was].level
        if ids := clashing_ids(before, level, theirs.files[at].level):
            theirs = renumbered(theirs, at, ids, syntax)
            notes += [f"both sides gave a new entity the id {old}, so theirs is now {new}" for old, new in ids.items()]
        own = _InLevel(index, for_them)
        agreement = agreements[index] = Agreement([before, level, theirs.files[at].level], ours.source.project, own)
        old, here, there = agreement.levels()
        base = base if base is None or was is None else base.with_level(was, old)
        ours, theirs = ours.with_level(index, here), theirs.with_level(at, there)

    root = root_of([version for version in (ours, theirs, base) if version])
    placed = {(index, id) for index, agreement in agreements.items() for id in agreement.placed()}
    merge = DataMerge(for_them, placed)
    old_data, our_data, their_data = _data_of([base, ours, theirs], syntax)
    merged = ours.with_data(merge.merged(old_data, our_data, their_data, root), syntax)
    if merged.error and not (ours.error or theirs.error):
        conflict = whole_file_conflict(f"The whole file, which would be unreadable if merged ({merged.error.cause})")
        return MergedFile(given[WHOLE_FILE in for_them].source.text, [conflict])
    conflicts = []
    for index, agreement in agreements.items():
        clashed = {id for level, id in merge.clashed if level == index}
        scene = ours.files[index].level.name if len(ours.files) > 1 else ""
        conflicts += [
            replace(it, key=f"{index}: {it.key}", title=in_scene(it.title, scene), scene=scene)
            for it in agreement.conflicts(clashed)
        ]
        if (at := merged.position_of(ours, index)) is not None:
            merged = merged.with_level(at, agreement.mended(merged.files[at].level, clashed))
    result = MergedFile(merged.source.text, conflicts + merge.conflicts, notes)
    return _with_their_text(result, base, ours, theirs, syntax, for_them)


def _with_their_text(
    merged: MergedFile, base: Version | None, ours: Version, theirs: Version, syntax: Syntax, for_them: Container[str]
) -> MergedFile:
    old = base.document(syntax) if base else None
    content, is_whole = with_text_of(theirs.document(syntax), old, merged.text.content, syntax)
    if not is_whole and _COMMENTS.key in for_them:
        on_their_text = theirs.document(syntax).patched(syntax.parse(content).data)
        content, _ = with_text_of(ours.document(syntax), old, on_their_text, syntax)
    conflicts = merged.conflicts if is_whole else [*merged.conflicts, _COMMENTS]
    return replace(merged, text=replace(merged.text, content=content), conflicts=conflicts)


def _data_of(versions: Sequence[Version | None], syntax: Syntax) -> list[Raw]:
    return [version.document(syntax).data if version else ABSENT for version in versions]


def _warnings(file: LevelFile) -> tuple[str, ...]:
    return render_level(file.level, file.format, file, file.source.path, file.source.project).losses


def _empty(level: Level) -> Level:
    return Level(level.id, level.name, level.space)
