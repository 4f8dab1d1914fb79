"""Where the player enters a level."""

from collections.abc import Iterator

from ..findings import Finding
from ..rule import WARNING, level_rule
from ..subjects import Subject


@level_rule("extra-player-start", "A level has more than one player start", WARNING)
def extra_player_starts(subject: Subject) -> Iterator[Finding]:
    starts = subject.of_kind("player_start")
    for extra in starts[1:]:
        text = f"the level also has {subject.describe(starts[0])}, and the player can only start at one. Delete one"
        yield subject.finding(extra, text)
