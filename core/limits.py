"""The limits on what is read, whatever the syntax. All are far above real use."""

from typing import TypeGuard

from .numbers import is_number

MAX_FILE_BYTES = 512 * 2**20
MAX_PROJECT_FILE_BYTES = 2**20
MAX_DEPTH = 100
MAX_DIGITS = 100
MAX_PATTERN_SECONDS = 2

TOO_DEEP = f"Lists and maps are nested more than {MAX_DEPTH} deep"


def is_positive(value: object) -> TypeGuard[float]:
    """Tell whether a value is a number above 0 in Blender's 32-bit floats too, and so is safe to divide by."""
    return is_number(value) and value > 1e-38
