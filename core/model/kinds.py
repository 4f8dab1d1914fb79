"""A kind of entity: the one description that drives menus, placing, drawing, the inspector and export."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from ..geometry.numbers import round_length
from ..geometry.shapes import Form
from ..geometry.space import Space
from ..values import Values, as_vec3
from ..vectors import Vec3, with_component
from .colliders import COLLIDER, MESH_SHAPES, SHAPE_HASH
from .fields import Field, defaults_of, fields_in_space, title
from .shape_fields import SHAPE, form_in, shape_fields_beside

SHAPES = ("box", "door", "diamond", "figure", "sphere", "none")
OBJECT_TYPES = ("empty", "camera", "light")


@dataclass(frozen=True)
class Kind:
    name: str
    label: str
    help: str = ""
    category: str = ""
    color: Vec3 = (0.7, 0.7, 0.7)
    icon: str = "EMPTY_DATA"
    shape: str = "box"
    model: str = ""
    object_type: str = "empty"
    lift: float = 0
    """How far above the ground it is placed, besides half its size."""
    pick_radius: float = 0
    """The radius of a sphere about the entity that can be grabbed as well as its box."""
    solid: str = ""
    """One of `WAYS_TO_BE_SOLID`, if each entity's model gives a collider."""
    solid_layers: tuple[str, ...] = ()
    """That collider's collision layers, if they aren't the default."""
    fields: dict[str, Field] = field(default_factory=dict)

    @classmethod
    def plain(cls, name: str) -> "Kind":
        """Return a kind with no fields: where a new one starts, and how an undefined one is shown."""
        return cls(name, title(name))

    @cached_property
    def aimed(self) -> bool:
        """Cameras and lights point along their Z axis, where other entities face Blender's -Y."""
        return self.object_type != "empty"

    @cached_property
    def defaults(self) -> Values:
        return defaults_of(self.fields)

    @cached_property
    def size_field(self) -> Field | None:
        """The field that gives the entity's box."""
        return next((spec for spec in self.fields.values() if spec.role == "size" and not spec.is_list), None)

    @cached_property
    def shape_fields(self) -> dict[str, Field]:
        """Those that say what fills the size. They are not among `fields`, since only who uses them has them."""
        return shape_fields_beside(self.fields, self.name == COLLIDER) if self.size_field else {}

    @cached_property
    def possible_fields(self) -> dict[str, Field]:
        return self.fields | self.shape_fields

    def form_in(self, values: Values) -> Form | None:
        """Return the shape that an entity's fields give it, or None for a box."""
        return form_in(values, self.shape_fields)

    def is_mesh(self, values: Values) -> bool:
        """Tell whether an entity's fields make it a hull or a mesh, whose triangles the level has."""
        return values.get(SHAPE) in MESH_SHAPES and SHAPE_HASH in self.shape_fields

    def size_in(self, values: Values) -> Vec3 | None:
        """Return the box that an entity's fields give it, or None if its kind has no size."""
        spec = self.size_field
        return as_vec3(spec.or_default(values.get(spec.name, spec.default))) if spec else None

    def standing_height(self, space: Space) -> float:
        """Return how far above the ground a new entity's position is, in game units."""
        size = self.size_in({})
        return self.lift + (size[space.up_axis] / 2 if size else 0)

    def resized(self, size: Vec3, space: Space) -> "Kind":
        """Return the kind with another default size, and with the offsets that lie on its floor moved to match."""
        floor = round_length(-size[space.up_axis] / 2)
        fields = dict(self.fields)
        for name, spec in fields.items():
            if spec is self.size_field:
                fields[name] = replace(spec, default=list(size))
            elif spec.on_floor:
                fields[name] = replace(spec, default=list(with_component(as_vec3(spec.default), space.up_axis, floor)))
        return replace(self, fields=fields)

    def converted(self, old: Space, new: Space) -> "Kind":
        ratio = old.ratio_to(new)
        fields = fields_in_space(self.fields, old, new, self.aimed)
        return replace(self, lift=self.lift * ratio, pick_radius=self.pick_radius * ratio, fields=fields)


@dataclass(frozen=True)
class Component:
    """A named group of fields that any entity can add or remove."""

    name: str
    label: str
    help: str = ""
    fields: dict[str, Field] = field(default_factory=dict)

    @cached_property
    def defaults(self) -> Values:
        return defaults_of(self.fields)

    def converted(self, old: Space, new: Space) -> "Component":
        return replace(self, fields=fields_in_space(self.fields, old, new))
