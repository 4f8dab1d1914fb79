"""The way between the local transforms that a file has and the world ones that a level has."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter

from ....core.comparing.poses import Pose
from ....core.edits.relabelling import UniqueNames
from ....core.errors import ReadError
from ....core.geometry import rotations
from ....core.geometry.affine import Affine
from ....core.geometry.numbers import FINE_SCALE_TOLERANCE, LENGTH_DECIMALS, round_rotation, rounding_of, shortest_near
from ....core.graphs import parents_first
from ....core.model.level import Entity
from ....core.project.layouts import Container, Layout
from ....core.vectors import Vec3, length, multiply, normalized, subtract, vec3
from ..editing import has_key
from .context import Context, Draft, Member
from .placement import read_pose
from .tree import Frame, Node, Placed, Tree, break_loops
from .words import CHILD_WORDS, has_word

_THINNEST = 1e-4
"""What a scale of 0 is shown as. Blender can't tell the rotation of anything thinner."""
_ROUNDING = 1.5 * 10**-LENGTH_DECIMALS
"""What a child's and its parent's rounded positions may be out by together."""
_TURN_NOISE = 1e-5
_FLOAT32_NOISE = 3e-7
_MOST_SHEAR = 1e-3
_Z_ONTO_Y = (-math.sqrt(0.5), 0.0, 0.0, math.sqrt(0.5))


def place_in_world(tree: Tree, entities: list[Entity]) -> None:
    """Give entities that were read unique ids, their parents and their world transforms, and tell each one's node."""
    ids = UniqueNames()
    unique = (it if (id := ids.claim(it.id)) == it.id else replace(it, id=id) for it in entities)
    own = dict(zip(tree.entities, unique, strict=True))
    for container, nodes in tree.nodes.items():
        parents, frames = {node.parent for node in nodes}, dict[Node | None, Frame | None]()
        for node in parents_first(nodes, attrgetter("parent")):
            entity, frame, holder = own.get(node), frames.get(node.parent), node.parent and entity_above(node)
            parent, has_frame = own[holder].id if holder else None, node in parents and container.is_local
            old = node.placed  # From the text's last version.
            is_known = old and old.local is entity and old.world.parent == parent and old.above == frame
            if old and is_known and (old.frame or not has_frame):
                frames[node] = old.frame
                continue
            local = Pose.of(entity) if entity else _bare_pose(node, tree.layout)
            pose = _world_pose(frame, local)
            if has_frame:
                frames[node] = _frame(frame, local, pose)
            if _faces_y(node):
                pose = _facing_z(pose)
            if entity:
                moved = _posed(entity, pose, parent) if node.parent or pose is not local else entity
                node.placed = Placed(entity, frame, moved, frames.get(node))


def _faces_y(entry: Node | Member) -> bool:
    return entry.part is not None and entry.part.transform.faces == "-y"


def _posed(entity: Entity, pose: Pose, parent: str | None) -> Entity:
    return replace(entity, position=pose.position, rotation=pose.rotation, scale=pose.scale, parent=parent)


def entity_above(node: Node) -> Node | None:
    above = node.parent
    while above and above.part is None:
        above = above.parent
    return above


def arranged(drafts: Sequence[Draft], nodes: list[Node]) -> list[Member]:
    """Give each entity's entry its parent. Return them after those of the file's other entries that stay."""
    gone = _deleted_attachments(drafts, nodes)
    others = (node for node in nodes if node.part is None and node not in gone)
    members = [*(Member(node.container, node, node.data) for node in others), *drafts]
    linked = [member for member in members if member.container.has_hierarchy]
    by_node = {member.node: member for member in linked if member.node}
    by_id = {member.entity.id: member for member in linked if member.entity}
    in_layers, moved = _containers_of_layers(nodes), []
    for member in linked:
        node, entity = member.node, member.entity
        wanted = by_id.get(entity.parent or "") if entity else None
        if wanted and (wanted.container is not member.container or (in_layers and wanted.container in in_layers)):
            wanted = None
        if node and (entity is None or entity_above(node) is (wanted and (wanted.node or wanted))):
            above = node.parent
            while above and above not in by_node:
                above = above.parent
            member.parent = by_node[above] if above else None
        else:
            moved.append((member, wanted))
    if moved:
        tops = _homes_of_orphans(linked, nodes, by_node)
        for member, wanted in moved:
            member.parent = wanted or tops.get(member.container)
        break_loops(linked)
    return members


def _deleted_attachments(drafts: Sequence[Draft], nodes: list[Node]) -> set[Node]:
    """An entry that is no entity and no parent, such as a script, belongs to the entity that it names as its parent."""
    attached = [it for it in nodes if it.part is None and it.parent and it.parent.part and not it.holder]
    staying = {draft.node for draft in drafts} if attached else set()
    orphans = {it for it in attached if it.parent not in staying}
    return orphans - {node.parent for node in nodes} if orphans else orphans


def _containers_of_layers(nodes: list[Node]) -> set[Container]:
    """Where only entries that are no entities hold others, the engine doesn't look for any in an entity."""
    holders = [node for node in nodes if node.container.nested and has_key(node.data, node.container.nested)]
    named_otherwise = (it for it in holders if not has_word(it.container.nested[-1], CHILD_WORDS))
    return {it.container for it in named_otherwise} - {it.container for it in holders if it.part}


def _homes_of_orphans(placed: list[Member], nodes: list[Node], by_node: dict[Node, Member]) -> dict[Container, Member]:
    """A new entity without a parent goes under the root, or into the layer or scene in which the last such one is."""
    tops = [node for node in nodes if node.part and not entity_above(node)]
    with_loose_tops = {node.container for node in tops if node.parent is None and not node.container.nested}
    homes = {it.container: by_node[it.parent] for it in tops if it.parent and it.container not in with_loose_tops}
    parents = {node.parent for node in nodes}
    roots = (node for node in nodes if node.parent is None and (node.part or node in parents))
    stored = [by_node[node] for node in roots if node in by_node]
    new = [member for member in placed if member.entity and not member.entity.parent and not member.node]
    return homes | {member.container: member for member in reversed(stored + new) if member.container.has_root}


def localised(members: list[Member], layout: Layout, context: Context) -> None:
    """Give each member's entity its local transform. The stored one stays wherever it still fits."""
    parents, frames = {member.parent for member in members}, dict[Member | None, Frame | None]()
    for member in parents_first(members, attrgetter("parent")):
        entity, frame = member.entity, frames.get(member.parent)
        was = node.placed if (node := member.node or member.original) else None
        is_untouched = was and entity is was.world and frame == was.above and (was.frame or member not in parents)
        if was and is_untouched and (was.world.parent is None or _is_below(member, was.world.parent)):
            member.entity, frames[member] = was.local, was.frame
            continue
        if entity is None:
            local = _bare_pose(member.node, layout) if member.node and member in parents else Pose()
        else:
            stored = Pose.of(was.local) if was else None
            turned = _facing_y(entity, stored and _world_pose(frame, stored)) if _faces_y(member) else entity
            local = _local_pose(turned, stored, frame, context)
            # A parent that stays with the entity is one that the file can't hold, and is reported.
            parent = None if _is_below(member, entity.parent) else entity.parent
            if parent != entity.parent or local != Pose.of(entity):
                member.entity = _posed(entity, local, parent)
        if member in parents and member.container.is_local:
            frames[member] = _frame(frame, local, _world_pose(frame, local))


def _facing_z(pose: Pose) -> Pose:
    """Return the pose of a level's light, which points along -Z, for that of an entry that points along -Y."""
    x, y, z = pose.scale
    return Pose(pose.position, round_rotation(rotations.compose(pose.rotation, _Z_ONTO_Y)), (x, z, y))


def _facing_y(entity: Entity, stored: Pose | None) -> Entity:
    """Undo `_facing_z`. The `stored` pose lends its exact rotation, if that still holds."""
    x, y, z = entity.scale
    rotation = round_rotation(rotations.compose(entity.rotation, rotations.inverse(_Z_ONTO_Y)))
    is_unturned = stored and _facing_z(stored).rotation == entity.rotation
    return replace(entity, rotation=stored.rotation if stored and is_unturned else rotation, scale=(x, z, y))


def _is_below(member: Member, parent_id: str | None) -> bool:
    above = member.parent
    while above and above.entity is None:
        above = above.parent
    return bool(above and above.entity and above.entity.id == parent_id)


def _bare_pose(node: Node, layout: Layout) -> Pose:
    """An entry that is no entity still carries its children."""
    with suppress(ReadError):
        return read_pose(node, layout.last_list_in(node.container).transform, layout)
    return Pose()


def _thickened(pose: Pose) -> Pose:
    if min(map(abs, pose.scale)) >= _THINNEST:
        return pose
    return pose._replace(scale=vec3(math.copysign(max(abs(part), _THINNEST), part) for part in pose.scale))


def _frame(above: Frame | None, local: Pose, world: Pose) -> Frame:
    matrix = Affine.of(local.position, local.rotation, vec3(part or _THINNEST for part in local.scale))
    if above is None:
        return Frame(matrix, world)
    reach = above.reach + math.dist(world.position, above.pose.position)
    return Frame(above.matrix.after(matrix), world, above.depth + 1, reach)


def _world_pose(above: Frame | None, local: Pose) -> Pose:
    """A turned child of a stretched parent is sheared, which the result leaves out."""
    if above is None:
        return _thickened(local)
    position = above.matrix.point(local.position)
    if above.matrix.axes == Affine().axes:
        return _thickened(local._replace(position=position))
    matrix = above.matrix.after(Affine.of(*_thickened(local)))
    return _thickened(Pose(position, *matrix.rotation_and_scale(multiply(above.pose.scale, local.scale))))


def _local_pose(entity: Entity, old: Pose | None, frame: Frame | None, context: Context) -> Pose:
    pose = Pose.of(entity)
    expected = old and _world_pose(frame, old)
    if old and pose == expected:
        return old
    if frame is None or (inverse := frame.matrix.inverse()) is None:
        if old is None or expected is None:
            return pose
        parts = (was if new == shown else new for new, shown, was in zip(pose[2], expected[2], old[2], strict=True))
        return pose._replace(scale=vec3(parts))
    position = _local_position(pose.position, old, frame, inverse)
    if old and expected and _is_turned_alike(pose, expected, frame):
        return old._replace(position=position)
    matrix = inverse.after(Affine.of(*pose))
    if matrix.shear() > _MOST_SHEAR:
        cause = "its parent is stretched, so the engine will shear it and it won't look as it does here"
        context.note(entity, f"{cause}. Turn it as its parent is turned, or scale the parent evenly")
    rotation, scale = matrix.rotation_and_scale(old.scale if old else pose.scale)
    rotation, scale = round_rotation(rotation), vec3(shortest_near(part, 4 * FINE_SCALE_TOLERANCE) for part in scale)
    if old is None:
        return Pose(position, rotation, scale)
    turn = rotations.compose(rotations.inverse(rotations.unit(old.rotation)), rotation)
    kept = (
        was if math.isclose(new, was or _THINNEST, rel_tol=1e-4) else new
        for new, was in zip(scale, old[2], strict=True)
    )
    return Pose(position, old.rotation if length(turn[:3]) < _TURN_NOISE else rotation, vec3(kept))


def _local_position(position: Vec3, old: Pose | None, frame: Frame, inverse: Affine) -> Vec3:
    offset = subtract(position, frame.matrix.origin)
    far = max(length(position), length(frame.matrix.origin))
    noise = _ROUNDING + _TURN_NOISE * (frame.reach + length(offset)) + _FLOAT32_NOISE * far * (2 + frame.depth)
    parts = []
    for axis, part in enumerate(inverse.vector(offset)):
        stretch = length(frame.matrix.axes[axis])
        if old and abs(part - old.position[axis]) * stretch <= noise:
            parts.append(old.position[axis])
            continue
        # The shortest number that is as good as any other.
        most = max(LENGTH_DECIMALS + math.ceil(math.log10(stretch) - 0.01), 0)
        roundings = (round(part, decimals) + 0.0 for decimals in range(most + 1))
        parts.append(next((it for it in roundings if abs(it - part) * stretch <= _ROUNDING / 2), part))
    return vec3(parts)


def _is_turned_alike(pose: Pose, expected: Pose, frame: Frame) -> bool:
    noise = _TURN_NOISE * (2 + frame.depth)
    axes = zip(Affine.of(*pose).axes, Affine.of(*expected).axes, map(rounding_of, pose.scale), strict=True)
    return all(
        abs(length(a) - length(b)) <= rounding + noise * length(b) and math.dist(*map(normalized, (a, b))) <= noise
        for a, b, rounding in axes
    )
