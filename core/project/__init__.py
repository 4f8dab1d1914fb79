"""What the project file says: kinds, layouts, renames, and a section for each feature."""
