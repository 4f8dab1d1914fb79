"""Shows and edits values of any type, for the inspector and the level settings."""
