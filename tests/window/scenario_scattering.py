"""What a designer sees of scattered entities, and of what an export leaves out."""

import json

import bpy

from .helpers import place, start


def scatter(prefab):
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    for direction in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=direction, socket_type="NodeSocketGeometry")
    types = ("NodeGroupInput", "GeometryNodeCollectionInfo", "GeometryNodeInstanceOnPoints", "NodeGroupOutput")
    points, source, placing, output = map(tree.nodes.new, types)
    source.inputs[0].default_value = prefab
    tree.links.new(points.outputs[0], placing.inputs["Points"])
    tree.links.new(source.outputs[0], placing.inputs["Instance"])
    tree.links.new(placing.outputs[0], output.inputs[0])
    mesh = bpy.data.meshes.new("Camps")
    mesh.from_pydata([(-3, 0, 0), (0, 2, 0), (3, 0, 0)], [], [])
    obj = bpy.data.objects.new("Camps", mesh)
    obj.modifiers.new("Scatter", "NODES").node_group = tree
    bpy.context.scene.collection.objects.link(obj)
    return obj


def test_copies_are_checked_and_exported(ui):
    live, scheduler = ui.module("scene.checks.live"), ui.module("scene.runtime.scheduler")
    yield from start(ui, preset="default")
    yield from ui.open_sidebar()
    yield from place(ui, "player_start", "Start", (0, -1, 0))
    yield from ui.run("mesh.primitive_cube_add", size=1, location=(0, 0, 0.5))
    prefab = bpy.data.collections.new("Camp")
    for obj in (bpy.data.objects["Start"], bpy.data.objects["Cube"]):
        obj.users_collection[0].objects.unlink(obj)
        prefab.objects.link(obj)
    bpy.context.scene.collection.children.link(prefab)
    prefab.levelsmith_editor_only = True
    camps = scatter(prefab)
    yield from ui.run("object.light_add", location=(0, 0, 3))

    # Hidden, it is evaluated on a stage, which must not pass for an edit and start the checks again.
    for is_hidden in (True, False):
        camps.hide_viewport = is_hidden
        yield from ui.checkpoint()
        yield from ui.until(lambda: not live.results.is_stale and not scheduler.is_waiting(live.check_if_stale))
        assert [problem.code for problem in live.results.problems] == ["extra-player-start"] * 2

    path = ui.folder / "out.json"
    yield from ui.run("export_scene.levelsmith", filepath=str(path))
    yield from ui.screenshot("scattering")
    spots = sorted(entity["position"] for entity in json.loads(path.read_bytes())["entities"])
    assert spots == [[-3, 0, 1], [0, 0, -1], [3, 0, 1]]
