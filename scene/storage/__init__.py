"""The only code that knows how entities and levels are stored in a .blend."""
