"""Making tiles from an image, and showing pictures as their artist drew them."""

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, IntVectorProperty, StringProperty
from mathutils import Euler

from ...core.gestures.views import ISOMETRIC_TILTS, nearest_diagonal
from ...core.project.tile_pictures import FLAT, ISOMETRIC, UPRIGHT
from ...scene.feedback import viewports
from ...scene.tiles.sheets import Cuts, add_sheet
from ..base import A_LEVEL, A_PROJECT, OBJECT_MODE
from ..paths import FileBrowser, chosen_path


class LEVELSMITH_OT_add_picture_tiles(FileBrowser):
    """Make a type of tile from an image, or one from each cell of a tile sheet"""

    bl_idname = "levelsmith.add_picture_tiles"
    bl_label = "Add Picture Tiles"
    bl_options = {"UNDO"}
    needs = [OBJECT_MODE, A_LEVEL, A_PROJECT]

    filepath: StringProperty(name="File", subtype="FILE_PATH", options={"SKIP_SAVE", "HIDDEN"})
    filter_image: BoolProperty(default=True, options={"HIDDEN"})
    filter_folder: BoolProperty(default=True, options={"HIDDEN"})
    size: IntVectorProperty(
        name="Tile Size",
        description="The width and height of one tile, in pixels. With 0 and 0, the whole image is one tile",
        size=2,
        default=(16, 16),
        min=0,
        subtype="XYZ",
    )
    margin: IntProperty(name="Margin", description="The border round the sheet", min=0, subtype="PIXEL")
    spacing: IntProperty(name="Spacing", description="The gap between the tiles", min=0, subtype="PIXEL")
    projection: EnumProperty(
        name="Drawn As",
        description="The view that the pictures were drawn for",
        items=(
            (FLAT, "Flat", "Seen from above. It fills its cell"),
            (ISOMETRIC, "Isometric Ground", "A sprite that all things stand in front of, such as a floor"),
            (UPRIGHT, "Isometric Upright", "A sprite that hides what is behind it, such as a tree or a wall"),
        ),
    )
    foot: IntProperty(name="Foot", description="How far a sprite reaches below its cell's diamond", subtype="PIXEL")
    walkable: BoolProperty(name="Walkable", description="The tiles can be walked on", default=True)
    prefix: StringProperty(
        name="Name", description="What the tiles' names start with, if not the image's", options={"SKIP_SAVE"}
    )

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for name in ("size", "margin", "spacing", "projection", "foot", "walkable", "prefix"):
            if name != "foot" or self.projection != FLAT:
                self.layout.prop(self, name)

    def run(self, context: bpy.types.Context) -> None:
        cuts = Cuts((self.size[0], self.size[1]), self.margin, self.spacing, self.projection, self.foot)
        names = add_sheet(context.scene, chosen_path(self.filepath), cuts, self.prefix, self.walkable)
        context.window_manager.levelsmith_tiles.tile_name = names[0]
        if self.projection != FLAT:
            show_pictures(are_sprites=True)
        self.report({"INFO"}, f"Added {names[0]}" + (f" to {names[-1]}" if names[1:] else ""))


def show_pictures(are_sprites: bool) -> None:
    """Look from where the pictures were drawn, and add no light to them."""
    if are_sprites:
        bpy.context.window_manager.levelsmith.isometric_style = "PIXEL"
    angles = (ISOMETRIC_TILTS["PIXEL"], 0, nearest_diagonal(0)) if are_sprites else (0, 0, 0)
    for _, area in viewports():
        space = area.spaces.active
        space.region_3d.view_perspective, space.region_3d.view_rotation = "ORTHO", Euler(angles).to_quaternion()
        if space.shading.type == "SOLID":
            space.shading.light, space.shading.show_object_outline = "FLAT", False


classes = (LEVELSMITH_OT_add_picture_tiles,)
