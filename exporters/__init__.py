"""Level files, without bpy: formats map keys, and syntaxes keep text."""
