"""Works out which handles an object has, and where in a viewport each has room."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import bpy
import numpy as np
from bpy_extras import view3d_utils
from mathutils import Quaternion, Vector

from ...core.geometry.rays import axis_visibility
from ...core.geometry.shapes import Polygon
from ...core.gestures.handles import Capsule, HandlePacker, Pixel, insertion_point
from ...core.model.fields import Field
from ...core.values import as_number
from ...core.vectors import UNIT_AXES, Vec3, add, dot, scaled, vec3
from ...operators.move_gesture import is_local
from ...scene.feedback import ui_scale
from ...scene.field_handles.corners import Corners
from ...scene.field_handles.resizing import box_of, can_resize, shape_of
from ...scene.field_handles.subject import Subject
from ...scene.viewport import moving, picking
from ...scene.viewport.index import index_for
from ...scene.viewport.markers import POINT_ROLES
from ..sketch import AXIS_COLORS

FACE, RADIUS, POINT, INSERT, LINK = "face", "radius", "point", "insert", "link"
CORNER, NEW_CORNER = "corner", "new corner"

_HANDLE_RADIUS = 0.15
"""Like the other lengths on screen here, in Blender's gizmo size."""
_SMALLEST_BOX, _ROOMY_BOX = 1.5, 3
"""Across the corners: from where a box's near faces have handles, and from where all have. More would bury it."""
_TURNED_AWAY = 0.3
_FAR_METERS = 3.5
"""Where the gizmo size spans more, a handle with no room of its own would only crowd the arrows."""
_ON_FACE = [(0, 0), (-0.27, 0), (0, -0.27), (0.27, 0), (0, 0.27), *itertools.product((-0.27, 0.27), repeat=2)]
_ON_RING = [math.tau * eighth / 8 for eighth in (7, 5, 1, 3, 4, 6, 0, 2)]
_STEM, _KNOB_LABEL = 0.45, 0.6
_MARGIN = 2
"""Keeps knobs from under the toolbar and the header."""


@dataclass(frozen=True)
class Grip:
    """One handle, placed."""

    name: str
    role: str
    properties: dict[str, object]
    """For its operator."""
    home: Vec3
    """The point that it stands for. `position` is beside it where that is crowded, and for a knob."""
    position: Vec3
    label: str = ""
    rotation: Quaternion = field(default_factory=Quaternion)
    is_set: bool = False
    color: Vec3 | None = None
    """Without one it has its kind's."""


class Layout:
    def __init__(self, context: bpy.types.Context, subject: Subject) -> None:
        self.context, self.subject = context, subject
        self.unit = context.preferences.view.gizmo_size * ui_scale()
        self.pivot = vec3(subject.matrix.translation)
        self.meters = picking.gizmo_unit(context, self.pivot)
        self.packer = HandlePacker(self._arrows(), _HANDLE_RADIUS * self.unit)
        self.rings: list[tuple[Grip, list[Capsule]]] = []
        paths = [spec for spec in subject.fields if spec.role in POINT_ROLES]
        self.shape = shape_of(subject)
        corners = Corners(subject) if isinstance(self.shape, Polygon) else None
        # Points come first, because it matters most that they are where they belong.
        self.grips = [
            *(grip for spec in paths for grip in self._points(spec)),
            *(self._corners(corners, CORNER) if corners else ()),
            *self._faces(),
            *(grip for spec in subject.fields if spec.handle for grip in self._radii(spec)),
            *self._knobs(),
            *(grip for spec in paths if spec.is_list for grip in self._inserts(spec)),
            *(self._corners(corners, NEW_CORNER) if corners else ()),
        ]

    def ring_at(self, pixel: Pixel) -> Grip | None:
        if not self.packer.is_free(pixel):
            return None
        return next((grip for grip, arcs in self.rings if any(arc.distance(pixel) < 0 for arc in arcs)), None)

    def _arrows(self) -> Iterator[Capsule]:
        """The room that the move arrows and the plane handles between them need."""
        center = self._pixels([self.pivot])[0]
        if center is None:
            return
        axes = [scaled(axis, self.meters) for axis in moving.handle_axes(self.context, is_local(self.context))]
        tips = self._pixels([add(self.pivot, scaled(axis, 1.2)) for axis in axes])
        planes = self._pixels([add(self.pivot, scaled(add(a, b), 0.47)) for a, b in itertools.combinations(axes, 2)])
        yield Capsule(center, center, 0.18 * self.unit)
        yield from (Capsule(center, tip, 0.1 * self.unit) for tip in tips if tip)
        yield from (Capsule(plane, plane, 0.18 * self.unit) for plane in planes if plane)

    def _faces(self) -> Iterator[Grip]:
        box, matrix = box_of(self.subject), self.subject.matrix
        if box is None:
            return
        center, size = map(Vector, box)
        across = (matrix.to_3x3() @ size).length / self.meters
        game_axes = self.subject.project.space.local_axes(self.subject.kind.aimed).order
        for axis, far_side in itertools.product(range(3), (False, True)):
            if across < _SMALLEST_BOX or not can_resize(self.subject, box[1], axis):
                continue
            if isinstance(self.shape, Polygon) and axis != 2:  # Its corners do that.
                continue
            spots = [
                vec3(center + Vector(np.roll((0.5 if far_side else -0.5, u, v), axis)) * size) for u, v in _ON_FACE
            ]
            spots = list(map(self.shape.nearest_point, spots)) if self.shape else spots
            places = [vec3(matrix @ Vector(spot)) for spot in spots]
            outward = vec3(matrix.col[axis].xyz.normalized() * (1 if far_side else -1))
            view = picking.view_direction(self.context, places[0])
            if axis_visibility(outward, view) > 0.5 and (across >= _ROOMY_BOX or dot(outward, view) < _TURNED_AWAY):
                name, rotation = f"{FACE} {'-+'[far_side]}{'XYZ'[axis]}", Vector(outward).to_track_quat("Z")
                color = vec3(0.45 + 0.55 * part for part in AXIS_COLORS["XYZ"[game_axes[axis]]])
                grip = Grip(name, FACE, {"axis": axis, "far_side": far_side}, places[0], places[0], color=color)
                yield from self._placed(replace(grip, rotation=rotation), places, outward)

    def _corners(self, corners: Corners, role: str) -> Iterator[Grip]:
        """Seen from afar, there are only as many as fit. A corner may stand aside for the arrows."""
        insert = role == NEW_CORNER
        points = [corners.to_world(corners.start_of(index, insert)) for index in range(len(corners.points))]
        for index, (point, pixel) in enumerate(zip(points, self._pixels(points), strict=True)):
            if pixel and not self.packer.is_taken(pixel) and not (insert and self.packer.is_blocked(pixel)):
                label = "Add Corner" if insert else ""
                grip = Grip(f"{role} {index}", role, {"index": index, "insert": insert}, point, point, label)
                yield from self._placed(grip, [point], vec3(Vector(point) - Vector(self.pivot)))

    def _radii(self, spec: Field) -> Iterator[Grip]:
        for index, radius in enumerate(self.subject.items(spec)):
            meters = as_number(radius) / self.subject.project.space.units_per_meter

            def on_ring(angles: Sequence[float], meters: float = meters) -> list[Vec3]:
                ring = ((math.cos(angle) * meters, math.sin(angle) * meters, 0.0) for angle in angles)
                return [self.subject.to_world(spec, point) for point in ring]

            places = on_ring(_ON_RING)
            grip = _item_grip(RADIUS, spec, index, places[0])
            outline = self._pixels(on_ring(np.linspace(0, math.tau, 33).tolist()), anywhere=True)
            arcs = [Capsule(a, b, 0.08 * self.unit) for a, b in itertools.pairwise(outline) if a and b]
            self.rings.append((grip, arcs))
            outward = vec3(self.subject.matrix.to_3x3() @ Vector((1, -1, 0)))
            yield from self._placed(grip, places, outward)

    def _points(self, spec: Field) -> Iterator[Grip]:
        points = [self.subject.to_world(spec, point) for point in self.subject.points_in_frame(spec)]
        for index, (point, pixel) in enumerate(zip(points, self._pixels(points), strict=True)):
            # Of a long path seen from afar, only as many points as fit.
            if pixel and not (spec.is_list and self.packer.is_taken(pixel)):
                outward = vec3(Vector(point) - Vector(self.pivot))
                yield from self._placed(_item_grip(POINT, spec, index, point), [point], outward)

    def _inserts(self, spec: Field) -> Iterator[Grip]:
        subject, count = self.subject, len(self.subject.items(spec))
        path = [subject.to_world(spec, point) for point in subject.points_in_frame(spec)]
        middles = [insertion_point(path, index, UNIT_AXES[0]) for index in range(1, count)]
        for index, (point, pixel) in enumerate(zip(middles, self._pixels(middles), strict=True), start=1):
            if pixel and self.packer.take(pixel):
                yield _item_grip(INSERT, spec, index, point)
        end = subject.to_world(spec, subject.new_point_in_frame(spec, count))
        outward = vec3(Vector(end) - Vector(path[-1] if path else self.pivot))
        yield from self._placed(_item_grip(INSERT, spec, count, end), [end], outward)

    def _knobs(self) -> Iterator[Grip]:
        """They hang on stems from the entity's upper left corner."""
        specs = [spec for spec in self.subject.fields if spec.is_link]
        root = specs and self._knob_root()
        if not root:
            return
        home, (x, y) = root
        top = (x - _STEM * self.unit, y + len(specs) * _HANDLE_RADIUS * self.unit)
        for spec, pixel in zip(specs, self.packer.take_column(top, len(specs), _KNOB_LABEL * self.unit), strict=True):
            name, is_set = f"{LINK} {spec.name}", bool(self.subject.values[spec.name])
            yield Grip(name, LINK, {"field": spec.name}, home, self._at(pixel, home), spec.label, is_set=is_set)

    def _knob_root(self) -> tuple[Vec3, Pixel] | None:
        """Of a box that fills the view, only the middle is sure to have room beside it."""
        index, region = index_for(self.context), self.context.region
        shapes = [index.markers[row].shape for row in index.rows_of.get(self.subject.obj, ())]
        corners = list(map(shapes[0].nearest_point, shapes[0].corners())) if shapes else []
        left, low, high = _MARGIN * self.unit, self.unit, region.height - _MARGIN * self.unit
        roomy = [
            (corner, pixel)
            for corner, pixel in zip(corners, self._pixels(corners), strict=True)
            if pixel and pixel[0] > left and low < pixel[1] < high
        ]
        if center := self._pixels([self.pivot])[0]:
            roomy.append((self.pivot, center))
        return min(roomy, key=lambda root: root[1][0] - root[1][1] / 2, default=None)

    def _placed(self, grip: Grip, places: list[Vec3], outward: Vec3) -> Iterator[Grip]:
        """Yield a grip at the first of its places that is in view and free. From nearby, it may stand aside."""
        shown = [(place, pixel) for place, pixel in zip(places, self._pixels(places), strict=True) if pixel]
        for place, pixel in shown:
            if self.packer.take(pixel):
                yield replace(grip, home=place, position=place)
                return
        if shown and self.meters < _FAR_METERS:
            place, pixel = shown[0]
            x, y, _ = self.context.region_data.view_matrix.to_3x3() @ Vector(outward)
            yield replace(grip, home=place, position=self._at(self.packer.take_beside(pixel, math.atan2(y, x)), place))

    def _pixels(self, points: Sequence[Vec3], anywhere: bool = False) -> list[Pixel | None]:
        region = self.context.region
        return [
            (x, y) if (math.isfinite(x + y) if anywhere else 0 <= x < region.width and 0 <= y < region.height) else None
            for x, y, _ in picking.to_pixels(self.context, points).tolist()
        ]

    def _at(self, pixel: Pixel, depth: Vec3) -> Vec3:
        return vec3(view3d_utils.region_2d_to_location_3d(self.context.region, self.context.region_data, pixel, depth))


def _item_grip(role: str, spec: Field, index: int, point: Vec3) -> Grip:
    properties: dict[str, object] = {"field": spec.name, "index": index}
    if role != RADIUS:
        properties["insert"] = role == INSERT
    label = f"{spec.label} {index + 1}" if spec.is_list else spec.label
    label = f"Add to {spec.label}" if role == INSERT else label
    return Grip(f"{role} {spec.name} {index}", role, properties, point, point, label)
