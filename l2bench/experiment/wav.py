"""Sounds as bare 16-bit WAV files, without the tags that could name their category."""

from io import BytesIO

import numpy as np
import soundfile

from l2bench.arrays import Floats

MAX_SECONDS = 10


def to_wav(samples: Floats, rate: int) -> bytes:
    whole = np.clip(np.round(samples * 2**15), -(2**15), 2**15 - 1).astype(np.int16)
    soundfile.write(file := BytesIO(), whole, rate, "PCM_16", format="WAV")
    return file.getvalue()


def recording_to_wav(content: bytes) -> bytes:
    """Raises ValueError with what is wrong with the recording."""
    try:
        with soundfile.SoundFile(BytesIO(content)) as file:
            if not 0 < file.frames <= MAX_SECONDS * file.samplerate:
                raise ValueError(f"is empty or over {MAX_SECONDS} s long. Cut out one sound")
            if file.channels > 2 or not 8000 <= file.samplerate <= 96_000:
                raise ValueError("may not play in a browser. Make it mono or stereo, at 8-96 kHz")
            samples, rate = file.read(), file.samplerate
    except soundfile.SoundFileError:
        raise ValueError("is not a sound file. Save it as WAV or FLAC") from None
    if not 0 < np.abs(samples).max(initial=0) <= 1:
        raise ValueError("is silent, or louder than full scale. Scale it")
    return to_wav(samples, rate)
