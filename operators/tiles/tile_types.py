"""The tile editor's buttons: changing a type of tile and its pieces."""

from dataclasses import replace

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty

from ...core.errors import LevelError
from ...core.model.fields import title
from ...core.project.sections.tiles import PLACES, ROLES, Tiles
from ...core.project.tile_parts import Piece
from ...core.tiles.looks import look_of
from ...core.values import RawMap
from ...core.vectors import vec3
from ...scene import projects
from ...scene.kits import mending
from ...scene.storage.id_properties import short_float
from .kits import ModelSearch, TileTypeOperator

_ONCE = {"SKIP_SAVE"}
_UNSEEN = {"HIDDEN", "SKIP_SAVE"}


class FormOperator(TileTypeOperator):
    """Its dialog starts from what the project says, and a script gives only what it changes."""

    tile: StringProperty(name="Tile", options=_UNSEEN)

    def form(self, scene: bpy.types.Scene) -> RawMap:
        raise NotImplementedError

    def changes(self, scene: bpy.types.Scene) -> RawMap:
        form = self.form(scene)
        given = {key: _plain(getattr(self, key)) for key in form if self.properties.is_property_set(key)}
        return {key: value for key, value in given.items() if value != form[key]}

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        for key, value in self.form(context.scene).items():
            setattr(self, key, value)
        return context.window_manager.invoke_props_dialog(self)


def _plain(value: object) -> object:
    if isinstance(value, float):
        return short_float(value)
    return vec3(map(short_float, value)) if isinstance(value, bpy.types.bpy_prop_array) else value


def _hosts(_operator: bpy.types.Operator, context: bpy.types.Context, _text: str) -> list[str]:
    types = projects.cached(context.scene).project.section(Tiles).types
    return [name for name, it in types.items() if it.joins and not it.joins_as]


class LEVELSMITH_OT_define_tile(FormOperator):
    """Change this type of tile in the project file"""

    bl_idname = "levelsmith.define_tile"
    bl_label = "Edit Tile"

    label: StringProperty(name="Label", description="What the palette shows", options=_ONCE)
    role: EnumProperty(
        name="Used As",
        description="What it is, which decides the layer that it is painted on",
        items=[(it, title(it), "") for it in ROLES],
        options=_ONCE,
    )
    on: EnumProperty(
        name="Stands On",
        description="A cell, or the edge between two",
        items=[(it, title(it), "") for it in PLACES],
        options=_ONCE,
    )
    joins_as: StringProperty(
        name="Joins As",
        description="For a doorway or window: the wall or road that it is a part of",
        search=_hosts,
        options=_ONCE,
    )
    size: FloatProperty(
        name="Cell Size",
        description="The cell that its models are made for, in game units. With 0, any",
        min=0,
        options=_ONCE,
    )
    rise: FloatProperty(name="Rise", description="How far stairs climb", min=0, options=_ONCE)
    walkable: BoolProperty(name="Walkable", description="The player can walk on it or through it", options=_ONCE)
    random_turns: BoolProperty(name="Random Turns", description="Give each cell a random quarter turn", options=_ONCE)

    def form(self, scene: bpy.types.Scene) -> RawMap:
        tile = mending.type_named(scene, self.tile)
        role = look_of(tile.palette_entry(), projects.require(scene).section(Tiles)).role
        keys = ("label", "on", "joins_as", "size", "rise", "walkable", "random_turns")
        return {key: getattr(tile, key) for key in keys} | {"role": role}

    def run(self, context: bpy.types.Context) -> None:
        changes = {key: it if it or it is False else None for key, it in self.changes(context.scene).items()}
        if changes:
            mending.set_keys(context.scene, self.tile, changes)


class LEVELSMITH_OT_remove_tile(TileTypeOperator):
    """Take this type of tile out of the project, with those that join as it. What is painted with them stays"""

    bl_idname = "levelsmith.remove_tile"
    bl_label = "Remove Tile"

    tile: StringProperty(name="Tile", options=_UNSEEN)

    def run(self, context: bpy.types.Context) -> None:
        mending.remove(context.scene, self.tile)


class PieceOperator(TileTypeOperator):
    tile: StringProperty(name="Tile", options=_UNSEEN)
    part: EnumProperty(name="Piece", items=[(it, title(it), "") for it in mending.PARTS], options=_UNSEEN)
    variant: IntProperty(name="Variant", description="Its place among the piece's models", min=0, options=_UNSEEN)

    def variants(self, scene: bpy.types.Scene) -> list[Piece]:
        return mending.given_variants(mending.type_named(scene, self.tile), self.part)

    def piece(self, scene: bpy.types.Scene) -> Piece:
        if self.variant >= len(variants := self.variants(scene)):
            raise LevelError(
                f'Tile "{self.tile}" has no model number {self.variant} for "{self.part}". Choose one first'
            )
        return variants[int(self.variant)]

    def put(self, scene: bpy.types.Scene, *pieces: Piece) -> None:
        variants = self.variants(scene)
        variants[self.variant : self.variant + 1] = pieces
        mending.set_part(scene, self.tile, self.part, variants)


class LEVELSMITH_OT_turn_tile_piece(PieceOperator):
    """Give this piece a quarter turn about the middle of its cell"""

    bl_idname = "levelsmith.turn_tile_piece"
    bl_label = "Turn Piece"

    def run(self, context: bpy.types.Context) -> None:
        self.put(context.scene, self.piece(context.scene).turned(1, projects.require(context.scene).space))


class LEVELSMITH_OT_choose_tile_piece(ModelSearch, PieceOperator):
    """Choose a model for this piece. It is turned and moved to fit"""

    bl_idname = "levelsmith.choose_tile_piece"
    bl_label = "Choose Model"
    bl_property = "choice"

    def run(self, context: bpy.types.Context) -> None:
        scene = context.scene
        piece = mending.fitted(scene, mending.type_named(scene, self.tile), self.part, self.chosen_file())
        replaces = self.variant < len(self.variants(scene))
        self.put(scene, replace(piece, weight=self.piece(scene).weight) if replaces else piece)


class LEVELSMITH_OT_adjust_tile_piece(PieceOperator, FormOperator):
    """Set this piece's turn, offset, scale and weight"""

    bl_idname = "levelsmith.adjust_tile_piece"
    bl_label = "Adjust Piece"

    turn: FloatProperty(name="Turn", description="Degrees, anticlockwise from above", step=9000, options=_ONCE)
    offset: FloatVectorProperty(name="Offset", description="In the game's axes and units", options=_ONCE)
    scale: FloatVectorProperty(name="Scale", default=(1, 1, 1), min=0.0001, options=_ONCE)
    weight: FloatProperty(
        name="Weight",
        description="How often this variant is chosen, compared with the others",
        default=1,
        min=0.001,
        options=_ONCE,
    )

    def form(self, scene: bpy.types.Scene) -> RawMap:
        return {key: getattr(self.piece(scene), key) for key in ("turn", "offset", "scale", "weight")}

    def run(self, context: bpy.types.Context) -> None:
        self.put(context.scene, replace(self.piece(context.scene), **self.changes(context.scene)))


class LEVELSMITH_OT_remove_tile_piece(PieceOperator):
    """Take this model out of the tile. The most similar piece is drawn in its place"""

    bl_idname = "levelsmith.remove_tile_piece"
    bl_label = "Remove Piece"

    def run(self, context: bpy.types.Context) -> None:
        self.piece(context.scene)
        self.put(context.scene)


classes = (
    LEVELSMITH_OT_define_tile,
    LEVELSMITH_OT_remove_tile,
    LEVELSMITH_OT_turn_tile_piece,
    LEVELSMITH_OT_choose_tile_piece,
    LEVELSMITH_OT_adjust_tile_piece,
    LEVELSMITH_OT_remove_tile_piece,
)
