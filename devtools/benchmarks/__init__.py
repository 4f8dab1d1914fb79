"""One module a benchmark: in headless/ it runs on the bpy wheel, and in window/ in a real Blender.

Each has a `measure()` that yields `Ratio`s. It starts in an empty file and an empty folder, with the zip installed.
"""
