"""The files of this .blend's prefabs that go with a level's export, and which of them may be written.

They are never read back. So one is replaced only if it is as this .blend wrote it or found it to be right.
"""

import contextlib
from dataclasses import dataclass, field, replace
from pathlib import Path

import bpy

from ...core.errors import LevelError
from ...core.files.disk import case_twin, read_bytes, relative_path
from ...core.files.gltf import Glb
from ...core.model.colliders import collision_file_name
from ...core.names import folded
from ...core.project.sections.export import ExportOptions
from ...core.project.settings import Project
from ...exporters import prefab_file
from ...exporters.project.overwriting import OverwriteError, fingerprint
from ..art.files import collision_files
from ..art.meshes import to_model
from ..objects.members import contents_of
from ..prefabs import catalog
from ..reading.scene_to_level import read_prefab
from ..storage import export_history, id_properties, levels, unique_ids

_KNOWN = "ls_prefab_files"
"""On a Scene: the fingerprint of each file as it was last written, by its path from the project's root."""


@dataclass
class PrefabFiles:
    files: dict[Path, bytes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    """Why writing the files would destroy someone's work."""

    def refuse_losing_work(self) -> None:
        if self.refusals:
            raise OverwriteError("\n".join(self.refusals))


def ensure_ids(project: Project) -> None:
    """Nothing else sees to the ids in a prefab that no level places."""
    for prefab in _prefabs(project):
        unique_ids.ensure_in_prefab(prefab)


def plan(scene: bpy.types.Scene, project: Project, force: bool) -> PrefabFiles:
    """A prefab that can't be written is warned of, and doesn't hold up the level."""
    planned, names = PrefabFiles(), set()
    for prefab in _prefabs(project):
        try:
            if folded(prefab.name) in names:
                raise LevelError("Another prefab has that name. Rename one of them")
            names.add(folded(prefab.name))
            files, losses = _files_of(scene, prefab, project)
            foreign = [] if force else [path for path in files if _is_foreign(path, files[path], project)]
        except LevelError as error:
            planned.warnings.append(f'Prefab "{prefab.name}" was not written. {error}')
            continue
        planned.warnings += losses
        if not foreign:
            planned.files |= files
        elif all(fingerprint(content) in _known(path, project) for path, content in files.items()):
            planned.warnings.append(
                f'{foreign[0]} has changed on disk and prefab "{prefab.name}" has not, so the file was kept. Make the '
                "same change to the prefab, or force the export to replace it"
            )
        else:
            planned.files |= files
            planned.refusals.append(
                f'Nothing was written, because {foreign[0]} is not as this .blend left it, and prefab "{prefab.name}" '
                "would replace it. Rename the prefab or move the file, or force the export"
            )
    return planned


def note_written(scene: bpy.types.Scene, files: dict[Path, bytes], project: Project) -> None:
    """The Scene's note reaches a teammate with the .blend. The history's outlasts undo, and a .blend left unsaved."""
    if files and project.root:
        digests = {path: fingerprint(content) for path, content in files.items()}
        for path, digest in digests.items():
            if digest not in export_history.last_exported(scene, path):
                export_history.note_written(scene, path, digest)
        known = {relative_path(path, project.root): digest for path, digest in digests.items()}
        id_properties.put(scene, _KNOWN, id_properties.get(scene, _KNOWN, {}) | known)


def note_up_to_date() -> None:
    """After opening a .blend: a file that its prefab gives is its own, even if it was exported on another computer."""
    for scene in [scene for scene in levels.all_levels() if scene.is_editable][:1]:
        project = levels.project_of(scene)
        for prefab in _prefabs(project):
            with contextlib.suppress(LevelError):  # The next export says why.
                path = prefab_file.path_of(prefab.name, project)
                paths = (path, path.with_suffix(".glb"), path.with_name(collision_file_name(path.stem)))
                if any(_is_foreign(each, b"", project) for each in paths):
                    files = _files_of(scene, prefab, project)[0]
                    note_written(scene, {file: it for file, it in files.items() if _holds(file, it)}, project)


def _prefabs(project: Project) -> list[bpy.types.Collection]:
    """Of two with one name, this .blend's own comes first."""
    is_wanted = project.root and project.section(ExportOptions).prefab_files
    return sorted(catalog.all_prefabs(), key=lambda prefab: bool(prefab.library)) if is_wanted else []


def _files_of(
    scene: bpy.types.Scene, prefab: bpy.types.Collection, project: Project
) -> tuple[dict[Path, bytes], list[str]]:
    """The models come first, so that the prefab's file never needs one that isn't there yet."""
    path = prefab_file.path_of(prefab.name, project)
    if twin := case_twin(path):
        raise LevelError(f"{path.name} and {twin.name} would be one file on Windows and macOS. Remove the old one")
    if any(part.is_missing for part in (prefab, *prefab.all_objects)):
        raise LevelError("A library that it comes from is missing. Put that back")
    contents = contents_of(scene, prefab)
    level = read_prefab(scene, prefab, project, contents)
    files = collision_files(replace(level, name=path.stem), project, path, force=True)
    model = to_model(scene, contents.art(), prefab.name)
    if model.missing:
        raise LevelError(f"Its geometry would be incomplete: {'; '.join(model.missing)}")
    if model.glb:
        files[path.with_suffix(".glb")] = _about_origin(model.glb, prefab)
        level = replace(level, settings={"geometry": path.with_suffix(".glb").name})
    files[path], losses = prefab_file.render(level, project)
    return files, list(losses)


def _about_origin(glb: bytes, prefab: bpy.types.Collection) -> bytes:
    """The originals stand where the prefab was made. glTF has Y up."""
    model, (x, y, z) = Glb.parse(glb), prefab.instance_offset
    model.add_root({"name": prefab.name, "translation": [0.0 - x, 0.0 - z, 0.0 + y]})
    return model.to_bytes()


def _is_foreign(path: Path, content: bytes, project: Project) -> bool:
    return path.exists() and fingerprint(read_bytes(path)) not in {fingerprint(content), *_known(path, project)}


def _holds(path: Path, content: bytes) -> bool:
    return path.exists() and fingerprint(read_bytes(path)) == fingerprint(content)


def _known(path: Path, project: Project) -> set[str]:
    """Each of the .blend's levels writes all of its prefabs."""
    assert project.root
    name, known = relative_path(path, project.root), set()
    for scene in levels.all_levels():
        known |= {id_properties.get(scene, _KNOWN, {}).get(name), *export_history.last_exported(scene, path)}
    return known - {None}
