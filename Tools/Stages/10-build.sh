# shellcheck shell=bash
configure build -DLULL_PLUGINS=ON
compile build
