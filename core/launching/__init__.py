"""Building and starting the game with a project's own commands."""
