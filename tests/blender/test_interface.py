"""Every button explains itself: with a tooltip, and with a reason when it is disabled."""

from types import SimpleNamespace

import bpy
import pytest

from levelsmith.operators.fields import LEVELSMITH_OT_choose_ref
from levelsmith.operators.paths import LevelFileBrowser

from .helpers import place, use_project

OWN_FORMAT = """\
[formats.mine]
suffixes = [".stage"]
lists.things = { kind = "prop" }
"""


def operators():
    names = dir(bpy.ops.levelsmith)
    return [getattr(bpy.ops.levelsmith, name) for name in names] + [
        bpy.ops.export_scene.levelsmith,
        bpy.ops.import_scene.levelsmith,
    ]


def test_every_operator_has_a_tooltip_in_blenders_style():
    descriptions = {operator.idname_py(): operator.get_rna_type().description for operator in operators()}
    assert {name: text for name, text in descriptions.items() if not text[:1].isupper() or text.endswith(".")} == {}


@pytest.mark.parametrize("state", ["empty", "entity", "edit mode"])
def test_every_disabled_operator_says_why(state):
    if state != "empty":
        use_project()
        place()
    if state == "edit mode":
        bpy.ops.mesh.primitive_cube_add(enter_editmode=True)
    silent = []
    for operator in operators():
        if not operator.poll():
            with pytest.raises(RuntimeError) as refusal:
                operator()
            silent += [operator.idname_py()] * ("context is incorrect" in str(refusal.value))
    assert silent == []


@pytest.mark.parametrize("name", ["place_at_mouse", "entity_menu", "pick", "pick_ref", "tile_stroke"])
def test_an_operator_that_needs_the_mouse_tells_a_script_so(name):
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    with bpy.context.temp_override(window=window, area=area), pytest.raises(RuntimeError, match="needs the mouse"):
        getattr(bpy.ops.levelsmith, name)()


def test_the_file_browser_shows_the_files_of_the_projects_own_formats():
    use_project(OWN_FORMAT)
    assert {".json", ".yaml", ".sjson", ".hvescn", ".stage"} <= LevelFileBrowser.suffixes(bpy.context)


def test_an_export_reports_its_file_and_the_first_thing_to_mend(capfd):
    use_project('start = "Scene"')
    place("spawner", "Rats")
    bpy.ops.levelsmith.export()
    last = capfd.readouterr().out.splitlines()[-1]
    assert last.startswith('Warning: Exported 1 entity to levels/Scene.json. Level "Scene": ')
    assert "no player start" in last


def test_a_links_button_has_its_fields_help_as_tooltip():
    use_project('kinds.door.fields.guard = { type = "ref", help = "Who watches it" }')
    place()
    button = SimpleNamespace(field="guard")
    assert LEVELSMITH_OT_choose_ref.description(bpy.context, button) == "Who watches it"
