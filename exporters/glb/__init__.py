"""Takes glTF models apart, and rewrites them for loaders that read only part of glTF."""
