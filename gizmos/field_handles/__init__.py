"""The handles that an entity gets from its fields."""
