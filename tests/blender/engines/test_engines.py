"""Engines' scenes through Blender: what is shown, what an edit changes, and that entities stay paired with entries."""

import json
import struct
from pathlib import Path

import bpy
import pytest
from mathutils import Vector

from levelsmith import api
from levelsmith.core.files.gltf import Glb
from levelsmith.exporters.level_files import read_level_file
from levelsmith.exporters.project.starting import start_project
from levelsmith.scene.solid import solids
from levelsmith.scene.storage import entities, id_properties
from levelsmith.scene.sync import exporting, importing, outside_changes

from ...engine_scenes import OWN, all_scenes, changes, copy_of
from ..helpers import add_cube, import_file, instance, new_collection, open_blend, place, reopen, save


def opened(format, folder):
    path = copy_of(format, folder)
    import_file(path)
    return path


def export():
    return exporting.export_level(bpy.context.scene)


def exported_changes(path):
    before = path.read_text("utf-8")
    export()
    return changes(before, path.read_text("utf-8"))


def named(name):
    return next(obj for obj in entities.in_scene(bpy.context.scene) if entities.name_of(obj) == name)


def edit_file(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


def new_game(format, folder, level="town"):
    start_project(folder, format)
    bpy.context.scene.name = level
    save()


@pytest.mark.parametrize(("format", "scene"), all_scenes())
def test_a_scene_comes_back_byte_for_byte_through_a_reopened_blend(format, scene, tmp_path):
    path = copy_of(format, tmp_path / "game", scene)
    before = {file: file.read_bytes() for file in path.parents[2 if format == "helios" else 0].rglob("*.*")}
    import_file(path)
    reopen()
    assert export().files == {path: before[path]}
    bpy.ops.export_scene.levelsmith(filepath=str(tmp_path / f"copy{path.suffix}"), format=format)
    assert (tmp_path / f"copy{path.suffix}").read_bytes() == before[path]


@pytest.mark.parametrize(
    ("format", "name", "expected"),
    [
        ("pvg", "InnDoor", ["-pos = [-4, 1, 3.25]", "+pos = [-3, 1, 3.25]"]),
        ("pvg", "static_geometry#0", ["-center = [0, 1.50, -6]", "+center = [1, 1.50, -6]"]),
        ("helios", "Boulder", ["-position: [-2, 4, 9.99999975e-06]", "+position: [-1, 4, 9.99999975e-06]"]),
        ("helios", "123", ["-position: [2, 1, -3]", "+position: [3, 1, -3]"]),
        (
            "babylon",
            "Bench",
            ['-"position": { "x": -3, "y": 0.5, "z": -2 },', '+"position": { "x": -2, "y": 0.5, "z": -2 },'],
        ),
    ],
)
def test_a_move_changes_one_line_and_the_next_export_none(format, name, expected, tmp_path):
    path = opened(format, tmp_path)
    reopen()
    named(name).location.x += 1
    assert exported_changes(path) == expected
    assert exported_changes(path) == []


def test_a_light_moves_with_its_primitive_and_the_orbit_of_its_camera_stays(tmp_path):
    path = opened("babylon", tmp_path)
    named("Robot").location.x += 1.3
    assert [line for line in exported_changes(path) if line[0] == "+"] == [
        '+"MeshPrimitive": { "primitive": "capsule", "height": 1.8, "radius": 0.4, "position": [1.3, 0.9, 2] },',
        '+"PointLight": { "position": [1.3, 2.4, 2] },',
    ]
    assert exported_changes(path) == []


def test_scale_is_baked_once_into_a_primitive_and_its_obstacle(tmp_path):
    path = opened("babylon", tmp_path)
    named("Bench").scale.x = 2
    added = [line for line in exported_changes(path) if line[0] == "+"]
    assert added == ['+"width": 6,', '+"Obstacle": { "halfWidth": 3, "halfDepth": 0.4 }']
    assert exported_changes(path) == []
    bpy.ops.levelsmith.reload()
    bpy.context.view_layer.update()
    assert named("Bench").dimensions.x == pytest.approx(6)


def test_primitives_lights_and_cameras_show_as_what_they_are(tmp_path):
    opened("babylon", tmp_path)
    sizes = {"Boards": (14, 9, 0), "Bench": (3, 0.8, 1), "Robot": (0.8, 0.8, 1.8), "Ring": (1.5, 1.5, 0.3)}
    for name, size in sizes.items():
        assert named(name).dimensions[:] == pytest.approx(size, abs=1e-5)
    assert min(corner[2] for corner in named("Ball").bound_box) == pytest.approx(0, abs=1e-6)
    assert [named(name).data.type for name in ("Daylight", "Lamp", "Eye")] == ["SUN", "SPOT", "PERSP"]
    ahead = named("Daylight").matrix_world.to_3x3() @ Vector((0, 0, -1))
    assert ahead[:] == pytest.approx(Vector((-1, 0.5, -2)).normalized()[:], abs=1e-5)
    side = 12 / 3**0.5  # Isometric angles put the eye on a cube's diagonal.
    assert named("Eye").matrix_world.translation[:] == pytest.approx((side, -2 - side, 0.9 + side), abs=1e-3)
    assert export().companions == {}


def test_a_built_in_helios_mesh_is_shown_at_its_scale(tmp_path):
    opened("helios", tmp_path)
    assert named("123").dimensions[:] == pytest.approx((3, 1, 2))
    assert bpy.context.scene.camera == named("Lookout")


def test_a_primitive_follows_its_component_and_its_file(tmp_path):
    path = opened("babylon", tmp_path)
    ball = named("Ball")
    components = id_properties.get(ball, entities.COMPONENTS)
    components["MeshPrimitive"]["diameter"] = 2
    id_properties.put(ball, entities.COMPONENTS, components)
    ball.update_tag()
    bpy.context.view_layer.update()
    bpy.context.view_layer.update()
    assert ball.dimensions.x == pytest.approx(2)
    edit_file(path, '"diameter": 0.8', '"diameter": 3')
    bpy.ops.levelsmith.reload()
    bpy.context.view_layer.update()
    assert ball.dimensions.x == pytest.approx(3)


@pytest.mark.parametrize("format", OWN)
def test_what_is_placed_comes_back_as_the_same_kinds(format, tmp_path):
    new_game(format, tmp_path)
    kinds = ("door", "trigger", "spawner", "collider")
    for index, kind in enumerate(kinds):
        place(kind, kind.title(), (index * 4, 2, 1))
    api.set_field(named("Door"), "size", [1.5, 2.5, 0.5])
    level = read_level_file(export().path).level
    assert {entity.kind: entity.position for entity in level.entities} == {
        kind: (index * 4, 1, -2) for index, kind in enumerate(kinds)
    }
    assert next(entity for entity in level.entities if entity.kind == "door").fields["size"] == [1.5, 2.5, 0.5]


@pytest.mark.parametrize("format", OWN)
def test_a_placed_entity_stays_paired_through_a_rename_and_a_reload(format, tmp_path):
    new_game(format, tmp_path)
    door = place("door", "Gate", (1, 0, 1))
    place("door", "Postern", (5, 0, 1))
    api.set_field(door, "one_way", True)
    path = export().path
    door.name = "Portcullis"
    removed, added = exported_changes(path)
    assert added[1:] == removed[1:].replace("Gate", "Portcullis")
    edit_file(path, "[1, 1, 0]", "[2, 1, 0]")
    with pytest.raises(api.LevelError, match="changed on disk"):
        export()
    bpy.ops.levelsmith.reload()
    assert (named("Portcullis"), door.location.x, api.get_field(door, "one_way")) == (door, 2, True)
    assert exported_changes(path) == []
    import_file(path)
    assert len(bpy.data.scenes) == 1


def test_unnamed_boxes_stay_paired_when_their_indices_shift(tmp_path):
    path = opened("pvg", tmp_path)
    mast, block = named("static_geometry#1"), named("static_geometry#2")
    bpy.data.objects.remove(named("static_geometry#0"))
    assert not [line for line in exported_changes(path) if line[0] == "+"]
    block.location.x = -5
    assert exported_changes(path)[1:] == ['+{ "center" = [-5 1 2] size = [2 2 2] } // No rotation.']
    edit_file(path, "static_geometry = [", "static_geometry = [\n\t{ center = [9, 9, 9], size = [1, 1, 1] }")
    bpy.ops.levelsmith.reload()
    assert (mast.location.x, block.location.x, len(entities.in_scene(bpy.context.scene))) == (2, -5, 8)
    assert exported_changes(path) == []


def test_a_reload_keeps_what_the_format_cannot_hold_and_drops_what_the_file_dropped(tmp_path):
    path = opened("pvg", tmp_path)
    lamp = place("light", "Lamp")
    api.set_field(named("Splash"), "once", True)
    warnings = export().warnings
    assert 'Light "Lamp": PVG has no list for this kind, so it was left out' in warnings
    assert 'Trigger "Splash": PVG can\'t express once' in warnings
    edit_file(path, "play://splash", "play://wave")
    edit_file(path, '{ name = "Gull", pos = [+1, 0, 0], entity = Bird }', "")
    bpy.ops.levelsmith.reload()
    assert named("Lamp") == lamp
    assert [api.get_field(named("Splash"), name) for name in ("event", "once")] == ["play://wave", True]
    gulls = [obj for obj in entities.in_scene(bpy.context.scene) if entities.name_of(obj) == "Gull"]
    assert [obj.location.x for obj in gulls] == [3]


@pytest.mark.parametrize(("event", "is_the_same"), [("play://splash", True), ("play://horn", False)])
def test_a_reload_recognises_an_entity_that_was_both_renamed_and_moved(event, is_the_same, tmp_path):
    path = opened("pvg", tmp_path)
    api.set_field(named("Splash"), "once", True)  # Only the .blend can hold this.
    export()
    edit_file(path, "name = 'Splash', pos = [5,", "name = 'Ripple', pos = [7,")
    edit_file(path, "play://splash", event)
    bpy.ops.levelsmith.reload()
    assert (named("Ripple").location.x, api.get_field(named("Ripple"), "once")) == (7, is_the_same)
    assert exported_changes(path) == []


@pytest.mark.parametrize("format", OWN)
def test_prefab_members_and_solids_are_not_doubled_by_a_reload(format, tmp_path):
    new_game(format, tmp_path)
    prefab = new_collection("Gatehouse", place("door", "Gate", (0, 0, 1)), in_scene=False)
    first, _ = instance(prefab, (10, 0, 0)), instance(prefab, (20, 0, 0))
    solids.set_solidity(bpy.context.scene, [add_cube()], "wall")
    path = export().path
    first.location.x = 11
    assert len(exported_changes(path)) == 2
    bpy.ops.levelsmith.reload()
    assert entities.in_scene(bpy.context.scene) == []
    assert exported_changes(path) == []


@pytest.mark.parametrize("format", ["pvg", "babylon"])
def test_links_between_levels_are_written_by_name_and_follow_a_rename(format, tmp_path):
    new_game(format, tmp_path)
    town, gate = bpy.context.scene, place("door", "Gate")
    importing.show(bpy.data.scenes.new("cave"))
    api.set_field(place("door", "Mouth"), "target", gate)
    cave = export().path
    assert read_level_file(cave).level.entities[0].fields["target"] == {"level": "town", "entity": "Gate"}
    exporting.export_level(town)
    assert exported_changes(cave) == []
    gate.name = "Arch"
    exporting.export_level(town)
    assert read_level_file(cave).level.entities[0].fields["target"] == {"level": "town", "entity": "Arch"}
    assert exported_changes(cave) == []


def test_only_a_rename_warns_that_an_unreadable_level_may_link_to_the_entity(tmp_path):
    new_game("pvg", tmp_path)
    gate = place("door", "Gate")
    export().path.with_name("broken.json").write_text("{")
    place("door", "Hatch")
    assert not any("renamed entities" in warning for warning in export().warnings)
    gate.name = "Arch"
    assert any("renamed entities" in warning for warning in export().warnings)


def test_a_closed_blend_catches_up_with_a_renamed_door(tmp_path):
    start_project(tmp_path, "pvg")
    harbour = copy_of("pvg", tmp_path / "assets" / "scenes")
    import_file(harbour.with_name("inn.json"))
    save("inn.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    import_file(harbour)
    named("InnDoor").name = "TavernDoor"
    export()
    open_blend("inn.blend")
    assert api.get_field(named("HarbourDoor"), "target") == {"level": "harbour", "entity": "TavernDoor"}


def test_a_blend_that_was_exported_but_not_saved_keeps_its_objects(tmp_path):
    new_game("pvg", tmp_path)
    place("door", "Gate", (1, 0, 1))["mine"] = 1
    save()
    path = export().path
    edit_file(path, "[1, 1, 0]", "[2, 1, 0]")
    open_blend()
    assert (named("Gate")["mine"], named("Gate").location.x) == (1, 2)


def test_a_helios_project_opens_as_its_scenes_and_registers_new_meshes(tmp_path):
    scene = copy_of("helios", tmp_path)
    import_file(tmp_path / "Quarry.hveproject")
    add_cube()
    registry = (tmp_path / "AssetRegistry.hvereg").read_text()
    assert "+mesh_path: Meshes/Main_Scene/part_1.glb" in exported_changes(scene)
    assert (tmp_path / "AssetRegistry.hvereg").read_text().startswith(registry + "\n  - Handle: ")
    assert export().stale_files() == []
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    export()
    assert scene.read_bytes() == OWN["helios"].read_bytes()


def test_the_main_scene_of_a_new_helios_project_is_there_to_be_replaced(tmp_path):
    new_game("helios", tmp_path, "Main_Scene")
    place("door", "Gate")
    assert outside_changes.changed_file(bpy.context.scene) is None
    assert outside_changes.reload_if_safe(bpy.context.scene)
    assert "name: Gate" in export().path.read_text()


@pytest.mark.parametrize("file_format", ["JPEG", "WEBP"])
def test_textures_reach_raylib_as_png(file_format, tmp_path):
    new_game("pvg", tmp_path)
    image = bpy.data.images.new("Brick", 8, 8)
    image.file_format = file_format
    image.save(filepath=str(file := tmp_path / f"brick.{file_format.lower()}"))
    material = bpy.data.materials.new("Brick")
    material.use_nodes = True
    nodes = material.node_tree.nodes
    texture = nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.load(str(file))
    material.node_tree.links.new(texture.outputs["Color"], nodes["Principled BSDF"].inputs["Base Color"])
    add_cube().data.materials.append(material)
    export()
    glb = Glb.parse(Path("assets/scenes/town.glb").read_bytes())
    assert [glb.view(image["bufferView"])[:4] for image in glb.document["images"]] == [b"\x89PNG"]
    assert glb.document["textures"][0]["source"] == 0
    assert "extensionsRequired" not in glb.document


def test_a_model_that_this_blend_did_not_make_is_not_replaced(tmp_path):
    path = copy_of("pvg", tmp_path)
    path.with_suffix(".glb").write_bytes(b"the artist's")
    import_file(path)
    add_cube()
    assert any("another .blend" in warning for warning in export().warnings)
    assert path.with_suffix(".glb").read_bytes() == b"the artist's"


def test_a_described_layout_is_the_projects_format(tmp_path):
    layout = 'format = "mine"\n[formats.mine]\nids = "numbers"\n[formats.mine.lists.gates]\nkind = "door"\nid = "id"\n'
    Path("levelsmith.toml").write_text(layout + 'fields.target = "to"\n')
    save()
    api.set_field(place("door", "A"), "target", place("door", "B", (3, 0, 0)))
    gates = {gate["name"]: gate for gate in json.loads(export().path.read_bytes())["gates"]}
    assert ({gate["id"] for gate in gates.values()}, gates["A"]["to"]) == ({1, 2}, gates["B"]["id"])
    assert export().stale_files() == []


def test_a_script_registers_a_format(tmp_path):
    class Lines(api.Format):
        name, label, suffixes = "lines", "Lines", (".txt",)

        def recognises(self, source):
            return source.text.content.startswith("level ")

        def parse(self, text):  # A likely name for a script's own helper, so Format must leave it free.
            return [line.split() for line in text.splitlines()]

        def read(self, source):
            head, *rows = self.parse(source.text.content)
            found = [api.Entity(id, kind, id, tuple(map(float, place))) for id, kind, *place in rows]
            return api.Level(head[1], head[1], entities=found)

        def write(self, level, base, path, project):
            rows = (f"{e.id} {e.kind} {e.position[0]:g} {e.position[1]:g} {e.position[2]:g}\n" for e in level.entities)
            return api.Written(f"level {level.name}\n" + "".join(rows))

    api.register_format(Lines())
    try:
        (path := tmp_path / "den.txt").write_text("level den\ngate door 1 2 3\n")
        import_file(path)
        named("gate").location.x = 4
        assert exported_changes(path) == ["-gate door 1 2 3", "+gate door 4 2 3"]
    finally:
        api.unregister_format("lines")


@pytest.mark.parametrize("format", OWN)
def test_a_level_with_art_catches_up_with_a_pull(format, tmp_path):
    new_game(format, tmp_path)
    add_cube()
    place("door", "Gate", (1, 0, 1))
    path = export().path
    save()
    edit_file(path, "[1, 1, 0]", "[2, 1, 0]")
    open_blend()
    assert named("Gate").location.x == 2
    assert export().stale_files() == []
    assert exported_changes(path) == []


@pytest.mark.parametrize(
    ("format", "shape", "line"),
    [("babylon", "capsule", '"position": [0, 1, 0]'), ("helios", "sphere", "mesh_path: Meshes/Sphere.hvemesh")],
)
def test_an_added_primitive_is_the_engines_to_draw(format, shape, line, tmp_path):
    new_game(format, tmp_path)
    bpy.ops.levelsmith.add_primitive(shape=shape)
    done = export()
    assert line in done.text.content
    assert not [path for path in done.companions if path.suffix == ".glb"]
    with pytest.raises(RuntimeError, match='Did you mean "box"'):
        bpy.ops.levelsmith.add_primitive(shape="bx")


def test_a_scene_whose_title_is_no_file_name_goes_back_to_its_file(tmp_path):
    path = copy_of("babylon", tmp_path)
    edit_file(path, '"Workshop"', '"Act 1: Why?"')
    import_file(path)
    assert exported_changes(path) == []


def test_a_helios_mesh_is_shown(tmp_path):
    scene = copy_of("helios", tmp_path)
    edit_file(scene, "Meshes/Cube.hvemesh", "ramp.hvemesh")
    vertices = b"".join(struct.pack("<3f36x", *point) for point in ((0, 0, 0), (2, 0, 0), (0, 1, 3)))
    payload = struct.pack("<II", 3, 3) + vertices + struct.pack("<3I", 0, 1, 2)
    header = struct.pack("<8s16xIII I1s I2s I", b"HLASSET", 1, 1, 1, 1, b"a", 2, b"bc", len(payload))
    (tmp_path / "Assets" / "ramp.hvemesh").write_bytes(header + payload)
    import_file(scene)
    (part,) = named("123").instance_collection.objects
    assert [vertex.co[:] for vertex in part.data.vertices] == [(0, 0, 0), (2, 0, 0), (0, -3, 1)]
    assert exported_changes(scene) == []
