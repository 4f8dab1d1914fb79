"""Converts the textures inside a .glb."""

import tempfile
from pathlib import Path

import bpy

from ...core.errors import LevelError
from ...exporters.glb import Glb


def with_png_textures(glb: bytes) -> bytes:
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
