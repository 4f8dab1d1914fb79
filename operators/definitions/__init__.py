"""Making and editing kinds, components and fields. These rewrite the project file, and keep its comments."""
