"""The order of the library's entries and of their thumbnails, and the tiles that the Room mode shows."""

from pathlib import Path

import bpy
import pytest

from levelsmith.operators.tiles.base import active_canvas, brush_in_hand
from levelsmith.scene.storage import levels
from levelsmith.scene.tiles.palette import tile_names
from levelsmith.ui import icon_store
from levelsmith.ui.browsing import content_cache
from levelsmith.ui.workspace import entries

from ..helpers import use_project


def listed_models(*names):
    for name in names:
        Path(f"{name}.glb").touch()
    use_project()
    content_cache.list_again()
    return content_cache.items_of(levels.project_of(bpy.context.scene), "MODEL", "")


def test_a_search_lists_the_very_name_and_then_those_that_begin_with_it():
    listed_models("a_trapdoor", "b_wall_doorway", "door_large")
    found = [entry.name for entry in entries.entries_in(bpy.context, entries.ALL, "Door")]
    assert found[:2] == ["door", "door_large.glb"]
    assert found.index("b_wall_doorway.glb") < found.index("a_trapdoor.glb")


def test_thumbnails_are_made_from_the_first_in_view(monkeypatch):
    items = listed_models(*"abcde")
    with monkeypatch.context() as patch:
        patch.setattr(icon_store, "_SECONDS_OF_WORK", 0)
        for item in items[:3]:
            content_cache.preview_of(item)
        icon_store.work()
    for item in items[2:]:  # Scrolled on.
        content_cache.preview_of(item)
    while icon_store.queue.wanted:
        icon_store.work()
    assert [it.file.stem for it in content_cache._cache.previews if it in items] == [*"cdeab"]


@pytest.fixture
def options():
    options = bpy.context.window_manager.levelsmith_tiles
    yield options
    options.mode, options.chosen_name = "BRUSH", ""


def test_the_room_mode_shows_its_floor_and_wall_and_not_the_last_tile(options):
    def shown():
        return [names[int(getattr(options, choice))] for choice in options.choices()]

    use_project()
    names = tile_names(active_canvas(bpy.context))
    options.tile_name = "grass"
    options.tile_name = "path"
    assert shown() == ["path"]
    options.mode = "ROOM"
    assert shown() == ["grass", "edge_wall"]
    options.room_wall = str(names.index("wall"))
    brush = brush_in_hand(bpy.context)
    assert shown() == [brush.tile, brush.wall] == ["grass", "wall"]
