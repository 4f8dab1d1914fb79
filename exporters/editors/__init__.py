"""The maps of other editors, LDtk and Tiled, which are read and never written.

A reader walks its file's `nodes` and fills a `draft`, counting in cells from the top left. The draft turns that into
levels in the project's space, the `definitions` of their kinds, and a list of what was not carried over.
"""
