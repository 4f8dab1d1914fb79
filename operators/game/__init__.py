"""Playing in the real game."""
