"""An export has a tile's files as they are on disk, even if the file watch hasn't looked yet, as in a script."""

from pathlib import Path

import bpy
import pytest

from levelsmith.core.files.gltf import Glb

from ...images import BLUE, png
from ..helpers import add_cube, reopen, use_project
from ..model_files import write_model

ops = bpy.ops.levelsmith


def exported_tiles():
    ops.export()
    return next(Path("levels").glob("*.tiles.glb")).read_bytes()


def top_of_tiles():
    return max(it["max"][1] for it in Glb.parse(exported_tiles()).document["accessors"] if "max" in it)


def test_a_changed_model_is_exported():
    write_model("rock.gltf")
    use_project('[tiles.rock]\nmodel = "rock.gltf"\n')
    ops.paint_tiles(tile="rock", start=(0, 0))
    exported_tiles()
    write_model("rock.gltf", (1, 7, 1))
    assert top_of_tiles() == 7


@pytest.mark.parametrize("width", [8, 16])
def test_a_changed_picture_is_exported_as_it_would_be_after_opening(width):
    use_project()
    ops.add_tile_layer()
    ops.add_picture_tiles(filepath=str(png("land.png", 8, 4)), size=(4, 4))
    ops.paint_tiles(tile="land_0", start=(0, 0))
    before = exported_tiles()
    png("land.png", width, 4, lambda _x, _y: BLUE)
    after = exported_tiles()
    assert after != before
    reopen()
    assert exported_tiles() == after


@pytest.mark.parametrize("has_been_exported", [False, True])
def test_a_model_in_edit_mode_is_exported_as_it_is_being_edited(has_been_exported):
    write_model("rock.gltf", (1, 1, 1))
    use_project('[tiles.rock]\nmodel = "rock.gltf"\n')
    ops.paint_tiles(tile="rock", start=(0, 0))
    if has_been_exported:
        exported_tiles()
    (part,) = bpy.data.collections[".rock.gltf"].objects
    user = add_cube()
    user.data, user.levelsmith_editor_only = part.data, True
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    for top in (4, 7):
        bpy.ops.transform.translate(value=(0, 0, 3))
        assert top_of_tiles() == top
    assert user.mode == "EDIT"
