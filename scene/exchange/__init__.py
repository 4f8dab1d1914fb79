"""Between a scene and its level file: export, import, and what happens when the file changes."""
