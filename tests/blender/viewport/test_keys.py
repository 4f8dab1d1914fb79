from types import SimpleNamespace

import bpy

from levelsmith.scene.viewport import snapping
from levelsmith.ui.toolbar import key, with_cmd


def test_on_macos_each_key_with_ctrl_has_a_twin_with_cmd():
    keys = with_cmd([key("a.plain", "R"), key("a.chord", "ctrl shift D", extend=True)])
    held = [(name, [it for it in ("ctrl", "oskey", "shift") if event.get(it)], rest) for name, event, rest in keys]
    extending = {"properties": [("extend", True)]}
    assert held == [
        ("a.plain", [], None),
        ("a.chord", ["ctrl", "shift"], extending),
        ("a.chord", ["oskey", "shift"], extending),
    ]


def test_cmd_switches_snapping_as_ctrl_does():
    def is_on(ctrl=False, oskey=False):
        return snapping.is_on(bpy.context.scene, SimpleNamespace(ctrl=ctrl, oskey=oskey))

    assert is_on(oskey=True) == is_on(ctrl=True) != is_on()
