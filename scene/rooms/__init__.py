"""Selecting, moving, copying and pasting whole rooms."""
