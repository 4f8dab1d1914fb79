"""The mouse pointer during long work."""

import time

from .harness.pointer import focus_window, pointer_picture
from .helpers import place, start, stop_listening, subscribe


def test_long_work_shows_at_the_pointer_and_puts_it_back(ui):
    yield from start(ui, preset="default")
    yield from place(ui, "player_start", "Start", (0, 0, 0))
    yield from ui.move((300, 300))
    usual, seen = pointer_picture(), []
    subscribe("before_export", lambda _event: time.sleep(ui.module("core.progress").QUIET_SECONDS))
    subscribe("after_export", lambda _event: seen.append(pointer_picture()))
    for has_focus in (False, True):
        if has_focus:
            focus_window()
            yield from ui.move((310, 300))
        yield from ui.run("levelsmith.export_all", invoke=True)
        assert pointer_picture() == usual
    stop_listening()
    watch, counter = seen
    assert usual != watch != counter != usual
