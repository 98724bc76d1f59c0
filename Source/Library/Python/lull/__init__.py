"""Lull removes noise from speech: `denoise` takes a whole recording, and `Stream` takes blocks as they come."""

import ctypes
import numbers
import os
import threading
import warnings
import weakref
from typing import Any, Literal, NoReturn, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._native import ModelError
from ._samples import from_frames, keep_untouched, to_frames

__all__ = ["ModelError", "Stream", "denoise"]
__version__: str = _native.library.lull_version().decode()

_Sample = TypeVar("_Sample", np.float32, np.float64, np.int16, np.int32)


def _c_int(name: str, value: float) -> int:
    """ctypes would wrap a value that is too large."""
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    if not abs(value) < 2**31 or int(value) != value:
        raise ValueError(f"{name} must be a whole number within its range, not {value}")
    return int(value)


class Stream:
    """Cleans blocks of any size. The output trails the input by `latency` frames.

    Blocks are float32, float64, int16 or int32, with one axis for mono or with their channels along `channel_axis`.
    `model` is "studio" (the default), "live", "aid-8" or the path of a card. Threads that share a stream take turns;
    separate streams run in parallel.
    """

    def __init__(
        self,
        rate: int,
        channels: int = 1,
        *,
        reduction: float = 30,
        dereverb: float = 0,
        link: bool = False,
        model: str | os.PathLike[str] | None = None,
        channel_axis: int = -1,
        noise_only: bool = False,
        economy: bool = False,
        precision: Literal["auto", "float"] = "auto",
    ) -> None:
        if precision not in _native.PRECISIONS:
            raise ValueError(f"precision must be 'auto' or 'float', not {precision!r}")
        rate, self._channels = _c_int("rate", rate), _c_int("channels", channels)
        self._channel_axis, self._lock = channel_axis, threading.Lock()
        self._layout: tuple[np.dtype[Any], int] = np.dtype(np.float32), min(self._channels, 2)

        library, error, weights = _native.library, _native.Error(), ctypes.c_void_p()
        _native.check(library.lull_model_load(None if model is None else os.fsencode(model), weights, error), error)
        self._handle = ctypes.c_void_p()
        code = _native.PRECISIONS[precision]
        status = library.lull_stream_create(weights, rate, self._channels, code, self._handle, error)
        library.lull_model_free(weights)
        _native.check(status, error)
        # At exit another thread could still be inside the library.
        weakref.finalize(self, library.lull_stream_free, self._handle).atexit = False
        self._forget_input()
        self.set(reduction=reduction, dereverb=dereverb, link=link, noise_only=noise_only, economy=economy)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a lull.Stream cannot be copied or pickled; make a new one")

    def _forget_input(self) -> None:
        self._delayed_input: NDArray[Any] = np.zeros((self.latency, self._channels), np.float32)

    @property
    def latency(self) -> int:
        return int(_native.library.lull_stream_latency(self._handle))

    def set(
        self,
        *,
        reduction: float | None = None,
        dereverb: float | None = None,
        link: bool | None = None,
        noise_only: bool | None = None,
        economy: bool | None = None,
        bypass: bool | None = None,
    ) -> None:
        """Changes the given options, with a fade. `reduction` is from 0 to 60 dB, and `dereverb` from 0 to 100%."""
        options = {_native.REDUCTION: reduction, _native.LINK: link, _native.NOISE_ONLY: noise_only}
        options |= {_native.ECONOMY: economy, _native.BYPASS: bypass, _native.DEREVERB: dereverb}
        with self._lock:
            for option, value in options.items():
                status = 0 if value is None else _native.library.lull_stream_set(self._handle, option, float(value))
                if status == _native.ERROR_NO_DEREVERB:
                    warnings.warn("the model has no dereverb, so that argument is ignored", stacklevel=2)
                else:
                    _native.check(status)

    def process(self, block: NDArray[_Sample]) -> NDArray[_Sample]:
        """Returns a new array of the same shape and type."""
        frames = to_frames(block, self._channel_axis)
        if frames.shape[1] != self._channels:
            raise ValueError(f"the block has {frames.shape[1]} channels, and the stream has {self._channels}")
        with self._lock:
            self._layout = block.dtype, block.ndim
            cleaned = frames.astype(np.float32)
            address = cleaned.ctypes.data
            _native.check(_native.library.lull_stream_process(self._handle, address, address, len(cleaned)))
            waiting = np.concatenate([self._delayed_input, frames])
            original, self._delayed_input = waiting[: len(frames)], waiting[len(frames) :].copy()
        return from_frames(keep_untouched(cleaned, original), block.dtype, block.ndim, self._channel_axis)

    def flush(self) -> NDArray[Any]:
        """Returns the last `latency` frames, laid out like the last block, and resets."""
        frames = np.empty((self.latency, self._channels), np.float32)
        with self._lock:
            _native.check(_native.library.lull_stream_flush(self._handle, frames.ctypes.data))
            tail = keep_untouched(frames, self._delayed_input)
            self._forget_input()
            return from_frames(tail, *self._layout, self._channel_axis)

    def reset(self) -> None:
        """Forgets all audio, and keeps the options."""
        with self._lock:
            _native.check(_native.library.lull_stream_reset(self._handle))
            self._forget_input()


def denoise(
    samples: NDArray[_Sample],
    rate: int,
    *,
    reduction: float = 30,
    dereverb: float = 0,
    link: bool = False,
    model: str | os.PathLike[str] | None = None,
    channel_axis: int = -1,
    noise_only: bool = False,
    economy: bool = False,
    precision: Literal["auto", "float"] = "auto",
) -> NDArray[_Sample]:
    """Returns the cleaned recording: aligned, and of the same shape and type. Integers saturate.

    The arguments are as for `Stream`.
    """
    frames = to_frames(samples, channel_axis)
    stream = Stream(rate, frames.shape[1], reduction=reduction, link=link, model=model, precision=precision)
    stream.set(dereverb=dereverb, noise_only=noise_only, economy=economy)
    cleaned = np.concatenate([stream.process(frames), stream.flush()])[stream.latency :]
    return from_frames(cleaned, samples.dtype, samples.ndim, channel_axis)
