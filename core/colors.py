"""Colours. Files hold sRGB; Blender's lights and materials hold linear values."""

import re
from collections.abc import Iterable

from .vectors import Vec3, vec3


def from_hex(text: str) -> Vec3 | None:
    """Read `#rrggbb`, or return None if the text isn't that."""
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        return None
    return vec3(round(byte / 255, 4) for byte in bytes.fromhex(text[1:]))


def from_hex_with_alpha(text: str) -> list[float] | None:
    """Read `#rrggbbaa`, or `#rrggbb` as opaque."""
    if not re.fullmatch(r"#([0-9a-fA-F]{2}){3,4}", text):
        return None
    return [round(byte / 255, 4) for byte in bytes.fromhex(text[1:].ljust(8, "f"))]


def to_hex(color: Iterable[float]) -> str:
    return "#" + bytes(round(min(max(part, 0), 1) * 255) for part in color).hex()


def to_linear(color: Vec3) -> Vec3:
    return vec3(part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in color)


def to_srgb(color: Vec3) -> Vec3:
    return vec3(part * 12.92 if part <= 0.0031308 else 1.055 * part ** (1 / 2.4) - 0.055 for part in color)
