"""`[collision]`, whose layers become a field of colliders, and the kinds that are solid."""

from dataclasses import replace

from ..errors import suggest
from ..model.colliders import COLLIDER, LAYERS, MESH_SHAPES
from ..model.field_types import FlagsField
from ..model.kinds import Kind
from ..model.shape_fields import SHAPE
from ..parsing.tables import Table


def with_collision_layers(root: Table, kinds: dict[str, Kind]) -> dict[str, Kind]:
    """A collider starts in the first layer."""
    table = root.table("collision")
    names = tuple(dict.fromkeys(table.texts("layers")))
    table.finish()
    if not names:
        return kinds
    spec = FlagsField(LAYERS, [names[0]], "Layers", "The collision layers that it is in", values=names, is_list=True)
    return kinds | {COLLIDER: replace(kinds[COLLIDER], fields=kinds[COLLIDER].fields | {LAYERS: spec})}


def layer_names(kinds: dict[str, Kind]) -> tuple[str, ...]:
    spec = kinds[COLLIDER].fields.get(LAYERS)
    return spec.values if spec and spec.is_set else ()


def check_solid_kinds(root: Table, kinds: dict[str, Kind]) -> None:
    names = layer_names(kinds)
    for kind in kinds.values():
        key = f"kinds.{kind.name}.solid"
        if kind.solid and kind.name == COLLIDER:
            raise root.error(key, "a collider is solid already. Leave this key out")
        if kind.solid in MESH_SHAPES and not kinds[COLLIDER].is_mesh({SHAPE: kind.solid}):
            raise root.error(key, f'nothing can be a {kind.solid} while colliders have a "{SHAPE}" field of their own')
        for layer in kind.solid_layers:
            if layer not in names:
                advice = suggest(layer, names) if names else "Name the layers under [collision]"
                raise root.error(f"{key}_layers", f'"{layer}" is not a collision layer. {advice}')
