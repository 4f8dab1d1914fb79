"""What a link can point at, in any level, and what points at an entity."""

from collections.abc import Container
from itertools import islice
from typing import NamedTuple

import bpy

from ...core.model.level import Ref
from ...core.model.links import Node
from ..editing import value_editing
from ..project import watching
from ..reading import link_index
from ..storage import entities, levels, unique_ids


class Target(NamedTuple):
    level: str
    id: str
    kind: str
    label: str
    """Its name, and its level's if that is another, or else its instance's if it is in one."""

    @property
    def ref(self) -> Ref:
        return {"level": self.level, "entity": self.id}


def candidates(
    scene: bpy.types.Scene, kinds: Container[str] = (), but: value_editing.Holder | None = None
) -> list[Target]:
    """List the entities of some kinds, or of any, with the scene's own first. This is not for drawing code."""
    for level in levels.all_levels():
        unique_ids.ensure(level)
    link_index.forget_scenes()
    watching.refresh(scene)
    here, left_out = levels.name_of(scene), but and value_editing.entity_id_of(but)
    return [
        _target(node, links.name, scene)
        for links in sorted(link_index.of_all_levels(), key=lambda links: links.name != here)
        for node in sorted(links.nodes.values(), key=lambda node: node.name.casefold())
        if (not kinds or node.kind in kinds) and (links.name, node.id) != (here, left_out)
    ]


def describe(scene: bpy.types.Scene, ref: Ref) -> tuple[str, bool]:
    """Return the name of a link's target, and whether the link is whole as far as is known. Safe while drawing."""
    here = levels.name_of(scene)
    level = here if ref["level"] == entities.THIS_LEVEL else ref["level"]
    links = link_index.of_scene(scene) if level == here else link_index.of_level(level)
    if node := links and links.nodes.get(ref["entity"]):
        return _target(node, level, scene).label, True
    if link_index.is_uncertain(level) or (links is None and levels.project_of(scene).root is None):
        return f"Unknown ({level})", True
    if links is None:
        return f"Missing level ({level})", False
    if level == here and (left_out := _outside_the_level(scene, ref["entity"])):
        return entities.name_of(left_out), True
    return ("Missing" if level == here else f"Missing ({level})"), False


def referrers(scene: bpy.types.Scene, obj: bpy.types.Object, most: int | None = None) -> list[tuple[Target, str]]:
    """List what links to an entity, each with the field's name. Safe while drawing."""
    here = levels.name_of(scene)
    found = (
        (_target(node, links.name, scene), field)
        for links in link_index.of_all_levels()
        for node, field in links.by_target.get((here, entities.id_of(obj)), ())
    )
    return list(islice(found, most))


def _outside_the_level(scene: bpy.types.Scene, entity_id: str) -> bpy.types.Object | None:
    """While a prefab's original is edited, its members' links to each other are whole, though not exported."""
    active = bpy.context.view_layer.objects.active
    if not entities.is_entity(active) or link_index.member(scene, entities.id_of(active)):
        return None
    return entities.find(scene, entity_id)


def _target(node: Node, level: str, scene: bpy.types.Scene) -> Target:
    if level != levels.name_of(scene):
        return Target(level, node.id, node.kind, f"{node.name} ({level})")
    member = link_index.member(scene, node.id)
    instances = " > ".join(instance.name for instance in member.instancers) if member else ""
    return Target(level, node.id, node.kind, f"{node.name} ({instances})" if instances else node.name)
