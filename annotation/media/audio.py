"""Rewrites a sound as its samples alone, in FLAC."""

import io
import math
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import soundfile

from annotation.media.kinds import MAX_MINUTES, Unusable

LOWEST_RATE, HIGHEST_RATE = 3_000, 192_000
# As many as the longest clip has in stereo at 48 kHz.
MAX_SAMPLES = MAX_MINUTES * 60 * 48_000 * 2
DEEP = ("PCM_24", "PCM_32", "FLOAT", "DOUBLE")
FRAMES_AT_ONCE = 1 << 20
# In full scales. A decoder or a vocoder overshoots by far less.
HIGHEST_PEAK = 16
# What starts another file, after the closing tag of the first.
FURTHER_MP3 = re.compile(rb"(?s)(TAG.{125})?(ID3|\xff[\xe0-\xff])")


class Make(NamedTuple):
    rate: int
    channels: int
    bits: int


def make_of(content: bytes) -> Make:
    """How a sound was sampled, from its header."""
    with _opened(content) as sound:
        return _make(sound)


def common_form(makes: Collection[set[Make]]) -> Make | None:
    """Where columns differ in their makes, one that loses nothing of any. Else each sound keeps its own."""
    every = set().union(*makes)
    if all(column == every for column in makes):
        return None
    return Make(*map(max, zip(*every, strict=True)))


def describe(form: Make | None, makes: list[Make]) -> str:
    """A note on what was done to sounds of these makes, beyond removing their metadata."""
    if not form:
        return ""
    return (
        f"The columns of audio were not sampled alike. All are stored at {form.rate:,} Hz and {form.bits} bits, "
        f"in {'mono' if form.channels == 1 else 'stereo'}, so that none stands out."
    )


def cleaned(content: bytes, form: Make | None) -> tuple[bytes, str]:
    """The sound without metadata, and the ending of its name. Raises Unusable."""
    with _opened(content) as sound:
        own = _make(sound)
        rate, channels, bits = form or own
        _check_length(sound, rate, channels)
        samples = sound.read(sound.frames, dtype="float32", always_2d=True)
        if sound.format == "MP3" and FURTHER_MP3.match(sound.name.read(200)):
            raise Unusable(
                "is several MP3s joined end to end, of which only the first would play: save it anew"
            )
    if not (len(samples) and np.isfinite(samples).all()):
        raise Unusable("is damaged, or holds no sound")
    if max(samples.max(), -samples.min()) > HIGHEST_PEAK:
        raise Unusable("has samples far above full scale, and would play as loud noise: scale them to ±1")
    if rate != own.rate:
        samples = _resampled(samples, own.rate, rate)
    out, full = io.BytesIO(), 2 ** (bits - 1)
    with soundfile.SoundFile(out, "w", rate, channels, f"PCM_{bits}", format="FLAC") as flac:
        for start in range(0, len(samples), FRAMES_AT_ONCE):
            # Scaled here, so that whole numbers come back exactly as they were.
            whole = np.rint(samples[start : start + FRAMES_AT_ONCE] * full).clip(-full, full - 1)
            flac.write(np.repeat(whole.astype(np.int32) << (32 - bits), channels // own.channels, axis=1))
    return out.getvalue(), "flac"


@contextmanager
def _opened(content: bytes) -> Iterator[soundfile.SoundFile]:
    """The sound, with only its header read."""
    try:
        with soundfile.SoundFile(io.BytesIO(_unpadded(content))) as sound:
            if sound.channels > 2:
                raise Unusable("has more than two channels")
            if not LOWEST_RATE <= sound.samplerate <= HIGHEST_RATE:
                raise Unusable(f"has a sample rate outside {LOWEST_RATE:,} to {HIGHEST_RATE:,} Hz")
            if sound.samplerate >= 2**16 and sound.samplerate % 10:
                raise Unusable(f"has a sample rate that FLAC cannot hold, {sound.samplerate:,} Hz")
            _check_length(sound, sound.samplerate, sound.channels)
            yield sound
    except soundfile.SoundFileError:
        raise Unusable("is damaged, or is no audio") from None


def _unpadded(content: bytes) -> bytes:
    """Without an ID3 tag at its start and the zeros after that, behind which libsndfile finds no MP3."""
    if content.startswith(b"ID3"):
        size = sum(byte << shift for byte, shift in zip(content[6:10], (21, 14, 7, 0), strict=False))
        content = content[10 + size :]
    return content.lstrip(b"\0")


def _make(sound: soundfile.SoundFile) -> Make:
    return Make(sound.samplerate, sound.channels, 24 if sound.subtype in DEEP else 16)


def _check_length(sound: soundfile.SoundFile, rate: int, channels: int) -> None:
    most = min(MAX_MINUTES * 60, MAX_SAMPLES / rate / channels)
    if sound.frames / sound.samplerate > most:
        raise Unusable(f"is longer than {most / 60:.0f} minutes, or does not say how long it is")


def _resampled(samples: np.ndarray, rate: int, wanted: int) -> np.ndarray:
    """At a higher rate. SciPy's own filter is short, and would dull the top of the band."""
    from scipy.signal import firwin, resample_poly

    shared = math.gcd(rate, wanted)
    up, down = wanted // shared, rate // shared
    taps = firwin(128 * up + 1, 1 / up, window=("kaiser", 10)).astype(np.float32)
    return resample_poly(samples, up, down, window=taps)
