"""Generated loaders: a template for each language, filled in with a project's types."""
