"""A level of several chunks, of which only those in view are drawn."""

import json

import bpy

SIDE = 20


def import_field_of_doors(ui):
    """Doors stand 6 m apart, and each leads to its neighbour."""
    entities = [
        {
            "id": f"d{number}",
            "kind": "door",
            "position": [6 * (number % SIDE), 1, -6 * (number // SIDE)],
            "fields": {"target": {"level": "field", "entity": f"d{number ^ 1}"}},
        }
        for number in range(SIDE * SIDE)
    ]
    path = ui.folder / "field.json"
    path.write_text(json.dumps({"levelsmith": 1, "name": "field", "entities": entities}))
    yield from ui.run("import_scene.levelsmith", filepath=str(path))


def shows_a_door(ui, point, reach=3):
    screen, (x, y) = (yield from ui.screen()), ui.pixel(point)
    near = range(-reach, reach + 1)
    colors = (screen.color(round(x) + across, round(y) + up) for across in near for up in near)
    return any(red > blue + 40 for red, _, blue in colors)


def test_entities_show_from_near_and_far_and_where_they_are_moved(ui):
    yield from import_field_of_doors(ui)
    for x, y in ((0, 0), (114, 114)):
        yield from ui.set_view(eye=(x - 6, y - 16, 9), target=(x, y, 1))
        assert (yield from shows_a_door(ui, (x, y, 0.6)))
    yield from ui.screenshot("large_level_near")

    yield from ui.set_view(eye=(57, -150, 330), target=(57, 57, 0))
    assert (yield from shows_a_door(ui, (60, 60, 1)))
    yield from ui.screenshot("large_level_far")

    # Far from the rest of its chunk, and then with an index that was built anew.
    yield from ui.set_view(eye=(-46, -56, 9), target=(-40, -40, 1))
    assert not (yield from shows_a_door(ui, (-40, -40, 0.6)))
    bpy.data.objects["d399"].location = (-40, -40, 1)
    assert (yield from shows_a_door(ui, (-40, -40, 0.6)))
    bpy.data.objects["d399"].location = (-44, -40, 1)
    bpy.data.objects.remove(bpy.data.objects["d7"])
    assert (yield from shows_a_door(ui, (-44, -40, 0.6)))
    assert not (yield from shows_a_door(ui, (-40, -40, 0.6)))
