"""The scene files of other engines, which have no ids and no place for much of what a level can hold.

A format turns each entry of its file into an entity, and an entity into an entry. `writing` does the rest for all of
them: it applies to the stored entry only what differs between the old and the new entity's entries, reads the result
back, and reports what did not come back.
"""
