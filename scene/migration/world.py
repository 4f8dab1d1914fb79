"""Shows a level's skybox, ambient light and clear colour in a World of its own."""

import os

import bpy

from ...core import colors
from ...core.project.kind_tables import builtin_level_fields
from ...core.values import Values, as_text, as_vec3
from .. import projects
from ..storage import id_properties, levels

_SHOWN = "ls_shown_look"
_OURS = "ls_level_world"


def follow(scene: bpy.types.Scene, insist: bool = False) -> bool:
    """Rebuild the World if the settings have changed, and return whether they had. Until one is set, do nothing.

    So a World that the user chooses later stays, until the next change or `insist`.
    """
    look = _look_of(scene)
    if (look == id_properties.get(scene, _SHOWN) and not insist) or not scene.is_editable:
        return False
    id_properties.put_or_drop(scene, _SHOWN, look)
    if look or is_shown(scene):
        _build(_own_world(scene), look or {name: spec.default for name, spec in builtin_level_fields().items()})
    return True


def has_look(scene: bpy.types.Scene) -> bool:
    return _SHOWN in scene


def is_shown(scene: bpy.types.Scene) -> bool:
    return scene.world is not None and _OURS in scene.world


def show_in(shading: bpy.types.View3DShading) -> None:
    """Blender's viewports use a studio backdrop unless they are told otherwise."""
    shading.background_type = "WORLD"
    shading.use_scene_world = shading.use_scene_world_render = True


def _look_of(scene: bpy.types.Scene) -> Values | None:
    specs = builtin_level_fields()
    stored = {name: id_properties.get_field(scene, name) for name in specs}
    given = {name: value for name, value in stored.items() if not specs[name].type_problem(value)}
    if not given:
        return None
    project = levels.project_of(scene)
    own = {name: project.level_fields[name].default for name in specs}
    look = {name: spec.or_default(own[name]) for name, spec in specs.items()} | given
    blend = projects.blend_path()
    skybox = os.path.join(project.root or (blend.parent if blend else ""), as_text(look["skybox"]))  # noqa: PTH118
    return look | {"skybox": skybox if os.path.isfile(skybox) else ""}  # noqa: PTH113 (this one never raises)


def _own_world(scene: bpy.types.Scene) -> bpy.types.World:
    """A copied scene shares its World with the original, and gets its own when their settings part."""
    if not is_shown(scene) or scene.world.users > 1 or not scene.world.is_editable:
        if scene.world and scene.world.users == 1 and scene.world.is_editable:
            scene.world.use_fake_user = True  # The user's own World stays in the file.
        scene.world = bpy.data.worlds.new(f"{levels.name_of(scene)} Look")
        scene.world[_OURS] = True
    return scene.world


def _build(world: bpy.types.World, look: Values) -> None:
    clear, ambient = (colors.to_linear(as_vec3(look[name])) for name in ("clear_color", "ambient_color"))
    world.color = clear
    if bpy.app.version < (5, 0):  # From 5.0 a World always has nodes.
        world.use_nodes = True
    nodes, links = world.node_tree.nodes, world.node_tree.links
    nodes.clear()

    def add(type: str, name: str, x: float, y: float) -> bpy.types.Node:
        node = nodes.new(f"ShaderNode{type}")
        node.name, node.label, node.location = name, name, (x, y)
        return node

    light, backdrop = add("Background", "Ambient", -200, 0), add("Background", "Backdrop", -200, -150)
    light.inputs[0].default_value, light.inputs[1].default_value = (*ambient, 1), look["ambient_strength"]
    backdrop.inputs[0].default_value = (*clear, 1)
    mix = add("MixShader", "Seen or Lighting", 0, 0)
    links.new(add("LightPath", "Light Path", -200, 350).outputs["Is Camera Ray"], mix.inputs[0])
    links.new(light.outputs[0], mix.inputs[1])
    links.new(backdrop.outputs[0], mix.inputs[2])
    links.new(mix.outputs[0], add("OutputWorld", "Output", 200, 0).inputs[0])
    if image := _picture(as_text(look["skybox"])):
        sky = add("TexEnvironment", "Skybox", -500, -150)
        sky.image = image
        links.new(sky.outputs[0], backdrop.inputs[0])


def _picture(path: str) -> bpy.types.Image | None:
    """A skybox that Blender can't read, such as an engine's own cube map, leaves the clear colour in view."""
    try:
        image = bpy.data.images.load(path, check_existing=True) if path else None
    except RuntimeError:
        return None
    return image if image and image.size[0] else None
