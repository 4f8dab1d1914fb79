"""Puts together all that is found in one list of entities."""

from dataclasses import dataclass
from pathlib import Path

from ...core.layouts import Keys, join_keys, split_keys
from ...core.values import Raw, RawMap
from ..engines.editing import value_at
from ..engines.layouts.words import words_in
from ..syntax import Syntax
from . import kinds
from .fields import components_of
from .findings import Findings
from .membership import refuse_pools, required_key
from .model_folders import Models
from .models import models_of, primitive_of
from .places import place_of
from .references import references_of
from .survey import Survey
from .transforms import Transforms, transforms_of

_LONGEST_TELLING_ID = 30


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
    def title(self) -> str:
        words = words_in(self.survey.path[-1]) if self.survey.path else ()
        return "_".join(words) or "entities"


def detect_list(whole: Survey, scenes: list[Raw], file: Path, syntax: Syntax) -> DetectedList:
    place = place_of(whole)
    assert place
    refuse_pools(whole, place)
    required = required_key(whole, transforms_of(whole, place))
    survey = Survey(whole.path, whole.holders, whole.nested, required) if required else whole
    transform = transforms_of(survey, place_of(survey) or place)
    references = references_of(survey, scenes)
    models = models_of(survey, scenes[0], file, syntax)
    structure = [*references.taken, *transform.paths]
    rules = kinds.rules_of(survey, structure)

    findings = survey.structure() | references.findings | transform.findings
    if transform.is_world and findings.has_hierarchy:
        findings.add("transforms", "world", "A child's transform is not relative to its parent's.")
    model_paths = models.asset.slot.paths if models else []
    if label := _label(survey, model_paths, findings):
        findings.add("label", join_keys(label), "They are called after this instead.")
    if primitive := primitive_of(survey, scenes[0], models.asset if models else None):
        findings.add("primitive", primitive, "What names a box, a sphere or the like, which is shown as that.")
    shape_paths = [split_keys(primitive["key"])] if primitive and "size" not in primitive else []
    findings |= kinds.new_entry_of(survey, rules, [*model_paths, *shape_paths])

    taken = [*model_paths, *(path for rule in rules for path in rule.taken)]
    components = components_of(survey, structure, taken)
    return DetectedList(survey, findings, transform, models, rules, components, references.ids)


def _label(survey: Survey, model_paths: list[Keys], findings: Findings) -> Keys:
    """Return what entities without names are called after, unless their ids serve for that."""
    ids = survey.given(split_keys(findings.keys.get("id", "")))
    has_telling_ids = any(isinstance(id, str) and len(id) < _LONGEST_TELLING_ID for id in ids)
    if findings.keys.get("name") != "" or has_telling_ids:
        return ()
    return survey.type_key or next(iter(model_paths), ())
