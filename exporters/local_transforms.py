"""Each child's transform within its parent, which a file in Levelsmith's own format can hold beside the world one.

These are no part of a `Level`: reading drops them and every write works them out anew. So they are never compared or
merged, and can't go stale. The file says that it has them, which tells them from a game's own key of that name.
"""

from dataclasses import replace

from ..core.errors import LevelError
from ..core.geometry.affine import Affine
from ..core.geometry.numbers import round_rotation
from ..core.model.level import Entity, Level
from ..core.values import Values
from .syntax import Inline

MARK, LOCAL = "local_transforms", "local"
_DECIMALS = 6
"""More than a world position has, since a parent's scale magnifies what is rounded away."""
_MOST_SHEAR = 1e-3


def has_locals(top_level_keys: Values) -> bool:
    return top_level_keys.get(MARK) is True


def without_locals(level: Level) -> Level:
    if not has_locals(level.extras):
        return level
    entities = [replace(it, extras=_without(it.extras, LOCAL)) if LOCAL in it.extras else it for it in level.entities]
    return replace(level, entities=entities, extras=_without(level.extras, MARK))


def with_locals(level: Level) -> tuple[Level, tuple[str, ...]]:
    """Return the level as it is written, and a sentence for each child whose local transform can't be exact."""
    by_id = level.by_id()
    entities, losses = [], []
    for entity in level.entities:
        if LOCAL in entity.extras:
            raise LevelError(
                f'Level "{level.name}" can\'t have local transforms, because "{entity.name}" has a key "{LOCAL}" of '
                "its own. Rename that key, or take local_transforms out of the project file"
            )
        parent = by_id.get(entity.parent or "")
        inverse = _matrix(parent).inverse() if parent else None
        if parent is None or inverse is None:
            entities.append(entity)
            continue
        local = inverse.after(_matrix(entity))
        if local.shear() > _MOST_SHEAR:
            losses.append(
                f'The local transform of "{entity.name}" is not exact, because it is turned inside "{parent.name}", '
                "which is stretched. Apply the parent's scale"
            )
        entities.append(replace(entity, extras={LOCAL: _parts(local)} | entity.extras))
    return replace(level, entities=entities, extras={MARK: True} | _without(level.extras, MARK)), tuple(losses)


def _matrix(entity: Entity) -> Affine:
    return Affine.of(entity.position, entity.rotation, entity.scale)


def _parts(local: Affine) -> Values:
    rotation, scale = local.rotation_and_scale()
    position, scales = ([round(part, _DECIMALS) + 0.0 for part in vector] for vector in (local.origin, scale))
    return Inline({"position": position, "rotation": list(round_rotation(rotation)), "scale": scales})


def _without(values: Values, unwanted: str) -> Values:
    return {key: value for key, value in values.items() if key != unwanted}
