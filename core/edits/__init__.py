"""Changes to a whole level: another space, other ids, another asset."""
