"""Editing the project file changes the lines that it means to, and no others."""

import pytest

from levelsmith.core.errors import LevelError
from levelsmith.core.project.renames import LEVEL, Owner, Rename
from levelsmith.core.project.sections.formats import Layouts
from levelsmith.core.project_file import editing
from levelsmith.core.project_file.loading import load_project, parse_project

CHEST = Owner("kinds", "chest")
TEXT = """\
# Our game
format = "json"

# Things to open
[kinds.chest]  # wooden
color = '#d9a441'
fields.gold = { type = "int", default = 1_000 }  # coins
fields.loot = { type = "enum", values = ["sword", "potion"], default = "potion" }

# Who watches them
[kinds.guard]
fields.watches = { type = "ref", kinds = ["chest", "door"] }

[snap]
move = 0.5
"""
LAYOUTS = [
    '[kinds.chest]\nfields.gold = { type = "int" }\n',
    '[kinds.chest.fields]\ngold = { type = "int" }',
    '[kinds.chest.fields.gold]\ntype = "int"\n',
    '[kinds.chest]\nhelp = "x"\n[snap]\nmove = 1\n[kinds.chest.fields.gold]\ntype = "int"\n',
    '[kinds.chest]\nfields.gold.type = "int"\nfields.gold.max = 9\n',
    '[kinds.chest]\nfields = { gold = { type = "int" } }\n',
    '[kinds]\nchest = { fields = { gold = { type = "int" } } }\n',
    '[kinds."chest"]\n  fields."gold" = {type="int"}\n',
]


@pytest.fixture
def project_with(tmp_path):
    def write(text=TEXT):
        file = tmp_path / "levelsmith.toml"
        file.write_bytes(text.encode())
        return load_project(file)

    return write


def test_a_new_field_follows_the_last_one(project_with):
    edit = editing.set_field(project_with(), CHEST, "locked", {"type": "bool", "help": None})
    line = 'fields.locked = { type = "bool" }\n'
    assert edit.content.decode() == TEXT.replace("\n# Who watches", f"{line}\n# Who watches")


def test_a_changed_field_keeps_its_comment_and_spelling(project_with):
    edit = editing.set_field(project_with(), CHEST, "gold", {"type": "int", "min": 0})
    assert edit.content.decode() == TEXT.replace("1_000 }", "1_000, min = 0 }")


@pytest.mark.parametrize("keys", [['file = "items.json"'], ['file = "items.json"', 'key = "id"']])
def test_a_field_with_dotted_keys_in_its_braces_can_be_changed(project_with, tmp_path, keys):
    (tmp_path / "items.json").write_text('[{"id": "sword"}]', encoding="utf-8")
    start, dotted = '[kinds.chest]\nfields.loot = { type = "enum", ', ", ".join(f"values.{key}" for key in keys)
    edit = editing.set_field(project_with(f"{start}{dotted} }}\n"), CHEST, "loot", {"help": "Inside"})
    assert edit.content.decode() == f'{start}values = {{ {", ".join(keys)} }}, help = "Inside" }}\n'


def test_a_new_kind_goes_at_the_end(project_with):
    edit = editing.set_owner(project_with(), Owner("kinds", "torch"), {"shape": "sphere"})
    assert edit.content.decode() == TEXT + '\n[kinds.torch]\nshape = "sphere"\n'


@pytest.mark.parametrize(("owner", "header"), [(LEVEL, "level"), (Owner("kinds", "door"), "kinds.door")])
def test_a_first_field_makes_its_table(project_with, owner, header):
    edit = editing.set_field(project_with(), owner, "music", {"type": "file"})
    assert edit.content.decode() == TEXT + f'\n[{header}]\nfields.music = {{ type = "file" }}\n'


def test_a_top_level_key_stays_above_the_tables(project_with):
    assert parse_project(editing.set_keys(project_with(), (), {"start": 'a "b"'}).content.decode()).start == 'a "b"'


def test_line_ends_and_the_byte_order_mark_are_kept(project_with):
    edit = editing.set_owner(project_with("\ufeff" + TEXT.replace("\n", "\r\n")), CHEST, {"color": "#000000"})
    assert edit.content.decode() == "\ufeff" + TEXT.replace("'#d9a441'", '"#000000"').replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("rename", "old", "new", "record"),
    [
        (Rename(CHEST, "crate"), "chest", "crate", 'kind = "chest"\nto = "crate"'),
        (Rename(CHEST, "cash", "gold"), "gold", "cash", 'kind = "chest"\nfield = "gold"\nto = "cash"'),
        (
            Rename(CHEST, "elixir", "loot", "potion"),
            "potion",
            "elixir",
            'kind = "chest"\nfield = "loot"\nvalue = "potion"\nto = "elixir"',
        ),
    ],
)
def test_a_rename_changes_every_mention_and_is_recorded(project_with, rename, old, new, record):
    edit = editing.rename(project_with(), rename)
    assert edit.content.decode() == TEXT.replace(old, new) + f"\n[[renames]]\n{record}\n"
    assert edit.project.renames == (rename,)


MENTIONS = """\
[kinds.chest]
fields.gold = { type = "int" }
fields.loot = { type = "enum", values = ["sword", "potion"] }
[kinds.door]
fields.toll = { type = "int" }
[level]
fields.music = { type = "file" }
[tiles.vault]
fields.depth = 2
fields.owner = { type = "ref", kinds = ["chest"] }
[budgets]
kinds = { chest = 5, door = 9 }
[formats.pvg.lists.doors]
fields.toll = "price"
[formats.own]
settings.music = "song"
[formats.own.lists.boxes]
kind = "chest"  # wooden
when = { loot = "potion" }
fields.gold = "coins"
"""


@pytest.mark.parametrize(
    "rename",
    [
        Rename(CHEST, "crate"),
        Rename(CHEST, "cash", "gold"),
        Rename(CHEST, "prize", "loot"),
        Rename(CHEST, "elixir", "loot", "potion"),
        Rename(Owner("kinds", "door"), "fee", "toll"),
        Rename(LEVEL, "tune", "music"),
    ],
    ids=lambda rename: rename.old,
)
def test_a_rename_reaches_layouts_budgets_and_tiles(project_with, rename):
    content = editing.rename(project_with(MENTIONS), rename).content.decode()
    assert content.startswith(MENTIONS.replace(rename.old, rename.to))


def test_a_list_that_was_named_after_its_kind_keeps_its_key_in_the_games_files(project_with):
    edit = editing.rename(project_with("[kinds.chest]\n[formats.own.lists.chest]\n"), Rename(CHEST, "crate"))
    (found,) = edit.project.section(Layouts).by_name["own"].lists
    assert (found.path, found.kind) == (("chest",), "crate")


@pytest.mark.parametrize("text", LAYOUTS)
def test_every_way_of_writing_a_kind_can_be_edited(project_with, text):
    project = project_with(text)
    assert editing.set_field(project, CHEST, "gold", {"min": 2}).project.kinds["chest"].fields["gold"].min == 2
    assert set(editing.set_field(project, CHEST, "a b", {"type": "bool"}).project.kinds["chest"].fields) == {
        "gold",
        "a b",
    }
    assert editing.set_owner(project, CHEST, {"label": "Box"}).project.kinds["chest"].label == "Box"
    assert "torch" in editing.set_owner(project, Owner("kinds", "torch"), {}).project.kinds
    assert list(editing.rename(project, Rename(CHEST, "Tür")).project.kinds["Tür"].fields) == ["gold"]
    assert list(editing.rename(project, Rename(CHEST, "cash", "gold")).project.kinds["chest"].fields) == ["cash"]
    assert editing.remove(project, CHEST, "gold").project.kinds["chest"].fields == {}
    assert "chest" not in editing.remove(project, CHEST).project.kinds


def test_removing_a_kind_keeps_the_comment_of_the_next(project_with):
    text = TEXT.replace('"chest", ', "")
    content = editing.remove(project_with(text), CHEST).content.decode()
    assert content.endswith(text[text.index("# Who watches") :])
    assert "gold" not in content


@pytest.mark.parametrize(
    ("rename", "cause"),
    [
        (Rename(Owner("kinds", "door"), "gate"), "built in"),
        (Rename(CHEST, "guard"), 'already is a "guard"'),
        (Rename(CHEST, "two words"), "Use one word"),
        (Rename(CHEST, "x" * 61, "gold"), "1 to 60 bytes"),
        (Rename(CHEST, "cash", "glod"), 'Did you mean "gold"'),
        (Rename(CHEST, "b", "gold", "a"), "not an enum"),
        (Rename(CHEST, ""), "a new name"),
    ],
)
def test_a_wrong_rename_is_refused(project_with, rename, cause):
    with pytest.raises(LevelError, match=cause):
        editing.rename(project_with(), rename)


def test_an_edit_that_would_break_the_project_is_refused(project_with):
    with pytest.raises(LevelError, match=r'kinds\.guard\.fields\.watches\.kinds: "chest" is not a kind'):
        editing.remove(project_with(), CHEST)
