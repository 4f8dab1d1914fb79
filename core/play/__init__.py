"""Plays a level without a game. Everything here is in Blender's axes and metres, whatever the project's space."""
