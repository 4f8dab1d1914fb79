"""Ids of levels and entities: random, so that two people never make the same one."""

import base64
import hashlib
import secrets
from string import ascii_lowercase


def new_id() -> str:
    return id_from(secrets.token_hex())


def id_from(seed: str) -> str:
    """Return an id that is always the same for one seed. It starts with a letter, so YAML reads it as text."""
    digest = hashlib.sha256(seed.encode("utf-8", "surrogatepass")).digest()
    return ascii_lowercase[digest[0] % len(ascii_lowercase)] + base64.b32encode(digest[1:6]).decode().lower()[:7]
