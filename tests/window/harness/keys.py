"""Which key types which character, on a US keyboard."""

import string

_DIGITS = ["ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE"]
_KEYS = {
    **{letter: letter.upper() for letter in string.ascii_letters},
    **dict(zip(string.digits, _DIGITS, strict=True)),
    " ": "SPACE",
    ",": "COMMA",
    "-": "MINUS",
    ".": "PERIOD",
    "/": "SLASH",
    "=": "EQUAL",
    "_": "MINUS",
}


def key_for(character):
    """Text fields read an event's character, not its key, so the rare ones share a key that does nothing."""
    return _KEYS.get(character, "GRLESS")
