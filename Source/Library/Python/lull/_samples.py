"""Between the caller's arrays and the library's interleaved floats."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_CHANNELS = 64
_FULL_SCALES = {"f4": 1.0, "f8": 1.0, "i2": 2.0**15, "i4": 2.0**31}
# The engine limits what it cleans to this.
MAX_PEAK = 2.0**16


def to_frames(samples: NDArray[Any], channel_axis: int) -> NDArray[Any]:
    """As [frames, channels] with a full scale of 1, in a float type that loses nothing."""
    if not isinstance(samples, np.ndarray):
        raise TypeError(f"samples must be a NumPy array, not {type(samples).__name__}")
    if samples.dtype.str[1:] not in _FULL_SCALES:
        raise TypeError(f"samples must be float32, float64, int16 or int32, not {samples.dtype}")
    if samples.ndim not in (1, 2):
        raise ValueError(f"samples must have one axis or two, but their shape is {samples.shape}")
    if channel_axis not in (-2, -1, 0, 1):
        raise ValueError(f"channel_axis must be 0, 1, -1 or -2, not {channel_axis}")
    frames = samples[:, None] if samples.ndim == 1 else np.moveaxis(samples, channel_axis, 1)
    if not 1 <= frames.shape[1] <= MAX_CHANNELS:
        raise ValueError(
            f"shape {samples.shape} with channel_axis={channel_axis} has {frames.shape[1]} channels, and Lull takes "
            f"1 to {MAX_CHANNELS}; is channel_axis right?"
        )
    kind = samples.dtype.str[1:]
    exact = np.array(frames, np.float32 if kind in ("f4", "i2") else np.float64, order="C")
    if samples.dtype.kind == "i":
        np.divide(exact, _FULL_SCALES[kind], out=exact)
    elif (peak := np.abs(exact).max(initial=0, where=np.isfinite(exact))) > MAX_PEAK:
        raise ValueError(f"a sample reaches {peak:.3g}, and the limit is {MAX_PEAK:.0f}; scale floats to a peak near 1")
    return exact


def keep_untouched(cleaned: NDArray[np.float32], original: NDArray[Any]) -> NDArray[Any]:
    """A sample that the engine left alone gets back the bits that a float32 has no room for."""
    if original.dtype == np.float32:
        return cleaned
    return np.where(cleaned == original.astype(np.float32), original, cleaned)


def from_frames(frames: NDArray[Any], dtype: np.dtype[Any], axes: int, channel_axis: int) -> NDArray[Any]:
    samples: NDArray[Any] = frames[:, 0] if axes == 1 else np.moveaxis(frames, 1, channel_axis)
    if dtype.kind == "i":
        scale = _FULL_SCALES[dtype.str[1:]]
        samples = np.clip(np.rint(samples.astype(np.float64) * scale), -scale, scale - 1)
    return np.ascontiguousarray(samples, dtype)
