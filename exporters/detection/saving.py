"""Writes what was detected into a project file, with comments."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...core.edits.relabelling import UniqueNames
from ...core.errors import LevelError, ReadError
from ...core.files.disk import relative_path, write_atomically
from ...core.parsing.toml_editing import spell_key, spell_line, with_keys
from ...core.project.layouts import AssetTable, join_keys
from ...core.project.sections.formats import BUILT_IN_LAYOUTS, WRITTEN_IN_CODE, Layouts
from ...core.project.settings import PROJECT_FILE_NAME, Project
from ...core.project_file import editing
from ...core.project_file.loading import load_project, parse_project
from ...core.project_file.presets import Preset, project_text
from ...core.values import RawMap, spell
from ..engines.layouts import LayoutFormat
from ..format import LevelFile, Source
from ..formats import formats_of
from ..project.levels import level_paths
from .detecting import Choices, Detection
from .models import Models
from .signs import Findings, only_given, slot_of

_COMMON_SUFFIXES = ("json", "jsonc", "json5", "sjson", "yaml", "yml", "js", "txt")


@dataclass(frozen=True)
class Outcome:
    project: Project
    name: str
    """The layout's."""
    levels: list[LevelFile]
    content: bytes
    """The project file's."""
    is_new_layout: bool = True


def planned(detection: Detection, root: Path, choices: Choices | None = None, name: str = "") -> Outcome:
    """Return the project in `root` as it would be with the layout, and the files' levels. Nothing is written.

    Unless a `name` is given, a layout that the project has for these files already stays. Only components are added.
    """
    choices, file = choices or detection.choices, root / PROJECT_FILE_NAME
    old = load_project(file) if file.exists() else None
    known = _layout_for(detection, old) if old and not name else ""
    if old and known:
        edit = editing.edited(old, lambda text: _with_components(text, detection))
        return Outcome(edit.project, known, _levels(detection, edit.project, known), edit.content, is_new_layout=False)
    name = _checked(name, old) if name else _free_name(detection, old)
    if old:
        edit = editing.edited(old, lambda text: _with_layout(text, detection, root, choices, name, old))
        return Outcome(edit.project, name, _levels(detection, edit.project, name), edit.content)
    text = project_text(Preset("", "", name, _levels_folder(detection, root) or "levels", choices.space))
    text = _with_layout(text, detection, root, choices, name, None)
    project = parse_project(text, root)
    return Outcome(project, name, _levels(detection, project, name), text.encode())


def save(outcome: Outcome) -> Path:
    file = outcome.project.file
    assert file
    write_atomically(file, outcome.content)
    return file


def _levels(detection: Detection, project: Project, name: str) -> list[LevelFile]:
    format, levels = formats_of(project)[name], list[LevelFile]()
    for path, text in detection.texts.items():
        source = Source(text, path, project)
        if not format.recognises(source):
            raise ReadError("it is not laid out as the other files are. Detect it by itself", file=path)
        levels += (scene.level_file_of(source) for scene in format.scenes_in(source))
    return levels


def _layout_for(detection: Detection, project: Project) -> str:
    sources = [Source(text, path, project) for path, text in detection.texts.items()]
    formats = (formats_of(project)[name] for name in project.section(Layouts).own)
    return next((it.name for it in formats if isinstance(it, LayoutFormat) and all(map(it.is_plain_in, sources))), "")


def _checked(name: str, project: Project | None) -> str:
    if name in _taken_names(project) or not re.fullmatch(r"[\w-]+", name):
        raise LevelError(f"{spell(name)} can't be the layout's name. Choose one word that no format has yet")
    return name


def _taken_names(project: Project | None) -> set[str]:
    return {*WRITTEN_IN_CODE, *BUILT_IN_LAYOUTS, *formats_of(project)}


def _free_name(detection: Detection, project: Project | None) -> str:
    suffix = next(iter(detection.head.keys.get("suffixes", ())), "")[1:]
    wanted = suffix if suffix and suffix not in _COMMON_SUFFIXES else "game"
    return UniqueNames(_taken_names(project), "_").claim(wanted)


def _levels_folder(detection: Detection, root: Path) -> str | None:
    folder = next(iter(detection.texts)).parent
    return relative_path(folder, root) if folder.is_relative_to(root) else None


def _with_layout(text: str, detection: Detection, root: Path, choices: Choices, name: str, old: Project | None) -> str:
    head = Findings() | detection.head
    if old:
        space = {"up": choices.up, "handedness": choices.handedness, "units_per_meter": choices.units_per_meter}
        head.add("space", space, "The game's axes and units, as in [space].")
        folder = _levels_folder(detection, root)
        # A project that has no levels of its own yet takes these for them.
        if old.format == "json" and folder and not set(level_paths(old)) - detection.texts.keys():
            text = with_keys(text, (), {"format": name, "levels": folder})
    if detection.has_angles:
        head.add("angles", choices.angles, 'Either "degrees" or "radians".')
    if detection.has_euler_angles:
        head.add("euler_order", choices.euler_order, "The axes in the order that their turns are applied.")
    files = ", ".join(spell(path.name) for path in list(detection.texts)[:3])
    text += f"\n# The layout that was detected in {files}.\n{_section(('formats', name), head)}"
    text += "".join(_list_sections(detection, root, choices, name))
    return _with_components(_with_checks(text, detection, name), detection)


def _list_sections(detection: Detection, root: Path, choices: Choices, name: str) -> Iterator[str]:
    titles = UniqueNames(mark="_")

    def section(title: str, findings: Findings) -> str:
        return "\n" + _section(("formats", name, "lists", titles.claim(title)), findings)

    for found in detection.lists:
        entries = found.findings | (_model(found.models, root, choices) if found.models else Findings())
        if len(detection.lists) == 1 and not detection.added_list:
            yield f"\n# What all entries have in common.\n{_section(('formats', name, 'entries'), entries)}"
            entries = Findings()
        rest = Findings({"kind": "prop"})
        if required := found.survey.required:
            rest.add("has", join_keys(required), "An entry without this is no entity, and is left alone.")
        for rule in found.rules:
            yield section(rule.title, Findings(rule.keys) | entries | rule.transform)
        if found.takes_props:
            yield section(found.title, rest | entries)
    if detection.added_list:
        yield section("entities", detection.added_list)


def _model(models: Models, root: Path, choices: Choices) -> Findings:
    asset = models.asset
    scale = float(f"{1 / choices.units_per_meter:.6g}")
    options = {
        "folder": relative_path(Path(asset.folder), root) if asset.folder else ".",
        "scale": None if scale == 1 else scale,
        "up": "z" if models.has_no_axes and choices.up == "z" else None,
        "raw_fbx": models.has_fbx,
        "indirect": asset.is_indirect,
        "table": asset.table and _table(asset.table, root),
    }
    found = Findings()
    comment = "How an entry names its model. The folder is where its paths start from."
    found.add("model", slot_of(asset.slot.paths) | only_given(options), comment)
    return found


def _table(table: AssetTable, root: Path) -> RawMap:
    paths = only_given({"by": table.by, "via": table.via, "part": table.part})
    texts = {"file": table.file and relative_path(Path(table.file), root), "value": table.value}
    return {"path": join_keys(table.path)} | only_given(texts) | {key: join_keys(path) for key, path in paths.items()}


def _with_checks(text: str, detection: Detection, name: str) -> str:
    """Turn off the checks that would complain of what the engine wrote, unless the project has set them."""
    checks = Findings()
    checks.add("unknown-component", "off", "The engine has more components and keys than are listed here.")
    checks.add("orphaned-value", "off")
    checks.add("no-player-start", "off", "It has its own idea of where the player starts.")
    if missing_models(detection):
        checks.add("missing-asset", "off", "Not every model was found. When all are, remove these two lines.")
        checks.add("asset-case", "off")
    chosen = tomllib.loads(text).get("checks", {})
    checks.keys = {code: level for code, level in checks.keys.items() if code not in chosen}
    return f"{text}\n{_section(('formats', name, 'checks'), checks)}"


def missing_models(detection: Detection) -> list[str]:
    return [path for found in detection.lists if found.models for path in found.models.missing]


def _with_components(text: str, detection: Detection) -> str:
    defined = tomllib.loads(text).get("components", {})
    new = {name: fields for name, fields in detection.components.items() if name not in defined}
    if new:
        text += "\n# The engine's components, with their commonest values as defaults."
    for name, fields in new.items():
        text += "\n" + _section(("components", name), Findings({"fields": fields}))
    return text


def _section(path: tuple[str, ...], findings: Findings) -> str:
    lines = [f"[{spell_key(path)}]"]
    for key, value in findings.keys.items():
        lines += [f"# {findings.comments[key]}"] if key in findings.comments else []
        if key == "fields":
            lines += (spell_line((key, name), slot) for name, slot in value.items())
        else:
            lines.append(spell_line((key,), value))
    return "\n".join(lines) + "\n"
