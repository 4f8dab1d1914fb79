"""The jobs that run ruff and mypy."""

import shutil
from pathlib import Path

from . import blender_stubs, environments
from .folders import ROOT
from .jobs import Job, Launch

NOT_IN_PACKAGE = {"dev.py", "devtools"}


def jobs() -> list[Job]:
    return [
        Job("mypy", _mypy),
        Job("ruff format", lambda _: _ruff("format", "--check")),
        Job("ruff check", lambda _: _ruff("check")),
    ]


def fix() -> list[Job]:
    return [
        Job("ruff check --fix", lambda _: _ruff("check", "--fix-only")),
        Job("ruff format", lambda _: _ruff("format")),
    ]


def _ruff(*arguments: str) -> Launch:
    return Launch([environments.for_lint(), "-P", "-m", "ruff", *arguments])


def _mypy(scratch: Path) -> Launch:
    # mypy names a package after its folder, and the checkout's may have any name. Links need a privilege on
    # Windows, so it gets a copy.
    package = scratch / "levelsmith"
    package.mkdir()
    for module in ROOT.glob("*.py"):
        shutil.copy2(module, scratch if module.name in NOT_IN_PACKAGE else package)
    for folder in (init.parent for init in ROOT.glob("*/__init__.py")):
        parent = scratch if folder.name in NOT_IN_PACKAGE else package
        shutil.copytree(folder, parent / folder.name, ignore=shutil.ignore_patterns("__pycache__"))
    blender_stubs.write(environments.for_lint(), scratch)
    options = [f"--config-file={ROOT / 'pyproject.toml'}", f"--cache-dir={ROOT / '.mypy_cache'}"]
    targets = ["-p", "levelsmith", "-p", "devtools", "-m", "dev"]
    return Launch([environments.for_lint(), "-P", "-m", "mypy", *options, *targets], cwd=scratch)
