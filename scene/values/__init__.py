"""Fields, components and settings: getting, setting and renaming them."""
