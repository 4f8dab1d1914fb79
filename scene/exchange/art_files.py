"""Decides whether an export writes the level's .glb: not if that would replace another .blend's art."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import bpy

from ...core.files import check_level_name
from ...core.level import Level
from ...exporters.overwriting import OverwriteError, fingerprint, is_newer_art
from .. import storage
from ..missing_data import IncompleteError
from ..tiles.meshes import remember_tile_geometry
from . import art_log


def with_geometry(
    scene: bpy.types.Scene, level: Level, glb: bytes | None, path: Path, force: bool, warnings: list[str]
) -> tuple[Level, dict[Path, bytes]]:
    """Add the level's .glb. One that was made from another .blend's art is neither replaced nor dropped."""
    named = level.settings.get("geometry")
    is_foreign = named and not scene.levelsmith.owns_geometry
    if is_foreign and not (glb and force):
        if glb:
            warnings.append(
                f'Level "{level.name}": its geometry, {named}, was made in another .blend, so the meshes here were '
                "left out. Force the export to replace it with them"
            )
        return level, {}
    settings = {key: value for key, value in level.settings.items() if key != "geometry"}
    if glb is None:
        return replace(level, settings=settings), {}
    check_level_name(level.name)
    glb_path = path.with_name(f"{level.name}.glb")
    return replace(level, settings={"geometry": glb_path.name} | settings), {glb_path: glb}


def sparing_whole_model(
    files: dict[Path, bytes], model: Path | None, missing: list[str], has_parts: Callable[[], bool], warnings: list[str]
) -> dict[Path, bytes]:
    """Return an export's files, less a model that would lack something. Without an earlier one, nothing is written."""
    cause = "; ".join(missing)
    advice = "Put that back, use File > External Data > Find Missing Files, or force the export to go without it"
    if model is None or has_parts() or not model.is_file():
        raise IncompleteError(f"The level's geometry would be incomplete, so nothing was written: {cause}. {advice}")
    warnings.append(f"{model} was kept as it is, without any changes to the art: {cause}. {advice}")
    return {file: content for file, content in files.items() if file != model}


def sparing_newer_art(
    files: dict[Path, bytes], art_file: Path, has_parts: Callable[[], bool], warnings: list[str]
) -> dict[Path, bytes]:
    """Return an export's files, less the art if a teammate has exported it since and it is unchanged here."""
    versions = art_log.versions_of(art_file)
    if not is_newer_art(art_file, files[art_file], versions):
        return files
    if fingerprint(files[art_file]) != versions[-1]:
        raise OverwriteError(
            f"{art_file} has changed on disk and so has the art in this .blend, so nothing was written. Art can't be "
            "merged: append the other changes from the .blend that they were made in, then force the export"
        )
    cause = f"{art_file} has changed on disk and the art in this .blend has not"
    advice = "Open the .blend that it came from, or force the export to replace it"
    if has_parts():  # The level names them, and the teammate's may be others.
        raise OverwriteError(f"{cause}, so nothing was written. {advice}")
    warnings.append(f"{cause}, so the file was kept. {advice}")
    return {file: content for file, content in files.items() if file != art_file}


def remember_geometry(scene: bpy.types.Scene, exported: Level, has_art: bool) -> None:
    if "geometry" in exported.settings:
        storage.put_field(scene, "geometry", exported.settings["geometry"])
    else:
        storage.drop_field(scene, "geometry")
    scene.levelsmith.owns_geometry = has_art
    remember_tile_geometry(scene, exported)
