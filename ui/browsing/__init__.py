"""The panels that list things: a level's entities, the prefabs and the project's content."""
