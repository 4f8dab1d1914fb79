"""The only owner of Blender's handlers and timers. It knows no feature: the root's `subscribers.py` lists those."""
