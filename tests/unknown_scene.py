"""A scene of an engine that Levelsmith has never met: Z up, centimetres, a list of components, and models."""

import json

_CRATE = [(x, y, z) for x in (-50, 50) for y in (-50, 50) for z in (0, 100)]
_POST = [(x, y, z) for x in (-15, 15) for y in (-15, 15) for z in (0, 300)]
_FACES = [(1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)]


def _actor(id, name, position, *parts, turn=0.0, parent=0, scale=(1.0, 1.0, 1.0)):
    place = {"position": list(map(float, position)), "rotation": [0.0, 0.0, turn], "scale": list(scale)}
    return {"id": id, "name": name, "parent": parent, "components": [{"type": "Transform", **place}, *parts]}


def _mesh(name):
    return {"type": "StaticMesh", "mesh": f"meshes/{name}.obj", "castShadow": True}


def write_yard(folder):
    """Write the scene and its models into a game's folder, and return the scene's path."""
    (folder / "meshes").mkdir(parents=True)
    for name, points in (("crate", _CRATE), ("post", _POST)):
        lines = [f"v {x} {y} {z}" for x, y, z in points] + ["f " + " ".join(map(str, face)) for face in _FACES]
        (folder / "meshes" / f"{name}.obj").write_text("\n".join(lines), encoding="utf-8")
    posts = [(x, y) for x in (-600, 600) for y in (-600, 600)]
    actors = [
        _actor(1, "Floor", (0, 0, -10), {"type": "Shape", "primitive": "cube"}, scale=(1400.0, 1400.0, 20.0)),
        _actor(2, "Crate", (300, 200, 0), _mesh("crate"), {"type": "Body", "mass": 20.0}, turn=30.0),
        _actor(3, "Top crate", (0, 0, 100), _mesh("crate"), turn=15.0, parent=2),
        _actor(4, "Lone crate", (-300, 400, 0), _mesh("crate"), turn=45.0),
        _actor(5, "Lamp", (-200, 0, 250), {"type": "PointLight", "color": [1.0, 0.8, 0.5], "intensity": 2.0}),
        *(_actor(6 + n, f"Post {n + 1}", (x, y, 0), _mesh("post")) for n, (x, y) in enumerate(posts)),
    ]
    path = folder / "zones" / "yard.zone"
    path.parent.mkdir()
    lines = ",\n".join(f"    {json.dumps(actor)}" for actor in actors)
    path.write_text(f'{{\n  "gravity": [0.0, 0.0, -981.0],\n  "actors": [\n{lines}\n  ]\n}}\n', encoding="utf-8")
    return path
