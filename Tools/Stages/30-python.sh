# shellcheck shell=bash
pytest --durations 8
