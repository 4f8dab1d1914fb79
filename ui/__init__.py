"""Panels, menus and tools."""
