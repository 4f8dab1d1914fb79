"""From some files to all that was found in them."""

import re
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import ReadError, naming
from ...core.files.disk import Text, absolute_path, read_text
from ...core.geometry.space import Space
from ...core.names import folded
from ...core.project.layouts import join_keys
from ...core.values import Raw, RawMap, Value
from ..engines.editing import members
from ..engines.layouts.format import SYNTAXES
from ..engines.layouts.numbers import read_vector
from ..engines.layouts.words import as_one_word, words_in
from .containers import Found, find_containers
from .kinds import other_kinds_of
from .lists import DetectedList, detect_list
from .signs import Findings, is_collection
from .survey import Survey
from .transforms import Transforms

NOTHING_TURNED = "nothing is turned"
_NO_ENTITIES = (
    "no entities were found in it: there is no list or map of things that have a position, a translation or a matrix. "
    "If it is a scene, describe its layout by hand"
)
_STARTS_LIKE_JSON = re.compile(r"\s*([{\[]|/[/*]|[^\n:]*(=|default)\s*[{\[])")
"""With a bracket, with a comment, or as a script that gives a literal a name."""
_LEVEL_NAME_WORDS = ("name", "title", "scene", "scenename", "levelname")
_FAR = 150
"""Few levels in metres have half their entities farther out than this."""
_PIXELS_PER_METER = 32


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
    with naming(first):
        lists = [detect_list(survey, found.roots, first, SYNTAXES[syntax]) for survey in found.surveys]
    lists.sort(key=lambda it: (not it.is_general, not it.takes_props))  # New things go into the first.
    components = {name: fields for it in reversed(lists) for name, fields in it.components.items()}
    space, reasons = _space_of([it.transform for it in lists], found.roots)
    units = {it.transform.angles for it in lists} - {""}
    has_euler_angles = any(it.findings.keys.get("rotations") == "euler" for it in lists)
    if units == {"unknown"} and any(rule.has_radians for it in lists for rule in it.rules):
        units, reasons["angles"] = {"radians"}, "a camera's field of view is"
    elif units == {"unknown"}:
        reasons["angles"] = NOTHING_TURNED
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
        names = ["yaml", "yaml_documents"]
    else:
        names = ["json", "sjson"] if _STARTS_LIKE_JSON.match(text.content) else ["yaml", "yaml_documents", "sjson"]
    errors = []
    for name in names:
        try:
            documents = [_data(name, path, text) for path, text in texts.items()]
        except ReadError as error:
            errors.append((name, error))
            continue
        is_one_text = name == "yaml_documents" and not errors  # YAML has read it, as no list or map.
        if all(map(is_collection, documents)) and not is_one_text:
            return name, documents
    # Of the dialects that the file looks like, the one that got furthest is its own. To YAML, prose is one text.
    likely = [error for name, error in errors if name != "sjson" or "json" in names]
    if likely:
        raise max(likely, key=lambda error: error.line or 0)
    raise ReadError("no entities were found in it: it is neither JSON nor YAML with lists or maps", file=first)


def _data(syntax: str, path: Path, text: Text) -> Raw:
    with naming(path):
        return SYNTAXES[syntax].parse(text.content).data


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


def _space_of(transforms: list[Transforms], scenes: list[Value]) -> tuple[Space, dict[str, str]]:
    """Guess a game's axes and units. A file rarely says, so the reasons come along, by the name of the choice."""
    positions = [position for it in transforms for position in it.positions]
    is_flat = transforms[0].is_flat
    up, why_up = _up(positions, sum((it.turns for it in transforms), Counter()), _gravity(scenes[0]), is_flat)
    reach = statistics.median([max(map(abs, position)) for position in positions if any(position)] or [0])
    units, why_units = 1, "the numbers are small"
    if is_flat and reach > _FAR / 2:
        units, why_units = _PIXELS_PER_METER, "they look like pixels"
    elif reach > _FAR:
        units, why_units = 100, "the numbers are large"
    is_screen = is_flat and up == "z" and units > 1
    why_handed = "Y points down a screen" if is_screen else "no file says so"
    reasons = {"up": why_up, "handedness": why_handed, "units_per_meter": why_units}
    return Space(up, "left" if is_screen else "right", units), reasons


def _up(
    positions: list[list[float]], turns: Counter[int], gravity: list[float] | None, is_flat: bool
) -> tuple[str, str]:
    if gravity and (gravity[2] or gravity[1] < 0):
        return "z" if abs(gravity[2]) > abs(gravity[1]) else "y", "gravity points down it"
    if is_flat:
        return "z", "the level is flat"
    x, y, z = (statistics.pstdev(map(float, column)) for column in zip(*positions, strict=True))
    if turns[1] > turns[2] and y < 3 * max(x, z):
        return "y", "things are turned about it"
    if turns[2] > max(2 * turns[1], 1) and 0 < z < y:
        return "z", "things are turned about it"
    covers_ground = max(x, y) < 3 * min(x, y)
    if len(positions) > 3 and covers_ground and 0 < 4 * z < y:
        return "z", "things spread least along it"
    _, ys, zs = zip(*positions, strict=True)
    if max(ys) <= 0 <= min(zs) and sum(part < 0 for part in ys) > 1 and sum(part > 0 for part in zs) > 2:
        return "z", "with Y up, all would be below the ground"
    return "y", "things spread least along it" if y < z else "most engines have it so"


def _gravity(data: Value, depth: int = 3) -> list[float] | None:
    for key, value in data.items() if depth and isinstance(data, dict) else ():
        found = read_vector(value, "xyz", (0, 0, 0)) if "gravity" in words_in(key) else _gravity(value, depth - 1)
        if found and any(found):
            return found
    return None
