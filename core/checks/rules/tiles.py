"""Entities on tiles that can't be walked on, doors that can't be walked to, and tiles whose file is missing."""

import os
from collections.abc import Iterator
from itertools import product

from ...files.images import image_problem
from ...geometry.numbers import are_numbers
from ...model.level import Entity, is_ref
from ...parsing.expected import first_misfit
from ...project.tile_pictures import PICTURE_KEYS
from ...tiles.strokes import STEPS
from ...values import RawMap
from ...vectors import Vec3, add, vec3
from ..boxes import offset_in_world
from ..findings import Finding
from ..rule import WARNING, game_rule, level_rule
from ..subjects import Game, Subject
from ..walking import Place, Terrain, Walk

_MOST_DOOR_CELLS = 64


@level_rule("bad-tile-picture", "A tile's image is missing or unreadable, or its keys make no sense", WARNING)
def bad_tile_pictures(subject: Subject) -> Iterator[Finding]:
    users: dict[str, str] = {}
    for entry in (entry for entry in _palette_entries(subject) if entry.get("image")):
        if key := first_misfit(entry, PICTURE_KEYS):
            cause = PICTURE_KEYS[key].refusal(entry[key])
            yield subject.finding(None, f'the tile "{entry["name"]}" shows no picture. "{key}": {cause}')
        else:
            users.setdefault(entry["image"], entry["name"])
    for path, name in users.items():
        if subject.project.root and (problem := image_problem(subject.project.root / path)):
            yield subject.finding(None, f'the image "{path}" of the tile "{name}" {problem}. Put an image there')


@level_rule("unwalkable-tile", "A spawner, a player start or a door's arrival is on a tile that can't be walked on")
def on_unwalkable_tiles(subject: Subject) -> Iterator[Finding]:
    if not subject.level.layers:
        return
    terrain, space = subject.memo(Terrain), subject.level.space
    for entity in (*subject.of_kind("player_start"), *subject.of_kind("spawner"), *subject.of_kind("door")):
        if (feet := _feet(entity, subject)) is None:
            continue
        spot = space.ground_coordinates(feet)
        if (footing := terrain.ground.footing_near(*spot)) and terrain.height_at(*spot) is None:
            what = "its arrival" if entity.kind == "door" else "it"
            where = f'cell {footing.cell.i}, {footing.cell.j} of layer "{footing.layer}"'
            cause = f"{what} is on {footing.name} ({where}), which can't be walked on"
            yield subject.finding(entity, f"{cause}. Move it, or paint another tile there")


@game_rule("unreachable-door", "A door can't be reached on foot from where the player enters its level")
def unreachable_doors(game: Game) -> Iterator[Finding]:
    for subject in game.levels.values():
        if subject.level.layers and subject.memo(Terrain).ground.floors:
            for door in _out_of_reach(subject):
                cause = "it can't be reached on foot from where the player enters the level"
                yield subject.finding(door, f"{cause}. Paint a way to it, or bridge the gap with a walkable collider")


@level_rule("missing-tile-model", "A model that a layer's palette names doesn't exist")
def missing_tile_models(subject: Subject) -> Iterator[Finding]:
    root = subject.project.root
    entries = _palette_entries(subject)
    named = {path: entry["name"] for entry in entries for path in (entry.get("model"), *(entry.get("models") or ()))}
    parts = ((entry["name"], variants) for entry in entries for variants in (entry.get("parts") or {}).values())
    named |= {piece["file"]: name for name, variants in parts for piece in variants}
    for path, name in named.items():
        if root and path and not os.path.isfile(root / path):  # noqa: PTH113 (this one never raises)
            text = (
                f'the project has no file "{path}" for the tile "{name}". Put the file there, or change the tile type'
            )
            yield subject.finding(None, text)


def _palette_entries(subject: Subject) -> list[RawMap]:
    return [entry for layer in subject.level.layers for entry in layer.get("palette") or ()]


def _feet(entity: Entity, subject: Subject) -> Vec3 | None:
    if entity.kind != "door":
        return entity.position
    arrival = subject.value(entity, "arrival")
    return offset_in_world(entity, vec3(arrival)) if are_numbers(arrival, 3) else None


def _out_of_reach(subject: Subject) -> list[Entity]:
    """Walk from the entrances. Each door that is reached may add more, by way of other levels that lead back."""
    terrain, travels = subject.memo(Terrain), _Travels(subject)
    walk = Walk(terrain)
    has_art = bool(subject.level.settings.get("geometry"))
    doors = {door.id: (door, _places_by(door, terrain, subject)) for door in subject.of_kind("door")}
    entrances = travels.first_entrances()
    if not entrances:
        return []
    while True:
        for entrance in entrances:
            feet = _feet(entrance, subject)
            if (place := feet and terrain.place_under(feet)) is None:
                return []  # The player comes in on the art, from where they could get anywhere, or is stuck already.
            walk.start_at(place)
        # A door that is nowhere near a tile may well stand on the art.
        reached = [door for door, places in doors.values() if (has_art if places is None else walk.reaches(places))]
        for door in reached:
            del doors[door.id]
        entrances = [entrance for door in reached for entrance in travels.entrances_through(door.fields.get("target"))]
        if not entrances:
            only_arrived_at = travels.ends.keys()
            return [it for it, _ in doors.values() if it.fields.get("target") or it.id not in only_arrived_at]


def _places_by(door: Entity, terrain: Terrain, subject: Subject) -> set[Place] | None:
    """Return the places under a door, or beside it if it is set into a wall; None if it is near no tile."""
    box = subject.box_of(door)
    middle = door.position[terrain.space.up_axis]
    heights = (middle - box.reach()[terrain.space.up_axis], middle)
    under = list(product(*(cells[:_MOST_DOOR_CELLS] for cells in terrain.cells_of(box))))
    beside = [(i + step_i, j + step_j) for i, j in under for step_i, step_j in STEPS]
    for cells, reach in ((under, box.reach()), (beside, add(box.reach(), (terrain.tile / 2,) * 3))):
        found = (terrain.places_in(i, j, height, door.position, reach) for i, j in cells for height in heights)
        if places := set().union(*found):
            return places
    centers = (((i + 0.5) * terrain.tile, (j + 0.5) * terrain.tile) for i, j in under)
    return set() if any(terrain.ground.footing_near(*center, heights[0]) for center in centers) else None


class _Travels:
    """The ways into one level. Whoever is in another level is taken to reach all of its doors."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.ends = {
            target["entity"]: name
            for name, other in subject.game.levels.items()
            for _, target in other.door_targets
            if target["level"] == subject.level.name
        }
        """The doors of this level that others lead to, each with the level that it is entered from."""
        self._visited = {subject.level.name}

    def first_entrances(self) -> list[Entity]:
        """The player starts and the ways in from the start level; without either, every way in."""
        from_outside = (id for id, name in self.ends.items() if name != self.subject.level.name)
        from_start = self.entrances_through({"level": self.subject.project.start or "", "entity": ""})
        return [*self.subject.of_kind("player_start"), *from_start] or self._doors(list(from_outside))

    def entrances_through(self, target: object) -> list[Entity]:
        """Return the doors of this level at which someone who follows a link can come out."""
        ids, waiting = [], [target] if is_ref(target) else []
        while waiting:
            link = waiting.pop()
            if link["level"] == self.subject.level.name:
                ids.append(link["entity"])
            elif link["level"] not in self._visited and (other := self.subject.game.levels.get(link["level"])):
                self._visited.add(link["level"])
                waiting += [target for _, target in other.door_targets]
        return self._doors(ids)

    def _doors(self, ids: list[str]) -> list[Entity]:
        return [door for id in ids if (door := self.subject.by_id.get(id)) and door.kind == "door"]
