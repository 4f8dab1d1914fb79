"""The scripting interface: `bpy.context.window_manager.levelsmith.api`, or with pip `from levelsmith import api`."""

from .core.errors import LevelError, ReadError
from .core.model.level import Entity, Level
from .exporters.format import Format, LevelFile, Source, Written
from .exporters.formats import register_format, unregister_format
from .exporters.syntax import JSON, SJSON, YAML
from .scene.editing.components import get_components, remove_component, set_component
from .scene.editing.field_access import get_field, set_field
from .scene.editing.value_editing import get_setting, set_setting
from .scene.events import subscribe, unsubscribe
from .scene.storage.entities import get_tags, set_tags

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
    "get_components",
    "get_field",
    "get_setting",
    "get_tags",
    "register_format",
    "remove_component",
    "set_component",
    "set_field",
    "set_setting",
    "set_tags",
    "subscribe",
    "unregister_format",
    "unsubscribe",
]
