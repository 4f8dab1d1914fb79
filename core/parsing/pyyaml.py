"""PyYAML. Where Blender finds no wheel to install, as on Windows on ARM with Python 3.11, it is the zip's copy."""

try:
    import yaml
except ImportError:
    from ...wheels import yaml  # type: ignore[import-not-found, no-redef, unused-ignore]

__all__ = ["yaml"]
