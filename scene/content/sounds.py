"""Plays and reads sound files with Blender's audio library, which some builds lack."""

import importlib
import tempfile
import wave
from pathlib import Path
from typing import Any

import numpy as np

from ...core.cache import UNTIL_UNREGISTER
from ...core.errors import LevelError, ReadError
from ..objects.matrices import Array


def _stop() -> None:
    while _playing:
        _playing.popitem()[1].stop()


_playing: dict[Path, Any] = UNTIL_UNREGISTER.keep({}, release=_stop)


def play_or_stop(path: Path) -> None:
    """One sound plays at a time."""
    aud = _audio()
    was_playing = path in _playing and _playing[path].status == aud.STATUS_PLAYING
    _stop()
    if not was_playing:
        try:
            _playing[path] = aud.Device().play(aud.Sound(str(path)))
        except aud.error as error:
            raise ReadError(f"it can't be played: {error}", file=path) from None


def samples_of(path: Path, seconds: float) -> Array:
    """Return the start of a sound, in one channel. `Sound.data` would end Blender on a broken file; `write` raises."""
    aud = _audio()
    try:
        with tempfile.TemporaryDirectory() as folder:
            plain, sound = str(Path(folder, "plain.wav")), aud.Sound(str(path)).limit(0, seconds)
            sound.write(plain, int(sound.specs[0]), aud.CHANNELS_MONO, aud.FORMAT_S16, aud.CONTAINER_WAV, aud.CODEC_PCM)
            with wave.open(plain) as stream:
                return np.frombuffer(stream.readframes(stream.getnframes()), "<i2").astype(np.float64)
    except (aud.error, wave.Error, EOFError, OSError):
        raise ReadError("it can't be read as a sound", file=path) from None


def _audio() -> Any:
    try:
        return importlib.import_module("aud")
    except ImportError:
        raise LevelError("This build of Blender has no sound") from None
