"""A YAML file with one document for each entity."""

import pytest
import yaml

from levelsmith.cli import main
from levelsmith.core.model.level import Entity
from levelsmith.exporters.formats import UnknownFormatError
from levelsmith.exporters.level_files import read_level_file

from .scenes import Scene, detected, write

BAT = "name: Bat\nnote: |\n    - no item\n\n    of a list\nat:\n    position: [ 1, 2, 3 ] # Up high.\nchildren:\n- name: Flea\n  at:\n      position: [ 0, 1, 0 ]\n"  # noqa: E501
RAT = "# Bites.\nname: Rat\nat:\n    position: [ 4, 0, 6 ]\n"
CRATE = Entity("crate001", "prop", "Crate", (7, 8, 9))


@pytest.fixture(params=["", "---\n", "# The cave.\n\n--- # First.\n"])
def text(request):
    return f"{request.param}{BAT}---\n{RAT}"


def names_in(output):
    return [document["name"] for document in yaml.safe_load_all(output.text.content)]


def test_each_document_is_an_entity_and_an_edit_is_only_that_edit(text):
    scene = detected(text, "cave.yml")
    assert [(it.name, *it.position) for it in scene.entities] == [("Bat", 1, 2, 3), ("Flea", 1, 3, 3), ("Rat", 4, 0, 6)]
    assert scene.written(scene.entities).text.content == text
    assert scene.changed("Rat", position=(5, 0, 6)).text.content == text.replace("[ 4,", "[ 5,")
    assert scene.added(CRATE).text.content.startswith(f"{text}---\nname: Crate\n")
    assert scene.deleted("Rat").text.content == text.removesuffix(f"---\n{RAT}")
    assert names_in(scene.deleted("Bat")) == ["Rat", "Flea"]
    assert names_in(scene.changed("Rat", parent=scene["Bat"].id)) == ["Bat"]


def test_windows_line_ends_stay():
    text = f"{BAT}---\n{RAT}".replace("\n", "\r\n")
    added = detected(text, "cave.scn").added(CRATE).text.content
    assert added.startswith(text)
    assert added.count("\n") == added.count("\r\n")


def test_a_file_may_be_emptied_and_filled_again():
    emptied = detected(f"{BAT}---\n{RAT}", "cave.yml").written([]).text.content
    scene = Scene(read_level_file(write("cave.yml", emptied).absolute()))
    assert (scene.names, names_in(scene.added(CRATE))) == ([], ["Crate"])


def test_import_is_told_to_detect_it():
    with pytest.raises(UnknownFormatError):
        read_level_file(write("cave.yml", f"{BAT}---\n{RAT}").absolute())


def test_documents_with_tags_are_refused(capsys):
    assert main(["detect", str(write("cave.yml", f"--- !a &1\n{BAT}--- !b &2\n{RAT}"))]) == 2
    assert "second YAML document" in capsys.readouterr().err
