"""Blender's types for mypy: fake-bpy-module's stubs, corrected where they are wrong.

The stubs are generated from Blender's manual, which says little about None, results and Python's protocols.
"""

import re
import shutil
from pathlib import Path
from typing import NamedTuple

from .folders import ROOT
from .process import DevError

PACKAGES = ("addon_utils", "blf", "bpy", "bpy_extras", "bmesh", "idprop", "mathutils")

_TYPES, _MATH, _ENUMS = "bpy/types", "mathutils", "bpy/stub_internal/rna_enums"
_HAVE_SUBTYPES = "Attribute|Constraint|Modifier|Node|NodeSocket|NodeTreeInterfaceItem|Space"
_OWN_PROPERTY = re.compile(r'"([A-Z]\w+)\.(levelsmith\w*)')


class Correction(NamedTuple):
    module: str
    owner: str
    """A pattern for the names of the classes to look in. If empty, it is the whole module."""
    pattern: str
    replacement: str


def _member(names: str) -> str:
    """Match an attribute, a property or a method up to its type, as group 1."""
    return rf"^((?:    )?(?:(?:{names}): |def (?:{names})(?:\[[^(]*\])?\([^\"]*?\) -> ))"


def never_none(owner: str, names: str, module: str = _TYPES) -> Correction:
    return Correction(module, owner, _member(names) + r"([\w.\[\]]+) \| None", r"\1\2")


def vouched_for(owner: str, names: str) -> Correction:
    """Check what is done with a pointer, but don't ask for a test for None, as typeshed's `MaybeNone` does."""
    return Correction(_TYPES, owner, _member(names) + r"(\w+) \| None", r"\1\2 | typing.Any")


def unchecked(owner: str, names: str) -> Correction:
    """Let methods take and give anything."""
    return Correction(_TYPES, owner, rf"^    def ({names})\(", r"    \1: typing.Any\n    def _\1(")


def sequence(owner: str, item: str, module: str = _MATH) -> Correction:
    return Correction(module, owner, r"\A(class [^:]+):", rf"\1(collections.abc.Sequence[{item}]):")


def retyped(owner: str, names: str, new: str, module: str = _TYPES) -> Correction:
    return Correction(module, owner, _member(names) + r'(?:\([^)]*\)|[\w.\[\], |"]+)', rf"\g<1>{new}")


def added(owner: str, line: str, module: str = _TYPES) -> Correction:
    return Correction(module, owner, r"\Z", f"    {line}\n" if owner else f"{line}\n")


CORRECTIONS = [
    # Every pointer is said to be optional. These are set wherever the add-on reads them.
    never_none("Context", "scene|view_layer|window_manager|preferences|tool_settings|collection"),
    never_none("Context", "window|screen|workspace|area|region|region_data"),
    never_none("Operator|Panel|Menu|Header|AddonPreferences|UIPopupMenu", "layout"),
    never_none("ViewLayer", "depsgraph"),
    never_none("KeyConfigurations", "active|default|user"),
    never_none("DepsgraphUpdate|DepsgraphObjectInstance", "id|object"),
    never_none("IDOverrideLibrary", "reference"),
    never_none("Image", "colorspace_settings"),
    never_none("NodeLink|NodeSocket|NodeTree", "from_node|from_socket|to_node|to_socket|node|interface"),
    retyped("ID", "original", "typing_extensions.Self"),
    retyped("bpy_prop_collection", "values", "list[_GenericType1]"),
    # An operator's poll, or another property, tells whether these are set.
    vouched_for("Context|LayerObjects", "active_object|active"),
    vouched_for("DepsgraphObjectInstance|Scene", "parent|world"),
    vouched_for("Object|ParticleSettings", "instance_collection|instance_object"),
    vouched_for("NodesModifier|Material|World", "node_group|node_tree"),
    # Which of many types these have depends on another property.
    retyped("Object|Region", "data", "typing.Any"),
    retyped("Context", "space_data", "typing.Any"),
    retyped("KeyMapItem", "properties", "typing.Any"),
    unchecked("KeyMapItems", "new"),
    retyped("AreaSpaces", "active", "typing.Any"),
    retyped("GizmoGroup", "gizmos", "typing.Any"),
    added(_HAVE_SUBTYPES, "def __getattr__(self, name: str) -> typing.Any: ..."),
    added(_HAVE_SUBTYPES, "def __setattr__(self, name: str, value: typing.Any) -> None: ..."),
    # A result that the manual gives no type is said to be None.
    retyped("bpy_struct", "get|pop|items|keys|values|path_resolve|id_properties_ensure", "typing.Any"),
    retyped("Operator", "as_keywords", "dict[str, typing.Any]"),
    retyped("UILayout", "panel", "tuple[UILayout, UILayout | None]"),
    retyped("UIList", "filter_items", "tuple[list[int], list[int]]"),
    retyped("UI_UL_list", "sort_items_helper", "list[int]"),
    retyped("Scene", "ray_cast", "tuple[bool, mathutils.Vector, mathutils.Vector, int, Object, mathutils.Matrix]"),
    retyped("Object", "ray_cast", "tuple[bool, mathutils.Vector, mathutils.Vector, int]"),
    retyped("BlendData", "temp_data", "typing.ContextManager[BlendData]"),
    retyped("BVHTree", "FromPolygons", "BVHTree", "mathutils/bvhtree"),
    retyped("", "dimensions", "tuple[float, float]", "blf"),
    retyped("", "check", "tuple[bool, bool]", "addon_utils"),
    retyped("", "register_cli_command", "object", "bpy/utils"),
    Correction("bpy/props", "", r"^\) -> None:", ") -> object:"),
    # Wrong types, and arguments that are optional or missing.
    retyped("Image|ImagePreview", "pixels|image_pixels_float|icon_pixels_float", "bpy_prop_array[float]"),
    retyped("PackedFile", "data", "bytes"),
    retyped("bpy_struct", "bl_rna", "typing.Any"),
    unchecked("BlendData", "user_map|orphans_purge"),
    unchecked("UIList|Gizmo", "draw_item|draw_select|test_select"),
    unchecked("Mesh|BlendDataLibraries", "from_pydata|load"),
    Correction("bpy/ops", "_BPyOpsSubModOp", "def poll", "@classmethod\n    def poll"),
    Correction(_MATH, "Vector", r"(def to_track_quat\([^)]*\bup: [^,)]+)", r"\1 = ..."),
    # Python's protocols are missing.
    added("bpy_struct", "def __contains__(self, key: str) -> bool: ..."),
    added("Euler", "def __len__(self) -> int: ...", _MATH),
    Correction(_MATH, "", r"Sequence\[(?=float|collections)", "Iterable["),  # numpy's arrays will do.
    sequence("Vector|Quaternion|Euler|Color", "float"),
    sequence("Matrix", "Vector"),
    sequence("bpy_prop_array", "_GenericType1", _TYPES),
    # Choices that Blender lists only while it runs, that differ between versions, or that we pass around as text.
    retyped("Node|Region", "type|active_panel_category", "str"),
    Correction(_TYPES, "", r'typing\.Literal\["(DUMMY|DEFAULT)"\]', "str"),
    Correction(_ENUMS, "", r"^(type (?:Icon|OperatorReturn)Items = )typing\.Literal\[(?s:.*?)^\]", r"\1str"),
    # The add-on's own operators.
    *(added("", "levelsmith: typing.Any", f"bpy/ops{group}") for group in ("", "/import_scene", "/export_scene")),
]


def write(lint_python: Path, folder: Path) -> None:
    """Put the corrected stubs in a folder, where mypy prefers them to the installed ones."""
    installed = next(lint_python.parents[1].glob("[Ll]ib/**/site-packages"))
    for package in PACKAGES:
        shutil.copytree(installed / f"{package}-stubs", folder / package)
    corrections = [*CORRECTIONS, *_own_properties()]
    for module in {correction.module for correction in corrections}:
        path = folder / module / "__init__.pyi"
        classes = re.split(r"(?m)^(?=class )", path.read_text(encoding="utf-8"))
        for correction in corrections:
            if correction.module == module:
                classes = _corrected(classes, correction)
        path.write_text("".join(classes), encoding="utf-8")


def _own_properties() -> list[Correction]:
    """Declare the properties that the add-on puts on Blender's types."""
    modules = (path for init in ROOT.glob("*/__init__.py") for path in init.parent.rglob("*.py"))
    found = {pair for path in modules for pair in _OWN_PROPERTY.findall(path.read_text(encoding="utf-8"))}
    return [added(owner, f"{name}: typing.Any") for owner, name in sorted(found)]


def _corrected(classes: list[str], correction: Correction) -> list[str]:
    owner = re.compile(rf"class (?:{correction.owner})\b" if correction.owner else "")
    pattern = re.compile(correction.pattern, re.MULTILINE)
    corrected = [pattern.sub(correction.replacement, text) if owner.match(text) else text for text in classes]
    if corrected == classes:
        raise DevError(f"This correction of Blender's stubs changes nothing. Mend or remove it: {correction}")
    return corrected
