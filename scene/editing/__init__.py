"""Placing entities, and changing their values."""
