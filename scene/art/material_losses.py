"""Tells which parts of a material a .glb can't hold: it has plain values, and images that may be multiplied by one."""

from collections.abc import Iterator
from typing import NamedTuple

import bpy

from ..objects.animation import has_keys

_ALWAYS_HELD = frozenset(
    (
        *("BSDF_PRINCIPLED", "EMISSION", "BACKGROUND", "BSDF_TRANSPARENT", "VOLUME_ABSORPTION", "LIGHT_PATH"),
        *("RGB", "VALUE", "VERTEX_COLOR", "UVMAP", "MAPPING", "SEPRGB"),
    )
)
_SURFACES = frozenset(("BSDF_PRINCIPLED", "EMISSION", "BACKGROUND"))
_ALPHA_CLIP = frozenset(("ROUND", "LESS_THAN", "GREATER_THAN", "SUBTRACT"))
_UNHELD_AMOUNTS = ("Subsurface Weight", "Thin Film Thickness")
_UNHELD_TEXTURES = ("IOR", "Coat IOR", "Coat Tint")
_ANISOTROPY = ("Anisotropic", "Anisotropic Rotation", "Tangent")
"""Blender's glTF importer feeds these from a web of Math nodes, which its exporter recognises."""

_Groups = tuple[bpy.types.Node, ...]
"""The group nodes that lead to a node, outermost first."""


class Inspected(NamedTuple):
    warning: str
    images: set[bpy.types.Image]


class _Feed(NamedTuple):
    output: bpy.types.NodeSocket
    groups: _Groups
    purpose: str
    """The shader's input that it ends in."""


def inspect_material(material: bpy.types.Material) -> Inspected:
    tree = material.node_tree
    # From 5.0 nodes are always on, and asking warns.
    output = tree.get_output_node("EEVEE") if tree and (bpy.app.version >= (5, 0) or material.use_nodes) else None
    lost: dict[str, None] = {}
    images = set()
    if output:
        if output.inputs["Displacement"].is_linked:
            lost["its Displacement"] = None
        # Occlusion goes to a group of this name, and not to the output.
        extras = [node for node in tree.nodes if node.type == "GROUP" and _group_name(node).startswith("glTF")]
        sockets = [output.inputs["Surface"], output.inputs["Volume"], *(it for node in extras for it in node.inputs)]
        for feed in _upstream(sockets, ()):
            node = feed.output.node
            lost |= dict.fromkeys(_losses(node, feed))
            if node.type == "TEX_IMAGE" and node.image:
                images.add(node.image)
    if has_keys(material) or has_keys(tree):
        lost["its animation"] = None
    cause = f'Material "{material.name}" will look different in the game: a .glb can\'t hold {", ".join(lost)}'
    return Inspected(f"{cause}. Use a Principled BSDF with plain values or baked images" if lost else "", images)


def _losses(node: bpy.types.Node, feed: _Feed) -> Iterator[str]:
    if not (feed.purpose in _ANISOTROPY or _is_held(node, feed)):
        yield f"its {node.bl_label} node" + (f" for {feed.purpose}" if node.type not in _SURFACES else "")
    if node.type == "BSDF_PRINCIPLED":
        for socket in node.inputs:
            if socket.name in _UNHELD_AMOUNTS and (socket.is_linked or socket.default_value):
                yield f"its {socket.name}"
            elif socket.name in _UNHELD_TEXTURES and "TEX_IMAGE" in _types_behind(socket, feed.groups):
                yield f"the image for its {socket.name}"


def _is_held(node: bpy.types.Node, feed: _Feed) -> bool:
    match node.type:
        case "TEX_IMAGE":
            return node.projection == "FLAT" and not (node.image and node.image.source in ("MOVIE", "SEQUENCE"))
        case "TEX_COORD":
            return bool(feed.output.identifier == "UV")
        case "ATTRIBUTE":
            return node.attribute_type == "GEOMETRY" and feed.purpose in ("Base Color", "Alpha", "Surface", "Color")
        case "NORMAL_MAP":
            return bool(node.space == "TANGENT")
        case "SEPARATE_COLOR":
            return bool(node.mode == "RGB")
        case "MIX" | "MIX_RGB":
            factor = next(socket for socket in node.inputs if socket.enabled)
            is_product = node.blend_type == "MULTIPLY" and not factor.is_linked and factor.default_value == 1
            return is_product and getattr(node, "data_type", "RGBA") == "RGBA" and _count(node, feed, "TEX_IMAGE") < 2
        case "MATH":
            if node.operation == "MULTIPLY":
                return _count(node, feed, "TEX_IMAGE") < 2
            return node.operation in _ALPHA_CLIP and feed.purpose in ("Alpha", "Surface")
        case "MIX_SHADER" | "ADD_SHADER":
            # A mix with a Transparent BSDF is the alpha, and a sum with an Emission is the glow.
            is_blend = node.type == "MIX_SHADER" and _count(node, feed, *_SURFACES) > 1
            return not is_blend and _count(node, feed, "BSDF_PRINCIPLED") < 2
    return node.type in _ALWAYS_HELD


def _count(node: bpy.types.Node, feed: _Feed, *types: str) -> int:
    """Count the inputs of a node that have a node of some types behind them."""
    return sum(not _types_behind(socket, feed.groups).isdisjoint(types) for socket in node.inputs if socket.enabled)


def _types_behind(socket: bpy.types.NodeSocket, groups: _Groups) -> set[str]:
    return {feed.output.node.type for feed in _upstream([socket], groups)}


def _upstream(sockets: list[bpy.types.NodeSocket], groups: _Groups) -> Iterator[_Feed]:
    """Yield the outputs that feed sockets, seeing through groups, reroutes and muted nodes."""
    pending, seen = [(socket, groups, socket.name) for socket in reversed(sockets)], set()
    while pending:
        step = socket, groups, purpose = pending.pop()
        if step in seen or not socket.is_linked or not socket.enabled:
            continue
        seen.add(step)
        for link in (link for link in socket.links if not link.is_muted):
            node, output = link.from_node, link.from_socket
            if node.mute or node.type == "REROUTE":
                through = [it.from_socket for it in node.internal_links if it.to_socket == output]
                pending += [(it, groups, purpose) for it in (through if node.mute else node.inputs)]
            elif node.type == "GROUP":
                ends = [it for it in (node.node_tree.nodes if node.node_tree else ()) if it.type == "GROUP_OUTPUT"]
                inner = [it for end in ends if end.is_active_output for it in _matching(end, output)]
                pending += [(it, (*groups, node), purpose) for it in inner]
            elif node.type == "GROUP_INPUT":
                pending += [(it, groups[:-1], purpose) for outer in groups[-1:] for it in _matching(outer, output)]
            else:
                yield _Feed(output, groups, purpose)
                pending += [(it, groups, it.name if node.type in _SURFACES else purpose) for it in node.inputs][::-1]


def _matching(node: bpy.types.Node, output: bpy.types.NodeSocket) -> list[bpy.types.NodeSocket]:
    return [socket for socket in node.inputs if socket.identifier == output.identifier]


def _group_name(node: bpy.types.Node) -> str:
    return str(node.node_tree.name) if node.node_tree else ""
