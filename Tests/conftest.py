"""Fixtures for the tests that run the built binaries."""

import os
import signal
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"


def has_shared():
    return (SHARED / "graphs").is_dir()


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return Path(os.environ.get("LULL_BUILD", ROOT / "build")).resolve()


@pytest.fixture(scope="session")
def lull(build):
    return build / "bin" / "lull"


@pytest.fixture(scope="session")
def shared():
    """The published graphs and test recordings, which the repository does not hold."""
    if not has_shared():
        pytest.skip(f"{SHARED} is absent")
    return SHARED


def pytest_sessionstart():
    # A run that a script starts in the background ignores Ctrl-C, and the programs under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and has_shared() and reporter and reporter.stats.get("skipped"):
        reporter.write_line(f"\nWith {SHARED} there, a skipped test fails in CI.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
