"""A texture that many models embed is stored once, and is shown."""

from pathlib import Path

import bpy
import numpy as np
import pytest

from levelsmith.core.files.gltf import Glb
from levelsmith.exporters.glb.flattening import flattened
from levelsmith.scene.models import library, textures
from levelsmith.scene.models.skins import skin_of

from ...example_kit import example, write_kit
from ..helpers import export, reopen, use_project

NAMES = ("grass", "water", "crate")


@pytest.fixture
def atlas():
    write_kit(Path("kit"), *NAMES)
    use_project("".join(f'[tiles.{name}]\nmodel = "kit/{name}.gltf.glb"\n' for name in NAMES))
    return example("low_poly").atlas()


def paint_each():
    for at, name in enumerate(NAMES):
        bpy.ops.levelsmith.paint_tiles(tile=name, start=(4 * at, 0))


def viewports():
    return [area.spaces[0].shading for screen in bpy.data.screens for area in screen.areas if area.type == "VIEW_3D"]


def test_the_blend_and_the_glb_hold_one_copy(atlas):
    paint_each()
    assert [image.packed_file.data for image in bpy.data.images] == [atlas]
    glb = Path(export()["settings"]["tile_geometry"]).read_bytes()
    assert (glb.count(atlas), len(Glb.parse(glb).document["materials"])) == (1, 1)


def test_models_that_are_merged_for_an_engine_hold_one_copy(atlas):
    merged, _ = flattened({path: path.read_bytes() for path in Path("kit").iterdir()}, "town")
    assert merged.count(atlas) == 1


def test_the_copies_in_an_older_blend_go_when_it_is_saved(atlas, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(textures, "share", lambda _parts: None)
        paint_each()
    assert len(bpy.data.images) == 3
    reopen()
    assert len(bpy.data.images) == 1


def test_a_changed_model_leaves_the_others_their_material(atlas):
    paint_each()
    glb = Glb.parse(Path("kit/crate.gltf.glb").read_bytes())
    glb.document["materials"][0]["pbrMetallicRoughness"]["roughnessFactor"] = 0.25
    Path("kit/crate.gltf.glb").write_bytes(glb.to_bytes())
    library.refresh_all()
    materials = {model.name: model.objects[0].data.materials[0] for model in library.all_models()}
    assert materials[".grass.gltf.glb"] == materials[".water.gltf.glb"] != materials[".crate.gltf.glb"]
    assert len(bpy.data.images) == 1


def test_solid_shading_is_switched_to_textures_once(atlas):
    bpy.ops.levelsmith.paint_tiles(tile="grass", start=(0, 0))
    assert {shading.color_type for shading in viewports()} == {"TEXTURE"}
    for shading in viewports():
        shading.color_type = "MATERIAL"
    paint_each()
    assert {shading.color_type for shading in viewports()} == {"MATERIAL"}


@pytest.mark.parametrize(("name", "strongest"), [("crate", 0), ("grass", 1), ("water", 2)])
def test_a_picture_has_the_textures_colours(atlas, name, strongest):
    picture = skin_of(Path(f"kit/{name}.gltf.glb").absolute()).picture(32)
    color = picture[picture[..., 3] > 0, :3].mean(axis=0)
    assert (np.argmax(color), np.ptp(color) > 0.15) == (strongest, True)
