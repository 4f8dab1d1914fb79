"""Edits that the handles of an entity's fields make."""
