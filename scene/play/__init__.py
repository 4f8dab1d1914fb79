"""Play in the viewport. It only reads the .blend: the level is copied into arrays, and drawn from those."""
