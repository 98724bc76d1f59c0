# shellcheck shell=bash
ctest --test-dir build --output-on-failure --no-tests=error --parallel "$JOBS"
