# shellcheck shell=bash
pytest -m slow --durations 8
