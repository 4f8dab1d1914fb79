"""Draws the game over the viewport, whose own view stays as it is."""
