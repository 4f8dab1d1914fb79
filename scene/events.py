"""Tells subscribers what the editor does. One that raises is reported, and breaks nothing."""

from collections import defaultdict
from collections.abc import Callable
from types import SimpleNamespace

from ..core.cache import UNTIL_UNREGISTER
from ..core.errors import require_known
from . import feedback

Subscriber = Callable[[SimpleNamespace], object]

EVENTS = (
    "hover_changed",
    "drag_started",
    "drag_moved",
    "drag_ended",
    "wheel",
    "context_menu",
    "empty_click",
    "entity_placed",
    "before_export",
    "after_export",
    "after_import",
)

_subscribers: dict[str, list[Subscriber]] = UNTIL_UNREGISTER.keep(defaultdict(list))


def subscribe(event: str, subscriber: Subscriber) -> Callable[[], None]:
    """Call `subscriber` with each such event's details. Return a function that ends the subscription."""
    require_known(event, EVENTS, "an event")
    _subscribers[event].append(subscriber)
    return lambda: unsubscribe(event, subscriber)


def unsubscribe(event: str, subscriber: Subscriber) -> None:
    if subscriber in _subscribers.get(event, ()):
        _subscribers[event].remove(subscriber)


def emit(event: str, **details: object) -> None:
    for subscriber in tuple(_subscribers[event]):
        try:
            subscriber(SimpleNamespace(name=event, **details))
        except Exception as error:  # noqa: BLE001 (a script's mistake must not end a drag or an export)
            name = getattr(subscriber, "__qualname__", repr(subscriber))
            feedback.alert(f"A subscriber to {event} failed", f"{name}: {type(error).__name__}: {error}")
