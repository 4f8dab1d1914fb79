"""Tells from an object's settings what it may scatter: on its vertices or faces, as particles, or by Geometry Nodes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import bpy

ON_MESH = ("VERTS", "FACES")
_DATA_SOCKETS = ("OBJECT", "COLLECTION")
_CARRYING_SOCKETS = ("GEOMETRY", "BUNDLE", "CLOSURE", *_DATA_SOCKETS)
_PLACES = {"GeometryNodeInstanceOnPoints": "Points", "GeometryNodeDistributePointsOnFaces": "Mesh"}
"""By node, the input that only says where things go."""
_INSTANCING_NODES = ("GeometryNodeInstanceOnPoints", "GeometryNodeGeometryToInstance")


SourceData = bpy.types.Object | bpy.types.Collection


class Source(NamedTuple):
    data: SourceData
    is_whole: bool = False
    """Whether it is a collection whose objects go together."""


@dataclass
class _Flow:
    """What reaches the output of a node group. Its inputs are known by identifier, with whether they stay whole."""

    sources: list[Source] = field(default_factory=list)
    inputs: dict[str, bool] = field(default_factory=dict)
    instanced_inputs: set[str] = field(default_factory=set)
    makes_instances: bool = False


class _Step(NamedTuple):
    socket: bpy.types.NodeSocket
    is_whole: bool = True
    is_instanced: bool = False


class Sources:
    """Reads each node group once. It knows nothing of later edits."""

    def __init__(self) -> None:
        self._flows: dict[bpy.types.NodeTree, _Flow] = {}

    def of(self, obj: bpy.types.Object) -> tuple[Source, ...]:
        found = [Source(child) for child in instanced_children(obj)]
        for modifier in obj.modifiers:
            if modifier.type == "PARTICLE_SYSTEM" and modifier.show_viewport:
                found += _particle_sources(modifier.particle_system.settings)
        for modifier in node_modifiers(obj):
            flow = self._flow(modifier.node_group)
            found += flow.sources
            found += [Source(_input(modifier, identifier), is_whole) for identifier, is_whole in flow.inputs.items()]
        return tuple(dict.fromkeys(it for it in found if isinstance(it.data, SourceData) and it.data != obj))

    def turns_into_instances(self, obj: bpy.types.Object) -> bool:
        """Tell whether an object's nodes instance its mesh, or show instances in its place rather than upon it."""
        for modifier in node_modifiers(obj):
            flow = self._flow(modifier.node_group)
            own = {it.identifier for it in _inputs_of(modifier.node_group) if it.socket_type == "NodeSocketGeometry"}
            if flow.makes_instances and (own & flow.instanced_inputs or own.isdisjoint(flow.inputs)):
                return True
        return False

    def _flow(self, tree: bpy.types.NodeTree) -> _Flow:
        """Go back from the output along geometry alone, so that what is only measured or aimed at doesn't count."""
        if tree in self._flows:
            return self._flows[tree]
        flow = self._flows[tree] = _Flow()
        feeding = defaultdict(list)
        for link in tree.links:
            if not link.is_muted:
                feeding[link.to_socket].append(link.from_socket)
        pending = [_Step(socket) for node in tree.nodes if node.type == "GROUP_OUTPUT" for socket in node.inputs]
        seen = set()
        while pending:
            step = pending.pop()
            socket = step.socket
            if socket.type not in _CARRYING_SOCKETS or not socket.enabled or step in seen:
                continue
            seen.add(step)
            if socket.type in _DATA_SOCKETS and socket not in feeding:
                flow.sources.append(Source(socket.default_value, step.is_whole))
            for output in feeding.get(socket, ()):
                if output.node.type == "GROUP_INPUT":
                    flow.inputs[output.identifier] = step.is_whole
                    flow.instanced_inputs.update([output.identifier] if step.is_instanced else ())
                else:
                    pending += self._through(output.node, flow, step)
        return flow

    def _through(self, node: bpy.types.Node, flow: _Flow, step: _Step) -> list[_Step]:
        if node.type == "GROUP" and node.node_tree and not node.mute:
            inner = self._flow(node.node_tree)
            flow.sources += inner.sources
            flow.makes_instances |= inner.makes_instances
            return [
                _Step(it, inner.inputs[it.identifier], step.is_instanced or it.identifier in inner.instanced_inputs)
                for it in node.inputs
                if it.identifier in inner.inputs
            ]
        if node.bl_idname in _INSTANCING_NODES:
            flow.makes_instances, step = True, step._replace(is_instanced=True)
        if node.bl_idname == "GeometryNodeCollectionInfo":
            separate = node.inputs["Separate Children"]
            step = step._replace(is_whole=not (separate.is_linked or separate.default_value))
        return [step._replace(socket=it) for it in node.inputs if it.identifier != _PLACES.get(node.bl_idname)]


def instanced_children(obj: bpy.types.Object) -> list[bpy.types.Object]:
    """Return what an object shows on each of its vertices or faces."""
    return [it for it in obj.children_recursive if it.users_collection] if obj.instance_type in ON_MESH else []


def instanced_collection(obj: bpy.types.Object) -> bpy.types.Collection | None:
    return obj.instance_collection if obj.instance_type == "COLLECTION" else None


def node_modifiers(obj: bpy.types.Object) -> list[bpy.types.NodesModifier]:
    return [
        it for it in obj.modifiers if isinstance(it, bpy.types.NodesModifier) and it.show_viewport and it.node_group
    ]


def nodes_in(tree: bpy.types.NodeTree) -> Iterator[bpy.types.Node]:
    """Yield the nodes of a tree and of the groups in it."""
    trees = [tree]
    for each in trees:
        for node in each.nodes:
            yield node
            if node.type == "GROUP" and node.node_tree and node.node_tree not in trees:
                trees.append(node.node_tree)


def modifier_inputs(modifier: bpy.types.NodesModifier) -> list[Any]:
    """Return the values of a modifier's inputs, and the objects and collections that are chosen inside its nodes."""
    if not (tree := modifier.node_group):
        return []
    values = [_input(modifier, item.identifier) for item in _inputs_of(tree)]
    sockets = [socket for node in nodes_in(tree) for socket in node.inputs if socket.type in _DATA_SOCKETS]
    return values + [socket.default_value for socket in sockets]


def _inputs_of(tree: bpy.types.NodeTree) -> list[bpy.types.NodeTreeInterfaceSocket]:
    sockets = (item for item in tree.interface.items_tree if isinstance(item, bpy.types.NodeTreeInterfaceSocket))
    return [socket for socket in sockets if socket.in_out == "INPUT"]


def _input(modifier: bpy.types.NodesModifier, identifier: str) -> Any:
    if bpy.app.version >= (5, 2):  # Until then, the inputs are custom properties.
        return getattr(getattr(modifier.properties.inputs, identifier, None), "value", None)
    return modifier.get(identifier)


def _particle_sources(settings: bpy.types.ParticleSettings) -> list[Source]:
    if settings.render_type == "COLLECTION":
        return [Source(settings.instance_collection, settings.use_whole_collection)]
    return [Source(settings.instance_object)] if settings.render_type == "OBJECT" else []
