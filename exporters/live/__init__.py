"""Live editing: the lines that tell a running game of each change. `docs/live-editing.md` is the protocol."""
