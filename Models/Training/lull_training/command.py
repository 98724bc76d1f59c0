"""What the commands share."""

import argparse
import math
import sys
from collections.abc import Callable

from .audio import InputError


def positive(text: str) -> float:
    value = float(text)
    if not 0 < value < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a positive number")
    return value


def run_command(main: Callable[[], None]) -> None:
    """Faults that are not ours end in one line, without a traceback."""
    try:
        main()
    except (InputError, FloatingPointError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
