"""The 39 features of a recording: energy and 12 MFCC, with their first and second derivatives."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from l2bench.errors import InputError
from l2bench.sounds.audio import RATE, library

Frames: TypeAlias = NDArray[np.float32]
STEP = 0.01  # s; frame i is centred on (i + 1/2) steps
ENERGY_RANGE = np.log(1e5)  # 50 dB


def cepstra(samples: NDArray[np.float32]) -> Frames:
    """Log energy and 12 MFCC, from Kaldi's defaults with a Hamming window."""
    kaldi = library("kaldi_native_fbank")
    options = kaldi.MfccOptions()
    options.frame_opts.samp_freq, options.frame_opts.frame_shift_ms = RATE, 1000 * STEP
    options.frame_opts.window_type, options.frame_opts.snip_edges = "hamming", False
    # Digital silence has no log spectrum. Kaldi's own dither differs from run to run.
    options.frame_opts.dither = 0
    dither = np.random.default_rng(0).standard_normal(len(samples), np.float32)
    waveform = samples * 32768 + dither
    computer = kaldi.OnlineMfcc(options)
    for first in range(0, len(waveform), 60 * RATE):
        computer.accept_waveform(RATE, waveform[first : first + 60 * RATE].tolist())
    computer.input_finished()
    frames = [computer.get_frame(i) for i in range(computer.num_frames_ready)]
    return np.array(frames, np.float32).reshape(-1, options.num_ceps)


def token_features(whole: Frames, start: float, end: float) -> Frames:
    """The frames centred from `start` to `end`, with energy relative to the loudest of them."""
    duration = len(whole) * STEP
    if duration + 2 * STEP < end < np.inf:
        raise InputError(
            f"the token ends at {end:g} s, but the recording lasts {duration:.2f} s. "
            "Give start and end in seconds."
        )
    first, last = np.ceil(np.minimum([start, end], duration) / STEP - 0.5).astype(int)
    token = whole[first:last].copy()
    if not len(token):
        raise InputError("the token has no frame of 10 ms. Lengthen it, or delete the row.")
    token[:, 0] = np.maximum(token[:, 0] - token[:, 0].max(), -ENERGY_RANGE)
    return with_deltas(token)


def with_deltas(frames: ArrayLike) -> Frames:
    """Appends first and second derivatives: slopes over five frames, with the ends repeated."""
    from scipy.ndimage import correlate1d

    columns = [np.asarray(frames, np.float32)]
    for _ in range(2):
        columns.append(correlate1d(columns[-1], np.arange(-2, 3) / 10, axis=0, mode="nearest"))
    return np.hstack(columns)
