"""The Tile tool's options, which are neither saved nor undone."""

from dataclasses import dataclass, field
from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, PointerProperty, StringProperty

from ...core.cache import UNTIL_UNDO
from ...core.files.stamps import stamp_of
from ...core.tiles.looks import look_of
from ...operators.base import EnumItem, kept_alive
from ...operators.tiles.base import MODES, TILE_TOOL, active_canvas
from ...scene.models import library
from ...scene.rooms.hand import hand, selection
from ...scene.tiles.canvas import Canvas
from ...scene.tiles.layer_properties import active_index, set_active_index
from ...scene.tiles.palette import describe_tile, label_of, tile_names
from ...scene.tiles.previews import session
from ...scene.tiles.room_mode import room_role, room_types
from ..sidebar import redraw
from .pictures import icon_for


@dataclass
class _Palette:
    """Blender asks for the items at each redraw, and a tile sheet makes hundreds."""

    made_from: object = None
    items: list[Any] = field(default_factory=list)


_palette = UNTIL_UNDO.keep(_Palette())


def _mode_changed(options: "TileOptions", context: bpy.types.Context) -> None:
    hand.held = None
    if options.mode != "SELECT":
        selection.area = None
    redraw(options, context)


def _tile_name(options: "TileOptions") -> str:
    return str(options.chosen_name or tile_names(active_canvas(bpy.context))[0])


def _choose_tile(options: "TileOptions", name: str) -> None:
    options.chosen_name = name
    session.chosen = [*(it for it in session.chosen if it != name), name]
    redraw(options, bpy.context)


def _tile_items(_owner: object, context: bpy.types.Context | None) -> list[EnumItem]:
    canvas = active_canvas(context or bpy.context)
    names, types = tile_names(canvas), canvas.tiles.types
    paths = {it for tile in types.values() for it in (str(tile.picture.get("image", "")), tile.model, *tile.models)}
    paths |= {it for entry in canvas.layer.palette for it in (str(entry.get("image", "")), entry.get("model") or "")}
    stamps = {path: stamp_of(library.file_for(path, canvas.scene)) for path in paths if path}
    if _palette.made_from != (made_from := (names, types, canvas.layer.palette, stamps)):
        _palette.made_from, _palette.items = made_from, [_item(canvas, name, at) for at, name in enumerate(names)]
    return kept_alive("tiles", _palette.items)


def _item(canvas: Canvas, name: str, number: int) -> Any:
    return (str(number), label_of(canvas, name), describe_tile(canvas, name), icon_for(canvas, name), number)


def _tile_number(options: "TileOptions") -> int:
    names = tile_names(active_canvas(bpy.context))
    return names.index(options.tile_name) if options.tile_name in names else 0


def _set_tile_number(options: "TileOptions", number: int) -> None:
    options.tile_name = tile_names(active_canvas(bpy.context))[number]
    options.take_up_brush()
    if bpy.ops.levelsmith.choose_tile.poll():
        bpy.ops.wm.tool_set_by_id(name=TILE_TOOL)


def _room_choice(role: str) -> object:
    """A list of only the floors or only the walls, which shows the one that the Room mode lays."""

    def laid(canvas: Canvas) -> str:
        return room_types(canvas.tiles, session.chosen)[role == "wall"]

    def items(owner: object, context: bpy.types.Context | None) -> list[EnumItem]:
        canvas = active_canvas(context or bpy.context)
        names, types, every = tile_names(canvas), canvas.tiles.types, _tile_items(owner, context)
        roles = {name: room_role(look_of(tile.palette_entry(), canvas.tiles)) for name, tile in types.items()}
        found = [item for name, item in zip(names, every, strict=True) if roles.get(name) == role]
        hidden = [] if laid(canvas) in names else [_item(canvas, laid(canvas), len(names))]  # A built-in one.
        return kept_alive(f"room {role}", found + hidden)

    def get(_options: object) -> int:
        canvas = active_canvas(bpy.context)
        return [*tile_names(canvas), laid(canvas)].index(laid(canvas))

    def choose(options: "TileOptions", number: int) -> None:
        if number != get(options):
            _set_tile_number(options, number)

    return EnumProperty(name=role.title(), description=f"The Room mode's {role}", items=items, get=get, set=choose)


class TileOptions(bpy.types.PropertyGroup):
    mode: EnumProperty(name="Mode", description="What the Tile tool does", items=MODES, update=_mode_changed)
    # The name is what is kept: a dynamic enum's number would shift when the project's types change.
    chosen_name: StringProperty()
    tile_name: StringProperty(get=_tile_name, set=_choose_tile)
    tile: EnumProperty(
        name="Tile", description="What the Tile tool paints", items=_tile_items, get=_tile_number, set=_set_tile_number
    )
    room_floor: _room_choice("floor")
    room_wall: _room_choice("wall")
    turns: IntProperty(name="Turns", description="Quarter turns, anticlockwise (R)", min=0, max=3, update=redraw)
    layer_index: IntProperty(
        name="Layer", description="The layer that is painted on", get=active_index, set=set_active_index, update=redraw
    )

    def choices(self) -> tuple[str, ...]:
        """Return the properties that show what the mode lays."""
        return ("room_floor", "room_wall") if self.mode == "ROOM" else ("tile",)

    def take_up_brush(self) -> None:
        """After choosing a tile, leave a mode that wouldn't paint it."""
        canvas = active_canvas(bpy.context)
        look = look_of(canvas.entry_named(self.tile_name) or {"name": self.tile_name}, canvas.tiles)
        if self.mode in ("ERASE", "TURN", "PICK", "SELECT") or (self.mode == "ROOM" and not room_role(look)):
            self.mode = "BRUSH"


classes = (TileOptions,)
PROPERTIES = {"WindowManager.levelsmith_tiles": PointerProperty(type=TileOptions)}
