"""The level model and its rules, without bpy."""
