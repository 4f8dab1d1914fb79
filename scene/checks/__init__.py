"""Checks the levels that are open, keeps the list of their problems up to date, and applies quick fixes."""
