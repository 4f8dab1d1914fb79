"""Reads objects into entities, all but their transforms and parents. Those that store the same keys go together."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import bpy

from ...core.bulk import Memo, in_row_order, picked, types_of
from ...core.errors import LevelError
from ...core.geometry.rotations import IDENTITY
from ...core.model import curves
from ...core.model.curve_field import curve_key
from ...core.model.kinds import Kind
from ...core.model.level import Entity
from ...core.project.settings import Project
from ...core.values import Raw, Value, Values, same_value
from ...core.vectors import ONES, ZERO
from ..editing.field_access import project_path
from ..objects import member_values
from ..objects.members import Member
from ..storage import data_fields, defaults, entities, id_properties, instance_overrides
from ..storage.marks import SOLID
from ..storage.tables import Table, tables_of

_TOO_NEW = "it was saved by a newer Levelsmith. Upgrade Levelsmith"
_LOST_CURVE = (
    "it is no longer a curve, so its curve would be lost. Undo the conversion or reload the level. "
    "To go without the curve, choose Make Entity or Make Plain Object"
)


class EntityReader:
    def __init__(self, scene: bpy.types.Scene, project: Project, level_name: str) -> None:
        self.scene, self.project, self.level_name = scene, project, level_name
        self.faults: dict[bpy.types.Object, str] = {}
        """Why an object can't be read as it was meant."""
        self.has_solids = False
        self._paths: Memo[str, Value] = Memo(lambda path: _from_project_root(path, project))

    def read(self, members: Sequence[Member]) -> list[Entity]:
        own = [row for row, member in enumerate(members) if not member.instancers]
        instanced = [row for row, member in enumerate(members) if member.instancers] if len(own) < len(members) else []
        groups = [*self._groups(members, own, self.level_name), *self._groups(members, instanced, entities.THIS_LEVEL)]
        found = in_row_order(len(members), groups)
        for instance in {instance for row in instanced for instance in members[row].instancers}:
            instance_overrides.require_readable(instance)
        for row in instanced:
            found[row] = self._in_instance(found[row], members[row])
        return found

    def _groups(
        self, members: Sequence[Member], rows: list[int], level_name: str
    ) -> Iterator[tuple[list[int], list[Entity]]]:
        for places, table in tables_of([members[row].obj for row in rows], entities.KIND, level_name):
            yield picked(rows, places), self._entities(table)

    def _entities(self, table: Table) -> list[Entity]:
        kind = self.project.kind(entities.kind_name(table.objects[0]))
        self._note_too_new(table)
        self.has_solids |= SOLID in table
        names = [obj.name for obj in table.objects]
        if entities.NAME in table:
            names = list(map(entities.chosen_name, names, table.column(entities.NAME)))
        ids = map(str, table.column(entities.ID, ""))
        all_tags = table.column(entities.TAGS, [])
        if entities.TAGS in table and types_of(all_tags) != {list}:
            self._refuse_unreadable(table, entities.TAGS, all_tags)
        no_extras: Values = {}
        found = [
            Entity(entity_id, kind.name, name, ZERO, IDENTITY, ONES, parent, tags, fields, components, no_extras)
            for entity_id, name, parent, tags, fields, components in zip(
                ids,
                names,
                table.column(entities.LOOSE_PARENT),
                all_tags,
                self._fields(table, kind),
                self._components(table),
                strict=True,
            )
        ]
        if entities.EXTRAS in table:  # These are the engine's own, so what looks like a link there stays as it is.
            for entity, obj in zip(found, table.objects, strict=True):
                entity.extras = id_properties.get(obj, entities.EXTRAS)
            self._refuse_unreadable(table, entities.EXTRAS, (entity.extras for entity in found))
        return found

    def _refuse_unreadable(self, table: Table, key: str, column: Iterable[Raw]) -> None:
        for obj, stored in zip(table.objects, column, strict=True):
            if not entities.is_readable(key, stored):
                raise LevelError(f'Level "{self.level_name}" can\'t be exported: {entities.why_unreadable(obj, key)}')

    def _note_too_new(self, table: Table) -> None:
        versions = table.column(entities.VERSION)
        if versions.count(id_properties.STORAGE_VERSION) < len(versions):
            stamped = zip(table.objects, versions, strict=True)
            too_new = (obj for obj, it in stamped if isinstance(it, int) and it > id_properties.STORAGE_VERSION)
            self.faults |= dict.fromkeys(too_new, _TOO_NEW)

    def _fields(self, table: Table, kind: Kind) -> list[Values]:
        tables = table.fields(kind.defaults)
        key = curve_key(kind.fields)
        has_curves = key in kind.fields or id_properties.FIELD_PREFIX + key in table
        if kind.aimed or has_curves:
            for values, obj, then in zip(tables, table.objects, table.column(entities.READINGS, {}), strict=True):
                now = data_fields.read(data_fields.Host(obj, self.scene, self.project.space), kind)
                values.update(data_fields.with_readings(values, then, now))
        for spec in [spec for spec in kind.fields.values() if spec.has_parts]:
            for values, omitted in zip(tables, table.column(entities.OMITTED, ()), strict=True):
                if spec.name not in omitted:
                    values[spec.name] = spec.completed(values[spec.name])
        if entities.OMITTED in table:
            for values, omitted in zip(tables, table.column(entities.OMITTED), strict=True):
                for name in omitted:
                    if name in kind.fields and same_value(values[name], kind.defaults[name]):
                        del values[name]
        for values, obj in zip(tables, table.objects, strict=True) if has_curves else ():
            _complete_curve(values, obj, kind)
            if entities.has_lost_curve(obj, kind):
                self.faults.setdefault(obj, _LOST_CURVE)
        for name in [name for name, spec in kind.fields.items() if spec.is_path]:
            for values in tables:
                if isinstance(path := values.get(name), str):
                    values[name] = self._paths[path]
        return tables

    def _components(self, table: Table) -> list[dict[str, Values]]:
        if entities.COMPONENTS not in table:
            return [{}] * len(table.objects)
        column = table.column(entities.COMPONENTS)
        self._refuse_unreadable(table, entities.COMPONENTS, column)
        if not self.project.components:
            return list(column)
        stored = zip(column, table.column(entities.OMITTED_IN_COMPONENTS, {}), strict=True)
        return [defaults.components_for_export(components, omitted, self.project) for components, omitted in stored]

    def _in_instance(self, entity: Entity, member: Member) -> Entity:
        entity = member_values.in_instance(member, entity)
        if member_values.is_overridden(member):
            entity = defaults.with_records_completed(entity, self.project)
        return entities.entity_from_stored(entity, self.level_name)


def _complete_curve(values: Values, obj: bpy.types.Object, kind: Kind) -> None:
    """Work out the samples anew. An entity that is no curve and has never had one doesn't get its kind's default."""
    key = curve_key(kind.fields)
    if obj.type != "CURVE" and id_properties.get_field(obj, key) is None and key in kind.fields:
        values.pop(key, None)
    elif obj.type == "CURVE" and curves.is_curve(curve := values.get(key)):
        values[key] = curves.completed(curve)


def _from_project_root(path: Value, project: Project) -> Value:
    """A file that was chosen before there was a project is still stored with its whole path."""
    if project.root and isinstance(path, str) and Path(path).is_relative_to(project.root):
        return project_path(path, project)
    return path
