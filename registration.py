"""Registers every module of the packages that use bpy, and undoes that in reverse.

A module takes part by having `classes`, `PROPERTIES` for Blender's own types, `DRAW_HANDLERS`, or a `register` or
`unregister` function. All classes come first, and then all properties. Among modules no order is promised: work that
needs one is listed in `subscribers.py`.
"""

import atexit
import importlib
import inspect
import pkgutil
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from types import ModuleType

import bpy

from . import cli, subscribers
from .core.cache import UNTIL_UNREGISTER
from .scene.runtime import lifecycle

_PACKAGES = ("scene", "operators", "gizmos", "ui")
_undo_steps: list[Callable[[], object]] = []


def register() -> None:
    if _undo_steps:
        return
    if not bpy.app.binary_path:
        atexit.unregister(_let_bpy_shut_down)
        atexit.register(_let_bpy_shut_down)
    _undo_steps.append(UNTIL_UNREGISTER.clear)
    try:
        modules = list(_modules())
        for cls in _in_order_of_need([cls for module in modules for cls in getattr(module, "classes", ())]):
            bpy.utils.register_class(cls)
            _undo_steps.append(partial(bpy.utils.unregister_class, cls))
        for module in modules:
            _add_properties(getattr(module, "PROPERTIES", {}))
        for module in modules:
            if hasattr(module, "register"):
                module.register()
            if hasattr(module, "unregister"):
                _undo_steps.append(module.unregister)
            lifecycle.add_draw_handlers(getattr(module, "DRAW_HANDLERS", {}))
        subscribers.subscribe()
        command = bpy.utils.register_cli_command("levelsmith", cli.main)
        _undo_steps.append(partial(bpy.utils.unregister_cli_command, command))
    except BaseException:
        unregister()
        raise


def unregister() -> None:
    while _undo_steps:
        _undo_steps.pop()()


def _add_properties(properties: Mapping[str, object]) -> None:
    """Each key is a type and a name, such as `Scene.levelsmith`."""
    for path, definition in properties.items():
        owner, name = path.split(".")
        setattr(getattr(bpy.types, owner), name, definition)
        _undo_steps.append(partial(delattr, getattr(bpy.types, owner), name))


def _let_bpy_shut_down() -> None:
    """The bpy wheel crashes or hangs at exit unless its module is freed, which registered classes prevent."""
    unregister()
    if bpy.app.version < (5, 0):  # These leak even unregistered classes, and with them their modules' globals.
        import addon_utils

        if addon_utils.check("io_scene_gltf2")[1]:
            addon_utils.disable("io_scene_gltf2")
        for name, module in list(sys.modules.items()):
            if name.startswith((f"{__package__}.", "io_scene_gltf2")):
                vars(module).pop("bpy", None)


def _in_order_of_need(classes: list[type]) -> list[type]:
    """Blender must have a panel's parent before the panel, and a property's type before the class with the property."""
    by_name = {cls.__name__: cls for cls in classes}

    def with_needs(cls: type) -> Iterator[type]:
        types = (getattr(it, "keywords", {}).get("type") for it in inspect.get_annotations(cls).values())
        for needed in (by_name.get(getattr(cls, "bl_parent_id", "")), *types):
            if needed in classes:
                yield from with_needs(needed)
        yield cls

    return list(dict.fromkeys(needed for cls in classes for needed in with_needs(cls)))


def _modules() -> Iterator[ModuleType]:
    for name in _PACKAGES:
        package = importlib.import_module(f".{name}", __package__)
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            yield importlib.import_module(found.name)
