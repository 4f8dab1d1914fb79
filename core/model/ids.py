"""Ids of levels and entities: random, so that two people never make the same one."""

import base64
import hashlib
import secrets

_LETTERS = "abcdefghijklmnopqrstuvwxyz"


def new_id() -> str:
    return id_from(secrets.token_hex())


def id_from(seed: str) -> str:
    """Return an id that is always the same for one seed. It starts with a letter, so YAML reads it as text."""
    digest = hashlib.sha256(seed.encode("utf-8", "surrogatepass")).digest()
    return _LETTERS[digest[0] % len(_LETTERS)] + base64.b32encode(digest[1:6]).decode().lower()[:7]
