"""Imports point one way, and the lower layers run without Blender."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# A layer may import those with a lower number, and its peers.
RANKS = {
    "wheels": 0,
    "core": 0,
    "exporters": 1,
    "scene": 2,
    **dict.fromkeys(["api", "cli", "gizmos", "operators", "ui", "registration", "subscribers", "__init__"], 3),
}
MOST_LOOSE_MODULES = 12
FREE_OF_BLENDER = {"core", "exporters"}
BLENDER_MODULES = {"addon_utils", "blf", "bmesh", "bpy", "bpy_extras", "gpu", "gpu_extras", "mathutils", "numpy"}

PACKAGES = [init.parent for init in ROOT.glob("*/__init__.py") if init.parent.name != "devtools"]
ROOT_MODULES = [path for path in ROOT.glob("*.py") if path.name != "dev.py"]


def imports_in(path):
    """Yield (is it relative, the parts of its name) for each import. A relative one is resolved from the root."""
    package = path.relative_to(ROOT).parent.parts
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from ((False, alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            module = node.module.split(".") if node.module else []
            yield from ((node.level > 0, [*base, *module, alias.name]) for alias in node.names)


def offenders(layer, is_wrong):
    files = layer.rglob("*.py") if layer.is_dir() else [layer]
    return sorted(
        {
            f"{path.relative_to(ROOT).as_posix()} imports {name}"
            for path in files
            for relative, (name, *_) in imports_in(path)
            if is_wrong(relative, name)
        }
    )


each_layer = pytest.mark.parametrize("layer", sorted(PACKAGES + ROOT_MODULES), ids=lambda path: path.stem)


@each_layer
def test_imports_point_one_way(layer):
    assert layer.stem in RANKS, "Give the new layer its place in RANKS"
    rank = RANKS[layer.stem]
    # Any other name is an attribute of the root module, such as register, which is for the layers that have bpy.
    assert not offenders(layer, lambda relative, name: relative and RANKS.get(name, RANKS["scene"]) > rank)


@each_layer
def test_own_modules_are_imported_relatively(layer):
    """Installed in Blender, the package is called bl_ext.<repository>.levelsmith."""
    own_names = {"levelsmith", "bl_ext", "devtools", *RANKS}
    assert not offenders(layer, lambda relative, name: not relative and name in own_names)


@pytest.mark.parametrize("name", sorted(FREE_OF_BLENDER))
def test_lower_layers_need_no_blender(name):
    assert not offenders(ROOT / name, lambda relative, imported: not relative and imported in BLENDER_MODULES)


def folder_of(parts):
    """Return the folder of a package that a module lies in, or "" for the package's top level."""
    return parts[1] if len(parts) > 1 and (ROOT / parts[0] / parts[1] / "__init__.py").exists() else ""


def folder_imports(package):
    needs = defaultdict(set)
    for path in (ROOT / package).rglob("*.py"):
        own = folder_of(path.relative_to(ROOT).parts)
        needs[own] |= {folder_of(parts) for relative, parts in imports_in(path) if relative and parts[0] == package}
        needs[own].discard(own)
    return needs


@pytest.mark.parametrize("package", ["core", "scene"])
def test_folders_form_no_cycle_and_the_top_level_needs_none_of_them(package):
    needs = folder_imports(package)
    assert len(list(TopologicalSorter(needs).static_order())) == len(needs)
    assert needs[""] == set()
    assert len(list((ROOT / package).glob("[!_]*.py"))) <= MOST_LOOSE_MODULES


@pytest.mark.parametrize("package", ["exporters", "operators", "gizmos", "ui"])
def test_other_packages_folders_form_no_cycle(package):
    needs = {folder: others - {""} for folder, others in folder_imports(package).items() if folder}
    assert len(list(TopologicalSorter(needs).static_order())) == len(needs)
