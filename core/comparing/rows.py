"""Tells which row of a list of records has become which. Rows have no ids, so this goes by their content."""

from collections.abc import Callable, Sequence

from ..values import RawMap, same_value

Rows = Sequence[RawMap]


def paired_rows(old: Rows, new: Rows) -> dict[int, int]:
    """For each new row that isn't an addition, return the number of the old one."""
    pairs: dict[int, int] = {}

    def pair(are_twins: Callable[[int, int], bool]) -> None:
        free = sorted(set(range(len(old))) - set(pairs.values()))
        for now in range(len(new)):
            if now not in pairs and (was := next((was for was in free if are_twins(was, now)), None)) is not None:
                pairs[now] = was
                free.remove(was)

    if len(old) == len(new):
        pair(lambda was, now: was == now and same_value(old[was], new[now]))
    pair(lambda was, now: same_value(old[was], new[now]))
    pairs |= _most_alike(old, new, pairs)
    if len(old) == len(new) and all(was == now for now, was in pairs.items()):
        pair(lambda was, now: was == now)
    return pairs


def _most_alike(old: Rows, new: Rows, pairs: dict[int, int]) -> dict[int, int]:
    """Pair rows that agree in half their members, and in more than either does with any other that is left."""
    olds, news = set(range(len(old))) - set(pairs.values()), set(range(len(new))) - pairs.keys()
    scores = {(was, now): _agreement(old[was], new[now]) for was in olds for now in news}
    return {
        now: was
        for (was, now), score in scores.items()
        if score * 2 >= len(old[was])
        and all(scores[other, now] < score for other in olds if other != was)
        and all(scores[was, other] < score for other in news if other != now)
    }


def _agreement(a: RawMap, b: RawMap) -> int:
    return sum(key in b and same_value(value, b[key]) for key, value in a.items())
