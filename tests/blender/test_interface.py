"""Every button explains itself: with a tooltip, and with a reason when it is disabled."""

import bpy
import pytest

from .helpers import place, use_project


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
