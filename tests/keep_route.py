"""The way to win the example that Open Example opens."""

_TO_THE_KEY = [(22, 18), (29.5, 18), (29.5, 14), (30, 14), (30, 6), (22, 6), (22, 9), (14.5, 9)]
_UPSTAIRS = [(17, 18), (17, 17), (14, 17), (14, 10), (30, 10), (30, 4)]
ROUTE = [*_TO_THE_KEY, *reversed(_TO_THE_KEY), *_UPSTAIRS, (6, 3)]
"""Each (x, z) is in the game's axes. The last is in the vault."""
