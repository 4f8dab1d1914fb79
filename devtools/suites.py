"""The jobs that run pytest: each folder of tests/, in the environments that it needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from . import debian_blender, environments, extension, requirements, system
from .folders import ROOT
from .jobs import Job, Launch

# Slowest first, so that the lanes end together.
NAMES = ["window", "blender", "unit", "packaging", "loaders", "consumers"]
_FOLDERS = {name: f"tests/{name}" for name in NAMES} | {"loaders": "tests/consumers/loaders"}
NO_TESTS_SELECTED = 5  # pytest's exit status
_OPTIONS_WITH_A_PATH = ("--deselect", "--ignore", "--ignore-glob")
# What is about files and processes, more than about Blender's interface, runs on one bpy for each Python.
_ONLY_BLENDERS_PART = ("-m", "not slow", *(f"--ignore=tests/blender/{it}" for it in ("engines", "project", "sync")))
_NO_INSTALLS = "--ignore=tests/packaging/test_installs.py"
_ONLY_PIP_INSTALLS = "--deselect=tests/packaging/test_installs.py::test_the_zip_runs_every_command_in_a_clean_profile"


@dataclass(frozen=True)
class Selection:
    suites: Sequence[str]
    bpy_versions: Sequence[str]  # oldest first
    windows: Sequence[str]  # values of pytest's --blender; none takes what is there, or skips
    pytest_arguments: Sequence[str]


def jobs(selection: Selection) -> list[Job]:
    """Return the jobs. If pytest's arguments name paths in tests/, only their suites run, on those paths."""
    options: list[str] = []
    paths: list[str] = []
    for before, word in pairwise(("", *selection.pytest_arguments)):
        (paths if _suite_of(word) and before not in _OPTIONS_WITH_A_PATH else options).append(word)
    found = []
    for suite in (name for name in NAMES if name in selection.suites):
        targets = [path for path in paths if _suite_of(path) == suite] if paths else [_FOLDERS[suite]]
        if targets:
            found += _jobs_of(suite, selection, [*targets, *options])
    return found


def _jobs_of(suite: str, selection: Selection, arguments: list[str]) -> list[Job]:
    # A filter such as -k may well match nothing in one suite.
    harmless = (NO_TESTS_SELECTED,) if selection.pytest_arguments else ()

    def job(name: str, *, bpy: str | None = None, window: str | None = None, options: Sequence[str] = ()) -> Job:
        return Job(name, lambda scratch: _pytest(name, bpy, window, [*arguments, *options], scratch), harmless)

    versions = selection.bpy_versions
    if suite == "window" and selection.windows:
        return [job(f"window {window}", window=window) for window in selection.windows]
    # The newest for each Python is what the plain command runs there. Each Python brings its own pip, too.
    defaults = list({requirements.BPY_PYTHONS[version]: version for version in versions}.values())
    if suite == "blender":
        whole = [job(f"blender {version}", bpy=version) for version in defaults]
        others = [version for version in versions if version not in defaults]
        return whole + [job(f"blender {version}", bpy=version, options=_ONLY_BLENDERS_PART) for version in others]
    if suite == "packaging":
        # Installing is slow, and the zip in a real Blender doesn't depend on bpy.
        options = {versions[0]: [_NO_INSTALLS]} | {version: [_ONLY_PIP_INSTALLS] for version in defaults}
        newest = job(f"packaging {versions[-1]}", bpy=versions[-1], window=next(iter(selection.windows), None))
        older = [job(f"packaging {it}", bpy=it, options=options[it]) for it in versions[-2::-1] if it in options]
        return [newest, *older]
    if suite == "consumers":
        return [job(f"consumers {version}", bpy=version) for version in defaults]
    return [job(suite)]


def _pytest(name: str, bpy: str | None, window: str | None, arguments: list[str], scratch: Path) -> Launch:
    python = environments.for_bpy(bpy) if bpy else environments.for_tests()
    # Containers often turn bytecode off. Each of the tests' many processes would then compile numpy and bpy's scripts.
    env = extension.profile_env(scratch) | {"PYTHONDONTWRITEBYTECODE": ""}
    if name.startswith("consumers"):
        system.require_packages(requirements.CONSUMER_APT_PACKAGES)
        env["NODE_PATH"] = str(environments.node_modules(requirements.CONSUMER_NPM_PACKAGES))
        env["LEVELSMITH_RAYLIB_PYTHON"] = str(environments.for_consumers())
    if name == "loaders":
        env |= _compilers()
    if window in requirements.DEBIAN_RELEASES:
        debian_blender.install(window)  # here, because pytest would hide why it takes minutes
    if window:
        arguments = [*arguments, f"--blender={window}"]
    cache = f"cache_dir=.pytest_cache/{name.replace(' ', '-')}"
    # Without -P, the checkout is on sys.path, and a wrong `import core` would work.
    return Launch([python, "-P", "-m", "pytest", "-o", cache, *arguments], env)


def _compilers() -> dict[str, str]:
    system.require_packages(requirements.LOADER_APT_PACKAGES)
    system.require_program("cargo", "cargo")
    env = {"NODE_PATH": str(environments.node_modules(requirements.LOADER_NPM_PACKAGES))}
    if conda := environments.conda_packages(requirements.LOADER_CONDA_PACKAGES):
        env |= {"DOTNET_ROOT": str(conda / "lib/dotnet"), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    return env


def _suite_of(argument: str) -> str | None:
    path = ROOT / argument.partition("::")[0]
    return next((suite for suite in NAMES if path.is_relative_to(ROOT / _FOLDERS[suite])), None)
