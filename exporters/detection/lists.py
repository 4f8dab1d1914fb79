"""Puts together all that is found in one list: which entries are entities, their components, and an example."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import ReadError
from ...core.geometry.numbers import are_numbers, is_number
from ...core.project.kind_tables import MAX_NAME_BYTES
from ...core.project.layouts import ANY_KEY, Keys, join_keys, split_keys, starts_with
from ...core.values import Raw, RawMap, Values
from ..engines.editing import has_key, ordered_like, value_at, with_value, without_key
from ..engines.layouts.folding import WRAPPER, folded
from ..engines.layouts.siblings import Siblings
from ..engines.layouts.words import ends_in, has_word, words_in
from ..syntax import Syntax
from . import kinds
from .containers import CONTAINER_WORDS
from .kinds import unused_positions, with_own_transform
from .models import Models, models_of, primitive_of
from .places import Place, other_positions, own_positions, place_of
from .references import references_of
from .signs import Findings, is_majority, maps_in
from .survey import Survey
from .transforms import Transforms, transforms_of

_NUMBERED = re.compile(r"(\D+)\d+")

_COUNT_WORDS = frozenset(
    ("count", "num", "number", "index", "id", "type", "mode", "layer", "layers", "order", "priority", "flags", "mask",
     "group", "samples", "resolution", "segments", "axis", "shape", "projection", "asset", "level", "version", "frame")
)  # fmt: skip
_LIST_WORDS = ("layers", "ids", "indices", "assets")
_EXACT_IN_A_WIDGET = 2**24

_LONGEST_TELLING_ID = 30
_TOML_INTEGERS = 2**63


@dataclass(frozen=True)
class DetectedList:
    survey: Survey
    findings: Findings
    """The keys that describe its entries, but for the model."""
    transform: Transforms
    models: Models | None
    rules: list[kinds.Rule]
    components: dict[str, RawMap]
    ids: str
    """The layout's `ids`, as this list would have it."""

    @property
    def has_parents(self) -> bool:
        keys = self.findings.keys
        are_nested = any(value_at(entry, self.survey.nested) is not None for entry in self.survey.entries)
        return are_nested or "parent" in keys or "children" in keys

    @property
    def takes_props(self) -> bool:
        """A list of lights doesn't."""
        return all(rule.mark != kinds.Mark() for rule in self.rules)

    @property
    def is_general(self) -> bool:
        """Whether it is for things of any kind, as far as its name or its models show."""
        has_looks = bool(self.models or self.survey.components) or "primitive" in self.findings.keys
        return self.takes_props and (has_looks or ends_in(self.title, CONTAINER_WORDS))

    @property
    def title(self) -> str:
        words = words_in(self.survey.path[-1]) if self.survey.path else ()
        return "_".join(words) or "entities"


def detect_list(whole: Survey, scenes: list[Raw], file: Path, syntax: Syntax) -> DetectedList:
    place = place_of(whole)
    assert place
    _refuse_pools(whole, place)
    required = _required_key(whole, transforms_of(whole, place))
    survey = Survey(whole.path, whole.holders, whole.nested, required) if required else whole
    transform = transforms_of(survey, place_of(survey) or place)
    references = references_of(survey, scenes)
    models = models_of(survey, scenes[0], file, syntax)
    structure = [*references.taken, *transform.paths]
    rules = [with_own_transform(rule, survey, transform) for rule in kinds.rules_of(survey, structure)]

    findings = survey.structure() | references.findings | transform.findings
    findings.assumed += unused_positions(survey, transform, rules)
    if findings.has_hierarchy and (transform.is_world or transform.seems_world(references.hierarchy.pairs())):
        findings.add("transforms", "world", "A child's transform is not relative to its parent's.")
        if not transform.is_world:
            findings.doubt("transforms", "children have nearly the positions of their parents")
    model_paths = models.asset.slot.paths if models else []
    if label := _label(survey, model_paths, findings):
        findings.add("label", join_keys(label), "They are called after this instead.")
    if primitive := primitive_of(survey, scenes[0], models.asset if models else None):
        findings.add("primitive", primitive, "What names a box, a sphere or the like, which is shown as that.")
    shape_paths = [split_keys(primitive["key"])] if primitive and "size" not in primitive else []
    findings |= kinds.new_entry_of(survey, rules, [*model_paths, *shape_paths], transform.paths)
    example = example_of(survey, transform.paths, references.taken)
    findings.add("example", example, "What a new entity is modelled on in a file that has no other.")

    taken = [*model_paths, *(path for rule in rules for path in rule.taken)]
    components = _components_of(survey, structure, taken)
    return DetectedList(survey, findings, transform, models, rules, components, references.ids)


def _label(survey: Survey, model_paths: list[Keys], findings: Findings) -> Keys:
    """Return what entities without names are called after, unless their ids serve for that."""
    ids = survey.given(split_keys(findings.keys.get("id", "")))
    has_telling_ids = any(isinstance(id, str) and len(id) < _LONGEST_TELLING_ID for id in ids)
    if findings.keys.get("name") != "" or has_telling_ids:
        return ()
    return survey.type_key or next(iter(model_paths), ())


def _required_key(survey: Survey, transform: Transforms) -> Keys:
    """Return a key that the entities have and the other entries don't, or none if all are entities."""
    place = transform.place
    if layers := _layers(survey, place):
        in_no_layer = (keys for keys in transform.paths if not any(has_key(layer, keys) for layer in layers))
        contents = len(survey.entries) - len(layers)
        in_all_contents = [keys for keys in in_no_layer if len(survey.given(keys)) == contents]
        return next(iter(in_all_contents), place.first)
    aimed = (it for it in own_positions(survey, place) if has_word(it.holder[-1], ("camera", "light")))
    places = [place, *aimed]
    unplaced = [entry for entry in survey.entries if not any(it.is_in(entry) for it in places)]
    has_several_keys = isinstance(transform.findings.keys.get("position"), dict)
    if not unplaced or has_several_keys:
        return ()
    if name := _name_of_placed_types(survey, place, unplaced):
        return name
    # A file that writes a position even at the origin doesn't leave it out for being the default.
    writes_origin = any(not any(position) for position in transform.positions)
    holder = place.first[:1] if place.is_packed else place.holder
    if survey.inside == ANY_KEY and _are_of_other_types(survey, place, unplaced, (WRAPPER,)):
        return holder or place.first
    if writes_origin and holder:
        return () if all(has_key(entry, holder) for entry in unplaced) else holder
    if writes_origin and _are_laid_out_otherwise(survey, place, unplaced):
        return place.first
    if _are_of_other_types(survey, place, unplaced, survey.type_key) and (writes_origin or len(unplaced) > place.count):
        return holder or place.first
    return ()


def _refuse_pools(survey: Survey, place: Place) -> None:
    """Refuse a snapshot that lists each type of component by itself, under keys that only count."""
    numbered = _NUMBERED.fullmatch(place.holder[-1]) if place.holder else None
    if not numbered:
        return
    siblings = [keys[-1] for keys in survey.places if keys[:-1] == place.holder[:-1]]
    are_counted = is_majority(key.startswith(numbered[1]) and _NUMBERED.fullmatch(key) for key in siblings)
    if are_counted and (len(survey.entries) == 1 or other_positions(survey, place)):
        raise ReadError(
            f'no entities were found in it: it has transforms, such as "{join_keys(place.holder)}", but under keys '
            "that only count, apart from the other components. Only the engine's code can tell which belong together. "
            "Have the engine write each entity as one map"
        )


def _layers(survey: Survey, place: Place) -> list[Values]:
    """A layer holds entities without having a place itself. What is listed beside layers is a layer too."""
    if not survey.nested or survey.nests_children:
        return []
    tops = [survey.unfolded(item) for held in survey.holders for item in maps_in(held)]
    holders = [entry for entry in survey.entries if has_key(entry, survey.nested)]
    return tops if holders and not any(map(place.is_in, holders)) else []


def _name_of_placed_types(survey: Survey, place: Place, unplaced: list[Values]) -> Keys:
    """Where one type comes with and without a place, it is left out at the origin. A name marks entities then."""
    placed_types = {value_at(entry, survey.type_key) for entry in survey.entries if place.is_in(entry)} - {None}
    if survey.components or not any(value_at(entry, survey.type_key) in placed_types for entry in unplaced):
        return ()
    alike = [entry for entry in survey.entries if value_at(entry, survey.type_key) in placed_types]
    names = (keys for keys in survey.top_places if words_in(keys[0]) == ("name",))
    return next((keys for keys in names if all(has_key(entry, keys) for entry in alike)), ())


def _are_laid_out_otherwise(survey: Survey, place: Place, unplaced: list[Values]) -> bool:
    """A prefab's instance may lack most keys of the others, and have its place among overrides."""
    usual = Siblings(filter(place.is_in, survey.entries)).common_keys
    known = {key for entry in survey.entries if place.is_in(entry) for key in entry}
    return all(is_majority(key not in entry for key in usual) and entry.keys() - known for entry in unplaced)


def _are_of_other_types(survey: Survey, place: Place, unplaced: list[Values], type_key: Keys) -> bool:
    placed_types = {value_at(entry, type_key) for entry in survey.entries if place.is_in(entry)}
    return is_majority(value_at(entry, type_key) not in placed_types for entry in unplaced)


def _components_of(survey: Survey, structure: list[Keys], taken: list[Keys]) -> dict[str, RawMap]:
    """Return each component's fields. One that holds the `structure`, such as the transform, is not one to add."""
    style, components = survey.components, dict[str, RawMap]()
    if style is None:
        return components
    writes_decimals = Siblings(survey.entries).writes_decimals
    for at, instances in survey.by_component.items():
        name, siblings = at[-1], Siblings(instances)
        if not _is_component_name(name) or any(starts_with(keys, at) for keys in structure):
            continue
        keys = dict.fromkeys(key for values in instances for key in values if _is_field_name(key) and key != style.id)
        free = (key for key in keys if not any(starts_with(path, (*at, key)) for path in taken))
        fields = {key: _field(key, siblings.at(key).values, writes_decimals) for key in free}
        components[name] = {key: spec for key, spec in fields.items() if spec}
    return components


def _is_component_name(name: str) -> bool:
    """An entity's second component of one type is `Name#2`."""
    return bool(name.strip()) and name.isprintable() and "#" not in name


def _is_field_name(key: str) -> bool:
    """Keys in brackets, and YAML tags, only keep a component's shape."""
    return key.isprintable() and 0 < len(key.encode()) <= MAX_NAME_BYTES and key[0] not in "(!"


def _field(key: str, values: list[Raw], writes_decimals: bool) -> RawMap | None:
    type_name = _type_of(key, values, writes_decimals)
    if type_name is None:
        return None
    usual = Counter(map(repr, values)).most_common(1)[0][0]
    default = next(value for value in values if repr(value) == usual)
    return {"type": type_name, "default": Siblings([default]).typical if type_name == "string" else default}


def _type_of(key: str, values: list[Raw], writes_decimals: bool) -> str | None:
    """Return None for what has no widget of its own. The inspector goes by the value then."""
    types = set(map(type, values))
    if types == {bool}:
        return "bool"
    if types == {str}:
        return "string"
    if all(is_number(value) and abs(value) < _EXACT_IN_A_WIDGET for value in values):
        # Where `1.0` is spelled `1`, only the name can tell a count from a length.
        return "int" if types == {int} and (writes_decimals or has_word(key, _COUNT_WORDS)) else "float"
    if all(are_numbers(value, 3) for value in values) and not has_word(key, _LIST_WORDS):
        are_fractions = all(0 <= part <= 1 for value in values for part in value)
        return "color" if are_fractions and has_word(key, ("color", "colour", "tint")) else "vec3"
    return None


def example_of(survey: Survey, transform: list[Keys], references: list[Keys]) -> RawMap:
    """Make the entry that stands in for siblings in a file that has none, such as a new one.

    It has the keys that all entries have, a whole transform, and no component that could be left out.
    """
    siblings, style = Siblings(survey.entries), survey.components
    data: RawMap = siblings.typical
    at = style.at if style else ()
    for component in survey.by_component:
        if not any(starts_with(keys, component) for keys in (*transform, *references)):
            data = without_key(data, component)
    for keys in filter(survey.given, transform):
        for holder in (keys[:depth] for depth in range(len(at) + 1, len(keys))):
            data = data if has_key(data, holder) else with_value(data, holder, siblings.at(*holder).typical)
        data = with_value(data, keys, siblings.at(*keys).example)
    for keys in references:
        if has_key(data, keys):
            data = with_value(data, keys, _naming_no_other(survey, keys, references))
    if has_key(data, survey.nested):
        data = with_value(data, survey.nested, [])
    items = (item for held in survey.holders for item in maps_in(held))
    model = next((item for item in items if not at or value_at(survey.unfolded(item), at)), None)
    return folded(_for_toml(ordered_like(data, survey.entries[0])), survey.container, None, model, "example")


def _naming_no_other(survey: Survey, keys: Keys, references: list[Keys]) -> Raw:
    """Return an id or a name, or what an entry without a parent or children has."""
    others = {str(value) for other in references if other != keys for value in survey.given(other)}
    values = survey.places.get(keys, [None])
    value = next((value for value in values if str(value) not in others), values[0])
    return [] if isinstance(value, list) else value


def _for_toml(value: Raw) -> Raw:
    """TOML has no null and no integer of 64 bits or more."""
    if isinstance(value, dict):
        return {key: _for_toml(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_for_toml(item) for item in value if item is not None]
    if isinstance(value, float):
        return float(value)
    return _TOML_INTEGERS - 1 if type(value) is int and abs(value) >= _TOML_INTEGERS else value
