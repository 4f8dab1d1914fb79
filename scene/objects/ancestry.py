"""Asks about objects' parents, at a cost that doesn't grow with the depth of the hierarchy."""

from collections.abc import Callable, Iterable

import bpy


def with_any_above(
    objects: Iterable[bpy.types.Object], test: Callable[[bpy.types.Object], object]
) -> list[bpy.types.Object]:
    """Return the objects that pass a test, or that have an ancestor which does."""
    verdicts: dict[bpy.types.Object | None, bool] = {None: False}
    found = []
    for obj in objects:
        chain = []
        link: bpy.types.Object | None = obj
        while link is not None and link not in verdicts:
            chain.append(link)
            link = link.parent
        verdict = verdicts[link]
        for link in reversed(chain):
            verdict = verdicts[link] = verdict or bool(test(link))
        if verdict:
            found.append(obj)
    return found
