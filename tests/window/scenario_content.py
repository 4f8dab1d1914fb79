"""The entity list, the Prefabs panel and the content panel, used with the mouse."""

import json

import bpy
import pytest
from mathutils import Vector

from .helpers import EYE, LEVEL, deselect, place, position, selected, start
from .sidebar import point_at, show_only

GREEN, RED = (0.02, 0.5, 0.04), (0.8, 0.05, 0.02)
PREVIEW, FIRST_BUTTON = (125, 225), 305


def write_tree(ui, name, color, height=2.5):
    """Model a tree, export it into the project and remove it again."""
    yield from ui.run("mesh.primitive_cone_add", vertices=9, radius1=0.9, depth=height, location=(0, 0, height / 2))
    tree, material = ui.window.view_layer.objects.active, bpy.data.materials.new("Leaves")
    material.diffuse_color = (*color, 1)
    if material.node_tree:
        material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (*color, 1)
    tree.data.materials.append(material)
    (ui.folder / "models").mkdir(exist_ok=True)
    yield from ui.run("export_scene.gltf", filepath=str(ui.folder / "models" / name), use_selection=True)
    bpy.data.batch_remove([tree, tree.data, material])


def is_mostly(color, channel):
    return color[channel] > 1.3 * max(color[:channel] + color[channel + 1 :])


def at(ui, right, down):
    """Return a pixel by its distance from the sidebar's top left corner."""
    return ui.sidebar.x + right, ui.sidebar.y + ui.sidebar.height - down


def type_into(ui, pixel, text):
    yield from ui.click(pixel)
    yield from ui.key("A", ctrl=True)
    yield from ui.key("BACK_SPACE")
    yield from ui.type(text)
    yield from ui.key("RET")


def model_height(ui, name):
    return round(ui.module("scene.storage.marks").bounds_of(bpy.data.objects[name].instance_collection)[1][2], 3)


def test_a_model_is_placed_picked_refreshed_and_reopened(ui):
    yield from start(ui, preset="default")
    yield from write_tree(ui, "pine.glb", GREEN)
    yield from write_tree(ui, "tall.glb", RED, height=4)
    with (ui.folder / "levelsmith.toml").open("a") as project:
        project.write('\n[kinds.tree]\nmodel = "models/pine.glb"\n')
    yield from ui.until(lambda: "tree" in ui.module("scene.storage.levels").project_of(ui.window.scene).kinds)
    yield from ui.checkpoint()
    yield from ui.run("levelsmith.choose_kind", kind="tree")
    yield from ui.click((-2.5, 0.5, 0))
    assert model_height(ui, "Tree") == 2.5
    yield from ui.set_tool(LEVEL)
    yield from deselect(ui)
    yield from ui.move((3, -3, 0))
    assert is_mostly((yield from ui.color((-2.7, 0.3, 0.7))), 1)
    yield from ui.click((-2.5, 0.5, 2.2))
    assert selected() == ["Tree"]
    yield from ui.run("wm.save_mainfile")

    yield from ui.run("object.camera_add", location=(0, -9, 2))
    ui.area.spaces.active.camera = ui.window.scene.camera = bpy.data.objects["Camera"]
    ui.view.view_perspective = "CAMERA"
    (ui.folder / "models/tall.glb").replace(ui.folder / "models/pine.glb")
    yield from ui.until(lambda: model_height(ui, "Tree") == 4)
    assert (ui.view.view_perspective, ui.area.spaces.active.camera.name, selected()) == ("CAMERA", "Camera", ["Camera"])
    yield from ui.set_view(EYE)
    yield from ui.undo()
    yield from ui.move((3, -3, 0))
    assert is_mostly((yield from ui.color((-2.7, 0.3, 0.7))), 0)
    yield from ui.run("wm.revert_mainfile")
    yield from ui.until(lambda: model_height(ui, "Tree") == 4)
    assert [scene.name for scene in bpy.data.scenes] == [ui.window.scene.name]


def test_content_panel(ui):
    yield from start(ui, preset="default")
    yield from write_tree(ui, "pine.glb", GREEN)
    yield from write_tree(ui, "maple.glb", RED, height=1.6)
    (ui.folder / "models/ruin.glb").write_text("?")
    (ui.folder / "levels").mkdir(exist_ok=True)
    doors = [{"id": f"d{n}", "kind": "door", "position": [n, 0, n * n % 5]} for n in range(5)]
    (ui.folder / "levels/cave.json").write_text(json.dumps({"levelsmith": 1, "name": "cave", "entities": doors}))
    image = bpy.data.images.new("Checks", 64, 64)
    image.generated_type = "COLOR_GRID"
    image.save(filepath=str(ui.folder / "checks.png"))
    yield from ui.set_view((5, -7, 5), (1.5, 1, 0.5))
    cache, state = ui.module("ui.browsing.content_cache")._cache, bpy.context.window_manager.levelsmith_content
    state.type = "MODEL"

    def previews_are_made():
        yield from ui.until(lambda: cache.in_view and cache.in_view <= cache.previews.keys())

    with show_only(ui, "LEVELSMITH_PT_content"):
        yield from ui.open_sidebar("Project")
        yield from previews_are_made()
        assert [item.name for item, preview in cache.previews.items() if preview.problem] == ["ruin.glb"]
        assert is_mostly((yield from ui.color(at(ui, *PREVIEW))), 0)
        yield from ui.click(at(ui, 120, 98))
        assert is_mostly((yield from ui.color(at(ui, *PREVIEW))), 1)
        yield from ui.click(at(ui, 120, FIRST_BUTTON))
        assert model_height(ui, "pine") == 2.5
        yield from ui.screenshot("content", crop=True, docs=True)

        yield from ui.click(at(ui, 120, FIRST_BUTTON + 40))
        yield from ui.click(ui.mouse - Vector((100, 28)))
        yield from ui.type("maple")
        yield from ui.key("RET")
        yield from ui.click(ui.mouse - Vector((0, 31)))
        assert model_height(ui, "maple") == 1.6

        yield from ui.click(at(ui, 60, 45))
        yield from previews_are_made()
        assert state.type == "TEXTURE"
        yield from ui.screenshot("content_textures", crop=True)
        yield from ui.click(at(ui, 20, 45))
        yield from type_into(ui, at(ui, 170, 45), "cave")
        yield from previews_are_made()
        yield from ui.screenshot("content_levels", crop=True)
        yield from ui.click(at(ui, 120, FIRST_BUTTON - 42))
        assert ui.window.scene.name == "cave"


def test_entity_list_and_prefabs(ui):
    yield from start(ui)
    yield from place(ui, "trigger", "Ambush", (-3, 0, 1))
    yield from place(ui, "door", "Gate", (2, 1, 1))
    yield from place(ui, "spawner", "Guard", (3, -1, 0))
    with show_only(ui, "LEVELSMITH_PT_entity_list"):
        yield from ui.open_sidebar()
        first, second, third = 97, 118, 139
        toggle, frame, eye = 187, 208, 229  # Within the icons in both Blender 4 and 5.
        yield from ui.click(at(ui, 100, second))
        assert selected() == ["Gate"]
        yield from ui.click(at(ui, toggle, third))
        assert selected() == ["Gate", "Guard"]
        yield from ui.screenshot("entity_list", crop=True, docs=True)
        yield from ui.click(at(ui, eye, first))
        assert not bpy.data.objects["Ambush"].visible_get()
        yield from ui.undo()
        assert bpy.data.objects["Ambush"].visible_get()
        yield from type_into(ui, at(ui, 120, 45), "gat")
        yield from ui.click(at(ui, frame, first))
        assert tuple(ui.view.view_location) == (2, 1, 1)
        yield from type_into(ui, at(ui, 120, 45), "")
        yield from ui.set_view(EYE)

    with show_only(ui, "LEVELSMITH_PT_prefabs"):
        yield from ui.open_sidebar()
        yield from ui.click(at(ui, 70, 45))
        yield from ui.type("Post")
        yield from ui.key("RET")
        yield from ui.key("RET")
        assert selected() == ["Post"]
        ui.window.scene.cursor.location = (-2, -4, 0)
        yield from ui.click(at(ui, 120, 71))
        assert position("Post.001") == (-2, -4, 0)
        yield from ui.screenshot("prefabs", crop=True)
        yield from ui.click(at(ui, 190, 45))
        assert selected() == ["Gate.001", "Guard.001"]
        yield from ui.click(at(ui, 238, 71))
        assert selected() == ["Gate", "Guard"]


def test_search_by_value_and_sort_a_column(ui):
    (ui.folder / "levelsmith.toml").write_text(
        '[kinds.enemy]\nfields.health = { type = "int", default = 60, show = true }\n'
        'fields.route = { type = "vec3", role = "point", list = true }\n'
    )
    yield from ui.run("wm.save_as_mainfile", filepath=str(ui.folder / "town.blend"))
    yield from start(ui)
    api = bpy.context.window_manager.levelsmith.api
    for name, x, health in (("Boss", -3, 200), ("Guard", 0, 60), ("Rat", 3, 5)):
        yield from place(ui, "enemy", name, (x, 0, 0))
        api.set_field(bpy.data.objects[name], "health", health)
    api.set_field(bpy.data.objects["Rat"], "route", [[3, 0.5, 2], [3, 0.5, 4], [0, 0.5, 4]])
    with show_only(ui, "LEVELSMITH_PT_entity_list"):
        yield from ui.open_sidebar()
        yield from type_into(ui, at(ui, 120, 211), "health")
        yield from type_into(ui, at(ui, 120, 45), "health>50")
        heading = yield from point_at(ui, 'column="health"')
        yield from ui.click()
        yield from ui.click((yield from point_at(ui, "listed_entities", from_right=220, start=heading)))
        yield from ui.screenshot("search", crop=True)
        assert selected() == ["Guard"]
    ui.area.spaces.active.overlay.show_floor = False
    yield from ui.settle()
    with_route = yield from ui.color((3, -3, 0.5))
    api.set_field(bpy.data.objects["Rat"], "route", [])
    yield from ui.settle()
    assert with_route != (yield from ui.color((3, -3, 0.5)))


def test_a_long_list_is_not_walked_to_be_drawn(ui):
    found = [{"id": f"e{n:05}", "kind": "prop", "position": [n % 100, 0, n // 100]} for n in range(10_000)]
    (ui.folder / "big.json").write_text(json.dumps({"levelsmith": 1, "name": "big", "entities": found}))
    ui.area.spaces.active.overlay.show_overlays = False
    yield from ui.run("import_scene.levelsmith", filepath=str(ui.folder / "big.json"))
    with show_only(ui, "LEVELSMITH_PT_entity_list"):
        yield from ui.open_sidebar()
        shown = ui.module("scene.content.listing")._listings[0].shown
        yield from ui.click(at(ui, 100, 118))
        assert (len(shown), selected()) == (10_000, [shown[1].member.obj.name])
        assert ui.module("scene.content.listing")._listings[0].shown is shown
        yield from ui.screenshot("entity_list_long", crop=True)


def has_assets(ui, browser):
    with bpy.context.temp_override(window=ui.window, area=browser, region=browser.regions[-1]):
        if bpy.ops.file.select_all.poll():
            bpy.ops.file.select_all(action="SELECT")
        return bool(bpy.context.selected_assets)


@pytest.mark.parametrize(("asset", "method"), [("Gate", "APPEND"), ("Post", "LINK")])
def test_drag_from_the_asset_browser(ui, asset, method):
    yield from place(ui, "door", "Gate", (0, 0, 1))
    library_id = bpy.data.objects["Gate"]["ls_id"]
    if asset == "Post":
        yield from ui.run("levelsmith.make_prefab", name="Post")
    data = (bpy.data.collections if asset == "Post" else bpy.data.objects)[asset]
    data.asset_mark()
    bpy.data.libraries.write(str(ui.folder / "library.blend"), {data})
    yield from ui.reset()
    libraries = bpy.context.preferences.filepaths.asset_libraries
    library = libraries.new(name="Game", directory=str(ui.folder))
    try:
        area = next(area for area in ui.window.screen.areas if area.type == "PROPERTIES")
        area.ui_type = "ASSETS"
        yield from ui.settle()
        browser = area.spaces.active
        browser.show_region_toolbar = False
        browser.params.asset_library_reference, browser.params.import_method = "Game", method
        tile = (area.x + 50, area.y + area.height - 70)
        yield from ui.until(lambda: has_assets(ui, area))
        for point in ((0, 0, 0), (3, 0, 0)):
            # The drag has to begin while the mouse is still on the asset.
            yield from ui.drag(tile, (tile[0] - 30, tile[1]), hold=True)
            yield from ui.move(point)
            yield from ui.release()
    finally:
        libraries.remove(library)
    yield from ui.screenshot(f"dropped_{asset}")
    assert ui.module("scene.storage.levels").is_level(ui.window.scene)
    yield from ui.run("export_scene.levelsmith", filepath=str(ui.folder / "level.json"))
    ids = {entity["id"] for entity in json.loads((ui.folder / "level.json").read_text())["entities"]}
    assert len(ids - {library_id}) == 2
