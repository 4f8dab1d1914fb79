"""How a rule is declared, and the table of all rules."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from . import rules
from .findings import Finding
from .subjects import Game, Subject

ERROR, WARNING, OFF = SEVERITIES = ("error", "warning", "off")
NOTE = "note"
"""The severity of a pinned note, which no rule can have."""


@dataclass(frozen=True)
class Rule:
    code: str
    """Projects and tools depend on it, so it never changes."""
    summary: str
    severity: str
    """Unless the project sets another. Only errors fail `levelsmith check`."""
    spans_game: bool
    find: Callable[[Any], Iterable[Finding]]


def level_rule(
    code: str, summary: str, severity: str = ERROR
) -> Callable[[Callable[[Subject], Iterable[Finding]]], Rule]:
    """Declare a rule that is run on each level."""
    return partial(Rule, code, summary, severity, False)


def game_rule(code: str, summary: str, severity: str = ERROR) -> Callable[[Callable[[Game], Iterable[Finding]]], Rule]:
    """Declare a rule that is run once on all levels together."""
    return partial(Rule, code, summary, severity, True)


@cache
def all_rules() -> dict[str, Rule]:
    names = (f"{rules.__name__}.{found.name}" for found in pkgutil.iter_modules(rules.__path__))
    modules = map(importlib.import_module, names)
    return {rule.code: rule for module in modules for rule in vars(module).values() if isinstance(rule, Rule)}
