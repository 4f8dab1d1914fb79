"""Whatever the viewport shows is exported or named in a warning, and what only helps with editing is left out."""

from pathlib import Path

import bpy
import pytest

from levelsmith.cli import main
from levelsmith.core.files.gltf import Glb
from levelsmith.scene.sync.exporting import export_level

from ..helpers import add_cube, instance, new_collection, place, save, select, use_project
from ..scatterers import Nodes, as_particles, by_nodes, mesh_object, on_vertices

IMAGE = "TexImage"


@pytest.fixture(autouse=True)
def project(empty_file):
    bpy.context.scene.name = "town"
    use_project()


def warnings():
    return export_level(bpy.context.scene).warnings


def names_in_glb():
    return sorted(node["name"] for node in Glb.parse(Path("levels/town.glb").read_bytes()).document["nodes"])


def cut_wall(display_type="WIRE", hidden=True, by_collection=False):
    wall, cutter = add_cube("Wall"), add_cube("Cutter", location=(1, 1, 1))
    boolean = wall.modifiers.new("Boolean", "BOOLEAN")
    if by_collection:
        boolean.operand_type, boolean.collection = "COLLECTION", new_collection("Cutters", cutter)
    else:
        boolean.object = cutter
    bpy.context.view_layer.update()
    cutter.display_type = display_type
    cutter.hide_set(hidden)
    return wall, cutter


@pytest.mark.parametrize("how", [{}, {"hidden": False}, {"display_type": "BOUNDS"}, {"by_collection": True}], ids=str)
def test_a_cutter_that_is_drawn_without_faces_is_left_out(how):
    cut_wall(**how)
    assert (warnings(), names_in_glb()) == ([], ["Wall"])


def test_a_cutter_in_a_prefab_is_left_out():
    prefab = new_collection("Ruin", *cut_wall(), in_scene=False)
    instance(prefab, (0, 0, 0))
    by_nodes(prefab)
    assert (warnings(), names_in_glb()) == ([], ["Points"] * 3 + ["Wall"])


def test_a_cutter_that_is_only_hidden_is_exported_and_named():
    cut_wall("TEXTURED")
    (warning,) = warnings()
    assert '"Cutter"' in warning
    assert names_in_glb() == ["Cutter", "Wall"]


def test_a_shown_cutter_and_a_wire_that_shapes_nothing_stay_art():
    cut_wall("TEXTURED", hidden=False)
    add_cube("Heavy").display_type = "BOUNDS"
    assert (warnings(), names_in_glb()) == ([], ["Cutter", "Heavy", "Wall"])


def test_cages_paths_and_rigs_need_no_warning():
    wall = add_cube("Wall")
    wall.modifiers.new("Wrap", "SHRINKWRAP").target = cage = add_cube("Cage")
    cage.display_type = "WIRE"
    bpy.ops.curve.primitive_bezier_curve_add()
    wall.modifiers.new("Bend", "CURVE").object = bpy.context.object
    for type in ("EMPTY", "ARMATURE", "LATTICE"):
        bpy.ops.object.add(type=type)
    bpy.ops.object.text_add()
    place("light", "Sun", (0, 0, 9))
    place("camera", "View", (0, 9, 0))
    assert (warnings(), names_in_glb()) == ([], ["Text", "Wall"])


def reference_image():
    bpy.ops.object.empty_add(type="IMAGE")
    bpy.context.object.data = bpy.data.images.new("Plan", 4, 4)


def shown_by_nodes(type):
    nodes = Nodes(add_cube())
    nodes.show(nodes.input, nodes.add(type))


def hair():
    add_cube().modifiers.new("Fur", "PARTICLE_SYSTEM").particle_system.settings.type = "HAIR"


def of_data(group):
    def add():
        obj = bpy.data.objects.new("New", getattr(bpy.data, group).new("New"))
        bpy.context.scene.collection.objects.link(obj)
        bpy.context.view_layer.objects.active = obj

    return add


UNHELD = {
    "light": bpy.ops.object.light_add,
    "camera": bpy.ops.object.camera_add,
    "speaker": bpy.ops.object.speaker_add,
    "probe": bpy.ops.object.lightprobe_add,
    "metaball": bpy.ops.object.metaball_add,
    "bare curve": bpy.ops.curve.primitive_bezier_curve_add,
    "edges": bpy.ops.mesh.primitive_circle_add,
    "volume": of_data("volumes"),
    "hair curves": of_data("hair_curves"),
    "grease pencil": of_data("grease_pencils_v3" if (4, 3) <= bpy.app.version < (5, 0) else "grease_pencils"),
    "reference image": reference_image,
    "points of nodes": lambda: shown_by_nodes("Points"),
    "curves of nodes": lambda: shown_by_nodes("CurvePrimitiveCircle"),
    "hair": hair,
}


@pytest.mark.parametrize("add", UNHELD.values(), ids=UNHELD)
def test_what_a_glb_cannot_hold_is_named_unless_it_is_editor_only(add):
    add()
    obj = bpy.context.object
    obj.name = "Odd One"
    (warning,) = warnings()
    assert 'not exported: "Odd One"' in warning
    obj.levelsmith_editor_only = True
    assert warnings() == []


def test_a_scattered_lamp_names_its_scatterer():
    bpy.ops.object.light_add()
    as_particles(new_collection("Lamp", bpy.context.object, add_cube(), in_scene=False))
    (warning,) = warnings()
    assert 'Lights that are not entities are not exported: "Points"' in warning


def test_hair_curves_that_nodes_turn_into_a_mesh_are_art():
    of_data("hair_curves")()
    nodes = Nodes(bpy.context.object)
    nodes.show(nodes.add("MeshCube"))
    assert (warnings(), names_in_glb()) == ([], ["New"])


def keyed(obj):
    obj.keyframe_insert("location", frame=1)
    return obj


def keyed_shape(obj):
    obj.shape_key_add()
    obj.shape_key_add().keyframe_insert("value", frame=1)


def timed_nodes(obj):
    nodes = Nodes(obj)
    nodes.show(nodes.add("SetPosition", {0: nodes.input, "Offset": nodes.add("InputSceneTime")}))


MOVING = {
    "keyframes": keyed,
    "parent": lambda obj: setattr(obj, "parent", keyed(mesh_object("Pivot", []))),
    "constraint": lambda obj: setattr(obj.constraints.new("COPY_LOCATION"), "target", keyed(mesh_object("Aim", []))),
    "driver": lambda obj: setattr(obj.driver_add("location", 0).driver, "expression", "frame / 10"),
    "shape key": keyed_shape,
    "wave": lambda obj: obj.modifiers.new("Wave", "WAVE"),
    "cloth": lambda obj: obj.modifiers.new("Cloth", "CLOTH"),
    "rigid body": lambda obj: bpy.ops.rigidbody.object_add(),
    "nodes": timed_nodes,
}


@pytest.mark.parametrize("animate", MOVING.values(), ids=MOVING)
def test_animated_art_is_named(animate):
    add_cube("Still")
    animate(add_cube("Mill"))
    (warning,) = warnings()
    assert ("Animation" in warning, '"Mill"' in warning, '"Still"' in warning) == (True, True, False)
    assert names_in_glb() == ["Mill", "Still"]


def test_an_animated_entity_or_instance_is_named():
    keyed(place("spawner", "Bats"))
    keyed(instance(new_collection("Mill", add_cube(), in_scene=False), (5, 0, 0)))
    (warning,) = warnings()
    assert warning.endswith('"Bats", "Mill Instance"')


class Shading(Nodes):
    """The material of a new cube."""

    def __init__(self):
        self.material = bpy.data.materials.new("Bricks")
        if bpy.app.version < (5, 0):
            self.material.use_nodes = True
        add_cube().data.materials.append(self.material)
        self.tree = self.material.node_tree
        self.surface, self.output = self.tree.nodes["Principled BSDF"], self.tree.nodes["Material Output"]

    def build(self, plan):
        """A plan is a node's type, then its inputs' plans and its settings. Anything else is a value."""
        plan = (plan,) if isinstance(plan, str) else plan
        if not (isinstance(plan, tuple) and isinstance(plan[0], str)):
            return plan
        type, inputs, settings = (*plan, {}, {})[:3]
        node = self.add(f"ShaderNode{type}", {key: self.build(it) for key, it in inputs.items()}, **settings)
        if type == IMAGE:
            node.image = bpy.data.images.new("Paint", 4, 4)
        return next(socket for socket in node.outputs if socket.enabled)

    def connect(self, name, plan):
        self.feed((self.output if name in self.output.inputs else self.surface).inputs[name], self.build(plan))


def mix(blend_type, a, b):
    return ("Mix", {0: 1, 6: a, 7: b}, {"data_type": "RGBA", "blend_type": blend_type})


@pytest.mark.parametrize(
    ("socket", "plan", "lost"),
    [
        ("Base Color", "TexBrick", "Brick Texture node for Base Color"),
        ("Roughness", ("ValToRGB", {0: IMAGE}), "Color Ramp node for Roughness"),
        ("Base Color", mix("MIX", IMAGE, (1, 0, 0, 1)), "Mix node"),
        ("Base Color", mix("MULTIPLY", IMAGE, IMAGE), "Mix node"),
        ("Base Color", (IMAGE, {0: ("Mapping", {0: "TexCoord"})}), "Texture Coordinate node"),
        ("Base Color", (IMAGE, {}, {"projection": "BOX"}), "Image Texture node"),
        ("Metallic", ("Math", {0: IMAGE}, {"operation": "ADD"}), "Math node for Metallic"),
        ("Normal", ("Bump", {"Height": IMAGE}), "Bump node"),
        ("Subsurface Weight", 0.5, "Subsurface Weight"),
        ("IOR", IMAGE, "image for its IOR"),
        ("Surface", "BsdfDiffuse", "Diffuse BSDF node"),
        ("Surface", ("MixShader", {1: "BsdfPrincipled", 2: "BsdfPrincipled"}), "Mix Shader node"),
        ("Volume", "VolumeScatter", "Volume Scatter node"),
        ("Displacement", "Displacement", "Displacement"),
    ],
)
def test_a_material_input_that_a_glb_cannot_hold_is_named(socket, plan, lost):
    Shading().connect(socket, plan)
    (warning,) = warnings()
    assert 'Material "Bricks"' in warning
    assert lost in warning
    assert warnings() == [warning]


def test_ordinary_materials_need_no_warning_as_made_or_as_imported():
    for socket, plan in [
        ("Base Color", mix("MULTIPLY", (IMAGE, {0: ("Mapping", {0: "UVMap", "Scale": (2, 2, 2)})}), (1, 0, 0, 1))),
        ("Base Color", "VertexColor"),
        ("Roughness", ("Math", {0: ("SeparateColor", {0: IMAGE})}, {"operation": "MULTIPLY"})),
        ("Normal", ("NormalMap", {"Color": IMAGE})),
        ("Alpha", ("Math", {0: IMAGE}, {"operation": "ROUND"})),
        ("Emission Color", "RGB"),
        ("Transmission Weight", 1),
        ("Surface", ("Emission", {0: IMAGE})),
        ("Surface", ("Background", {0: IMAGE})),
    ]:
        shading = Shading()
        shading.connect(socket, plan)
        shading.build("TexNoise")
    unused = Shading()
    unused.connect("Base Color", "TexBrick")
    bpy.context.object.data.materials[0] = None
    bpy.context.object.data.materials.append(unused.material)
    assert warnings() == []
    bpy.ops.import_scene.gltf(filepath=str(Path("levels/town.glb").absolute()))
    assert warnings() == []


def test_a_texture_inside_a_group_and_an_animated_material_are_named():
    shading, group = Shading(), bpy.data.node_groups.new("Pattern", "ShaderNodeTree")
    group.interface.new_socket("Color", in_out="OUTPUT", socket_type="NodeSocketColor")
    group.links.new(group.nodes.new("ShaderNodeTexChecker").outputs[0], group.nodes.new("NodeGroupOutput").inputs[0])
    shading.connect("Base Color", ("Group", {}, {"node_tree": group}))
    shading.surface.inputs["Roughness"].keyframe_insert("default_value", frame=1)
    (warning,) = warnings()
    assert "its Checker Texture node for Base Color, its animation" in warning


def test_the_export_says_how_many_things_were_editor_only(capfd):
    place("spawner", "Bats")
    add_cube("Note").levelsmith_editor_only = True
    new_collection("Sketches", add_cube(), place("spawner", "Test")).levelsmith_editor_only = True
    save()
    bpy.ops.levelsmith.export()
    assert "Exported 1 entity to levels/town.json (3 Editor Only objects left out)" in capfd.readouterr().out
    assert main(["export", "work.blend"]) == 0
    assert capfd.readouterr().err == 'note: Level "town": 3 Editor Only objects left out\n'


@pytest.mark.parametrize("is_art", [True, False])
@pytest.mark.parametrize("scatter", [by_nodes, on_vertices, as_particles])
def test_an_entity_that_scatters_art_is_named(scatter, is_art):
    bush = add_cube("Bush")
    for obj in (scatter(bush), *([] if is_art else [bush])):
        select(obj)
        bpy.ops.levelsmith.make_entity(kind="prop")
    named = [it for it in warnings() if it.startswith('Art that an entity scatters is not exported: "Points"')]
    assert len(named) == is_art
