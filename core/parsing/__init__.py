"""Reading JSON with the place of each value, for level files and for the data files that a project names."""
