"""The .glb files of an export, and which of them are written: none that would replace better or newer art."""

import tempfile
from dataclasses import replace
from pathlib import Path

import bpy

from ...core.errors import LevelError
from ...core.files.disk import check_level_name
from ...core.files.gltf import Glb
from ...core.geometry.space import DEFAULT_SPACE
from ...core.model.colliders import COLLIDER
from ...core.model.level import Level
from ...core.model.links import GEOMETRY_SETTINGS
from ...core.project.settings import Project
from ...core.vectors import ONES
from ...exporters.format import Format
from ...exporters.glb.collision import CollisionFile, Node, collision_glb
from ...exporters.project.overwriting import OverwriteError, is_model_among, is_newer_art
from ..objects.members import Contents, Member
from ..objects.missing_data import IncompleteError, missing_libraries
from ..storage import export_history, id_properties, levels, own_file
from ..tiles import chunks, layers
from ..tiles.file_form import tile_geometry_name
from .meshes import to_model
from .object_losses import object_losses
from .uv_noise import same_on_disk

Files = dict[Path, bytes]


class Art:
    """A level's meshes and tiles as models, for one export to `path`."""

    def __init__(
        self, scene: bpy.types.Scene, contents: Contents, project: Project, path: Path, format: Format, force: bool
    ) -> None:
        self._scene, self._contents, self._project = scene, contents, project
        self._path, self._format, self._force = path, format, force
        self.members = contents.art()
        self._modelled, tiles = split_by_model(scene, self.members, format)
        self._model = to_model(scene, self._modelled, levels.name_of(scene))
        self._tiles = to_model(scene, tiles, levels.name_of(scene))
        self._models: Files = {}
        self._tile_models: Files = {}
        self.glbs: Files = {}
        """The models that the level names."""
        self.file: Path | None = None
        """Where the meshes go, even if the file that is there is kept."""
        self.unchanged: Files = {}
        """The models that were found on disk as they should be, and need not be read again."""
        self.warnings: list[str] = []

    def add_to(self, level: Level) -> Level:
        """Return the level with its models named in its settings."""
        level = self._with_geometry(level)
        if self._format.has_tile_geometry and self._scene.get(layers.OWNS_GEOMETRY):
            level = self._with_tile_geometry(level)
        self.glbs = self._models | self._tile_models
        if self._format.needs_png:
            self.glbs = {file: _with_png_textures(glb) for file, glb in self.glbs.items()}
        return level

    def reuse_unchanged(self, packaged: Files) -> Files:
        """Return the format's files, with those on disk in place of any that differ from them only by noise."""
        found = {file: same_on_disk(file, packaged[file]) for file in packaged.keys() - self._tile_models}
        self.unchanged = {file: content for file, content in found.items() if content}
        return packaged | self.unchanged

    def file_among(self, packaged: Files) -> Path | None:
        """Return where the meshes go. A format may rename their file, but puts it first."""
        return next(iter(packaged), None) if self._models else None

    def files_to_write(self, level: Level, packaged: Files) -> Files:
        """Return the files that the format has made of the models, less those that must stay as they are on disk."""
        self.file = self.file_among(packaged)
        if self._force:
            lacking = (*missing_libraries(self._scene), *self._model.missing, *self._tiles.missing)
            self.warnings += [f'Level "{level.name}" is incomplete: {clause}' for clause in lacking]
            return packaged
        files = dict(packaged)
        for file, made in ((self.file, self._model), (next(iter(self._tile_models), None), self._tiles)):
            if made.missing and (file or not made.glb):  # Not if the art here gives way to another .blend's.
                files.pop(self._keep_whole_model(level, file, made.missing), None)
        if self.file and self.file in files and self._keeps_newer_art(level, self.file, files[self.file]):
            del files[self.file]
        return files

    def losses(self) -> list[str]:
        """Say what the viewport shows and the models don't."""
        of_materials = dict.fromkeys([*(self._model.warnings if self._models else ()), *self._tiles.warnings])
        return [*object_losses(self._scene, self._contents, self._modelled, self._model), *of_materials]

    def _with_geometry(self, level: Level) -> Level:
        """A .glb that was made from another .blend's art is neither replaced nor dropped."""
        named, glb = level.settings.get("geometry"), self._model.glb
        is_foreign = named and not self._scene.levelsmith.owns_geometry
        if is_foreign and not (glb and self._force):
            if glb:
                self.warnings.append(
                    f'Level "{level.name}": its geometry, {named}, was made in another .blend, so the meshes here were '
                    "left out. Force the export to replace it with them"
                )
            return level
        settings = {key: value for key, value in level.settings.items() if key != "geometry"}
        if glb is None:
            return replace(level, settings=settings)
        check_level_name(level.name)
        file = self._path.with_name(f"{level.name}.glb")
        self._models = {file: glb}
        return replace(level, settings={"geometry": file.name} | settings)

    def _with_tile_geometry(self, level: Level) -> Level:
        if self._tiles.glb is None:
            return replace(level, settings={key: it for key, it in level.settings.items() if key != "tile_geometry"})
        name = tile_geometry_name(level.name)
        self._tile_models = {self._path.with_name(name): self._tiles.glb}
        return replace(level, settings=level.settings | {"tile_geometry": name})

    def _keep_whole_model(self, level: Level, file: Path | None, missing: list[str]) -> Path:
        """Return the earlier model that stands in for one that would lack something. Raise if none can."""
        cause = "; ".join(missing)
        advice = "Put that back, use File > External Data > Find Missing Files, or force the export to go without it"
        if file is None or self._has_parts(level) or not file.is_file():
            raise IncompleteError(
                f"The level's geometry would be incomplete, so nothing was written: {cause}. {advice}"
            )
        self.warnings.append(f"{file} was kept as it is, without any changes to the art: {cause}. {advice}")
        return file

    def _keeps_newer_art(self, level: Level, file: Path, content: bytes) -> bool:
        """Tell whether a teammate has exported the art since. Raise if it has changed here too."""
        is_own = self._path == own_file.path_of(self._scene, self._project)
        versions = export_history.model_versions(self._scene, file, is_own)
        if file in self.unchanged or not is_newer_art(file, versions):
            return False
        if not is_model_among(content, versions[-1:]):
            raise OverwriteError(
                f"{file} has changed on disk and so has the art in this .blend, so nothing was written. Art can't be "
                "merged: append the other changes from the .blend that they were made in, then force the export"
            )
        cause = f"{file} has changed on disk and the art in this .blend has not"
        advice = "Open the .blend that it came from, or force the export to replace it"
        if self._has_parts(level):  # The level names them, and the teammate's may be others.
            raise OverwriteError(f"{cause}, so nothing was written. {advice}")
        self.warnings.append(f"{cause}, so the file was kept. {advice}")
        return True

    def _has_parts(self, level: Level) -> bool:
        return len(self._format.package(level, self.glbs, self._path, self._project).files) > len(self.glbs)


def split_by_model(scene: bpy.types.Scene, art: list[Member], format: Format) -> tuple[list[Member], list[Member]]:
    """Return what goes into the level's .glb, and the chunks for that of its tiles, if it has asked for one."""
    if not format.has_tile_geometry:
        return art, []
    # Tiles that are seen through a collection instance are in no layer of this level, so they are art.
    meshes = [member for member in art if member.instancers or not chunks.is_chunk(member.obj)]
    exported = layers.exported_layers(scene) if scene.get(layers.OWNS_GEOMETRY) else ()
    seen = (layer for layer in exported if not _is_unseen(layer))
    return meshes, [Member(chunk) for layer in seen for chunk in chunks.chunks_of(layer).values()]


def _is_unseen(layer: bpy.types.Collection) -> bool:
    """Such as a map's collision layer, which would cover its pictures."""
    return layer.hide_viewport and (layers.read_header(layer).spelling or {}).get("visible") is False


def remember_geometry(scene: bpy.types.Scene, exported: Level, has_art: bool) -> None:
    for key in GEOMETRY_SETTINGS:
        if key in exported.settings:
            id_properties.put_field(scene, key, exported.settings[key])
        else:
            id_properties.drop_field(scene, key)
    scene.levelsmith.owns_geometry = has_art


def _with_png_textures(glb: bytes) -> bytes:
    """Blender's exporter leaves JPEG and WebP textures as they are, which not every engine reads."""
    model = Glb.parse(glb)
    others = [image for image in model.document.get("images", ()) if image.get("mimeType") != "image/png"]
    for image in others:
        image.update(mimeType="image/png", bufferView=model.add_view(_as_png(model.view(image["bufferView"]))))
    for texture in model.document.get("textures", ()):
        texture.update(texture.pop("extensions", {}).get("EXT_texture_webp", {}))
    return model.to_bytes() if others else glb


def _as_png(content: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "texture"), Path(folder, "texture.png")
        source.write_bytes(content)
        image = bpy.data.images.load(str(source))
        try:
            image.update()  # Blender decodes an image only when it is needed.
            image.file_format = "PNG"
            image.save(filepath=str(target))
            return target.read_bytes()
        except RuntimeError as error:
            raise LevelError(f"A texture could not be converted to PNG: {error}") from None
        finally:
            bpy.data.images.remove(image)


def collision_files(level: Level, project: Project, path: Path, force: bool) -> dict[Path, bytes]:
    """Return the .glb of the hull and mesh colliders, if any has triangles. The checks report one that has none."""
    kind, file, nodes = project.kind(COLLIDER), CollisionFile(path, level.name), []
    for collider in [it for it in level.entities if it.kind == COLLIDER and kind.is_mesh(it.fields)]:
        if triangles := level.find_triangles(collider.id, collider.fields):
            size = DEFAULT_SPACE.size_to_game(level.space.size_to_blender(kind.size_in(collider.fields) or ONES))
            nodes.append(Node(collider.id, triangles, triangles.scale_to(size)))
        elif file.problem and not force:
            raise OverwriteError(
                f'{file.problem}. It may hold the triangles of "{collider.name}", so nothing was written. Put the '
                "right file back, or force the export to go without them"
            )
    if not nodes:
        return {}
    check_level_name(level.name)
    return {file.path: collision_glb(level.name, nodes)}
