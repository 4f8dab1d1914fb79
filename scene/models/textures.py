"""The textures of models: each is stored once however many files embed it, and the viewport shows them."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import bpy
import numpy as np

from ..columns import settings_of
from ..storage import marks

Shared = TypeVar("Shared", bpy.types.Image, bpy.types.Material)

_SHOWN = "ls_textures_shown"


def color_node(material: bpy.types.Material) -> bpy.types.Node | None:
    """Return the image node that gives a material its colour, also through nodes that tint it."""
    links = material.node_tree.links if material.node_tree else ()
    nodes = [link.from_node for link in links if link.to_socket.name in ("Base Color", "Color")]
    nodes.sort(key=lambda node: all(link.to_socket.name != "Base Color" for link in links if link.from_node == node))
    while nodes:
        node = nodes.pop(0)
        if getattr(node, "image", None) and not node.image.colorspace_settings.is_data:
            return node
        nodes[:0] = [link.from_node for link in links if link.to_node == node]
    return None


def digest_of_image(image: bpy.types.Image) -> str:
    """One that isn't packed is the same as another only if it is the same file."""
    digest = hashlib.sha256(ascii((image.colorspace_settings.name, image.alpha_mode)).encode())
    if image.packed_file:
        digest.update(image.packed_file.data)
    else:
        file = Path(bpy.path.abspath(image.filepath))
        digest.update(ascii(file).encode() + (file.read_bytes() if file.is_file() else b""))
    return digest.hexdigest()


def share(parts: Iterable[bpy.types.Object]) -> None:
    """Give parts the images and textured materials that other models already have, and remove their own copies."""
    for material in dict.fromkeys(it for part in parts for it in part.data.materials if it and marks.DIGEST not in it):
        nodes = (
            [node for node in material.node_tree.nodes if getattr(node, "image", None)] if material.node_tree else []
        )
        for node in nodes:
            if marks.DIGEST not in node.image and node.image.name.startswith("."):  # Not one of the user's own.
                _keep_one(node.image, digest_of_image(node.image), bpy.data.images)
        if nodes:
            # Solid shading draws the active node's image.
            material.node_tree.nodes.active = color_node(material) or nodes[0]
            _keep_one(material, _digest_of_material(material), bpy.data.materials)


def show(parts: Iterable[bpy.types.Object]) -> None:
    """Switch Solid shading to textures if the parts have any. That is done once, so the user can switch back."""
    screens = [screen for screen in bpy.data.screens if _SHOWN not in screen]
    if not screens or not any(it and color_node(it) for part in parts for it in part.data.materials):
        return
    for screen in screens:
        screen[_SHOWN] = True
        for space in (space for area in screen.areas for space in area.spaces if space.type == "VIEW_3D"):
            shading = space.shading
            if shading.color_type == "MATERIAL" and shading.type != "WIREFRAME":  # Wireframe lacks the choice.
                shading.color_type = "TEXTURE"


def _keep_one(data: Shared, digest: str, others: Iterable[Shared]) -> None:
    if twin := next((it for it in others if it.get(marks.DIGEST) == digest and not it.library), None):
        data.user_remap(twin)
        bpy.data.batch_remove([data])
    else:
        # The name goes into the level's .glb, and must not depend on which model was loaded first.
        data[marks.DIGEST], data.name = digest, f".Texture {digest[:8]}"


def _digest_of_material(material: bpy.types.Material) -> str:
    tree = material.node_tree
    nodes = [
        (
            node.name,
            settings_of(node, but=bpy.types.Node.bl_rna.properties.keys()),
            [np.asarray(getattr(socket, "default_value", 0)).tolist() for socket in node.inputs],
            image.get(marks.DIGEST, image.name) if (image := getattr(node, "image", None)) else "",
        )
        for node in tree.nodes
    ]
    links = [(it.from_node.name, it.from_socket.name, it.to_node.name, it.to_socket.identifier) for it in tree.links]
    own = settings_of(material, but=(*bpy.types.ID.bl_rna.properties.keys(), "use_nodes"))  # From 5.0, that warns.
    return hashlib.sha256(ascii((own, nodes, links)).encode()).hexdigest()
