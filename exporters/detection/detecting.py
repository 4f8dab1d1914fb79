"""From some files to all that was found in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import ReadError
from ...core.files import Text, absolute_path, read_text
from ...core.layouts import Keys, join_keys
from ...core.level import Value, Values
from ...core.names import folded
from ...core.space import Space
from ..engines.editing import has_key
from ..engines.layouts.format import SYNTAXES
from ..engines.layouts.words import words_in
from . import kinds
from .containers import Found, find_containers
from .models import Models, models_of, primitive_of
from .references import references_of
from .space import space_of
from .survey import Findings, Survey
from .transforms import Transforms, place_of, transforms_of

_NO_ENTITIES = (
    "no entities were found in it: there is no list or map of things that have a position, a translation or a matrix. "
    "If it is a scene, describe its layout by hand"
)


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
class DetectedList:
    title: str
    findings: Findings
    """The keys that describe its entries, but for the model."""
    models: Models | None
    rules: list[kinds.Rule]
    required: Keys
    """What an entry has to have to be an entity."""


@dataclass(frozen=True)
class Detection:
    texts: dict[Path, Text]
    head: Findings
    """The keys of `[formats.NAME]`, but for those that follow from the choices."""
    lists: list[DetectedList]
    components: dict[str, Values]
    choices: Choices
    """The best guesses."""
    reasons: dict[str, str]
    """Why each was made, by its name. One that has no bearing on the files is not here, nor one that they settle."""
    has_angles: bool
    has_euler_angles: bool

    @property
    def home(self) -> Path:
        """The folder for a new project: the nearest that holds both the files and their models."""
        folders = [Path(it.models.asset.folder) for it in self.lists if it.models and it.models.found]
        places = [*self.texts, *(folder / "_" for folder in folders)]
        return next((it for it in places[0].parents if all(one.is_relative_to(it) for one in places)), places[0].parent)


def detect(paths: Sequence[Path]) -> Detection:
    """Raise `ReadError` if a file can't be parsed, or if none has entities."""
    texts = {path: read_text(path) for path in map(absolute_path, paths)}
    first = next(iter(texts))
    syntax, documents = _parsed(texts)
    found = find_containers(documents)
    if found is None or not found.surveys:
        raise ReadError(_NO_ENTITIES, file=first)
    lists, transforms, components, ids = [], [], dict[str, Values](), []
    for survey in found.surveys:
        place = place_of(survey)
        assert place
        transform = transforms_of(survey, place)
        references = references_of(survey, found.roots)
        models = models_of(survey, found.roots, first, SYNTAXES[syntax])
        findings = (
            survey.structure()
            | references.findings
            | transform.findings
            | _look(survey, found, models, references.findings)
        )
        if transform.is_world and findings.keys.keys() & {"nested", "parent", "children"}:
            findings.add("transforms", "world", "A child's transform is not relative to its parent's.")
        structure = [*references.taken, *_transform_paths(survey, transform)]
        rules = kinds.rules_of(survey, structure)
        taken = [*(path for rule in rules for path in rule.taken), *(models.asset.slot.paths if models else ())]
        components = kinds.components_of(survey, structure, taken) | components
        title = "_".join(words_in(survey.path[-1])) if survey.path else ""
        lists.append(DetectedList(title or "entities", findings, models, rules, _required(survey, transform)))
        transforms.append(transform)
        ids.append(references.ids)
    head = _head(list(texts), syntax, found, "index" if "index" in ids else ids[0])
    space, reasons = space_of(transforms, found.roots)
    units = [it.angles for it in transforms if it.angles]
    has_euler = any(it.findings.keys.get("rotations") == "euler" for it in transforms)
    reasons |= {"angles": "nothing is turned"} if set(units) == {"unknown"} else {}
    reasons |= {"euler_order": "no file says so"} if has_euler else {}
    angles = "radians" if "radians" in units and "degrees" not in units else "degrees"
    choices = Choices(space.up, space.handedness, space.units_per_meter, angles, "XYZ")
    return Detection(texts, head, lists, components, choices, reasons, bool(units), has_euler)


def _parsed(texts: dict[Path, Text]) -> tuple[str, list[Value]]:
    """Return the strictest syntax that reads all the files, and their data."""
    first, text = next(iter(texts.items()))
    is_yaml = first.suffix.lower() in (".yaml", ".yml")
    has_brackets = not is_yaml and re.match(r"\s*([{\[]|/[/*]|[^\n:]*(=|default)\s*[{\[])", text.content)
    errors = []
    for name in ("json", "sjson") if has_brackets else ("yaml",) if is_yaml else ("yaml", "sjson"):
        documents = []
        try:
            for path, text in texts.items():
                try:
                    documents.append(SYNTAXES[name].parse(text.content).data)
                except ReadError as error:
                    raise error.in_file(path) from None
        except ReadError as error:
            errors.append(error)
            continue
        if all(isinstance(data, list | dict) for data in documents):
            return name, documents
    if errors:
        raise max(errors, key=lambda error: error.line or 0) if has_brackets else errors[0]
    raise ReadError("no entities were found in it: it is neither JSON nor YAML with lists or maps", file=first)


def _transform_paths(survey: Survey, transform: Transforms) -> list[Keys]:
    keys = transform.findings.keys
    spelled = (keys.get(key) for key in ("position", "rotation", "scale", "matrix"))
    texts = {it for value in spelled for it in (value if isinstance(value, list) else [value]) if isinstance(it, str)}
    return [*transform.place.keys, *(path for path in survey.places if join_keys(path) in texts)]


def _required(survey: Survey, transform: Transforms) -> Keys:
    """Where a position is written even at the origin, an entry without a transform has no place in the world."""
    place = transform.place
    is_origin_written = any(not any(position) for position in transform.positions)
    is_alone = isinstance(transform.findings.keys.get("position"), str | list | None)
    holder = place.holder if is_origin_written and is_alone else ()
    # A layer holds entities without being one.
    tops = [survey.unwrapped(item) for held in survey.holders for item in held or () if isinstance(item, dict)]
    if (
        survey.nested
        and tops
        and all(has_key(top, survey.nested) for top in tops)
        and not set(words_in(survey.nested[-1])) & {"children"}
    ):
        holder = place.keys[0] if not any(has_key(top, place.keys[0]) for top in tops) else holder
    return holder if holder and not all(has_key(entry, holder) for entry in survey.entries) else ()


def _look(survey: Survey, found: Found, models: Models | None, names: Findings) -> Findings:
    findings = Findings()
    label = survey.type_key or (models.asset.slot.keys if models else ())
    ids = names.keys.get("id")
    has_telling_ids = ids and any(
        isinstance(it, str) and len(it) < 30 for entry in survey.entries for it in [entry.get(ids)]
    )
    if label and names.keys.get("name") == "" and not has_telling_ids:
        findings.add("label", join_keys(label), "Entities have no names, so they are called after this.")
    if primitive := primitive_of(survey, found.roots, models.asset if models else None):
        findings.add("primitive", primitive, "What names a box, a sphere or the like, which is shown as that.")
    return findings


def _head(paths: list[Path], syntax: str, found: Found, ids: str) -> Findings:
    head = Findings()
    head.add("syntax", syntax)
    suffixes = [suffix for path in paths if re.fullmatch(r"\.[\w-]+", suffix := path.suffix.lower())]
    if suffixes:
        head.add("suffixes", list(dict.fromkeys(suffixes)))
    if found.scenes is not None:
        head.add("scenes", join_keys(found.scenes), "A file holds several scenes here. Each is a level.")
    name = _level_name(found, paths)
    head.add(
        "name",
        join_keys(name) if name else "",
        "The key of a level's name." if name else "A level is named after its file.",
    )
    if ids != "text":
        head.add("ids", ids, "Entries name each other by their place in the list." if ids == "index" else "")
    comment = "How a door, a trigger or any other kind without a list of its own is written."
    head.add("other_kinds", kinds.other_kinds_of(found.surveys[0]), comment)
    return head


def _level_name(found: Found, paths: list[Path]) -> Keys:
    """Many engines give all their scenes one title, and know them by their files."""
    scene = found.roots[0]
    keys = (
        [
            key
            for key in scene
            if words_in(key) in (("name",), ("title",), ("scene",), ("scene", "name"), ("level", "name"))
        ]
        if isinstance(scene, dict)
        else []
    )
    for key in (key for key in keys if isinstance(scene[key], str)):
        if found.scenes is not None or folded(scene[key]) == folded(paths[0].stem):
            return (key,)
    return ()
