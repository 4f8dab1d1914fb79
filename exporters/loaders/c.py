"""The C loader. Its types are plain structs, which one function fills by tables that describe them."""

import json
import re
from collections.abc import Iterable

from .language import Language, Namespace, in_ascii, paragraphs, pascal, sentence, snake, with_default, wrapped
from .model import Choice, Member, Model, Plain, Struct

# Of C and C++, and the macros that common headers and compilers define, such as `near` in windows.h and Qt's `slots`.
_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch cdecl char char16_t char32_t char8_t class
    co_await co_return co_yield compl complex concept const const_cast consteval constexpr constinit continue decltype
    default delete do double dynamic_cast else enum errno explicit export extern false far float for friend goto i386 if
    imaginary inline int int64_t interface linux long math_errhandling mutable namespace near new noexcept noreturn not
    not_eq nullptr operator or or_eq pascal private protected public register reinterpret_cast requires restrict return
    short signed size_t sizeof small static static_assert static_cast stderr stdin stdout struct switch template this
    thread_local throw true try typedef typeid typename typeof typeof_unqual union unix unsigned using virtual void
    volatile wchar_t while xor xor_eq emit forever hyper signals slots
"""
_PLAIN = {
    Plain.BOOL: "bool",
    Plain.INT: "int64_t",
    Plain.FLOAT: "float",
    Plain.TEXT: "const char *",
    Plain.VEC2: "LsVec2",
    Plain.VEC3: "LsVec3",
    Plain.VEC4: "LsVec4",
    Plain.QUATERNION: "LsQuat",
    Plain.SCALE: "LsVec3",
    Plain.COLOR: "LsColor",
    Plain.LINK: "LsLink",
}


class C(Language):
    file_name = "levelsmith.h"
    reserved_types = "Changes Color Edge Entity Error Kind Layer Level Link Palette Quat TextList Tile Vec2 Vec3 Vec4"

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        stems = Namespace(["entity", "kind", "layer", "level", "link"])
        self._stems = {it: stems.claim(snake(name).lstrip("_")) for it, name in self.names.items()}
        self._constants = Namespace()
        self._lists: dict[tuple[Plain | Choice | Struct, int], str] = {(Plain.TEXT, 1): "TextList"}

    def type_name(self, name: str) -> str:
        """What a C compiler makes of other letters depends on its options."""
        return pascal(in_ascii(name))

    def slots(self) -> dict[str, Iterable[str]]:
        kinds = self.model.kinds
        names = [kind.name for kind in kinds]
        kind_enum = self._enum("LsKind", "kind", names)
        types = paragraphs(block for it in self.model.all_types() for block in self._declarations(it))
        members = _identifiers(names)
        read = self.model.read_types()
        choices = [it for it in self.model.all_types() if isinstance(it, Choice)]
        return {
            "types": [*types, "", *kind_enum],
            "fields": (f"Ls{self.names[kind]} {members[kind.name]};" for kind in kinds),
            "entity_keys": (f"{self._type(it.type, 0)} *{it.key};" for it in self.model.entity_keys),
            "entity_members": (self._row(it, f"offsetof(LsEntity, {it.key})") for it in self.model.entity_keys),
            "tables": paragraphs(
                [
                    self._names_of("kind", names),
                    *(self._names_of(self._stems[it], it.values) for it in choices),
                    *map(self._table, read),
                ]
            ),
            "kinds": (f"&ls_{self._stems[kind]}_type," for kind in kinds),
        }

    def comment(self, text: str) -> list[str]:
        lines = wrapped(re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?\?)(?=/)", " ", text))
        lines = [line.rstrip("\\") for line in lines]  # At a line's end, it would join the next to it.
        return [f"/* {lines[0]} */"] if len(lines) == 1 else lines and ["/*", *(f" * {it}" for it in lines), " */"]

    def _declarations(self, it: Choice | Struct) -> list[list[str]]:
        name = f"Ls{self.names[it]}"
        if isinstance(it, Choice):
            return [self.comment(sentence(it.help)) + self._enum(name, self._stems[it], it.values)]
        lists = [[line] for member in it.members for line in self._new_lists(member)]
        names, lines = _identifiers(member.key for member in it.members), []
        for member in it.members:
            type = self._type(member.type, member.depth)
            declared = _declare(f"{type} *" if member.is_optional else type, names[member.key])
            spelling = "" if member.key.isascii() else f'"{member.key}". '
            lines += [*self.comment(spelling + with_default(member)), f"{declared};"]
        body = lines or ["char unused; /* C has no empty structs. */"]
        return [*lists, self.comment(sentence(it.help)) + self.block(f"typedef struct {name} {{", body, f"}} {name};")]

    def _enum(self, name: str, stem: str, values: Iterable[str]) -> list[str]:
        constants = [self._constants.claim(f"LS_{stem}_{snake(in_ascii(it)).lstrip('_')}".upper()) for it in values]
        enum = self.listed(f"typedef enum {name} {{ ", constants, f" }} {name};")
        return [*enum, f"extern const char *const ls_{stem}_names[{len(constants)}];"]

    def _new_lists(self, member: Member) -> Iterable[str]:
        item = member.type
        for depth in range(1, member.depth + 1):
            if (item, depth) not in self._lists:
                stem = item.name.capitalize() if isinstance(item, Plain) else self.names[item]
                name = self._lists[item, depth] = self.type_names.claim(stem + "List" * depth)
                items = _declare(self._type(item, depth - 1), "*items")
                yield f"typedef struct Ls{name} {{ {items}; size_t count; }} Ls{name};"

    def _type(self, item: Plain | Choice | Struct, depth: int) -> str:
        if depth:
            return f"Ls{self._lists[item, depth]}"
        return _PLAIN[item] if isinstance(item, Plain) else f"Ls{self.names[item]}"

    def _names_of(self, stem: str, values: Iterable[str]) -> list[str]:
        texts = list(map(_text, values))
        return self.listed(f"const char *const ls_{stem}_names[{len(texts)}] = {{", texts, "};")

    def _table(self, it: Choice | Struct) -> list[str]:
        name, stem = f"Ls{self.names[it]}", f"ls_{self._stems[it]}"
        opening = f"static const ls_shape {stem}_type = {{sizeof({name}), "
        if isinstance(it, Choice):
            return [f"{opening}{len(it.values)}, NULL, {stem}_names}};"]
        if not it.members:
            return [f"{opening}0, NULL, NULL}};"]
        names = _identifiers(member.key for member in it.members)
        rows = (self._row(member, f"offsetof({name}, {names[member.key]})") for member in it.members)
        members = self.block(f"static const ls_member {stem}_members[] = {{", rows, "};")
        return [*members, f"{opening}{len(it.members)}, {stem}_members, NULL}};"]

    def _row(self, member: Member, offset: str) -> str:
        item = member.type
        if isinstance(item, Plain):
            form, shape = "vec4" if item is Plain.QUATERNION else item.name.lower(), "NULL"
        else:
            form = "optional" if member.is_optional else "enum" if isinstance(item, Choice) else "struct"
            shape = f"&ls_{self._stems[item]}_type"
        default = _text(json.dumps(member.default))
        return f"{{{_text(member.key)}, {offset}, ls_as_{form}, {member.depth}, {shape}, {default}}},"


def _identifiers(keys: Iterable[str]) -> dict[str, str]:
    return Namespace(_KEYWORDS.split()).claim_all({key: snake(in_ascii(key)) for key in keys})


def _declare(type: str, name: str) -> str:
    return type + name if type.endswith("*") else f"{type} {name}"


def _text(text: str) -> str:
    """Spell it in ASCII, so that it is UTF-8 with any compiler. Two question marks could begin a trigraph."""
    escaped = re.sub(r'["\\]|(?<=\?)\?', r"\\\g<0>", text).encode()
    return '"' + "".join(chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}" for byte in escaped) + '"'
