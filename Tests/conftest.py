"""Fixtures for the tests that run the built binaries."""

import os
import signal
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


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
    folder = ROOT.parent / "shared"
    if not (folder / "graphs").is_dir():
        pytest.skip(f"{folder} is absent")
    return folder


def pytest_sessionstart():
    # A run that a script starts in the background ignores Ctrl-C, and the programs under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nA skipped test fails in CI.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
