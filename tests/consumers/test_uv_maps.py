import pytest

from levelsmith.core.files.gltf import Glb

from .test_consumers import add_art, export, new_game


@pytest.mark.parametrize("format", ["default", "pvg", "helios"])
def test_a_material_on_a_third_uv_map_gives_valid_gltf(format, gltf_errors):
    new_game(format)
    mesh = add_art()[1].data
    mesh.uv_layers.new(name="Second")
    mesh.uv_layers.new(name="Third").uv.foreach_set("vector", [0.25] * 48)
    tree = mesh.materials[0].node_tree
    uv_map = tree.nodes.new("ShaderNodeUVMap")
    uv_map.uv_map = "Third"
    tree.links.new(uv_map.outputs[0], tree.nodes["Image Texture"].inputs["Vector"])
    models = [path for path in export().files if path.suffix == ".glb"]
    assert [gltf_errors(path) for path in models] == [[]] * len(models)

    seen = []
    for glb in (Glb.parse(path.read_bytes()) for path in models):
        for part in (part for it in glb.document["meshes"] if it["name"] == "Flag" for part in it["primitives"]):
            texture = glb.document["materials"][part["material"]]["pbrMetallicRoughness"]["baseColorTexture"]
            seen += glb.rows(part["attributes"][f"TEXCOORD_{texture.get('texCoord', 0)}"])
    assert set(seen) == {(0.25, 0.75)}
