"""Generating the source file with which a game loads its levels."""

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..core.project.sections.loaders import LANGUAGES, Loaders
from ..exporters.loaders.generating import WRITERS, format_warning
from ..scene import projects
from ..scene.project import loaders
from .base import A_PROJECT, LevelOperator


class LEVELSMITH_OT_generate_loader(LevelOperator):
    """Write a source file that loads this project's levels in your game, with a type for each kind"""

    bl_idname = "levelsmith.generate_loader"
    bl_label = "Generate Loader"
    needs = [A_PROJECT]

    language: EnumProperty(
        name="Language",
        description="The language that the game is written in",
        items=[(name, label, f"Write {WRITERS[name].file_name}") for name, label in LANGUAGES.items()],
    )
    folder: StringProperty(name="Folder", description="Where the file goes, from the project's folder", default="src")
    keep_fresh: BoolProperty(
        name="Keep Up to Date",
        description="List it in the project file, so that it is written again whenever the kinds change",
        default=True,
    )

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        targets = projects.cached(context.scene).project.section(Loaders).targets
        if targets and not self.properties.is_property_set("language"):
            self.language, self.folder = targets[0]
        return context.window_manager.invoke_props_dialog(self, confirm_text="Generate")

    def run(self, context: bpy.types.Context) -> None:
        path = loaders.generate(context.scene, self.language, self.folder, self.keep_fresh)
        self.report({"INFO"}, f"Generated {path}")
        if warning := format_warning(projects.cached(context.scene).project):
            self.report({"WARNING"}, warning)


classes = (LEVELSMITH_OT_generate_loader,)
