"""Export, import, reload and merge, and the choice between them."""
