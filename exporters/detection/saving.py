"""Writes what was detected into a project file, with comments."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ...core import project_editing
from ...core.errors import LevelError, ReadError
from ...core.fields import spell
from ...core.files import relative_path, write_atomically
from ...core.layouts import join_keys
from ...core.level import Values
from ...core.presets import Preset, project_text
from ...core.project import PROJECT_FILE_NAME, Project
from ...core.project_file import load_project, parse_project
from ...core.relabelling import UniqueNames
from ...core.sections.formats import BUILT_IN_LAYOUTS, WRITTEN_IN_CODE, Layouts
from ...core.toml_editing import spell_key, spell_value, with_keys
from ..engines.layouts import LayoutFormat
from ..format import LevelFile, Source
from ..formats import formats_of
from ..level_files import parse_level_file
from ..project_levels import level_paths
from .detecting import Choices, Detection
from .models import Models
from .survey import Findings, slot_of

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
    name = known or _checked(name, old) if known or name else _free_name(detection, old)
    if old is None:
        text = project_text(Preset("", "", name, _levels_folder(detection, root) or "levels", choices.space))
        text = _with_layout(text, detection, root, choices, name, None)
        project, content = parse_project(text, root), text.encode()
    else:
        add = (
            partial(_with_components, detection=detection)
            if known
            else partial(_with_layout, detection=detection, root=root, choices=choices, name=name, old=old)
        )
        edit = project_editing.edited(old, add)
        project, content = edit.project, edit.content
    return Outcome(project, name, list(_levels(detection, project, name)), content, not known)


def save(outcome: Outcome) -> Path:
    file = outcome.project.file
    assert file
    write_atomically(file, outcome.content)
    return file


def _levels(detection: Detection, project: Project, name: str) -> Iterator[LevelFile]:
    format = formats_of(project)[name]
    for path, text in detection.texts.items():
        source = Source(text, path, project)
        if not format.recognises(source):
            raise ReadError("it is not laid out as the other files are. Detect it by itself", file=path)
        yield from (parse_level_file(source, scene) for scene in format.scenes_in(source))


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
    names = UniqueNames()
    names.taken = {re.sub(r"_(\d+)$", r"#\1", name) for name in _taken_names(project)}
    return names.claim(suffix if suffix and suffix not in _COMMON_SUFFIXES else "game").replace("#", "_")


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
    return _with_components(_with_checks(text, detection), detection)


def _list_sections(detection: Detection, root: Path, choices: Choices, name: str) -> Iterator[str]:
    titles = UniqueNames()
    for found in detection.lists:
        entries = found.findings | (_model(found.models, root, choices) if found.models else Findings())
        if len(detection.lists) == 1:
            yield f"\n# What all entries have in common.\n{_section(('formats', name, 'entries'), entries)}"
            entries = Findings()
        rest = Findings({"kind": "prop"})
        if found.required:
            rest.add("has", join_keys(found.required), "An entry without this is no entity, and is left alone.")
        for title, own in (*((rule.title, Findings(rule.keys)) for rule in found.rules), (found.title, rest)):
            yield "\n" + _section(("formats", name, "lists", titles.claim(title).replace("#", "_")), own | entries)


def _model(models: Models, root: Path, choices: Choices) -> Findings:
    asset, table = models.asset, models.asset.table
    slot = slot_of([asset.slot.keys, *asset.slot.others])
    keys: Values = slot if isinstance(slot, dict) else {"key": slot}
    scale = float(f"{models.factor / choices.units_per_meter:.6g}")
    keys |= {
        "folder": relative_path(Path(asset.folder), root) if asset.folder else ".",
        "scale": scale != 1 and scale,
        "up": models.has_no_axes and choices.up == "z" and "z",
        "indirect": asset.is_indirect,
    }
    if table:
        paths = {"path": table.path, "by": table.by, "via": table.via, "part": table.part}
        options = {"file": table.file and relative_path(Path(table.file), root), "value": table.value}
        keys["table"] = _given(options | {key: path and join_keys(path) for key, path in paths.items()}) or {
            "path": "."
        }
    found = Findings()
    found.add("model", _given(keys), "How an entry names its model. The folder is where its paths start from.")
    return found


def _given(keys: Values) -> Values:
    return {key: value for key, value in keys.items() if value}


def _with_checks(text: str, detection: Detection) -> str:
    """The engine has more components than these files show, and its own idea of where the player starts."""
    codes = ["unknown-component", "orphaned-value", "no-player-start"]
    codes += ["missing-asset"] * lacks_models(detection)
    chosen = tomllib.loads(text).get("checks")
    if chosen is not None:
        return with_keys(text, ("checks",), {code: "off" for code in codes if code not in chosen})
    checks = Findings(dict.fromkeys(codes, "off"))
    checks.comments[codes[0]] = "The engine has more components and keys than are listed here."
    checks.comments[codes[2]] = "It has its own idea of where the player starts."
    checks.comments["missing-asset"] = "No model was found. Give the layout their folder, and remove this line."
    return f"{text}\n{_section(('checks',), checks)}"


def lacks_models(detection: Detection) -> bool:
    return any(it.models and not it.models.found for it in detection.lists)


def _with_components(text: str, detection: Detection) -> str:
    defined = tomllib.loads(text).get("components", {})
    new = {name: fields for name, fields in detection.components.items() if name not in defined}
    text += "\n# The engine's components, with their commonest values as defaults." * bool(new)
    for name, fields in new.items():
        lines = (f"{spell_key(('fields', key))} = {spell_value(spec)}\n" for key, spec in fields.items())
        text += f"\n[{spell_key(('components', name))}]\n{''.join(lines)}"
    return text


def _section(path: tuple[str, ...], findings: Findings) -> str:
    lines = [f"[{spell_key(path)}]"]
    for key, value in findings.keys.items():
        lines += [f"# {findings.comments[key]}"] if key in findings.comments else []
        if key == "fields":
            lines += (f"{spell_key((key, name))} = {spell_value(slot)}" for name, slot in value.items())
        else:
            lines.append(f"{spell_key((key,))} = {spell_value(value)}")
    return "\n".join(lines) + "\n"
