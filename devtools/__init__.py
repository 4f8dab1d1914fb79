"""The modules behind dev.py. They use the standard library only, so they run on a fresh machine."""
