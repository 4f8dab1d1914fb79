"""Pictures of a level and of a project, as SVG."""
