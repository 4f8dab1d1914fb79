"""The scene JSON of BabylonJS Market's entity-component system."""

from .format import BabylonFormat

__all__ = ["BabylonFormat"]
