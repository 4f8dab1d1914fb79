"""The scenes, project and asset registry of the Helios engine."""
