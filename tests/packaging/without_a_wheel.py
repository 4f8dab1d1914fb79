"""Run by test_zip.py: a Blender that takes itself for Windows on ARM when it picks wheels installs the zip."""

import sys
import sysconfig
from pathlib import Path

import bpy


class NoPyYaml:
    """An import finder that hides pip's copy."""

    @staticmethod
    def find_spec(name, _path, _target):
        if name == "yaml":
            raise ModuleNotFoundError(name)


def main(archive, folder):
    sys.meta_path.insert(0, NoPyYaml)
    sysconfig.get_platform = lambda: "win-arm64"
    bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)

    level = Path(folder, "town.yaml")
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.levelsmith.place(kind="door", name="T\u00fcr", location=(1, 2, 3))
    bpy.ops.export_scene.levelsmith(filepath=str(level))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.levelsmith(filepath=str(level))
    bpy.data.objects["T\u00fcr"].location.x = 4
    bpy.ops.export_scene.levelsmith(filepath=str(level))


if __name__ == "__main__":
    main(*sys.argv[1:])
