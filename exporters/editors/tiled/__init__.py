"""Tiled's maps, as XML (.tmx) or JSON (.tmj)."""
