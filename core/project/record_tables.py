"""Reads the project file's `[records.NAME]`."""

from collections.abc import Iterator, Mapping, Sequence

from ..model.fields import Field, Scope, title
from ..model.kinds import Component
from ..parsing.tables import Table
from .kind_tables import check_name, read_fields

_KEYS_OF_A_LINK = ("level", "entity")


def read_records(root: Table, kind_names: Sequence[str]) -> dict[str, Component]:
    """A record is a named group of fields, as a component is. They may come in any order."""
    tables = dict(root.tables("records"))
    records: dict[str, Component] = {}

    def read(name: str, holders: tuple[str, ...]) -> None:
        table, chain = tables[name], (*holders, name)
        check_name(root, "records", name, "Drop")
        for field_name, held in _held_by(table):
            if held in chain:
                loop = " holds ".join((*chain[chain.index(held) :], held))
                raise table.error(f"fields.{field_name}", f"a record can't hold itself, but {loop}")
            if held in tables and held not in records:
                read(held, chain)
        members = {other: records[other].fields if other in records else {} for other in tables}
        fields = read_fields(table, {}, Scope(kind_names, members))
        if _looks_like_a_link(fields):
            raise table.error("fields", 'texts named "level" and "entity" would read as a link. Rename one of them')
        records[name] = Component(name, table.text("label", title(name)), table.text("help", ""), fields)
        table.finish()

    for name in tables:
        if name not in records:
            read(name, ())
    return {name: records[name] for name in tables}


def _held_by(record: Table) -> Iterator[tuple[str, str]]:
    return ((name, table.text("of", "")) for name, table in record.tables("fields"))


def _looks_like_a_link(fields: Mapping[str, Field]) -> bool:
    return all(key in fields and fields[key].is_text and not fields[key].is_list for key in _KEYS_OF_A_LINK)
