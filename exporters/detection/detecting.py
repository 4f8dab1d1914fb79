"""From some files to all that was found in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import ReadError
from ...core.files.disk import Text, absolute_path, read_text
from ...core.geometry.space import Space
from ...core.names import folded
from ...core.project.layouts import join_keys
from ...core.values import Raw, RawMap
from ..engines.layouts.format import SYNTAXES
from ..engines.layouts.tree import members
from .containers import Found, find_containers
from .kinds import other_kinds_of
from .lists import DetectedList, detect_list
from .signs import Findings, as_one_word, is_collection
from .space import space_of
from .survey import Survey

_NO_ENTITIES = (
    "no entities were found in it: there is no list or map of things that have a position, a translation or a matrix. "
    "If it is a scene, describe its layout by hand"
)
_STARTS_LIKE_JSON = re.compile(r"\s*([{\[]|/[/*]|[^\n:]*(=|default)\s*[{\[])")
"""With a bracket, with a comment, or as a script that gives a literal a name."""
_LEVEL_NAME_WORDS = ("name", "title", "scene", "scenename", "levelname")


@dataclass(frozen=True)
class Choices:
    """What a file can't say for certain."""

    up: str
    handedness: str
    units_per_meter: float
    angles: str
    euler_order: str

    @property
    def space(self) -> Space:
        return Space(self.up, self.handedness, self.units_per_meter)


@dataclass(frozen=True)
class Detection:
    texts: dict[Path, Text]
    head: Findings
    """The keys of `[formats.NAME]`, but for those that follow from the choices."""
    lists: list[DetectedList]
    added_list: Findings | None
    """For props, doors and the like, if the files' own lists are each of one kind."""
    components: dict[str, RawMap]
    choices: Choices
    """The best guesses."""
    reasons: dict[str, str]
    """Why each was made, by its name. One that has no bearing on the files is not here, nor one that they settle."""
    has_angles: bool
    has_euler_angles: bool

    @property
    def home(self) -> Path:
        """The folder for a new project: the nearest that holds both the files and their models."""
        folders = [path.parent for path in self.texts]
        folders += (Path(it.models.asset.folder) for it in self.lists if it.models and it.models.found)
        above = next(iter(self.texts)).parents
        return next((home for home in above if all(folder.is_relative_to(home) for folder in folders)), above[0])


def detect(paths: Sequence[Path]) -> Detection:
    """Raise `ReadError` if a file can't be parsed, or if none has entities."""
    texts = {path: read_text(path) for path in map(absolute_path, paths)}
    first = next(iter(texts))
    syntax, documents = _parsed(texts)
    found = find_containers(documents)
    if not found.surveys:
        raise ReadError(_NO_ENTITIES, file=first)
    try:
        lists = [detect_list(survey, found.roots, first, SYNTAXES[syntax]) for survey in found.surveys]
    except ReadError as error:
        raise error.in_file(first) from None
    lists.sort(key=lambda it: (not it.is_general, not it.takes_props))  # New things go into the first.
    components = {name: fields for it in reversed(lists) for name, fields in it.components.items()}
    space, reasons = space_of([it.transform for it in lists], found.roots)
    units = {it.transform.angles for it in lists} - {""}
    has_euler_angles = any(it.findings.keys.get("rotations") == "euler" for it in lists)
    if units == {"unknown"}:
        reasons["angles"] = "nothing is turned"
    elif units and not any(it.transform.names_its_unit for it in lists):
        reasons["angles"] = "their sizes suggest it"
    if has_euler_angles:
        reasons["euler_order"] = "no file says so"
    angles = "radians" if units - {"unknown"} == {"radians"} else "degrees"
    choices = Choices(space.up, space.handedness, space.units_per_meter, angles, "XYZ")
    added = None if lists[0].takes_props else _added_list(found.roots)
    head = _head(list(texts), syntax, found, lists) | other_kinds_of(Survey((), []) if added else lists[0].survey)
    return Detection(texts, head, lists, added, components, choices, reasons, bool(units), has_euler_angles)


def _added_list(scenes: list[Raw]) -> Findings:
    is_taken = any("entities" in scene for scene in scenes)
    found, path = Findings(), "levelsmith_entities" if is_taken else "entities"
    found.add("kind", "prop")
    found.add("path", path, "The engine has no list for things of any kind, so they get one of their own.")
    found.keys |= {key: key for key in ("name", "position", "rotation", "scale")}
    found.add("rotations", "xyzw", "A quaternion.")
    found.assumed.append(f'the engine will load a new list "{path}", since it has none for props, doors and the like')
    return found


def _parsed(texts: dict[Path, Text]) -> tuple[str, list[Raw]]:
    """Return the strictest syntax that reads all the files, and their data."""
    first, text = next(iter(texts.items()))
    if first.suffix.lower() in (".yaml", ".yml"):
        names = ["yaml"]
    else:
        names = ["json", "sjson"] if _STARTS_LIKE_JSON.match(text.content) else ["yaml", "sjson"]
    errors = []
    for name in names:
        try:
            documents = [_data(name, path, text) for path, text in texts.items()]
        except ReadError as error:
            errors.append((name, error))
            continue
        if all(map(is_collection, documents)):
            return name, documents
    # Of the dialects that the file looks like, the one that got furthest is its own. To YAML, prose is one text.
    likely = [error for name, error in errors if name == names[0] or "json" in names]
    if likely:
        raise max(likely, key=lambda error: error.line or 0)
    raise ReadError("no entities were found in it: it is neither JSON nor YAML with lists or maps", file=first)


def _data(syntax: str, path: Path, text: Text) -> Raw:
    try:
        return SYNTAXES[syntax].parse(text.content).data
    except ReadError as error:
        raise error.in_file(path) from None


def _head(paths: list[Path], syntax: str, found: Found, lists: list[DetectedList]) -> Findings:
    head = Findings()
    head.add("syntax", syntax)
    suffixes = [suffix for path in paths if re.fullmatch(r"\.[\w-]+", suffix := path.suffix.lower())]
    if suffixes:
        head.add("suffixes", list(dict.fromkeys(suffixes)))
    if found.scenes is not None:
        head.add("scenes", join_keys(found.scenes), "A file holds several scenes here. Each is a level.")
    if key := _level_name_key(found, paths[0]):
        head.add("name", join_keys((key,)), "The key of a level's name.")
    else:
        head.add("name", "", "A level is named after its file.")
    if any(it.ids == "index" for it in lists):
        head.add("ids", "index", "Entries name each other by their place in the list.")
    elif lists[0].ids != "text":
        head.add("ids", lists[0].ids, "How a new entity's id is made.")
    return head


def _level_name_key(found: Found, file: Path) -> str:
    """Many engines give all their scenes one title, and know them by their files."""
    for key, value in members(found.roots[0]):
        is_title = isinstance(value, str) and as_one_word(key) in _LEVEL_NAME_WORDS
        if is_title and (found.scenes is not None or folded(value) == folded(file.stem)):
            return str(key)
    return ""
