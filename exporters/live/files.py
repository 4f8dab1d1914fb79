"""Where the live files are, and reading them: the changes to a level, and what the game reports of its player."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...core.errors import NewerVersionError
from ...core.files.disk import PRIVATE_FOLDER, check_level_name
from ...core.geometry.numbers import are_numbers
from ...core.geometry.rotations import IDENTITY, Quat
from ...core.values import RawMap, as_vec3
from ...core.vectors import Vec3

LIVE_VERSION = 1
VERSION_KEY = "levelsmith_live"

_LONGEST_REPORT = 4096


class Player(NamedTuple):
    """In the game's axes and units."""

    level: str
    position: Vec3
    rotation: Quat = IDENTITY


def live_file(root: Path, level_name: str) -> Path:
    check_level_name(level_name)
    return root / PRIVATE_FOLDER / "live" / f"{level_name}.jsonl"


def player_file(root: Path) -> Path:
    return root / PRIVATE_FOLDER / "live" / "player.json"


def read_player(root: Path) -> Player | None:
    """Return None if there is no whole report. The game may be in the middle of writing one, so keep the last."""
    try:
        with player_file(root).open("rb") as stream:
            report = json.loads(stream.read(_LONGEST_REPORT))
    except (OSError, ValueError, RecursionError):
        return None
    match report:
        case {"level": str(level), "position": position} if are_numbers(position, 3):
            rotation = report.get("rotation")
            x, y, z, w = rotation if are_numbers(rotation, 4) and any(rotation) else IDENTITY
            return Player(level, as_vec3(position), (x, y, z, w))
    return None


@dataclass
class LiveReader:
    path: Path
    header: bytes = b""
    offset: int = 0

    def read(self) -> list[RawMap]:
        """Return the changes that have been written whole since the last call."""
        try:
            with self.path.open("rb", buffering=0) as stream:
                stream.seek(self.offset)
                fresh = stream.readall()
                # Read last: if it is still the same, what was just read belongs to it.
                stream.seek(0)
                header = stream.readline()
        except OSError:
            return []
        if not header.endswith(b"\n"):
            return []
        if header != self.header:
            if (version := json.loads(header)[VERSION_KEY]) > LIVE_VERSION:
                raise NewerVersionError(f"live version {version} is newer than {LIVE_VERSION}", file=self.path)
            self.header, self.offset = header, len(header)
            return self.read()
        whole = fresh[: fresh.rfind(b"\n") + 1]
        self.offset += len(whole)
        return list(map(json.loads, whole.splitlines()))
