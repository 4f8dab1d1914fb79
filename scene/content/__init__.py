"""The project's assets, and the list of a level's entities."""
