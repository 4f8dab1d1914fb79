"""The zip against the guidelines and terms of Blender's extensions platform, as far as a program can tell."""

import ast
import re
import sys
import tomllib
import zipfile

import pytest

# Each rule: the names that break it, and a line that does.
RULES = {
    "no threads": (
        r"(_?thread|threading|queue|concurrent|multiprocessing|asyncio)\b",
        "from concurrent.futures import ThreadPoolExecutor",
    ),
    "no change to where Python finds modules": (
        r"(sys\.(\w*path\w*|modules(?!\.items$))|site|runpy|zipimport|importlib\.(util|reload)|PYTHONPATH)\b",
        "import sys as system; system.modules['ours'] = None",
    ),
    "no code from text or bytes": (r"(exec|eval|compile|__import__)$|(pickle|marshal)\b", "eval(text)"),
    "no network, advertising or updater": (
        r"(socket|ssl|http|requests|webbrowser|urllib\.request)(\.|$)|(bpy\.ops\.)?(wm\.url_open|extensions\.)",
        "from urllib import request",
    ),
    "no installing of packages": (r"(pip|ensurepip|venv)(\.|$)", "run([python, '-m', 'pip'])"),
    "no switching of other add-ons": (
        r"addon_utils\.(?!check$)|bpy\.ops\.(preferences\.|wm\.save_userpref)",
        "import addon_utils; addon_utils.enable(name)",
    ),
    "no legacy description": (r"bl_info$", "bl_info = {}"),
}

# None of these runs in a Blender that the user works in.
ALLOWED = {
    ("cli/blender.py", "bpy.ops.preferences.addon_enable"),  # For one command, which says so.
    ("cli/child.py", "bpy.ops.preferences.addon_enable"),  # Ourselves, in a second Blender.
    ("registration.py", "addon_utils.disable"),  # As a Python that has imported the bpy wheel exits.
}


def names_in(source):
    """Yield what code imports and uses, by its full name. That includes the scripts in its strings."""
    nodes = list(ast.walk(ast.parse(source)))
    imported = {"bpy": "bpy"}
    for node in nodes:
        if isinstance(node, ast.Import):
            imported |= {alias.asname or alias.name: alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            imported |= {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}
    yield from imported.values()
    inner = {node.value for node in nodes if isinstance(node, ast.Attribute)}
    for node in nodes:
        if isinstance(node, ast.Name | ast.Attribute) and node not in inner:
            first, *rest = ast.unparse(node).split(".")
            if first in imported or first in ("exec", "eval", "compile", "__import__", "bl_info"):
                yield ".".join([imported.get(first, first), *rest])
        elif isinstance(node, ast.Constant) and node.value in ("pip", "PYTHONPATH", "wm.url_open"):
            yield node.value
        elif isinstance(node, ast.Assign) and str(getattr(node.value, "value", "")).startswith("\nimport "):
            yield from names_in(node.value.value)


@pytest.fixture(scope="module")
def files(archive):
    with zipfile.ZipFile(archive) as file:
        return {name: file.read(name) for name in file.namelist() if not name.endswith("/")}


@pytest.fixture(scope="module")
def manifest(files):
    return tomllib.loads(files["blender_manifest.toml"].decode())


@pytest.fixture(scope="module")
def sources(files):
    return {name: text.decode() for name, text in files.items() if re.fullmatch(r"(?!wheels/).*\.py", name)}


@pytest.fixture(scope="module")
def uses(sources):
    return {(file, name) for file, source in sources.items() for name in names_in(source)}


@pytest.mark.parametrize("rule", RULES)
def test_the_code_has(rule, uses):
    pattern, breach = RULES[rule]
    for example in (breach, f'SCRIPT = """\nimport os\n{breach}\n"""'):
        assert any(re.match(pattern, name) for name in names_in(example))
    assert {(file, name) for file, name in uses if re.match(pattern, name)} <= ALLOWED


def test_the_permissions_are_those_that_the_code_needs(manifest, sources):
    signs = {"files": r"\.write_bytes\(", "clipboard": r"window_manager\.clipboard", "network": r"online_access"}
    needed = {name for name, sign in signs.items() if any(re.search(sign, source) for source in sources.values())}
    assert set(manifest["permissions"]) == needed


def test_it_imports_only_what_python_blender_and_its_wheels_bring(uses, builder):
    scripts = next(folder for folder in builder[-1].parents if folder.name == "scripts")
    compiled = {"aud", "blf", "bmesh", "gpu", "idprop", "imbuf", "mathutils", "numpy"}
    blenders = compiled | {path.stem for folder in ("modules", "startup") for path in (scripts / folder).iterdir()}
    assert {name.split(".")[0] for _, name in uses} - sys.stdlib_module_names - blenders == {"yaml", "tomlkit"}
    assert {file for file, name in uses if name.split(".")[0] == "yaml"} == {"core/parsing/pyyaml.py"}


def test_it_holds_no_byte_code_and_no_program(files):
    programs = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe")
    assert [name for name, content in files.items() if name.endswith(".pyc") or content.startswith(programs)] == []


def test_the_name_and_the_licence_are_acceptable(manifest):
    assert "blender" not in manifest["name"].lower()
    assert manifest["license"][0] == "SPDX:GPL-3.0-or-later"


def test_the_authors_of_its_libraries_are_credited(archive, manifest):
    holders = set()
    with zipfile.ZipFile(archive) as file:
        for path in manifest["wheels"]:
            with zipfile.ZipFile(file.open(path.removeprefix("./"))) as wheel:
                (licence,) = (name for name in wheel.namelist() if name.endswith("/LICENSE"))
                holders.update(re.findall(r"Copyright \(c\) ([^\r\n]+)", wheel.read(licence).decode()))
    assert holders == {line.partition(" (")[0] for line in manifest["copyright"][1:]}
