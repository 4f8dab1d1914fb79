"""An arch is made solid in the Solid panel, and shows its collider."""

import json

import bpy

from ..own_meshes import arch
from .helpers import start
from .scenario_field_handles import use_project
from .sidebar import point_at, show_only


def test_an_arch_is_made_solid(ui):
    yield from start(ui)
    yield from use_project(ui, '[collision]\nlayers = ["world", "player", "shots"]')
    mesh = bpy.data.meshes.new("Arch")
    points, faces = arch()
    mesh.from_pydata(points, (), faces)
    obj = bpy.data.objects.new("Arch", mesh)
    bpy.context.scene.collection.objects.link(obj)
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj
    yield from ui.set_view((8, -5, 4), (0, 0, 1.5))
    yield from ui.open_sidebar()
    with show_only(ui, "LEVELSMITH_PT_solid"):
        yield from point_at(ui, "how='MESH'", from_right=60)
        yield from ui.click()
        yield from point_at(ui, "player", from_right=60)
        yield from ui.click()
        yield from ui.until(lambda: obj.session_uid in ui.module("gizmos.blockout")._collider)
        yield from ui.screenshot("solid-arch")
    yield from ui.run("levelsmith.export")
    [collider] = json.loads((ui.folder / "levels" / "Scene.json").read_bytes())["entities"]
    assert (collider["fields"]["shape"], collider["fields"]["layers"]) == ("mesh", ["world", "player"])
