"""A loader is generated from the Kinds panel, and then follows the project file."""

import bpy

from .sidebar import point_at, show_only


def test_a_loader_is_generated_and_follows_the_kinds(ui):
    project_file, header = ui.folder / "levelsmith.toml", ui.folder / "src/levelsmith.h"
    project_file.write_text('[kinds.pickup]\nfields.reach = { type = "float" }\n')
    bpy.ops.wm.save_as_mainfile(filepath=str(ui.folder / "game.blend"))
    with show_only(ui, "LEVELSMITH_PT_kinds"):
        yield from ui.open_sidebar(ui.module("ui.sidebar").ProjectPanel.bl_category)
        yield from point_at(ui, "generate_loader")
        yield from ui.click()
        yield from ui.screenshot("generate-loader", crop=True, docs=True)
        yield from ui.key("RET")
    assert "float reach;" in header.read_text()
    project_file.write_text(project_file.read_text().replace("reach", "grasp"))
    yield from ui.until(lambda: "float grasp;" in header.read_text())
