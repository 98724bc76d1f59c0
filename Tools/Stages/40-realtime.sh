# shellcheck shell=bash
# RealtimeSanitizer: the engine must pass, and a planted allocation must not.
configure_sanitized build-realtime realtime -DLULL_PLUGINS=OFF -DLULL_CLI=OFF
compile build-realtime realtime_tests
build-realtime/tests/realtime_tests
expect_realtime_violation build-realtime/tests/realtime_tests '[violation]'
