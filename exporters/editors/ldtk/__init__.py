"""LDtk's projects (.ldtk) and separate level files (.ldtkl)."""
