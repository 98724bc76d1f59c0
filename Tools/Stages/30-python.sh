# shellcheck shell=bash
pytest --durations 8 --numprocesses "$JOBS" --dist loadfile
