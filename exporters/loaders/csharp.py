"""The C# loader. It reads without reflection, so that it also works where the game is compiled ahead of time."""

import json
from collections.abc import Iterable
from html import escape

from ...core.values import Value, as_list, as_number
from .language import Language, Namespace, paragraphs, pascal, sentence, wrapped
from .model import Choice, Member, Plain, Struct

_OF_EVERY_OBJECT = "Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString"
_PLAIN = {
    Plain.BOOL: "bool",
    Plain.INT: "long",
    Plain.FLOAT: "float",
    Plain.TEXT: "string",
    Plain.VEC2: "Vector2",
    Plain.VEC3: "Vector3",
    Plain.VEC4: "Vector4",
    Plain.QUATERNION: "Quaternion",
    Plain.SCALE: "Vector3",
    Plain.COLOR: "Rgba",
    Plain.LINK: "Link?",
}


class CSharp(Language):
    file_name = "Levelsmith.cs"
    reserved_types = """
        Action Array Changes Dictionary Directory Encoding Entity EnumNames Enumerable Exception File FileAccess
        FileMode FileShare FileStream FormattableString Func HashSet InvalidOperationException Json JsonCommentHandling
        JsonDocument JsonDocumentOptions JsonElement JsonEncodedText JsonException JsonValueKind Layer Level
        LevelException Levelsmith Link List Math Matrix4x4 Path Quaternion Readers Rgba System Tile
        UnauthorizedAccessException Vector2 Vector3 Vector4
    """

    def slots(self) -> dict[str, Iterable[str]]:
        types = self.model.all_types()
        keys = {it: pascal(it.key) for it in self.model.entity_keys}
        return {
            "types": paragraphs(self.comment(sentence(it.help)) + self._declaration(it) for it in types),
            "names": paragraphs(self._names_of(it) for it in types if isinstance(it, Choice)),
            "kinds": (
                f"{json.dumps(kind.name)} => new Entity<{self.names[kind]}>(Read{self.names[kind]}(fields)),"
                for kind in self.model.kinds
            ),
            "entity_keys": (line for it, name in keys.items() for line in self._property(it, {it.key: name})),
            "entity_readers": (
                f'json.Take("{it.key}", item => entity.{name} = Readers.{self._read(it.type, 0, "item")});'
                for it, name in keys.items()
            ),
            "readers": paragraphs(self._reader(it) for it in self.model.read_types() if isinstance(it, Struct)),
        }

    def comment(self, text: str) -> list[str]:
        lines = wrapped(escape(text, quote=False))
        if len(lines) == 1:
            return [f"/// <summary>{lines[0]}</summary>"]
        return lines and [f"/// {line}" for line in ("<summary>", *lines, "</summary>")]

    def _braced(self, heading: str, lines: Iterable[str]) -> list[str]:
        return [heading, *self.block("{", lines)]

    def _declaration(self, it: Choice | Struct) -> list[str]:
        if isinstance(it, Choice):
            return self._braced(f"public enum {self.names[it]}", (f"{name}," for name in _values(it).values()))
        names = self._members(it)
        properties = (self._property(member, names) for member in it.members)
        return self._braced(f"public sealed partial class {self.names[it]}", paragraphs(properties))

    def _property(self, member: Member, names: dict[str, str]) -> list[str]:
        type = self._type(member.type, member.depth) + "?" * member.is_optional
        line = f"public {type} {names[member.key]} {{ get; set; }}"
        if member.default is not None:
            line += f" = {self._literal(member.type, member.depth, member.default, names)};"
        return [*self.comment(sentence(member.help)), line]

    def _members(self, struct: Struct) -> dict[str, str]:
        reserved = [self.names[struct], "Levelsmith", *_OF_EVERY_OBJECT.split()]
        return Namespace(reserved).claim_all({it.key: pascal(it.key) for it in struct.members})

    def _type(self, item: Plain | Choice | Struct, depth: int) -> str:
        return "List<" * depth + (_PLAIN[item] if isinstance(item, Plain) else self.names[item]) + ">" * depth

    def _literal(self, item: Plain | Choice | Struct, depth: int, value: Value, beside: dict[str, str]) -> str:
        """`beside` are the properties of the class that it stands in, which hide types of the same name."""
        if depth:
            return _new([self._literal(item, depth - 1, part, beside) for part in as_list(value)])
        if isinstance(item, Struct):
            names, stated = self._members(item), item.stated(value)
            return _new([f"{names[it.key]} = {self._literal(it.type, it.depth, part, beside)}" for it, part in stated])
        if isinstance(item, Choice):
            return (
                f"{'Levelsmith.' * (self.names[item] in beside.values())}{self.names[item]}.{_values(item)[str(value)]}"
            )
        if item is Plain.LINK and isinstance(value, dict):
            return f"new({json.dumps(value['level'])}, {json.dumps(value['entity'])})"
        if isinstance(value, list):
            return f"new({', '.join(map(_float, value))})"
        if item is Plain.FLOAT:
            return _float(value)
        return json.dumps(int(as_number(value)) if item is Plain.INT else value)

    def _names_of(self, choice: Choice) -> list[str]:
        name = self.names[choice]
        texts = self.listed(
            f"internal static readonly string[] Of{name} = {{ ", list(map(json.dumps, choice.values)), " };"
        )
        return [*texts, f"public static string Name(this {name} value) => Of{name}[(int)value];"]

    def _reader(self, struct: Struct) -> list[str]:
        name, names = self.names[struct], self._members(struct)
        lines = [self._take(it, f"read.{names[it.key]}") for it in struct.members]
        heading = f"internal static {name} Read{name}(Json json)"
        return self._braced(heading, [f"var read = new {name}();", *lines, "return read;"])

    def _take(self, member: Member, target: str) -> str:
        otherwise = f" ?? {target}" if isinstance(member.type, Choice) and not member.depth else ""
        value = self._read(member.type, member.depth, "item") + otherwise
        return f"json.Take({json.dumps(member.key)}, item => {target} = {value});"

    def _read(self, item: Plain | Choice | Struct, depth: int, source: str) -> str:
        if isinstance(item, Choice):
            name = self.names[item]
            if depth:
                return f"{source}.SomeOf(EnumNames.Of{name}).ConvertAll(index => ({name})index)"
            return f"({name}?){source}.OneOf(EnumNames.Of{name})"
        if depth:
            inner = "each" if depth == 1 else "row"
            return f"{source}.AsList({inner} => {self._read(item, depth - 1, inner)})"
        if isinstance(item, Plain):
            return f"{source}.As{item.name.capitalize()}()"
        return f"Read{self.names[item]}({source})"


def _values(choice: Choice) -> dict[str, str]:
    return Namespace().claim_all({value: pascal(value) for value in choice.values})


def _new(parts: list[str]) -> str:
    return f"new() {{ {', '.join(parts)} }}" if parts else "new()"


def _float(value: Value) -> str:
    return f"{float(as_number(value))!r}".removesuffix(".0") + "f"
