"""What a field type is stays in its class, and every class keeps the same promises."""

import ast
from pathlib import Path

import jsonschema
import pytest

from levelsmith.core.model.field_types import FIELD_TYPES
from levelsmith.core.model.shape_fields import OutlineField
from levelsmith.core.project_file.loading import parse_project
from levelsmith.exporters.schema import level_schema

ROOT = Path(__file__).resolve().parents[4]
PACKAGES = ("core", "exporters", "scene", "operators", "gizmos", "ui", "cli")
# They translate other programs' types, some of the same names, into the text of a project file.
TRANSLATORS = ("exporters/editors/", "exporters/detection/")
CLASS_NAMES = {field.__name__ for field in (*FIELD_TYPES.values(), OutlineField)}


def names_a_type(node):
    return any(isinstance(part, ast.Constant) and part.value in FIELD_TYPES for part in ast.walk(node))


def is_type_branch(node):
    """Find a comparison, a `match` or a look-up of something called type with a type's name, or an `isinstance`."""
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "isinstance":
        return any(ast.unparse(part).split(".")[-1] in CLASS_NAMES for part in ast.walk(node.args[1]))
    if isinstance(node, ast.Compare):
        return "type" in ast.unparse(node) and names_a_type(node)
    if isinstance(node, ast.Match):
        return "type" in ast.unparse(node.subject) and any(names_a_type(case.pattern) for case in node.cases)
    if isinstance(node, ast.Dict):
        return sum(names_a_type(key) for key in node.keys if key) > 1
    return False


def branches_in(source):
    return [node.lineno for node in ast.walk(ast.parse(source)) if is_type_branch(node)]


@pytest.mark.parametrize(
    "source",
    [
        'spec.type == "ref"',
        'form["type"] not in ("vec3", "color")',
        'match spec.type:\n case "int": pass',
        '{"ref": 1, "file": 2}.get(spec.type)',
        "isinstance(spec, field_types.EnumField | None)",
    ],
)
def test_a_branch_on_a_type_is_noticed(source):
    assert branches_in(source) == [1]


def test_nothing_branches_on_a_field_type():
    paths = [path.relative_to(ROOT).as_posix() for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    own = [path for path in paths if not path.startswith(TRANSLATORS)]
    found = [f"{path}:{line}" for path in own for line in branches_in((ROOT / path).read_bytes())]
    assert not found, "Ask the field, and give its class a method or an attribute if none says it yet"


@pytest.mark.parametrize("name", FIELD_TYPES)
@pytest.mark.parametrize(
    "value", [True, 2, 0.5, "a", "b", [0, 0.5, 1], [0, 2, 1], [0, 1], ["a"], None, {"entity": "a"}]
)
def test_a_type_and_its_schema_accept_the_same_values(name, value):
    values = ', values = ["a"]' if "values" in FIELD_TYPES[name].options else ""
    values += ', of = "Held"' if "of" in FIELD_TYPES[name].options else ""
    record = '[records.Held]\nfields.entity = { type = "int" }\n'
    project = parse_project(f'{record}[kinds.chest]\nfields.it = {{ type = "{name}"{values} }}\n', None)
    spec, definitions = project.kinds["chest"].fields["it"], level_schema(project)["$defs"]
    validator = jsonschema.Draft202012Validator({"$ref": "#/$defs/kind.chest", "$defs": definitions})
    assert validator.is_valid({"it": spec.default})
    assert validator.is_valid({"it": value}) == (spec.problem(value) is None)
