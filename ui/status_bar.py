"""The status bar: a mistake in the project file, and the keys of the tool in hand."""
