"""Working with other people's versions of a level: merging its file in, and comparing."""

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

from ..core.checks.findings import Finding
from ..core.errors import LevelError
from ..scene.checks.fixing import point_out
from ..scene.storage import levels, own_file
from ..scene.sync import comparison, git_conflicts, merging, outside_changes
from .base import LevelOperator, LevelSceneOperator
from .paths import LevelFileBrowser, chosen_path

_ADDED_TO_GIT = "Merged, and added to git. Export, then commit or continue the rebase"


class LEVELSMITH_OT_merge(LevelSceneOperator):
    """Bring in the changes to the level's file, and keep the changes made here"""

    bl_idname = "levelsmith.merge"
    bl_label = "Merge"
    bl_options = {"UNDO"}

    def run(self, context: bpy.types.Context) -> None:
        if unresolved := merging.merge(context.scene, outside_changes.read_own_file(context.scene)):
            self.report({"WARNING"}, f"Conflicts to resolve in the sidebar's Level tab: {len(unresolved)}")
        else:
            self.report({"INFO"}, "Merged. Export to write the result")


class LEVELSMITH_OT_settle_conflict(LevelSceneOperator):
    """Choose this side. The merge is made once every conflict has a choice"""

    bl_idname = "levelsmith.settle_conflict"
    bl_label = "Resolve Conflict"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Index", description="The conflict's place in the list", min=0)
    side: EnumProperty(
        name="Side", items=(("OURS", "Mine", "Your own work"), ("THEIRS", "Theirs", "The other person's work"))
    )

    def run(self, context: bpy.types.Context) -> None:
        dispute = _dispute_with(context.scene, self.index)
        dispute.for_them[dispute.conflicts[self.index]] = self.side == "THEIRS"
        if isinstance(dispute, git_conflicts.GitDispute):
            if not git_conflicts.resolve(context.scene, dispute):
                self.report({"INFO"}, _ADDED_TO_GIT)
        elif not merging.merge(context.scene, outside_changes.read_own_file(context.scene)):
            self.report({"INFO"}, "Merged. Export to write the result")


class LEVELSMITH_OT_show_conflict(LevelSceneOperator):
    """Select the entity that this conflict is about, and centre the view on it"""

    bl_idname = "levelsmith.show_conflict"
    bl_label = "Show Conflict"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Index", description="The conflict's place in the list", min=0)

    def run(self, context: bpy.types.Context) -> None:
        conflict = _dispute_with(context.scene, self.index).conflicts[self.index]
        name = levels.name_of(context.scene)
        if conflict.scene not in ("", name):
            raise LevelError(f'This conflict is in the level "{conflict.scene}". Switch to it first')
        entity_id = own_file.scene_ids(context.scene).get(conflict.entity_id, conflict.entity_id)
        if not point_out(context, Finding(name, entity_id, conflict.title, "")):
            self.report({"WARNING"}, f"{conflict.title} can't be selected here: it is hidden, or was deleted")


class LEVELSMITH_OT_finish_git_merge(LevelSceneOperator):
    """Write both sides' changes to the file that git couldn't merge, and add it to git"""

    bl_idname = "levelsmith.finish_git_merge"
    bl_label = "Finish Merge"
    bl_options = {"UNDO", "INTERNAL"}

    def run(self, context: bpy.types.Context) -> None:
        dispute = git_conflicts.dispute_of(context.scene)
        if dispute is None:
            raise LevelError("Git has no merge of this level's file under way")
        if unresolved := git_conflicts.resolve(context.scene, dispute):
            self.report({"WARNING"}, f"Conflicts to resolve in the sidebar's Level tab: {len(unresolved)}")
        else:
            self.report({"INFO"}, _ADDED_TO_GIT)


class LEVELSMITH_OT_compare(LevelFileBrowser, LevelSceneOperator):
    """Show what was added, removed and moved since the version in another file"""

    bl_idname = "levelsmith.compare"
    bl_label = "Compare with File"

    filepath: StringProperty(name="File", subtype="FILE_PATH")

    def run(self, context: bpy.types.Context) -> None:
        comparison.compare_with_file(context.scene, chosen_path(self.filepath))


class LEVELSMITH_OT_compare_with_commit(LevelSceneOperator):
    """Show what was added, removed and moved since git's last commit"""

    bl_idname = "levelsmith.compare_with_commit"
    bl_label = "Compare with Last Commit"

    def run(self, context: bpy.types.Context) -> None:
        comparison.compare_with_last_commit(context.scene)


class LEVELSMITH_OT_stop_comparing(LevelOperator):
    """Hide the comparison"""

    bl_idname = "levelsmith.stop_comparing"
    bl_label = "Stop Comparing"

    def run(self, context: bpy.types.Context) -> None:
        comparison.stop(context.scene)


def _dispute_with(scene: bpy.types.Scene, index: int) -> merging.Dispute:
    dispute = merging.disputes.get(scene.session_uid) or git_conflicts.dispute_of(scene)
    if dispute is None or index >= len(dispute.conflicts):
        raise LevelError("There is no such conflict. Merge first")
    return dispute


classes = (
    LEVELSMITH_OT_merge,
    LEVELSMITH_OT_settle_conflict,
    LEVELSMITH_OT_show_conflict,
    LEVELSMITH_OT_finish_git_merge,
    LEVELSMITH_OT_compare,
    LEVELSMITH_OT_compare_with_commit,
    LEVELSMITH_OT_stop_comparing,
)
