"""Versions of a file compared and merged as data, so that what Levelsmith doesn't model counts too.

`items` says which entry of one version is which of another, and `diff` and `data_merge` build on that. Before a
merge, `agreement` settles what only the level's meaning can, and after it `texts` brings the other side's spellings
and comments along.
"""
