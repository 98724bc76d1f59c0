# shellcheck shell=bash
configure build -DLULL_PLUGINS=ON
compile build
build/tests/quality_tests '[slow]'
pytest -m slow --durations 8
