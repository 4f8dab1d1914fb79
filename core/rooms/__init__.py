"""Whole rooms: a rectangle of a level with all that is in it, and stamps, which keep one in the project."""
