"""The game that the team works on, and a look at its scenes and clones that goes around Levelsmith."""

import io
import json
import shutil
import subprocess
import tarfile
from pathlib import Path

import bpy

from levelsmith import api
from levelsmith.cli import main
from levelsmith.scene.storage import id_properties

from ...git import git
from ..helpers import add_cube, instance, new_collection, place, save, start_over
from .model import LEVELS, LINKED, Tree, level_key, money_in

PROJECT = """\
format = "json"

[space]
units_per_meter = 1

[kinds.ghost]
label = "Ghost"

[kinds.chest]
fields.gold = { type = "int" }
fields.reach = { type = "float", unit = "length", default = 1 }
"""
LAYOUT = """
[formats.own]
space.units_per_meter = 1

[formats.own.lists.chests]
path = "things"
match = { type = "chest" }
kind = "chest"
fields.gold = "gold"
fields.reach = "reach"

[formats.own.lists.ghosts]
path = "things"
match = { type = "ghost" }
kind = "ghost"
"""
PROJECTS = {
    "native": PROJECT,
    "names": PROJECT.replace('"json"', '"own"') + LAYOUT,
    "ids": PROJECT.replace('"json"', '"own"') + LAYOUT.replace("kind =", 'id = "id"\nkind ='),
}
"""Levelsmith's own format, a layout that knows its entities by name, and one that has ids."""
CARRIED_BY = 10
"""How far the constraint of "Rider" moves it."""


def build(folder, format):
    """Make a repository with two levels in one .blend. They share a prefab, "Guard", and an object, "Lamp"."""
    folder.mkdir(parents=True)
    (folder / "levelsmith.toml").write_text(PROJECTS[format])
    (folder / ".gitignore").write_text("*.blend*\n*.glb\n*.png\n*.away\n")
    start_over()
    save(folder / "library.blend")
    new_collection("Haunt", place("ghost", LINKED), in_scene=False).use_fake_user = True
    save(folder / "library.blend")

    start_over()
    save(folder / "work.blend")
    town, cave = bpy.context.scene, bpy.data.scenes.new("cave")
    town.name = "town"
    lamp, guard, rider = (_chest(name, number) for number, name in enumerate(("Lamp", "Guard", "Rider"), 1))
    post = new_collection("Post", guard, in_scene=False)
    horse = bpy.data.objects.new("Horse", None)
    horse.location.x = CARRIED_BY
    town.collection.objects.link(horse)
    rider.constraints.new("CHILD_OF").target = horse
    rider.constraints[0].set_inverse_pending = False
    add_cube("Statue", location=(4, 0, 0))
    bpy.ops.levelsmith.make_entity(kind="chest")
    _add_textured_floor(folder)
    instance(post, (3, 0, 0), town.collection)
    show("cave")
    _chest("Bat", 6)
    cave.collection.objects.link(lamp)
    instance(post, (5, 0, 0), cave.collection)
    with bpy.data.libraries.load(str(folder / "library.blend"), link=True, relative=True) as (_, linked):
        linked.collections = ["Haunt"]
    instance(linked.collections[0], (8, 0, 0), cave.collection)
    for level in LEVELS:
        show(level)
        bpy.ops.levelsmith.export()
    save(folder / "work.blend")

    git("init", "-b", "main", str(folder))
    assert main(["git-setup", str(folder)]) == 0
    Clone(folder).commit()
    Clone(folder).git("branch", "side")
    start_over()


def _chest(name, number):
    obj = place("chest", name, (number, 0, 0))
    api.set_field(obj, "gold", number)
    return obj


def _add_textured_floor(folder):
    image = bpy.data.images.new("Stone", 2, 2)
    image.filepath_raw, image.file_format = str(folder / "stone.png"), "PNG"
    image.save()
    bpy.data.images.remove(image)
    material = bpy.data.materials.new("Stone")
    material.use_nodes = True
    nodes = material.node_tree.nodes
    texture = nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.load("//stone.png")
    material.node_tree.links.new(texture.outputs["Color"], nodes["Principled BSDF"].inputs["Base Color"])
    add_cube("Floor").data.materials.append(material)


def scene_of(level):
    (scene,) = (scene for scene in bpy.data.scenes if level_key(scene.name) == level)
    return scene


def show(level):
    bpy.context.window_manager.windows[0].scene = scene_of(level)
    bpy.context.view_layer.update()
    return scene_of(level)


def chests_in(level):
    """Return by name each chest's object, and the object that puts it in the level."""
    found = []
    for obj in scene_of(level).objects:
        members = obj.instance_collection.all_objects if obj.instance_collection else [obj]
        found += [(member.name.partition(".")[0], (member, obj)) for member in members if "lv_reach" in member]
    assert len(dict(found)) == len(found), f"{level} shows something twice: {found}"
    return dict(found)


def x_of(obj):
    return obj.location.x + CARRIED_BY * len(obj.constraints) + (x_of(obj.parent) if obj.parent else 0)


def units_of(level):
    return json.loads(scene_of(level).levelsmith.space)[-1]


def overrides_of(obj, holder):
    return id_properties.get(holder, "ls_overrides", {}).get(obj["ls_id"], {}).get("fields", {})


def values_of(obj, holder):
    own = {key.removeprefix("lv_"): value for key, value in obj.items() if key.startswith("lv_")}
    return own | overrides_of(obj, holder)


def shown_facts(level):
    units = units_of(level)
    return {
        name: {
            "x": round(x_of(obj) + (x_of(holder) if holder != obj else 0), 3),
            "gold": money_in(values_of(obj, holder)),
            "reach": round(values_of(obj, holder)["reach"] / units, 3),
        }
        for name, (obj, holder) in chests_in(level).items()
    }


class Clone:
    def __init__(self, folder):
        self.folder, self.blend = folder, folder / "work.blend"

    @classmethod
    def of(cls, original, folder):
        return cls(Path(shutil.copytree(original, folder)))

    def git(self, *arguments, check=True):
        done = git("-C", str(self.folder), "-c", "core.editor=true", "-c", "gc.auto=0", *arguments, check=False)
        assert "Traceback" not in done.stderr, done.stderr
        assert not (check and done.returncode), (arguments, done.stdout, done.stderr)
        return done

    def lines(self, *arguments):
        return self.git(*arguments).stdout.splitlines()

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "-m", "Work", check=False)

    def unmerged(self):
        return self.lines("diff", "--name-only", "--diff-filter=U")

    def tree(self):
        paths = [self.folder / "levelsmith.toml", *self.folder.glob("levels/[!.]*.json")]
        paths += self.folder.glob("levels/[!.]*.yaml")
        return Tree({path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths})

    def tree_at(self, commit):
        command = ["git", "-C", self.folder, "archive", commit, "levels", "levelsmith.toml"]
        with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command))) as archive:
            return Tree({it.name: archive.extractfile(it).read() for it in archive if it.isfile()})

    def confuses_levels(self, old, new):
        """Tell whether git takes one level's new file for another's, which it finds by likeness."""
        renames = (line.split("\t")[1:] for line in self.lines("diff", "--name-status", "--diff-filter=R", old, new))
        return any(len({level_key(Path(path).stem) for path in paths}) > 1 for paths in renames)
