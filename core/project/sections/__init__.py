"""The parts of the project file that belong to one feature each.

Each module here defines a `Section`. It is read with the rest of the file, so that a mistake in it is found at
once, and is then had from `project.section(ItsClass)`.
"""
