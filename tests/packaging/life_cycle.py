"""Run by test_zip.py: installs the zip, turns it off and on, and records what Blender holds at each moment."""

import functools
import gc
import importlib
import json
import sys
import types
from importlib.machinery import PathFinder
from pathlib import Path

import bpy

ADDON = "bl_ext.user_default.levelsmith"
CALLABLES = (types.FunctionType, types.MethodType, functools.partial)


class OnlyBundledLibraries:
    """An import finder that hides pip's copies of what the zip has to bring."""

    @staticmethod
    def find_spec(name, path, target):
        if name not in ("tomlkit", "yaml"):
            return None
        extensions = bpy.utils.user_resource("EXTENSIONS")
        if spec := PathFinder.find_spec(name, [folder for folder in sys.path if folder.startswith(extensions)]):
            return spec
        raise ModuleNotFoundError(f"Blender installed no wheel with {name}")


def subclasses(base):
    for subclass in base.__subclasses__():
        yield subclass
        yield from subclasses(subclass)


def name_of(thing):
    return f"{getattr(thing, '__module__', '')}.{getattr(thing, '__qualname__', thing)}"


def classes():
    for cls in set(subclasses(bpy.types.bpy_struct)):
        if cls.__module__.startswith(ADDON) and "bl_rna" in vars(cls):  # which unregistering removes
            yield f"operator {cls.bl_idname}" if issubclass(cls, bpy.types.Operator) else f"class {name_of(cls)}"


def properties():
    for name in dir(bpy.types):
        cls = getattr(bpy.types, name)
        if hasattr(cls, "bl_rna") and not issubclass(cls, bpy.types.Operator):
            yield from (f"property {name}.{item.identifier}" for item in cls.bl_rna.properties if item.is_runtime)


def handlers():
    for event in dir(bpy.app.handlers):
        if isinstance(functions := getattr(bpy.app.handlers, event), list):
            yield from (f"handler {event} {name_of(function)}" for function in functions)


def timers():
    # Blender has no list of timers, only a test for one function.
    for thing in gc.get_objects():
        if type(thing) in CALLABLES and bpy.app.timers.is_registered(thing):
            yield f"timer {name_of(thing)}"


def menu_entries():
    for cls in {*subclasses(bpy.types.Menu), *subclasses(bpy.types.Panel), *subclasses(bpy.types.Header)}:
        for function in getattr(getattr(cls, "draw", None), "_draw_funcs", ()):
            if function.__module__.startswith(ADDON) and cls.is_registered:
                yield f"entry {cls.__name__} {name_of(function)}"


def tools():
    from bl_ui.space_toolsystem_toolbar import VIEW3D_PT_tools_active as Toolbar

    for entries in Toolbar._tools.values():
        for entry in entries:
            # An entry is a tool, a tuple of tools, a function that returns tools, or None for a gap.
            group = entry if type(entry) is tuple else [entry]
            yield from (f"tool {getattr(tool, 'idname', None if tool is None else name_of(tool))}" for tool in group)


def keys():
    for config in bpy.context.window_manager.keyconfigs:
        for keymap in config.keymaps:
            yield from (f"key {config.name}, {keymap.name}: {item.type} {item.idname}" for item in keymap.keymap_items)


def inventory():
    kinds = (classes, properties, handlers, timers, menu_entries, tools, keys)
    return sorted(item for kind in kinds for item in kind())


def main(archive, report):
    sys.meta_path.insert(0, OnlyBundledLibraries)
    seen = {"before": inventory()}
    bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
    seen["enabled"] = inventory()

    seen["has_c_parser"] = importlib.import_module("yaml").__with_libyaml__
    importlib.import_module("tomlkit")

    for moment, switch in [
        ("disabled", bpy.ops.preferences.addon_disable),
        ("enabled_again", bpy.ops.preferences.addon_enable),
        ("disabled_again", bpy.ops.preferences.addon_disable),
    ]:
        switch(module=ADDON)
        seen[moment] = inventory()
    Path(report).write_text(json.dumps(seen), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
