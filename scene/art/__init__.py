"""The level's .glb files."""
