"""The scenes, project and asset registry of the Helios engine."""

from .format import HeliosFormat

__all__ = ["HeliosFormat"]
