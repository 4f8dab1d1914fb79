"""Scenes as `Level`s, alone and among the project's other levels."""
