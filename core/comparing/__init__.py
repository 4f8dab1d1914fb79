"""Two versions of a level compared, and three merged."""
