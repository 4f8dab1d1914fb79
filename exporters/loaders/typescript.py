"""The TypeScript loader. Its objects keep the level file's own keys, and its enums are the file's strings."""

import json
import re
from collections.abc import Iterable

from ...core.values import Value
from .language import Language, paragraphs, sentence, with_default, wrapped
from .model import Choice, Member, Plain, Struct

_PLAIN = {
    Plain.BOOL: "boolean",
    Plain.INT: "number",
    Plain.FLOAT: "number",
    Plain.TEXT: "string",
    Plain.VEC2: "Vec2",
    Plain.VEC3: "Vec3",
    Plain.VEC4: "Vec4",
    Plain.QUATERNION: "Vec4",
    Plain.SCALE: "Vec3",
    Plain.COLOR: "Rgba",
    Plain.LINK: "Link | null",
}


class TypeScript(Language):
    file_name = "levelsmith.ts"
    indent = "  "
    reserved_types = """
        Array Changes Edge Entity EntityOf Error Int32Array Iterable Json JsonFile Kind Kinds Layer Level LevelError
        Link Map Math Number Object ReadonlyMap Record Rgba Set String SyntaxError Tile Vec2 Vec3 Vec4
    """

    def slots(self) -> dict[str, Iterable[str]]:
        kinds = {kind.name: self.names[kind] for kind in self.model.kinds}
        return {
            "types": paragraphs(
                self.comment(sentence(it.help)) + self._declaration(it) for it in self.model.all_types()
            ),
            "kinds": (f"{_key(kind)}: {name};" for kind, name in kinds.items()),
            "kind_readers": (f"{_own_key(kind)}: read{name}," for kind, name in kinds.items()),
            "entity_keys": (line for it in self.model.entity_keys for line in self._property(it)),
            "entity_readers": (f"{it.key}: {self._read_member(it)}," for it in self.model.entity_keys),
            "readers": paragraphs(self._reader(it) for it in self.model.read_types() if isinstance(it, Struct)),
        }

    def comment(self, text: str) -> list[str]:
        # After an @, a word would be a tag or an order to the compiler.
        lines = wrapped(text.replace("*/", "*\\/").replace("@", "\\@"))
        return [f"/** {lines[0]} */"] if len(lines) == 1 else lines and ["/**", *(f" * {it}" for it in lines), " */"]

    def _declaration(self, it: Choice | Struct) -> list[str]:
        name = self.names[it]
        if isinstance(it, Choice):
            values = self.listed(f"export const {name} = [", list(map(json.dumps, it.values)), "] as const;")
            return [*values, f"export type {name} = (typeof {name})[number];"]
        if not it.members:
            return [f"export type {name} = Record<string, never>;"]
        lines = (line for member in it.members for line in self._property(member))
        return self.block(f"export interface {name} {{", lines)

    def _property(self, member: Member) -> list[str]:
        type = _PLAIN[member.type] if isinstance(member.type, Plain) else self.names[member.type]
        type = (f"({type})" if member.depth and "|" in type else type) + "[]" * member.depth
        return [
            *self.comment(with_default(member)),
            f"{_key(member.key)}: {type}{' | undefined' * member.is_optional};",
        ]

    def _reader(self, struct: Struct) -> list[str]:
        name = self.names[struct]
        if not struct.members:
            return self.block(f"function read{name}(_json: Json): {name} {{", ["return {};"])
        lines = (f"{_own_key(member.key)}: {self._read_member(member)}," for member in struct.members)
        return self.block(f"function read{name}(json: Json): {name} {{", self.block("return {", lines, "};"))

    def _read_member(self, member: Member) -> str:
        if isinstance(member.type, Choice) and not member.depth:
            return f"json.get({json.dumps(member.key)}).oneOf({self.names[member.type]}) ?? {_literal(member.default)}"
        default = "" if member.default is None else f", {_literal(member.default)}"
        source = f"json.get({json.dumps(member.key)}{default})"
        if member.is_optional and isinstance(member.type, Struct):
            return f"{source}.optional(read{self.names[member.type]})"
        return self._read(member.type, member.depth, source)

    def _read(self, item: Plain | Choice | Struct, depth: int, source: str) -> str:
        if isinstance(item, Choice):
            return f"{source}.someOf({self.names[item]})"
        if depth == 1 and isinstance(item, Struct):
            return f"{source}.list(read{self.names[item]})"
        if depth:
            return f"{source}.list((item) => {self._read(item, depth - 1, 'item')})"
        if isinstance(item, Plain):
            return f"{source}.{'vec4' if item is Plain.QUATERNION else item.name.lower()}()"
        return f"read{self.names[item]}({source})"


def _key(name: str) -> str:
    return (
        name if re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) else json.dumps(name, ensure_ascii=not name.isprintable())
    )


def _own_key(name: str) -> str:
    """Spelled plainly in an object, `__proto__` would set its prototype."""
    return f'["{name}"]' if name == "__proto__" else _key(name)


def _literal(value: Value) -> str:
    if isinstance(value, dict) and value:
        return f"{{ {', '.join(f'{_own_key(key)}: {_literal(part)}' for key, part in value.items())} }}"
    return f"[{', '.join(map(_literal, value))}]" if isinstance(value, list) else json.dumps(value)
