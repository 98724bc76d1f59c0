# shellcheck shell=bash
# RealtimeSanitizer: the engine must pass, and a planted allocation must not.
configure_sanitized build-realtime realtime -DLULL_PLUGINS=OFF -DLULL_CLI=OFF
compile build-realtime realtime_tests
build-realtime/tests/realtime_tests
if report=$(build-realtime/tests/realtime_tests '[violation]' 2>&1); then
    echo "RealtimeSanitizer missed a planted allocation" >&2
    exit 1
fi
grep 'RealtimeSanitizer: unsafe-library-call' <<<"$report" | head -n 1
