# shellcheck shell=bash
# The plugin's own code and JUCE's wrappers are instrumented. JUCE's modules and the engine come from the ordinary
# build, to save compiling them three more times.
configure build -DLULL_PLUGINS=ON
compile build lull_juce lull_test_support lull_models

# sanitized SANITIZER TARGET...
sanitized() {
    configure_sanitized "build-plugin-$1" "$1" -DLULL_CLI=OFF "-DLULL_REUSE_BUILD=$PWD/build"
    compile "build-plugin-$1" "${@:2}"
}

sanitized realtime lull_plugin_realtime_tests
build-plugin-realtime/tests/lull_plugin_realtime_tests
expect_realtime_violation build-plugin-realtime/tests/lull_plugin_realtime_tests '[must-be-stopped]'

sanitized thread lull_plugin_realtime_tests
TSAN_OPTIONS=halt_on_error=1 build-plugin-thread/tests/lull_plugin_realtime_tests

sanitized address lull_lifetime_tests
LULL_BUILD=build-plugin-address pytest Tests/Hosts/test_lifetime.py
