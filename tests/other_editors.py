"""Small LDtk and Tiled files, and the real ones where they lie beside the checkout."""

import json
from pathlib import Path

import pytest

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "samples"
TILESET = '<tileset firstgid="1" name="land" tilewidth="16" tileheight="16"/>'


def sample(name):
    path = SAMPLES / ("ldtk" if name.endswith(".ldtk") else "tiled") / name
    if not path.is_file():
        pytest.skip("the samples are not beside the checkout")
    return path


def write(path, content):
    path = Path(path).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1), encoding="utf-8")
    return path


def tmx(body="", path="town.tmx", tileset=TILESET, **attributes):
    """Write a map of 3 by 2 cells, whose body starts on line 4."""
    attributes = {"orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16} | attributes
    spelled = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    return write(path, f'<?xml version="1.0" encoding="UTF-8"?>\n<map {spelled}>\n{tileset}\n{body}\n</map>\n')


def tile_layer(data, attributes='encoding="csv"', size='width="3" height="2"'):
    return f'<layer name="ground" {size}><data {attributes}>{data}</data></layer>'


def objects(*elements):
    return f'<objectgroup name="things">{"".join(elements)}</objectgroup>'


def world():
    """Return an LDtk project: a lever in the hall opens a gate in the vault, which lies to the east."""
    definitions = {
        "opens": ("EntityRef", {"allowedRefs": "OnlySpecificEntity", "allowedRefsEntityUid": 2}),
        "pulls": ("Int", {"min": 1, "max": 9, "defaultOverride": {"id": "V_Int", "params": [2]}, "doc": "How often"}),
        "needs": ("LocalEnum.Key", {}),
        "tint": ("Color", {"defaultOverride": {"id": "V_Int", "params": [0x00FF00]}}),
        "route": ("Array<Point>", {}),
        "delay": ("Float", {}),
    }
    link = {"entityIid": "gate", "levelIid": "vault-id"}
    values = [link, 3, None, "#FF0000", [{"cx": 2, "cy": 0}], None]
    field_defs = [
        {"identifier": name, "__type": type, "uid": uid, "canBeNull": True, **more}
        for uid, (name, (type, more)) in enumerate(definitions.items(), 10)
    ]
    fields = [
        {"__identifier": it["identifier"], "__type": it["__type"], "defUid": it["uid"], "__value": value}
        for it, value in zip(field_defs, values, strict=True)
    ]
    lever = {"__identifier": "Lever", "iid": "lever", "px": [8, 32], "__pivot": [0.5, 1], "fieldInstances": fields}
    gate = {"__identifier": "Gate", "iid": "gate", "px": [16, 0], "__pivot": [0, 0], "width": 32, "height": 16}

    def level(name, x, entity):
        common = {"__cWid": 3, "__cHei": 2, "__gridSize": 16}
        tiles = [{"px": [0, 0], "t": 1, "f": 0}, {"px": [0, 0], "t": 0, "f": 3}, {"px": [32, 16], "t": 1, "f": 1}]
        layers = [
            {"__identifier": "Things", "__type": "Entities", "entityInstances": [entity]},
            {"__identifier": "Walls", "__type": "IntGrid", "layerDefUid": 5, "intGridCsv": [1, 1, 0, 0, 0, 2]},
            {"__identifier": "Floor", "__type": "Tiles", "__tilesetDefUid": 6, "gridTiles": tiles},
        ]
        place = {"worldX": x, "worldY": 0, "pxWid": 48, "pxHei": 32}
        return {"identifier": name, "iid": f"{name}-id", **place, "layerInstances": [it | common for it in layers]}

    walls = [{"value": 1, "identifier": "wall", "color": "#808080"}, {"value": 2, "identifier": None}]
    return {
        "jsonVersion": "1.5.3",
        "defaultGridSize": 16,
        "worldLayout": "Free",
        "defs": {
            "enums": [{"identifier": "Key", "values": [{"id": "Gold"}, {"id": "Iron"}]}],
            "entities": [
                {"identifier": "Lever", "uid": 1, "width": 16, "height": 16, "fieldDefs": field_defs},
                {"identifier": "Gate", "uid": 2, "width": 16, "height": 32, "color": "#336699"},
            ],
            "layers": [{"uid": 5, "intGridValues": walls}],
            "tilesets": [{"uid": 6, "identifier": "Stone", "cachedPixelData": {"averageColors": "f123fabc"}}],
        },
        "levels": [
            level("hall", 0, lever) | {"__neighbours": [{"levelIid": "vault-id", "dir": "e"}]},
            level("vault", 48, gate),
        ],
    }
