"""Whether the game can be started and played through, level by level."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...errors import suggest
from ...graphs import reachable
from ...model.level import Entity, is_ref
from ...project.settings import PROJECT_FILE_NAME
from ..columns import Link
from ..findings import Add, Finding
from ..rule import WARNING, game_rule, level_rule
from ..subjects import Game, Subject


@level_rule("extra-player-start", "A level has more than one player start", WARNING)
def extra_player_starts(subject: Subject) -> Iterator[Finding]:
    starts = subject.of_kind("player_start")
    for extra in starts[1:]:
        text = f"the level also has {subject.describe(starts[0])}, and the player can only start at one. Delete one"
        yield subject.finding(extra, text)


class _Lock(NamedTuple):
    level: str
    door: Entity
    leads_to: str
    key_level: str


@game_rule("no-start-level", "The project's `start` names no level")
def missing_start_level(game: Game) -> Iterator[Finding]:
    start = game.project.start
    if game.is_whole and start is not None and start not in game.levels:
        text = f'the start level, "{start}", has no level file. Export it, or set another as the start'
        yield Finding(None, None, PROJECT_FILE_NAME, f"{text}. {suggest(start, game.levels)}" if game.levels else text)


@game_rule("no-player-start", "The start level has no player start")
def missing_player_start(game: Game) -> Iterator[Finding]:
    subject = game.levels.get(game.project.start or "")
    if subject and not subject.of_kind("player_start"):
        fix = Add("Add a Player Start", "player_start")
        yield subject.finding(None, "the game starts here, but there is no player start. Place one", fix)


@game_rule("unreachable-level", "No chain of links leads from the start level to a level")
def unreachable_levels(game: Game) -> Iterator[Finding]:
    start = game.project.start
    if not game.is_whole or start not in game.levels:
        return
    reached = reachable([start], lambda name: game.levels[name].linked_levels & game.levels.keys())
    for name, subject in game.levels.items():
        if name not in reached:
            yield subject.finding(None, f'nothing leads here from the start level, "{start}". Link a door to it')


@game_rule("key-behind-door", "A locked door's key can only be reached through that door, or not at all")
def keys_behind_their_doors(game: Game) -> Iterator[Finding]:
    if not game.is_whole:
        return
    routes = _Routes(game)
    start = game.project.start
    starts = [start] if start else [name for name, level in game.levels.items() if level.of_kind("player_start")]
    # What lies behind a stuck door is judged as if it had been mended, so that one run shows every fault.
    while stuck := list(routes.stuck_doors(starts)):
        for lock, cause in stuck:
            subject, key = game.levels[lock.level], game.target_of(lock.door.fields["key"])
            text = f'its key, {subject.describe(key)}, is in level "{lock.key_level}", {cause}'
            yield subject.finding(lock.door, f"{text}. Move the key, or add another way there")
            routes.unlock(lock)


class _Routes:
    """The ways between levels. Any link is one, but for a door's key."""

    def __init__(self, game: Game) -> None:
        self.open: dict[str, set[str]] = defaultdict(set)
        self.locks: list[_Lock] = []
        for name, subject in game.levels.items():
            for link in subject.memo(_links_out):
                door = link.entity if link.entity and link.entity.kind == "door" else None
                key = door.fields.get("key") if door else None
                if link.ref is key:
                    continue
                if door and is_ref(key) and game.target_of(key):
                    self.locks.append(_Lock(name, door, link.ref["level"], key["level"]))
                else:
                    self.open[name].add(link.ref["level"])
        self._needing: dict[str, list[_Lock]] = defaultdict(list)
        """The locks that are in a level, or whose keys are."""
        for lock in self.locks:
            for name in {lock.level, lock.key_level}:
                self._needing[name].append(lock)

    def unlock(self, lock: _Lock) -> None:
        self.open[lock.level].add(lock.leads_to)

    def stuck_doors(self, starts: list[str]) -> Iterator[tuple[_Lock, str]]:
        """Yield the locked doors that the player gets to, and that are themselves to blame for staying shut."""
        reached = self._playable(starts)
        anywhere = reachable(starts, self._ignoring_locks)
        blamed = set()
        for lock in self.locks:
            if lock.level not in reached or lock.leads_to in reached or id(lock.door) in blamed:
                continue
            if lock.key_level not in anywhere:
                cause = "which nothing leads to"
            elif lock.key_level in reachable([lock.leads_to], lambda name: self._waiting_for(name) - reached):
                cause = "which can't be reached until this door is open"
            else:
                continue
            blamed.add(id(lock.door))
            yield lock, cause

    def _playable(self, starts: list[str]) -> set[str]:
        reached: set[str] = set()

        def onward(name: str) -> set[str]:
            reached.add(name)
            opened = (lock for lock in self._needing[name] if lock.level in reached and lock.key_level in reached)
            return self.open[name] | {lock.leads_to for lock in opened}

        return reachable(starts, onward)

    def _ignoring_locks(self, name: str) -> set[str]:
        return self.open[name] | {lock.leads_to for lock in self._needing[name] if lock.level == name}

    def _waiting_for(self, name: str) -> set[str]:
        """Return the levels that lie beyond a level, or beyond a door whose key it holds."""
        return self.open[name] | {lock.leads_to for lock in self._needing[name]}


def _links_out(subject: Subject) -> list[Link]:
    name = subject.level.name
    columns = (column for column in subject.columns if column.targets.keys() - {name})
    return [link for column in columns for link in column.links() if link.ref["level"] != name]
