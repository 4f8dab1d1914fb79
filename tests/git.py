"""Running a real git, whatever the machine's own settings are."""

import subprocess
from pathlib import Path


def git(*arguments, check=True):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *arguments], check=check, capture_output=True, text=True)


def let_python_find_levelsmith(folder, monkeypatch):
    """Another Python has to import this checkout under the package's name, as if pip had installed it."""
    site = folder / "site"
    site.mkdir()
    loader = f"import runpy; runpy.run_path({str(Path(__file__).with_name('importing.py'))!r})"
    (site / "sitecustomize.py").write_text(loader, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(site))


def let_git_find_levelsmith(folder, monkeypatch):
    let_python_find_levelsmith(folder, monkeypatch)
    # Git starts a Python for each file, and compiling takes most of that time.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(folder.parent / "bytecode"))
