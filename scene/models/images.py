"""The images of picture tiles and of entities, and the meshes that show them.

An image is a packed copy of its file, as a model is a copy of its own, so a level keeps its looks away from them.
"""

import hashlib
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

from ...core.colors import from_hex
from ...core.errors import ReadError
from ...core.files.images import image_problem
from ...core.files.stamps import cached_by_stamp, stamp_of
from ...core.project.tile_pictures import Picture
from ...core.vectors import Vec3
from .. import feedback, projects
from ..materials import plain_material
from . import library

MAX_IMAGE_PIXELS = 8192 * 8192

_PATH, _HOME, _COLOR_KEY, _DIGEST = "ls_tile_image", "ls_home", "ls_color_key", "ls_file_digest"
_MISSING_COLOR = (1, 0, 1, 1)
_INSET = 0.02
"""In pixels. Without it, the edge of a tile would show a hair of its neighbour in the sheet."""

Pixels = NDArray[np.float32]
"""Rows from the top, columns, and sRGB with straight alpha."""


def read_pixels(file: Path, color_key: str = "") -> Pixels:
    if problem := image_problem(file):
        raise ReadError(f"the image {problem}", file=file)
    image = bpy.data.images.load(str(file))
    try:
        image.colorspace_settings.is_data, image.alpha_mode = True, "CHANNEL_PACKED"  # The values as they are stored.
        width, height = image.size
        if not width:
            raise ReadError("the image is damaged", file=file)
        if width * height > MAX_IMAGE_PIXELS:
            raise ReadError(f"the image has more than the limit of {MAX_IMAGE_PIXELS:,} pixels", file=file)
        pixels = np.empty((height, width, 4), np.float32)
        image.pixels.foreach_get(pixels.ravel())
    finally:
        bpy.data.images.remove(image)
    if color := from_hex(color_key):
        pixels[(np.abs(pixels[..., :3] - np.array(color, np.float32)) < 0.5 / 255).all(axis=2)] = 0
    return pixels[::-1]


def image_for(picture: Picture, scene: bpy.types.Scene) -> bpy.types.Image:
    """Return the same image each time, up to date. One whose file has never been read is a magenta dot."""
    marks = {_PATH: picture.image, _HOME: scene.get(projects.MAP_FOLDER, ""), _COLOR_KEY: picture.color_key}
    image = next((it for it in _own_images() if all(it[key] == mark for key, mark in marks.items())), None)
    if image is None:
        # The name goes into the level's .glb, and must not depend on which image was loaded first.
        name = hashlib.sha256(ascii((picture.image, picture.color_key)).encode()).hexdigest()[:8]
        image = bpy.data.images.new(f".Picture {name}", 1, 1, alpha=True)
        image.id_properties_ensure().update(marks)
        _store(image, np.array([[_MISSING_COLOR]], np.float32))
    _follow_file(image, scene)
    return image


def follow_files(scene: bpy.types.Scene) -> bool:
    """Read the images again whose files have changed, and return whether there were any."""
    home = scene.get(projects.MAP_FOLDER, "")
    return sum(_follow_file(image, scene) for image in _own_images() if image[_HOME] == home and image.users) > 0


def size_of(image: bpy.types.Image) -> tuple[int, int]:
    return (image.size[0], image.size[1])


def mesh_for(picture: Picture, image: bpy.types.Image) -> bpy.types.Mesh:
    """Return a new mesh for a cell of one metre."""
    size = size_of(image)
    corners = [corner for face in picture.faces(size) for corner in face]
    region = np.reshape(picture.region_in(size), (2, 2))
    pixels = np.clip([it.pixel for it in corners], region[0] + _INSET, region.sum(axis=0) - _INSET)
    mesh = bpy.data.meshes.new(".Tile")
    mesh.from_pydata([it.point for it in corners], [], np.arange(len(corners)).reshape(-1, 4).tolist())
    mesh.uv_layers.new().data.foreach_set("uv", (pixels / size * (1, -1) + (0, 1)).astype(np.float32).ravel())
    mesh.materials.append(_material(image, picture.opacity))
    return mesh


def model_for(picture: Picture, box: Vec3, scene: bpy.types.Scene) -> bpy.types.Collection:
    """Return a model that fills the bottom of a box about the origin, as a tile fills its cell."""
    image = image_for(picture, scene)

    def make() -> bpy.types.Mesh:
        mesh = mesh_for(picture, image)
        mesh.transform(Matrix.LocRotScale((0, 0, -box[2] / 2), None, (box[0], box[1], box[0])))
        return mesh

    digest = hashlib.sha256(ascii((image.name, size_of(image), picture, box)).encode()).hexdigest()
    return library.made_model(f"Picture {digest[:16]}", make)


def _own_images() -> list[bpy.types.Image]:
    return [image for image in bpy.data.images if _PATH in image and not image.library]


@cached_by_stamp(4096)
def _digest_of(file: Path) -> str:
    return image_problem(file) or hashlib.sha256(file.read_bytes()).hexdigest()


def _follow_file(image: bpy.types.Image, scene: bpy.types.Scene) -> bool:
    file = library.file_for(image[_PATH], scene)
    digest = _digest_of(file)
    if image.get(_DIGEST) == digest or (_DIGEST in image and stamp_of(file) is None):
        return False
    image[_DIGEST] = digest
    try:
        _store(image, read_pixels(file, image[_COLOR_KEY]))
    except ReadError as error:
        feedback.alert("A tile's picture is not shown", str(error))
        return False
    return True


def _store(image: bpy.types.Image, pixels: Pixels) -> None:
    image.scale(pixels.shape[1], pixels.shape[0])
    image.pixels.foreach_set(pixels[::-1].ravel())
    image.pack()
    image.update()


def _material(image: bpy.types.Image, opacity: float) -> bpy.types.Material:
    """Cut out by the image's alpha, so that pictures need no sorting. glTF's exporter knows these nodes as a mask."""
    material = plain_material(f"{image.name} {opacity:g}", (1, 1, 1), (1, 1, 1), roughness=1)
    nodes, links = material.node_tree.nodes, material.node_tree.links
    if texture := next((node for node in nodes if node.type == "TEX_IMAGE"), None):
        texture.image = image
        return material
    shader = next(node for node in nodes if node.type == "BSDF_PRINCIPLED")
    texture, alpha = nodes.new("ShaderNodeTexImage"), nodes.new("ShaderNodeMath")
    texture.image, texture.interpolation, texture.extension = image, "Closest", "EXTEND"
    texture.location, alpha.location = (-600, 300), (-250, 100)
    alpha.operation, alpha.inputs[1].default_value = "ROUND" if opacity == 1 else "MULTIPLY", opacity
    links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    links.new(texture.outputs["Alpha"], alpha.inputs[0])
    links.new(alpha.outputs[0], shader.inputs["Alpha"])
    nodes.active, material.diffuse_color[3] = texture, opacity  # Solid shading goes by these two.
    return material
