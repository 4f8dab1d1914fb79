"""Finds what is wrong with a level or a game, in the same way wherever it is asked. The rules are in `rules/`."""

from .running import Problem, find_problems
from .subjects import Game

__all__ = ["Game", "Problem", "find_problems"]
