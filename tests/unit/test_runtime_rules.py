"""Only the runtime has handlers and timers, only a Cache holds a module's state, and files are stamped in one way."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ("core", "exporters", "scene", "operators", "gizmos", "ui", "cli")
SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [*ROOT.glob("*.py"), *(path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))]
}

# These list code that has been added, and hold nothing that could go stale.
REGISTRIES = {"FORMATS", "_world_layers", "_screen_layers", "_undo_steps"}
MUTATORS = {"add", "append", "clear", "discard", "extend", "insert", "pop", "popitem", "remove", "setdefault", "update"}
# A context variable is put back when its block ends, and `cache` remembers only what a pure function gave.
ALLOWED_VALUE = re.compile(r"UNTIL_\w+\.keep\(|ContextVar\(|cache\(")


def files_with(pattern):
    return sorted(name for name, text in SOURCES.items() if re.search(pattern, text))


def names_changed_by(function):
    changed, own = set(), {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    for node in ast.walk(function):
        if isinstance(node, ast.Global):
            yield from node.names
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            own.add(node.id)
        elif isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.value, ast.Name):
            is_written = not isinstance(node.ctx, ast.Load)
            if is_written or getattr(node, "attr", "") in MUTATORS:
                changed.add(node.value.id)
    yield from changed - own


def loose_state(text):
    """Return the globals outside any Cache that a function changes, or that aren't named as constants or types."""
    tree = ast.parse(text)
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.Lambda))
    changed = {name for function in functions for name in names_changed_by(function)}
    assignments = (node for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign) and node.value)
    names = {
        target.id
        for node in assignments
        for target in getattr(node, "targets", None) or [node.target]
        if isinstance(target, ast.Name) and not ALLOWED_VALUE.match(ast.unparse(node.value))
    }
    variables = {name for name in names if re.match(r"_?[a-z]", name) and name != "classes"}
    return variables | (names & changed)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("seen = {}", {"seen"}),
        ("SEEN = []\ndef note(it): SEEN.append(it)", {"SEEN"}),
        ("STATE = State()\ndef note(): STATE.count += 1", {"STATE"}),
        ("COUNT = 0\ndef note():\n global COUNT\n COUNT += 1", {"COUNT"}),
        ("SIZES = {'a': 1}\ndef size(it): return SIZES[it]", set()),
        ("_seen: list[int] = UNTIL_LOAD.keep([])\ndef note(it): _seen.append(it)", set()),
    ],
)
def test_loose_state_is_recognised(text, expected):
    assert loose_state(text) == expected


def test_a_modules_state_is_in_a_cache():
    loose = [f"{file}: {name}" for file, text in SOURCES.items() for name in loose_state(text) - REGISTRIES]
    assert loose == []


def test_only_the_lifecycle_has_handlers():
    pattern = r"\bapp\.handlers\b|from bpy\.app import|draw_handler_add"
    assert files_with(pattern) == ["scene/runtime/lifecycle.py"]


def test_only_the_scheduler_has_a_timer_and_says_what_busy_is():
    assert files_with(r"\bapp\.timers\b|\.modal_operators\b") == ["scene/runtime/scheduler.py"]


def test_editor_events_are_subscribed_to_in_one_list():
    assert files_with(r"\bevents\.subscribe\(") == ["subscribers.py"]


def test_files_are_stamped_in_one_way():
    assert [Path(file).name for file in files_with(r"\bst_mtime_ns\b")] == ["stamps.py"]


def test_panels_leave_changing_the_scene_to_operators_and_the_scene_package():
    storing = r"\b(id_properties|entities|levels|layers)\.(put|drop|set_|write_|mark|activate|arrange)"
    in_blender = r"\bundo_push\b|\bview_layer\.update\(|\bbpy\.data\.\w+\.(new|load|remove)\("
    found = files_with(rf"{storing}|{in_blender}|\b(prepare|rename_level)\(")
    assert [file for file in found if file.startswith("ui/")] == []
