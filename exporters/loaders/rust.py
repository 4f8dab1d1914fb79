"""The Rust loader, whose types derive their reading from serde."""

import re
from collections.abc import Iterable

from ...core.values import Value, as_list, as_number
from .language import Language, Namespace, paragraphs, pascal, sentence, snake, with_default, wrapped
from .model import Choice, Member, Model, Plain, Struct

_KEYWORDS = """
    abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if impl
    in let loop macro match mod move mut override priv pub ref return self static struct super trait true try type
    typeof unsafe unsized use virtual where while yield
"""
_PLAIN = {
    Plain.BOOL: "bool",
    Plain.INT: "i64",
    Plain.FLOAT: "f32",
    Plain.TEXT: "String",
    Plain.VEC2: "[f32; 2]",
    Plain.VEC3: "[f32; 3]",
    Plain.VEC4: "[f32; 4]",
    Plain.QUATERNION: "[f32; 4]",
    Plain.SCALE: "[f32; 3]",
    Plain.COLOR: "Rgba",
    Plain.LINK: "Option<Link>",
}


class Rust(Language):
    file_name = "levelsmith.rs"
    reserved_types = """
        AsRef BTreeMap BTreeSet Changes Default Deserialize DeserializeOwned Deserializer Entity Err Error Fields File
        Fn From Into Iterator Kind Layer Level Link None Ok Option Path Read Result Rgba Seek SeekFrom Self Serialize
        Sized Some String Tile TryFrom Unknown Value Vec
    """

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._variants = Namespace(["Self"]).claim_all({kind.name: pascal(kind.name) for kind in model.kinds})

    def slots(self) -> dict[str, Iterable[str]]:
        kinds = (f"{_text(it.name)} => {self._variants[it.name]}({self.names[it]})," for it in self.model.kinds)
        return {
            "types": paragraphs(map(self._declaration, self.model.all_types())),
            "kinds": kinds,
            "entity_keys": (line for it in self.model.entity_keys for line in self._field(it, it.key)),
            "entity_readers": (f'{it.key}: read_known(json, "{it.key}", unknown)?,' for it in self.model.entity_keys),
        }

    def comment(self, text: str) -> list[str]:
        # A fence would start a test in the documentation.
        return [f"/// {line}" for line in wrapped(re.sub(r"([`~])\1{2,}", r"\1", text))]

    def _declaration(self, it: Choice | Struct) -> list[str]:
        return self.comment(sentence(it.help)) + (self._enum(it) if isinstance(it, Choice) else self._struct(it))

    def _enum(self, choice: Choice) -> list[str]:
        name, variants = self.names[choice], _variants(choice)
        lines = (line for value, it in variants.items() for line in (f"#[serde(rename = {_text(value)})]", f"{it},"))
        arms = self.block("match self {", (f"Self::{it} => {_text(value)}," for value, it in variants.items()))
        return [
            "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]",
            *self.block(f"pub enum {name} {{", lines),
            "",
            *self.block(f"impl {name} {{", self.block("pub fn name(self) -> &'static str {", arms)),
        ]

    def _struct(self, struct: Struct) -> list[str]:
        name, names = self.names[struct], _members(struct)
        fields = (line for member in struct.members for line in self._field(member, names[member.key]))
        defaults = [f"{names[it.key]}: {self._literal(it.type, it.depth, it.default)}," for it in struct.members]
        is_derived = all(it.default in (None, "", [], 0) and not isinstance(it.type, Choice) for it in struct.members)
        default = self.block("fn default() -> Self {", self.block("Self {", defaults))
        return [
            f"#[derive(Clone, Debug, {'Default, ' * is_derived}PartialEq, Deserialize, Serialize)]",
            "#[serde(default)]",
            *(self.block(f"pub struct {name} {{", fields) if struct.members else [f"pub struct {name} {{}}"]),
            *([] if is_derived else ["", *self.block(f"impl Default for {name} {{", default)]),
        ]

    def _field(self, member: Member, name: str) -> list[str]:
        item = _PLAIN[member.type] if isinstance(member.type, Plain) else self.names[member.type]
        type = f"Option<{item}>" if member.is_optional else "Vec<" * member.depth + item + ">" * member.depth
        rename = [] if name == member.key else [f"#[serde(rename = {_text(member.key)})]"]
        reader = ['#[serde(deserialize_with = "scale")]'] * (member.type is Plain.SCALE)
        return [*self.comment(with_default(member)), *rename, *reader, f"pub {name}: {type},"]

    def _literal(self, item: Plain | Choice | Struct, depth: int, value: Value) -> str:
        if value is None:
            return "None"
        if depth:
            return f"vec![{', '.join(self._literal(item, depth - 1, part) for part in as_list(value))}]"
        if isinstance(item, Choice):
            return f"{self.names[item]}::{_variants(item)[str(value)]}"
        if isinstance(item, Plain):
            return _plain_literal(item, value)
        names = _members(item)
        parts = [f"{names[it.key]}: {self._literal(it.type, it.depth, part)}" for it, part in item.stated(value)]
        rest = ["..Default::default()"] * (len(parts) < len(names))
        return f"{self.names[item]} {{ {', '.join(parts + rest)} }}" if parts else f"{self.names[item]}::default()"


def _plain_literal(item: Plain, value: Value) -> str:
    if isinstance(value, dict):
        return f"Some(Link {{ level: {_text(value['level'])}.into(), entity: {_text(value['entity'])}.into() }})"
    if isinstance(value, str):
        return f"{_text(value)}.into()" if value else "String::new()"
    if isinstance(value, list):
        parts = [repr(float(part)) for part in value]
        named = (f"{channel}: {part}" for channel, part in zip("rgba", [*parts, "1.0"], strict=False))
        return f"Rgba {{ {', '.join(named)} }}" if item is Plain.COLOR else f"[{', '.join(parts)}]"
    if item is Plain.BOOL:
        return str(value).lower()
    return repr(int(as_number(value)) if item is Plain.INT else float(as_number(value)))


def _members(struct: Struct) -> dict[str, str]:
    return Namespace(_KEYWORDS.split()).claim_all({member.key: snake(member.key) for member in struct.members})


def _variants(choice: Choice) -> dict[str, str]:
    return Namespace(["Self"]).claim_all({value: pascal(value) for value in choice.values})


def _text(text: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", "\\n")
    return '"' + "".join(it if it.isprintable() else f"\\u{{{ord(it):x}}}" for it in escaped) + '"'
