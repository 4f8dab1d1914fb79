"""Carries edits of a text over to another version of it, line by line."""

from difflib import SequenceMatcher

_MOST_LINES = 20_000
"""Between the first and the last difference. Beyond that, matching lines takes too long."""

_Hunk = tuple[int, int, list[str]]


def carry_edits(base: str, edited: str, target: str) -> tuple[str, bool]:
    """Apply to `target` what turned `base` into `edited`, except where both changed the same lines.

    Also tell whether all of it was applied.
    """
    lines = base.splitlines(keepends=True)
    offered, own = (_hunks(lines, text.splitlines(keepends=True)) for text in (edited, target))
    if offered is None or own is None:
        return target, False
    offered = [hunk for hunk in offered if hunk not in own]
    taken = [hunk for hunk in offered if not any(hunk[0] < end and start < hunk[1] for start, end, _ in own)]
    result: list[str] = []
    done = 0
    for start, end, replacement in sorted([*own, *taken]):
        result += lines[done:start] + replacement
        done = end
    return "".join(result + lines[done:]), len(taken) == len(offered)


def _hunks(old: list[str], new: list[str]) -> list[_Hunk] | None:
    head = _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if max(len(old), len(new)) > _MOST_LINES:
        return None
    edits = SequenceMatcher(None, old, new).get_opcodes()
    return [(head + i, head + end, new[j:stop]) for action, i, end, j, stop in edits if action != "equal"]


def _common_length(a: list[str], b: list[str]) -> int:
    return next(
        (index for index, pair in enumerate(zip(a, b, strict=False)) if pair[0] != pair[1]), min(len(a), len(b))
    )
