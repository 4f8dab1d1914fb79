"""A number that is typed during a drag, one key at a time."""

from dataclasses import dataclass

BACKSPACE = "\b"
KEYS = frozenset((*"0123456789.,-", BACKSPACE))
_MOST_CHARACTERS = 12


@dataclass(frozen=True)
class TypedNumber:
    digits: str = ""
    is_negative: bool = False

    def after(self, key: str) -> "TypedNumber":
        """As in Blender, a minus flips the sign whenever it is typed, and a comma is a decimal point."""
        if key == "-":
            return TypedNumber(self.digits, not self.is_negative)
        if key == BACKSPACE:
            return TypedNumber(self.digits[:-1], self.is_negative and bool(self.digits))
        key = key.replace(",", ".")
        if key not in KEYS or len(self.digits) >= _MOST_CHARACTERS or (key == "." and "." in self.digits):
            return self
        return TypedNumber(self.digits + key, self.is_negative)

    @property
    def text(self) -> str:
        return "-" * self.is_negative + self.digits

    @property
    def value(self) -> float | None:
        return float(self.text) if self.digits.strip(".") else None
