"""What spans a project's level files: checks, renames and overwriting."""
