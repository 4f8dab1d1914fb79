"""Live editing: tells a running game of each change to a level, and hears where its player is."""
