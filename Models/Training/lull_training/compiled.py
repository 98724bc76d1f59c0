"""Builds the C++ files of this package for the CPU at hand, when they are first needed."""

import ctypes
import functools
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

from torch import Tensor


@functools.cache
def compiled_library(source: Path, **sizes: int) -> ctypes.CDLL | None:
    """None, after a warning, where there is no working compiler."""
    compiler = os.environ.get("CXX", "c++")
    flags = ["-std=c++20", "-O3", "-march=native", "-ffast-math", "-funroll-loops", "-fPIC"]
    flags += [f"-D{name}={size}" for name, size in sizes.items()]
    if platform.machine() == "x86_64":
        flags.append("-mprefer-vector-width=512")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        code, library = Path(folder, "code.o"), Path(folder, "code.so")
        try:
            subprocess.run([compiler, *flags, "-c", source, "-o", code], check=True)
            # Linking with -ffast-math would change how the whole process treats denormals.
            subprocess.run([compiler, "-shared", code, "-o", library], check=True)
            return ctypes.CDLL(str(library))
        except (OSError, subprocess.CalledProcessError) as error:
            print(f"training will be slower, since {source.name} did not compile: {error}", file=sys.stderr)
            return None


def addresses(*tensors: Tensor) -> list[ctypes.c_void_p]:
    """The caller keeps the tensors alive, and has made them contiguous."""
    return [ctypes.c_void_p(tensor.data_ptr()) for tensor in tensors]
