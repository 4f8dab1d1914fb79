from .core.errors import LevelError, ReadError
from .core.level import Entity, Level
from .exporters.format import Format, LevelFile, Source, Written
from .exporters.formats import register_format, unregister_format
from .exporters.syntax import JSON, SJSON, YAML
from .scene.events import subscribe, unsubscribe
from .scene.field_access import get_field, set_field

__all__ = [
    "JSON",
    "SJSON",
    "YAML",
    "Entity",
    "Format",
    "Level",
    "LevelError",
    "LevelFile",
    "ReadError",
    "Source",
    "Written",
    "get_field",
    "register_format",
    "set_field",
    "subscribe",
    "unregister_format",
    "unsubscribe",
]
